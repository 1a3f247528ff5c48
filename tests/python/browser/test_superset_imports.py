"""What an import replaces, and what it leaves to the user."""

import os
import sqlite3
import subprocess
from contextlib import closing
from uuid import NAMESPACE_URL, uuid5

from support.project import ROOT


def test_a_new_import_keeps_a_users_own_chart_and_dataset(superset, page, built):
    mart = superset.ids("dataset")["ip_records"]
    again = {"database": 1, "schema": "marts.main", "table_name": "ip_records"}
    assert "already exists" in superset.call("POST", "dataset/", data=again).text()
    duplicate = {"base_model_id": mart, "table_name": "my_records"}
    copy = superset.call("POST", "dataset/duplicate", data=duplicate).json()["id"]
    for dataset in (mart, copy):
        assert superset.call("PUT", f"dataset/{dataset}", data={"description": "Mine"}).ok
    for title in ("My chart", "Top risks"):
        chart = {"slice_name": title, "viz_type": "table", "datasource_type": "table"}
        assert superset.call("POST", "chart/", data=chart | {"datasource_id": copy}).ok

    # As an earlier bundle left it: with a chart that this one no longer has.
    home = superset.state / "superset"
    retired = uuid5(NAMESPACE_URL, "tideline:charts/ip_feed_top_risks").bytes
    with closing(sqlite3.connect(home / "superset.db")) as database, database:
        database.execute("update slices set uuid = ? where slice_name = 'Top risks'", [retired])
    (home / "imported").write_text("an earlier bundle")
    superset.restart()

    assert {"My chart", "Top risks"} & superset.ids("chart").keys() == {"My chart"}
    mine = superset.call("GET", f"chart/{superset.ids('chart')['My chart']}").json()["result"]
    [counted] = superset.chart_data(mine["datasource_id"], metrics=["count"])
    assert [(counted["count"],)] == built.query("select count(*) from marts.ip_records")
    kept, replaced = (superset.call("GET", f"dataset/{one}").json() for one in (copy, mart))
    assert kept["result"]["description"] == "Mine" != replaced["result"]["description"]
    assert superset.open(page, "ip_feed").empty_charts() == set()


def test_a_superset_of_ones_own_imports_the_bundle(superset, page):
    for kind in ("dashboard", "chart", "dataset"):
        ids = superset.call("GET", f"{kind}/?q=(page_size:100)").json()["ids"]
        assert superset.call("DELETE", f"{kind}/?q=!({','.join(map(str, ids))})").ok
    environment = os.environ | {
        "TIDELINE_STATE": str(superset.state),
        "SUPERSET_HOME": str(superset.state / "superset"),
        "SUPERSET_CONFIG_PATH": str(ROOT / "superset/superset_config.py"),
    }
    importing = [ROOT / "superset/.venv/bin/superset", "import-directory", "-o", "dist/superset"]
    for command in (["make", "superset-bundle"], importing):
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
    assert superset.open(page, "outages").empty_charts() == set()
