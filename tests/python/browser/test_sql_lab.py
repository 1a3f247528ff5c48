"""An analyst's own queries and charts."""

import json
import os
import signal

import pytest
from playwright.sync_api import expect
from support.project import ROOT

from tideline.sample.ip_feed import Feed


def test_every_mart_is_a_described_dataset_and_works_in_sql_lab(superset, built):
    marts = "select table_name from information_schema.tables where table_schema = 'marts'"
    marts = {name for (name,) in built.query(marts)}
    listed = superset.call("GET", "database/1/tables/?q=(schema_name:marts.main)").json()["result"]
    assert {one["value"] for one in listed} == marts
    ids = superset.ids("dataset")
    for mart in marts:
        [(count,)] = built.query(f"select least(count(*), 3) from marts.{mart}")
        assert len(superset.sql_lab(f"select * from {mart} limit 3")["data"]) == count, mart
        dataset = superset.call("GET", f"dataset/{ids[mart]}").json()["result"]
        assert dataset["description"] and all(one["description"] for one in dataset["columns"])
        columns = [one["column_name"] for one in dataset["columns"]]
        rows = superset.chart_data(ids[mart], columns=columns, row_limit=3)
        cells = [cell for row in rows for cell in row.values()]
        assert len(rows) == count
        assert [one for one in cells if isinstance(one, int | float) and abs(one) > 2**53] == []
    described = superset.call(
        "GET", "database/1/table_metadata/?name=page_summary&schema=marts.main"
    )
    assert described.ok, described.text()


@pytest.mark.parametrize(
    ("mart", "column"),
    [
        ("ip_records", "risks_id"),
        ("ip_records", "tunnels_id"),
        ("page_summary", "ref_error_counts_by_type"),
        ("page_summary", "ref_reuse_counts"),
    ],
)
def test_each_value_that_a_filter_offers_finds_its_rows(superset, mart, column):
    dataset = superset.ids("dataset")[mart]
    offered = superset.call("GET", f"datasource/table/{dataset}/column/{column}/values/").json()
    values = [value for value in offered["result"] if value is not None][:5]
    assert values and all(isinstance(value, str) for value in values)
    chosen = {"col": column, "op": "IN", "val": values}
    found = superset.chart_data(dataset, columns=[column], metrics=["count"], filters=[chosen])
    assert {row[column] for row in found} == set(values)


def test_a_chart_can_be_filtered_on_a_map(superset, page):
    column, value = "ref_error_counts_by_type", '{"cite_error_ref_no_input":1}'
    chosen = {"subject": column, "operator": "IN", "operatorId": "IN", "comparator": [value]}
    params = {
        "viz_type": "table",
        "groupby": [column],
        "metrics": ["count"],
        "adhoc_filters": [chosen | {"expressionType": "SIMPLE", "clause": "WHERE"}],
    }
    chart = {
        "slice_name": "Pages with one error",
        "params": json.dumps(params),
        "datasource_id": superset.ids("dataset")["page_summary"],
        "datasource_type": "table",
    }
    number = superset.call("POST", "chart/", data=chart | {"viz_type": "table"}).json()["id"]
    page.goto(f"{superset.url}/explore/?slice_id={number}")
    expect(page.locator(".chart-container tbody tr:visible")).to_contain_text([value])
    page.get_by_text(f"{column} IN").click()
    page.locator(".ant-popover .ant-select").last.click()
    expect(page.get_by_role("button", name="Select all")).to_be_visible()
    expect(page.get_by_role("option").nth(1)).to_contain_text("cite_error")


def test_the_last_of_several_statements_has_its_own_headings(superset, page):
    sql = "select inserted from ip_snapshots; select removed from ip_snapshots"
    superset.run_in_sql_lab(page, sql)
    expect(page.get_by_role("columnheader").filter(has_text="removed")).to_be_visible()
    expect(page.get_by_role("columnheader").filter(has_text="inserted")).to_have_count(0)
    answer = superset.sql_lab("select 1 as one; select 2 as two, 3 as three")
    assert answer["data"] == [{"two": 2, "three": 3}]


def test_every_kind_of_query_runs(superset):
    for sql in [
        "pivot ip_changes on change using count(*) group by snapshot_date",
        "from (pivot ip_changes on change using count(*) group by snapshot_date)",
        "unpivot ip_snapshots on inserted, removed",
        "-- Région\nexplain select * from ip_records",
        "explain analyze select count(*) from ip_records",
        "explain (format json) select 1",
        "describe ip_records",
        "summarize ip_snapshots",
        "show tables",
        "select 'é copy' as \"copy\", {'a': {'b': 1}} as nested -- copy",
    ]:
        assert superset.sql_lab(sql).get("data"), sql


def test_the_analyses_run_as_compiled(superset, moved):
    moved.dbt("compile", "--select", "resource_type:analysis")
    compiled = list(moved.folder.glob("target/compiled/tideline/analyses/*.sql"))
    assert len(compiled) == len(list(ROOT.glob("analyses/*.sql")))
    for path in compiled:
        assert (
            len(superset.sql_lab(path.read_text())["data"])
            == len(moved.query(path.read_text()))
            > 0
        )


def test_sql_lab_reads_only_the_marts_and_writes_nothing(superset, built):
    written = built.state / "published/files/note.csv"
    for sql, refusal in {
        f"select * from read_blob('{built.state}/serving.sqlite')": "disabled by configuration",
        f"copy (select 1) to '{written}'": "read-only",
        f"select 1; copy (select 1) to '{written}'": "read-only",
        f"explain analyze copy (select 1) to '{written}'": "read-only",
        f"copy (pivot ip_changes on change) to '{written}'": "read-only",
        f"explain analyze with é as (copy (select 1) to '{written}') select 1": "read-only",
        "select 1; /* a; b */ explain set threads = 1": "read-only",
        "set enable_external_access = true": "read-only",
        "drop view ip_records": "DML",
    }.items():
        assert refusal in str(superset.sql_lab(sql)), sql
    assert not written.exists()


def test_sql_lab_limits_rows_memory_and_time(superset):
    for sql in ("from ip_records", "pivot ip_changes on change using count(*) group by ip"):
        assert len(superset.sql_lab(sql, limit=10)["data"]) == 10
    assert "Out of Memory" in str(superset.sql_lab("select list(range) from range(2000000000)"))

    def set_extra(extra):
        assert superset.call("PUT", "database/1", data={"extra": json.dumps(extra)}).ok

    bundled = json.loads(superset.call("GET", "database/1/connection").json()["result"]["extra"])
    config = bundled["engine_params"]["connect_args"]["config"]
    assert config["max_execution_time"] == 5 * 60 * 1000
    config["max_execution_time"] = 1000
    set_extra(bundled)
    endless = superset.sql_lab("select sum(hash(range)) from range(1000000000000)")
    config["max_execution_time"] = 5 * 60 * 1000
    set_extra(bundled)
    assert "exceeded maximum execution time" in str(endless)


def test_queries_go_on_through_a_build_and_see_its_data(superset, moved):
    moved.dbt("build", "--selector", "ip_feed")
    superset.show(moved)
    Feed(1500).write_day(moved.data / "ip_feed", 4)
    run = moved.start("build", "--selector", "ip_feed", env={"TIDELINE_SPREAD": "6h"})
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
