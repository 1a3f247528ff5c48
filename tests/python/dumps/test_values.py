"""Names, types and formats. One build reads them all."""

import json
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
from reading.cases import CASES, FIELDS

from dumps.shop import add_history, add_model, declare, deliver, new_shop

SHIPPED = ["zip", "utf_16", "nulls", "zone_given", "month_first_in_json", "comma_proved"]
NAMES = ["line", "record", "shape", "fault", "order", "group", "net-price", "unit price", "No."]
NAMES += ["record_hash", "snapshot_date", "record_id", "part", "rowid", "it's", 'a "b"', "größe"]
TYPES = {
    "shop": "text",
    "sku": "integer",
    "brand.name": "text",
    "price": "decimal(20,2)",
    "weight": "number",
    "is_new": "boolean",
    "since": "date",
    "seen": "timestamp",
    "tags": ["text"],
}
ROWS = [
    (
        *("NA", 9007199254740993, 'Hob, "Ltd"', Decimal("12345678901234567.89"), 0.1 + 0.2, True),
        *(date(2024, 6, 30), datetime(2024, 6, 30, 11, 5), '["a","b"]'),
    ),
    ("007", 7, None, Decimal("0.50"), 1e22, False, None, datetime(2024, 1, 2), None),
]
LINES = [
    '{"shop": "NA", "sku": 9007199254740993, "brand": {"name": "Hob, \\"Ltd\\""},'
    ' "price": 12345678901234567.89, "weight": 0.30000000000000004, "is_new": true,'
    ' "since": "2024-06-30", "seen": "2024-06-30T13:05:00+02:00", "tags": ["b", "a", "b"]}',
    '{"shop": "007", "sku": 7.0, "price": 0.5, "weight": 1e22, "is_new": false,'
    ' "seen": "2024-01-02 00:00"}',
]
CSV = """shop,sku,brand.name,price,weight,is_new,since,seen,tags
NA,9007199254740993,"Hob, ""Ltd""\",12345678901234567.89,0.30000000000000004,true,2024-06-30,\
2024-06-30 11:05:00,"[""a"",""b""]"
007,7,,0.5,1e22,false,,2024-01-02,
"""
EXCEL = """\ufeffPrices, by shop\r
\r
SKU;Shop;Brand Name;Price;Weight;Is-New;Since;Seen;Tags;Colour\r
9007199254740993;NA;"Hob, ""Ltd""\";12345678901234567,89;0,30000000000000004;YES;30.06.2024;\
30.06.2024 11:05;"[""b"", ""a""]";red\r
;;;;;;;;;\r
007;007;; ,50 ;1E+22;0; ;2 Jan 2024;[];\r
"""
# Each is a day, so that any difference between two of them shows as a change too.
SAVED = {
    "20240601.jsonl": "\n".join(LINES),
    "20240602.json.gz": "\ufeff[\n" + ",\n".join(LINES).replace(', "', ',\n    "') + "\n]",
    "20240603.json": "".join(f"{{\n{line[1:]}\n" for line in LINES),
    "20240604.csv": CSV + CSV,
    "20240605.CSV.gz": EXCEL,
    "20240606/a.tsv": "t.shop\tt.sku\tt.brand_name\tt.price\tt.weight\tt.is_new\tt.seen\n"
    "007\t7\t\\N\t0.50\t10000000000000000000000\tf\t2024-01-02T00:00:00Z\n",
    "20240606/b.json": LINES[0].replace('"brand": {"name"', '"brand.name"').replace('"},', '",'),
    "20240606/c.csv": "shop,sku\n",
}
PARQUET = """
    select * from (values
        ('NA', 9007199254740993, {'name': 'Hob, "Ltd"'}, 12345678901234567.89, 0.1::double + 0.2,
            true, date '2024-06-30', timestamptz '2024-06-30 11:05:00+00', ['b', 'a']),
        ('007', 7, null, 0.5, 1e22, false, null, timestamptz '2024-01-02 00:00:00+00', [])
    ) as t ("SHOP", sku, brand, price, weight, is_new, since, seen, tags)
"""
CODES = {
    "7": "7",
    '"A7"': "A7",
    "1.10": "1.10",
    "true": "true",
    "[1e2, {}]": "[1e2,{}]",
    "null": None,
}
LINE = '{"sku": "A", "amount": 12345678901234567.89, "on": "2024-06-30", "position": [2, 1, 2]}'
ORDER = (
    f'{{"id": 1, "lines": [{LINE}, {LINE}], "kinds": [{{"a": 1}}, {{"a": 1}}], "sizes": [2, 1, 2],'
    ' "point": [52.5, 13.4], "extra": {"z": 0.12345678901234567890123, "a": "1234567890.12345678"}}'
)


