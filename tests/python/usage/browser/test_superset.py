"""Superset as `make superset` serves it. Screenshots are left in target/screenshots/."""

import os
import signal
import subprocess
from datetime import UTC, datetime

import pytest
import yaml
from playwright.sync_api import expect
from support.project import ROOT

from tideline.sample.ip_feed import Feed


class Superset:
    def __init__(self, url, browser):
        self.url, self.browser = url, browser

    def call(self, method, path, **options):
        send = self.browser.request.fetch
        token = send(f"{self.url}/api/v1/security/csrf_token/").json()["result"]
        headers = {"X-CSRFToken": token}
        return send(f"{self.url}/api/v1/{path}", method=method, headers=headers, **options)

    def sql_lab(self, sql):
        query = {"database_id": 1, "schema": "marts.main", "sql": sql, "queryLimit": 1000}
        return self.call("POST", "sqllab/execute/", data=query).json()

    def open(self, page, slug):
        """Waits for every chart to be drawn, and gives each one's rows by its title."""
        spec = yaml.safe_load((ROOT / f"superset/dashboards/{slug}.yml").read_text())
        titles = [chart["title"] for row in spec["rows"] for chart in row["charts"]]
        answers = []
        page.on("response", lambda one: "/chart/data" in one.url and answers.append(one))
        page.goto(f"{self.url}/superset/dashboard/{slug}/")
        ended = page.locator(".chart-slice").filter(
            has=page.locator("canvas, table, .header-line, [role=alert], .ant-empty")
        )
        expect(ended).to_have_count(len(titles))
        page.wait_for_timeout(2000)  # The charts' animation.
        page.screenshot(path=ROOT / f"target/screenshots/{slug}.png")
        assert page.locator("[role=alert], .chart-slice .ant-empty").all_inner_texts() == []
        assert [answer.text() for answer in answers if not answer.ok] == []

        charts = self.call("GET", f"dashboard/{slug}/charts").json()["result"]
        names = {chart["id"]: chart["slice_name"] for chart in charts}
        return {
            names[number]: [result["data"] for result in answer.json()["result"]]
            for answer in answers
            if (number := answer.request.post_data_json["form_data"].get("slice_id"))
        }


def chart(page, title):
    return page.locator(".chart-slice").filter(has=page.get_by_text(title, exact=True)).first


def shown_rows(page, title):
    rows = chart(page, title).locator("tbody tr:visible").all()
    return [tuple(cell.strip() for cell in row.locator("td").all_inner_texts()) for row in rows]


def by_day(rows, day, metric):
    return {
        datetime.fromtimestamp(row[day] / 1000, UTC).date(): row[metric]
        for row in rows
        if row.get(metric) is not None
    }


@pytest.fixture(scope="module")
def superset(built, serve, browser):
    with serve("superset", built.state) as url, browser.new_page() as page:
        # An answer that is still on its way could replace the signed-in cookie.
        page.goto(f"{url}/login/", wait_until="networkidle")
        page.fill("#username", "admin")
        page.fill("#password", (built.state / "superset/admin_password").read_text())
        page.keyboard.press("Enter")
        page.wait_for_url("**/welcome/**")
        page.goto("about:blank")
        yield Superset(url, browser)


def test_the_feed(superset, page, built):
    drawn = superset.open(page, "ip_feed")
    [newest] = built.records("from marts.ip_snapshots order by snapshot_date desc limit 1")
    assert page.locator(".header-line").all_inner_texts() == [
        str(newest["snapshot_date"]),
        *(f"{newest[name]:,}" for name in ("record_count", "inserted", "updated", "removed")),
    ]
    assert by_day(drawn["Daily churn"][0], "snapshot_date", "Updated") == dict(
        built.query("select snapshot_date, updated from marts.ip_snapshots where updated > 0")
    )
    risks = "select risk, count(*) from marts.ip_records join marts.ip_risks using (risks_id)"
    assert {row["risk"]: row["Addresses"] for row in drawn["Top risks"][0]} == dict(
        built.query(f"{risks} group by risk")
    )
    [delivery] = shown_rows(page, "Deliveries to the serving database")
    assert (delivery[2], delivery[4]) == ("finished", f"{newest['record_count']:,}")


def test_outages(superset, page, built):
    drawn = superset.open(page, "outages")
    events = built.query(
        "select country_name, first_day::text, last_day::text from marts.outage_alarms"
        " order by last_day desc, first_day desc"
    )
    assert {row[:3] for row in shown_rows(page, "Outages in all countries")} == set(events)

    days = f"from marts.outage_signals where country_name = '{events[0][0]}'"
    (views, alarms), (entropies, _) = drawn["Daily page views"], drawn["City entropy, in bits"]
    assert by_day(views, "day", "Views") == dict(built.query(f"select day, view_count {days}"))
    assert by_day(alarms, "day", "Alarm") == dict(
        built.query(f"select day, view_count {days} and status = 'outage'")
    )
    assert by_day(entropies, "day", "Entropy") == pytest.approx(
        dict(built.query(f"select day, entropy {days}"))
    )


