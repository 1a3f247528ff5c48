"""Each bad file is the day of a dump of its own, so one build meets them all."""

import gzip

import duckdb
import pytest

from dumps.shop import declare, messages, new_shop

FIELDS = {"id": "text", "count": "integer", "weight": "number", "price": "decimal(6,2)"}
FIELDS |= {"since": "date", "seen": "timestamp", "tags": ["text"]}
FIELDS |= {"lines": [{"amount": "number", "codes": ["text"]}]}
GOOD = '{"id": "A"}\n'
PACKED = gzip.compress(GOOD.encode() * 1000)


def third_line(text):
    return "json", f"{GOOD}\n{text}\n"


def with_fields(text):
    return third_line('{"id": "B", ' + text + "}")


def with_cell(name, cell):
    return "csv", f'Stock\nid,note,{name}\n\nA,"two\nlines",\nB,,{cell}\n'


CASES = {
    "broken_line": (*third_line('{"id": "B", "ta'), "line 3 is not valid JSON"),
    "text_after_a_record": (*third_line(GOOD.strip() * 2), "line 3 is not valid JSON"),
    "list_on_a_line": (*third_line(f"[{GOOD.strip()}]"), "line 3 is not a JSON object"),
    "field_twice": (*with_fields('"count": 1, "count": 2'), "line 3 gives one field twice"),
    "null_line": (*third_line("null"), "line 3 has no id"),
    "cut_off_gzip": ("json.gz", PACKED[:-20], "ends in the middle of the compressed stream"),
    "wrong_crc": ("json.gz", PACKED[:-8] + b"\0\0\0\0" + PACKED[-4:], "is a corrupt gzip"),
    "empty_file": ("json", "", "is empty"),
    "blank_lines": ("json", "\n \r\n", "has no records"),
    "abbreviation": (*with_cell("seen", "2024-06-30 13:05 BST"), "timezone='Europe/London'"),
    "rounded_id": (*with_cell("count", "1.23457E+15"), "line 6 has a value for count"),
    "ragged": (*with_cell("count", "1,2"), "line 6 has 4 cells, and 3 in its header"),
    "only_a_header": ("csv", "id,count\n", "has no records"),
    "long_line": (*with_fields(f'"x": "{"x" * 4_000_000}"'), "has a line of over 4 MB"),
    "deep": (*with_fields('"x": ' + "[" * 99999 + "]" * 99999), "line 3 nests more than"),
    "fraction": (*with_fields('"count": 1.6'), "line 3 has a value for count that is not a whole"),
    "overflow": (*with_fields('"count": 1e30'), "line 3 has a value for count that"),
    "infinity": (*with_fields('"weight": 1e999'), "line 3 has a value for weight that is not a"),
    "long_integer": (*with_fields('"weight": 9007199254740993'), "declare it integer or decimal"),
    "long_amount": (
        *with_fields('"lines": [{"amount": 12345678901234567.89}]'),
        "line 3 has a value for lines[].amount that the type number would round",
    ),
    "extra_cents": (*with_fields('"price": 1.005'), "line 3 has a value for price that"),
    "large_price": (*with_fields('"price": 10000.00'), "line 3 has a value for price that"),
    "no_such_day": (*with_fields('"since": "2024-06-31"'), "line 3 has a value for since"),
    "price_as_text": (*with_fields('"price": "24.5"'), "line 3 has a value for price that"),
    "date_with_time": (*with_fields('"since": "2024-06-30 10:00"'), "line 3 has a value for since"),
    "nanoseconds": (*with_fields('"seen": "2024-06-30 10:00:00.0000001"'), "line 3 has a value"),
    "text_for_a_list": (*with_fields('"tags": "a"'), "line 3 has a value for tags that is not a"),
    "mixed_list": (*with_fields('"lines": [{"codes": ["a", 1]}]'), "for lines[].codes[] that is"),
    "text_among_objects": (*with_fields('"lines": [{}, "a"]'), "line 3 has a value for lines[]"),
    "in_an_array": ("json", '[{"id": "A"},\n {"id": 5}]', "record 2 has a value for id that is"),
    "two_records": ("csv", "id,count\nA,1\nA,2\n", "has two different records for A"),
    "fraction_in_a_cell": (*with_cell("count", "1.5"), "line 6 has a value for count"),
    "day_or_month": (*with_cell("since", "06/07/2024"), "line 6 has 06/07/2024, whose day and"),
    "no_key_cell": ("csv", "id,other\nA,\n,x\n", "line 3 has no id"),
    "no_key_column": ("csv", "sku,count\nA,1\n", "has no column id, only sku, count"),
    "two_columns": ("csv", "id,Count,COUNT\nA,1,2\n", "has two columns named count"),
    "in_parquet": ("parquet", b"", "row 2 has a value for count that is not a whole"),
}


@pytest.fixture(scope="module")
def refused(new_project):
    shop = new_shop(new_project, keeps_artifacts=True)
    for name, (ending, content, _) in CASES.items():
        declare(shop, name, "id", FIELDS)
        path = shop.write(f"{name}/20240602.{ending}", content)
    rows = duckdb.sql("from (values ('A', 1.0), ('B', 1.5)) as t (id, count)")
    rows.write_parquet(str(path))
    declare(shop, "cut_in_a_cell", "id", FIELDS)
    # The second day has all its records, so that its last cell is no cause for doubt.
    for day, rows in enumerate(("A;1\nB;5\nC;149,50", "A;1\nB;5\nC;14", "A;1\nC;1"), start=1):
        shop.write(f"cut_in_a_cell/2024060{day}.csv", f"id;price\n{rows}")
    shop.dbt("build", ok=False)
    return shop, messages(shop)


@pytest.mark.parametrize("name", CASES)
def test_bad_input_is_named_with_its_place_and_cause(refused, name):
    shop, said = refused
    ending, _, cause = CASES[name]
    message = said[name] or said[f"stg_{name}__files"]
    assert f"{name}/20240602.{ending} " in message
    assert cause in message
    assert "then run dbt build" in message
    tables = shop.query("select 1 from duckdb_tables() where table_name = ?", [f"{name}__records"])
    assert not tables or shop.query(f"select count(*) from {name}__records") == [(0,)]


def test_a_file_that_ends_inside_a_cell_is_refused_if_it_lacks_records(refused):
    _, said = refused
    assert "20240603.csv looks cut off" in said["cut_in_a_cell"]
    assert "TIDELINE_ALLOW_REMOVAL=2024-06-03" in said["cut_in_a_cell"]