@pytest.fixture(scope="module")
def built(new_project):
    shop = new_shop(new_project)
    declare(shop, "typed", ["shop", "sku"], TYPES, keep_snapshots=9)
    for name, content in SAVED.items():
        shop.write(f"typed/{name}", content)
    duckdb.sql(PARQUET).write_parquet(str(shop.write("typed/20240607/000000_0", b"")))

    declare(shop, "named", "change", dict.fromkeys(["change", "a\\.b", *NAMES], "text"))
    deliver(shop, "named", "served_names")
    record = {name: f"my {name}" for name in ["change", "a.b", *NAMES]}
    shop.write("named/20240601.json", [record])
    shop.write("named/20240602.json", [record | {"order": "new"}])

    declare(shop, "shipped", "id", FIELDS, keep_snapshots=9, timezone="Europe/London")
    for day, name in enumerate(SHIPPED, 1):
        CASES[name].save(shop.data / f"shipped/2024060{day}")
    shop.write("shipped/20240607.csv", "id;qty;day\n1;12.000;01/02/2026\n")
    add_history(shop, "shipped")

    declare(shop, "rates", "id", {"id": "integer", "rate": "decimal(6,6)"})
    shop.write("rates/20240601.json", '{"id": 1, "rate": 0.000094}\n{"id": 2, "rate": 94e-6}')

    declare(shop, "mixed", "id", {"id": "integer", "code": "any", "price": "decimal(4,2)"})
    lines = (f'{{"id": {id}, "code": {code}, "price": 1.5}}' for id, code in enumerate(CODES))
    shop.write("mixed/20240601.json", "\n".join(lines))

    line = {"sku": "text", "amount": "decimal(20,2)", "on": "date", "position": ["integer"]}
    fields = {"id": "integer", "lines": [line], "kinds": [{"a": "integer"}, "set"]}
    fields |= {"sizes": ["integer"], "point": "json", "extra": "json"}
    declare(shop, "orders", "id", fields, leave_out=["note"])
    deliver(shop, "orders", "served", lists=["lines", "kinds"])
    shop.write("orders/20240601.json", ORDER[:-1] + ', "note": {"a": 1}, "Sizes": []}')

    for name in "typed", "named":
        add_history(shop, name)
    history = "{{ tideline.dump_table(ref('typed'), 'history') }}"
    add_model(shop, "days", f"select count(distinct snapshot_date) from {history}")
    shop.log = shop.dbt("build").log
    return shop


def test_every_format_gives_the_same_values(built):
    for day in range(1, 8):
        rows = built.query(
            "select * exclude (snapshot_date, tags_id, record_hash) from typed__history"
            " where day(snapshot_date) = ? order by sku desc",
            [day],
        )
        assert rows == ROWS, day
    assert built.query("from days") == [(7,)]


def test_files_as_vendors_ship_them_and_a_day_that_proves_nothing(built):
    last = {"qty": [12000], "day": [date(2026, 1, 2)]}
    for day, expected in enumerate([*(CASES[name].expected for name in SHIPPED), last], 1):
        rows = built.records(f"from shipped__history where day(snapshot_date) = {day} order by id")
        assert {name: [row[name] for row in rows] for name in expected} == expected


def test_a_record_is_stored_once_however_it_is_written(built):
    assert built.query("select count(*) from typed__records") == [(2,)]
    assert built.query("select count(*) from typed__changes") == [(2,)]


def test_any_name_keeps_its_value_and_our_columns_step_aside(built):
    [row] = built.records("from named")
    assert row.pop("tideline_snapshot_date") == date(2024, 6, 2)
    assert isinstance(row.pop("tideline_record_hash"), int)
    assert row == {name: f"my {name}" for name in ["change", "a.b", *NAMES]} | {"order": "new"}
    assert built.query(
        "select change, field, old_value, new_value from named__changed_values"
        " where tideline_change = 'updated'"
    ) == [("my change", "order", "my order", "new")]
    assert "served_names: 1 inserted" in built.log


def test_a_small_decimal_fits_however_it_is_spelled(built):
    assert built.query("select rate from rates") == [(Decimal("0.000094"),)] * 2


def test_any_value_becomes_the_text_that_spells_it(built):
    rows = built.query("select code, price from mixed order by id")
    assert rows == [(text, Decimal("1.5")) for text in CODES.values()]


def test_lists_keep_their_repeats_unless_they_are_sets(built):
    line = ("A", Decimal("12345678901234567.89"), date(2024, 6, 30), "[1,2,2]")
    assert built.query("select * exclude (lines_id) from served_lines order by 1") == [
        (1, *line),
        (2, *line),
    ]
    assert built.query("select position, a from served_kinds") == [(1, 1)]
    assert built.query("select sizes from orders") == [("[1,2,2]",)]
    assert "served_lines: 2 inserted" in built.log


def test_json_is_kept_whole(built):
    [(point, extra)] = built.query("select point, extra from orders")
    assert json.loads(point) == [52.5, 13.4]
    assert extra == '{"z":0.12345678901234567890123,"a":"1234567890.12345678"}'


def test_unknown_fields_are_named_unless_they_are_left_out(built):
    named = [
        line.split("unknown field ")[1] for line in built.log.splitlines() if "unknown f" in line
    ]
    assert sorted(name.split(",")[0] for name in named) == ["Colour", "Sizes"]
