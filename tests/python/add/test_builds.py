"""From files to delivered tables on two days, through a project that `tideline add` has made."""

import json
import zipfile
from datetime import date, datetime
from decimal import Decimal

import duckdb
import openpyxl
import pytest

from add.conftest import Folder

ODD_NAMES = [
    *("order", "Unit Price", "it's", 'say "hi"', "{{ 1 + 1 }}", "{% raw %}", "{# x", "a.b", "No."),
    *("back\\slash", "größe", "50%", "valid_from", "snapshot_date", "a: b #c", "n" * 70),
]


def shop_day(price, tags, extra=""):
    return (
        "Shop;SKU;Name;Price;Since;Stock;Tags\n"
        f'North;007;Kettle;{price};01/31/2024;1.200;"{tags}"\n'
        f"South;007;Kettle;22,00;02/01/2024;3;\n{extra}"
    )


def odd_day(text):
    lists = {"{{ tags }}": [text, "z"], "changes": [{"select": text, "position": 1, "{% x %}": 2}]}
    nested = {"brand": {"name": text, "{{ y }}": 1}, "brand_name": "own", "changes_id": 5}
    return [{"{{ id }}": 1, **dict.fromkeys(ODD_NAMES, text), **lists, **nested}]


def write_days(folder, day):
    """Day 2 changes one record of each dump, in a way that day 1 gave no sign of."""
    is_later, name = day == 2, f"2024-06-0{day}"
    tags = '[""steel"", ""kitchen""]' if is_later else '[""kitchen"", ""steel""]'
    text = shop_day("1.234.567,125" if is_later else "24,50", tags)
    # Nothing on the second day proves the order of day and month.
    text = text.replace("01/31/2024", "03/04/2024") if is_later else text
    with zipfile.ZipFile(folder.write(f"data/shop/{name}.zip", b""), "w") as archive:
        archive.writestr("prices.csv", text.encode("cp1252"))

    # Many objects side by side are no deep nesting.
    wide = {"hours": {str(hour): {} for hour in range(1001)}}
    places = [
        {"id": 2**40 if is_later else 2, "at": {"point": [9.5, 1.25, 9.5]}, "note": None} | wide,
        {
            "id": 1,
            "at": {"point": [2, 1] if is_later else [1, 2]},
            "note": "x" if is_later else None,
        },
    ]
    folder.write(f"data/places/{name}.json", json.dumps({"count": 2, "items": places}, indent=1))
    folder.write(f"data/odd/{name}.jsonl", odd_day(f"day {day}"))

    duckdb.sql(f"""
        select
            n::tinyint as id, (n * {day})::decimal(4,2) as cost, null::int as unset,
            {{'born': date '2020-01-01' + n::int, 'pets': ['cat', 'dog']}} as owner,
            timestamptz '2024-01-01 12:00:00+02' as seen, uuid '{"0" * 32}' as token
        from range(2) as numbers (n)
    """).write_parquet(str(folder.write(f"data/typed/{name}/part-0.parquet", b"")))

    book = openpyxl.Workbook()
    for row in (["Stock list"], ["Item", "Count", "Share", "Day"]):
        book.active.append(row)
    book.active.append(["007", 5, 0.125 * day, datetime(2024, 6, 30)])
    book.active.append(["008", 6, 1.125, datetime(2024, 7, 1)])
    book.save(folder.write(f"data/book/{name}.xlsx", b""))


@pytest.fixture(scope="module")
def delivered(new_project, mariadb_server):
    project, database = new_project(keeps_artifacts=True), mariadb_server.new_database()
    project.project_dir, folder = project.folder, Folder(project.folder)
    project.env = {"DBT_PROFILES_DIR": str(project.folder), "TIDELINE_SERVING_URL": database.url}
    write_days(folder, 1)
    folder.add("shop", "--key", "shop,sku", "--encoding", "cp1252")
    for name, key in {"places": "id", "odd": "{{ id }}", "typed": "id", "book": "Item"}.items():
        folder.add(name, "--key", key)
    project.dbt("deps")
    first = project.dbt("build").log
    write_days(folder, 2)
    second = project.dbt("build", env={"TIDELINE_ALLOW_REMOVAL": "places"}).log
    assert "WARNING" not in first + second
    return project, database


def test_a_table_follows_its_files_in_the_dialect_of_the_first_day(delivered):
    _, database = delivered
    assert database.query("select Shop, SKU, Price, Since, Stock from shop order by 1") == [
        ("North", "007", Decimal("1234567.125"), date(2024, 3, 4), 1200),
        ("South", "007", 22, date(2024, 2, 1), 3),
    ]
    tags = "select tag from shop join shop_tags using (Tags_id) order by 1"
    assert database.query(tags) == [("kitchen",), ("steel",)]


def test_the_warehouse_has_the_changes_and_the_versions(delivered):
    project, _ = delivered
    changes = "select Shop, change, changed_fields from shop_changes where snapshot_date > ?"
    assert project.query(changes, [date(2024, 6, 1)]) == [("North", "updated", "Price,Since")]
    assert project.query("select Price, valid_from, valid_to from shop_versions order by 1") == [
        (22, date(2024, 6, 1), None),
        (Decimal("24.5"), date(2024, 6, 1), date(2024, 6, 2)),
        (Decimal("1234567.125"), date(2024, 6, 2), None),
    ]


def test_a_list_of_numbers_keeps_its_order_and_a_null_field_takes_a_value(delivered):
    _, database = delivered
    rows = database.query("select id, at_point, note from places order by id")
    assert [(id, json.loads(point), note) for id, point, note in rows] == [
        (1, [2, 1], "x"),
        (2**40, [9.5, 1.25, 9.5], None),
    ]


def test_parquet_and_workbooks_keep_their_values(delivered):
    _, database = delivered
    assert database.query("select cost, unset, owner_born, seen from typed where id = 1") == [
        (2, None, date(2020, 1, 2), datetime(2024, 1, 1, 10))
    ]
    assert database.query("select pet from typed_owner_pets order by 1") == [("cat",), ("dog",)]
    assert database.query("select Item, Count, Share, Day from book order by 1") == [
        ("007", 5, 0.25, date(2024, 6, 30)),
        ("008", 6, 1.125, date(2024, 7, 1)),
    ]


def test_any_name_of_a_field_stays_text(delivered):
    project, database = delivered
    [row] = database.records("select * from odd")
    for name in ODD_NAMES:
        assert row[name[:63]] == "day 2"
    assert (row["brand_name"], row["brand_name_2"], row["changes_id"]) == ("own", "day 2", 5)
    [member] = database.records("select * from odd_changes_2")
    assert (member["select"], member["position"], member["{% x %}"]) == ("day 2", 1, 2)
    assert len(database.query("select * from odd_tags")) == 2
    assert project.query("select count(*) from odd_versions") == [(2,)]


def test_the_yaml_describes_every_model_and_only_columns_that_exist(delivered):
    project, _ = delivered
    manifest = json.loads((project.folder / "target/manifest.json").read_text())
    for model in manifest["nodes"].values():
        assert model["description"]
        real = dict(row[:2] for row in project.query(f"describe {model['relation_name']}"))
        for name, column in model["columns"].items():
            assert column["description"]
            assert real[name] == str(duckdb.sqltype(column["data_type"])), (model["name"], name)
        if model["name"].endswith("__records"):
            assert list(model["columns"]) == list(real)
