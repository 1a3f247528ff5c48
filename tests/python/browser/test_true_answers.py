"""SQL Lab, and the charts made from it, give what DuckDB gives."""

import csv
import io
import json
import math
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest
from playwright.sync_api import expect

QUERIES = Path(__file__).with_name("queries.txt").read_text().strip().split("\n\n")[1:]
IDS = "select ip, tunnels_id, as_number + if(tunnels_id is null, null, 0) as small from ip_records"


@pytest.fixture
def marts(built):
    with duckdb.connect(built.state / "published/marts.duckdb", read_only=True) as connection:
        yield connection


def shows(shown, value):
    """Whether a cell is the value, to a browser. Its numbers have 53 bits."""
    match value:
        case list() | dict():
            return json.loads(shown) == value
        case date():
            return shown == value.isoformat()
        case float() if not math.isfinite(value):
            return shown == str(value)
        case int() | Decimal() if not isinstance(value, bool):
            return Decimal(shown if isinstance(shown, str) else str(float(shown))) == value
    return shown == value


@pytest.mark.parametrize("sql", QUERIES, ids=lambda sql: sql[:60])
def test_a_query_has_duckdbs_answer(superset, marts, sql):
    rows = marts.execute(sql).fetchall()
    answer = superset.sql_lab(sql)
    assert "data" in answer, answer
    assert [one["name"] for one in answer["columns"]] == [name for name, *_ in marts.description]
    assert len(answer["data"]) == len(rows)
    for shown, row in zip(answer["data"], rows, strict=True):
        assert all(map(shows, shown.values(), row, strict=True)), (shown, row)


@pytest.mark.parametrize(
    "sql",
    [
        "select count(*) from ip_records join ip_proxies",
        "select ip,\n    organization,\n    'unclosed\nfrom ip_records",
        "\n\nselect 1;\nselect ip, from from ip_records",
        "selct ip from ip_records",
        "select top 5 ip from ip_records",
        "select 1;\n\nselect no_such_column\nfrom ip_records",
        "-- A function of another database\nselect nvl2(1, 2, 3)",
    ],
)
def test_a_mistake_has_duckdbs_error_and_its_place(superset, marts, sql):
    with pytest.raises(duckdb.Error) as raised:
        marts.execute(sql)
    [error] = superset.sql_lab(sql)["errors"]
    cause, *_, place, _ = str(raised.value).splitlines()
    assert cause in error["message"] and place.rstrip(";") in error["message"]


def test_the_page_shows_an_errors_cause_row_numbers_and_a_whole_plan(superset, page):
    superset.run_in_sql_lab(page, "select 1,\n2,\n'unclosed")
    expect(page.get_by_role("alert").filter(has_text="unterminated")).to_contain_text("LINE 3")
    superset.run_in_sql_lab(page, "explain select count(*) from ip_snapshots where removed > 1")
    expect(page.get_by_role("gridcell").filter(has_text="Read Parquet")).to_be_visible()
    expect(page.get_by_role("gridcell", name="3", exact=True)).to_be_visible()


def test_the_format_button_keeps_a_querys_meaning(superset):
    def formatted(sql):
        asked = {"sql": sql, "engine": "duckdb"}
        return superset.call("POST", "sqllab/format_sql/", data=asked).json()["result"]

    assert formatted("select ip from ip_records") == "SELECT\n  ip\nFROM ip_records"
    assert "ip ~ '^2001'" in formatted("select ip from ip_records where ip ~ '^2001'")


@pytest.mark.parametrize(("ending", "count"), [("", 30), ("limit 7", 7), ("limit 500", 30)])
def test_a_download_has_the_rows_that_were_shown(superset, ending, count):
    answer = superset.sql_lab(f"{IDS} order by tunnels_id nulls last, ip {ending}", limit=30)
    download = superset.call("GET", f"sqllab/export/{answer['query']['id']}/")
    rows = csv.DictReader(io.StringIO(download.body().decode("utf-8-sig")))
    assert [row["tunnels_id"] for row in rows] == [row["tunnels_id"] for row in answer["data"]]
    assert len(answer["data"]) == count


@pytest.mark.parametrize("kind", ["query", "table"])
def test_a_chart_from_sql_lab_has_whole_ids(superset, marts, kind):
    if kind == "query":
        source = superset.sql_lab(IDS)["query_id"]
    else:
        dataset = {"database": 1, "schema": "marts.main", "table_name": "my_ids", "sql": IDS}
        source = superset.call("POST", "dataset/", data=dataset).json()["id"]
    columns = ["ip", "tunnels_id", "small"]
    texts = marts.execute(f"select columns(*)::text from ({IDS})").fetchall()
    ids = {tunnels_id for _, tunnels_id, _ in texts}
    assert None in ids and len(ids) > 1

    shown = superset.chart_data(source, kind, columns=columns)
    assert {row["tunnels_id"] for row in shown} == ids
    asked = {"datasource": {"id": source, "type": kind}, "queries": [{"columns": columns}]}
    download = superset.call("POST", "chart/data", data=asked | {"result_format": "csv"})
    _, *rows = csv.reader(io.StringIO(download.body().decode("utf-8-sig")))
    assert sorted(rows) == sorted([cell or "" for cell in row] for row in texts)

    one = max(filter(None, ids))
    chosen = [{"col": "tunnels_id", "op": "IN", "val": [one]}]
    found = superset.chart_data(source, kind, columns=columns, filters=chosen)
    assert len(found) == sum(row[1] == one for row in texts)
    if kind == "table":
        offered = superset.call("GET", f"datasource/table/{source}/column/tunnels_id/values/")
        assert set(offered.json()["result"]) == ids
        assert superset.call("DELETE", f"dataset/{source}").ok


def test_a_charts_own_sql_means_what_it_does_to_duckdb(superset, marts):
    [(count,)] = marts.execute("select count(*) from ip_records where ip ~ '^2001'").fetchall()
    metric = {"expressionType": "SQL", "label": "n", "sqlExpression": "count(*) -- all of them"}
    records = superset.ids("dataset")["ip_records"]
    rows = superset.chart_data(records, metrics=[metric], extras={"where": "ip ~ '^2001' -- IPv6"})
    assert rows == [{"n": count}] and count > 0


def test_a_wiki_that_a_chart_leaves_out_is_not_taken_for_the_chosen_one(superset, marts):
    wikis = marts.execute("select distinct wiki_db from wiki_reference_totals").fetchall()
    rows = superset.chart_data(
        superset.ids("dataset")["chosen_wiki_totals"],
        columns=["wiki_db"],
        filters=[{"col": "wiki_db", "op": "NOT IN", "val": ["enwiki"]}],
    )
    assert {row["wiki_db"] for row in rows} == {wiki for (wiki,) in wikis} - {"enwiki"}
