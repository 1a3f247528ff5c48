import json
import os

import duckdb
import pytest

from tideline.cli import main

MODELS = {
    "stock": """{{ config(materialized='table') }}
        select sku, quantity from read_json('data/stock.json')""",
    "stock_alerts": """{{ config(materialized='alerts') }}
        select sku || ' is sold out.' as message from {{ ref('stock') }} where quantity = 0""",
    "served": """{{ config(post_hook={'sql': "{{ tideline.deliver() }}", 'transaction': false}) }}
        select * from {{ ref('stock') }}""",
}


@pytest.fixture
def status(monkeypatch, capsys, tmp_path):
    """Gives the exit code, the screen and the JSON."""
    for name in [name for name in os.environ if name.startswith("TIDELINE_")]:
        monkeypatch.delenv(name)

    def run(*urls, state=tmp_path / "none"):
        monkeypatch.setenv("TIDELINE_STATE", str(state))
        capsys.readouterr()
        code, screen = main(["status", *urls]), capsys.readouterr().out
        assert main(["status", "--json", *urls]) == code
        return code, screen, json.loads(capsys.readouterr().out)

    return run


def test_it_follows_a_projects_alerts_and_deliveries_while_the_warehouse_is_held(new_shop, status):
    shop = new_shop(**MODELS)
    stock = [{"sku": f"A{number}", "quantity": number} for number in range(200)]
    shop.write("stock.json", stock)
    shop.dbt("build")
    with duckdb.connect(shop.state / "warehouse.duckdb"):
        code, screen, facts = status(state=shop.state)
    assert (code, facts["ok"]) == (5, False)
    assert "A0 is sold out." in screen
    assert [(d["table"], d["outcome"], d["inserted"]) for d in facts["deliveries"]] == [
        ("served", "finished", 200)
    ]

    shop.write("stock.json", stock[1:2])
    shop.dbt("build", ok=False)
    code, _, facts = status(state=shop.state)
    assert code == 5
    assert [d["outcome"] for d in facts["deliveries"]] == ["failed"]
    assert [alert["kind"] for alert in facts["alerts"]] == ["failed_delivery"]

    shop.write("stock.json", stock[1:])
    shop.dbt("build")
    code, screen, facts = status(state=shop.state)
    assert (code, facts["ok"], facts["problems"]) == (0, True, [])
    assert screen.splitlines()[1].split()[-5:] == ["199", "0", "0", "1", "0"]
    assert screen.endswith("All is well.\n")


@pytest.mark.parametrize("server", ["mariadb", "postgres"])
def test_it_tells_a_running_sync_from_a_stalled_or_failed_one(server, request, status, tmp_path):
    database = request.getfixturevalue(server)
    (tmp_path / "stock.csv").write_text("sku,quantity\nA1,3\n")
    sync = ["sync", str(tmp_path / "stock.csv"), f"{database.url}/stock", "--key", "sku"]
    assert main([*sync, "--status"]) == 0

    def outcome():
        code, _, facts = status(database.url)
        [delivery] = facts["deliveries"]
        return code, delivery["outcome"]

    assert outcome() == (0, "finished")
    database.query("update tideline_deliveries set is_finished = false")
    assert outcome() == (0, "running")
    database.query("update tideline_deliveries set moved_at = '2024-01-01'")
    assert outcome() == (5, "stalled")

    (tmp_path / "stock.csv").write_text("sku,quantity\nA1,3\nA1,4\n")
    assert main([*sync, "--status"]) == 1
    assert outcome() == (5, "failed")
    (tmp_path / "stock.csv").write_text("sku,quantity\nA1,4\n")
    assert main([*sync, "--status"]) == 0
    assert outcome() == (0, "finished")


def test_it_is_not_content_with_what_it_cannot_see(status, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("TIDELINE_STATE", str(tmp_path / "none"))
    assert main(["status"]) == 1
    assert "No build has left its status" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []

    stopped = f"mysql://daily:s3cret@localhost/shop?socket={tmp_path}/stopped.sock"
    monkeypatch.setenv("TIDELINE_SERVING_URL", stopped)
    code, screen, facts = status()
    assert (code, facts["ok"], len(facts["errors"])) == (1, False, 1)
    assert "All is well" not in screen
    assert "s3cret" not in f"{screen}{facts}"


def test_it_shows_a_dumps_newest_day_and_a_day_held_back(moved, status):
    moved.write("ip_feed/20240610.json", [{"ip": "192.0.2.1"}])
    moved.dbt("build", "--selector", "ip_feed", ok=False)
    code, screen, facts = status(state=moved.state)

    [(day, count)] = moved.query(
        "select snapshot_date::text, record_count from marts.ip_snapshots order by 1 desc limit 1"
    )
    [dump] = facts["dumps"]
    assert (code, dump["newest_day"], dump["record_count"]) == (5, day, count)
    assert "ip_feed has a day held back: 2024-06-10" in facts["problems"]
    assert screen.splitlines()[1].split()[:3] == ["ip_feed", day, f"{count:,}"]
    assert "Held back: ip_feed of 2024-06-10 has no" in screen


def test_all_is_not_well_without_the_state_or_with_old_data(status, monkeypatch, tmp_path):
    monkeypatch.setenv("TIDELINE_SERVING_URL", f"sqlite://{tmp_path}/shop.sqlite")
    (tmp_path / "stock.csv").write_text("sku,quantity\nA1,3\n")
    assert main(["sync", str(tmp_path / "stock.csv"), "stock", "--as-of", "2024-06-01"]) == 0
    code, screen, facts = status(state=tmp_path / "elsewhere")
    assert (code, facts["missing_state"]) == (0, str(tmp_path / "elsewhere"))
    assert "held-back days, refused runs and alerts cannot be seen" in screen
    assert "All is well" not in screen

    assert status("--max-age", "36500d", state=tmp_path)[1].endswith("All is well.\n")
    code, _, facts = status("--max-age", "36h", state=tmp_path)
    assert (code, facts["problems"]) == (5, ["the data of stock is too old"])

    dump = {"source": "stock", "tables": ["stock"], "newest_day": "2024-06-02", "held_back": []}
    (tmp_path / "dumps").mkdir()
    counts = {"record_count": 1, "previous_record_count": 1}
    (tmp_path / "dumps/stock.json").write_text(json.dumps(dump | counts))
    _, screen, facts = status(state=tmp_path)
    assert facts["undelivered"] == {"stock": "2024-06-02"}
    assert "All is well" not in screen