def test_references(superset, page, built):
    superset.open(page, "references")
    assert [row[:4] for row in shown_rows(page, "Wikis in the newest snapshot")] == built.query(
        "select wiki_db, snapshot::text, format('{:,}', page_count), format('{:,}', ref_count)"
        " from marts.wiki_reference_totals qualify snapshot = max(snapshot) over ()"
        " order by page_count desc"
    )


def test_spinners(superset, page, built):
    bands, marks = superset.open(page, "spinners")[
        "Share of clients by their longest spinner, per build day"
    ]
    stacked = [sum(share for name, share in row.items() if name.endswith(" ms")) for row in bands]
    shares = "select affected_count / client_count from marts.tab_spinner_severity"
    assert sorted(stacked) == pytest.approx(sorted(one for (one,) in built.query(shares)))
    flagged = built.query(
        "select build_day, measure from marts.tab_spinner_regressions where is_regression"
    )
    assert set(by_day(marks, "build_day", "Regression")) == {day for day, _ in flagged}
    assert {row[:2] for row in shown_rows(page, "Regressions")} == {
        (str(day), measure) for day, measure in flagged
    }


def test_every_mart_is_a_described_dataset_and_works_in_sql_lab(superset, built):
    marts = "select table_name from information_schema.tables where table_schema = 'marts'"
    marts = {name for (name,) in built.query(marts)}
    listed = superset.call("GET", "database/1/tables/?q=(schema_name:marts.main)").json()["result"]
    assert {one["value"] for one in listed} == marts
    datasets = superset.call("GET", "dataset/?q=(page_size:100)").json()["result"]
    ids = {dataset["table_name"]: dataset["id"] for dataset in datasets}
    for mart in marts:
        [(count,)] = built.query(f"select least(count(*), 3) from marts.{mart}")
        assert len(superset.sql_lab(f"select * from {mart} limit 3")["data"]) == count, mart
        dataset = superset.call("GET", f"dataset/{ids[mart]}").json()["result"]
        assert dataset["description"] and all(one["description"] for one in dataset["columns"])
        query = {"columns": [one["column_name"] for one in dataset["columns"]], "row_limit": 3}
        source = {"id": ids[mart], "type": "table"}
        answer = superset.call(
            "POST", "chart/data", data={"datasource": source, "queries": [query]}
        )
        assert answer.ok, answer.text()
    described = superset.call(
        "GET", "database/1/table_metadata/?name=page_summary&schema=marts.main"
    )
    assert described.ok, described.text()


def test_sql_lab_reads_only_the_marts_and_writes_nothing(superset, built):
    written = built.state / "published/files/note.csv"
    for sql, refusal in {
        f"select * from read_blob('{built.state}/serving.sqlite')": "disabled by configuration",
        f"copy (select 1) to '{written}'": "read-only",
        f"select 1; copy (select 1) to '{written}'": "read-only",
        f"explain analyze copy (select 1) to '{written}'": "read-only",
        "set enable_external_access = true": "read-only",
        "drop view ip_records": "DML",
    }.items():
        assert refusal in str(superset.sql_lab(sql)), sql
    assert not written.exists()


def test_queries_go_on_through_a_build_and_see_its_data(superset, built):
    Feed(1500).write_day(built.data / "ip_feed", 4)
    run = built.start("build", "--selector", "ip_feed", env={"TIDELINE_SPREAD": "6h"})
    sql = """
        select (select count(*) from ip_records) = max_by(record_count, snapshot_date) as agree,
            count(*) as days
        from ip_snapshots
    """
    try:
        while (answer := superset.sql_lab(sql)["data"]) == [{"agree": True, "days": 4}]:
            assert run.process.is_alive(), run.log
        assert answer == [{"agree": True, "days": 5}]
        assert run.process.is_alive()
    finally:
        os.kill(run.process.pid, signal.SIGINT)
        run.wait()


def test_a_superset_of_ones_own_imports_the_bundle(superset, page, built):
    for kind in ("dashboard", "chart", "dataset"):
        ids = superset.call("GET", f"{kind}/?q=(page_size:100)").json()["ids"]
        assert superset.call("DELETE", f"{kind}/?q=!({','.join(map(str, ids))})").ok
    environment = os.environ | {
        "TIDELINE_STATE": str(built.state),
        "SUPERSET_HOME": str(built.state / "superset"),
        "SUPERSET_CONFIG_PATH": str(ROOT / "superset/superset_config.py"),
    }
    importing = [ROOT / "superset/.venv/bin/superset", "import-directory", "-o", "dist/superset"]
    for command in (["make", "superset-bundle"], importing):
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
    assert superset.open(page, "outages")["Daily page views"][0]
