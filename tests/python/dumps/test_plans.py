"""What keeps a large day out of temp files, and depends on how DuckDB plans a query."""

import re

import duckdb
import pytest

from dumps.shop import add_model, declare, new_shop

FIELDS = {"id": "integer", "tags": ["text"]}


@pytest.fixture(scope="module")
def shop(new_project):
    shop = new_shop(new_project, keeps_artifacts=True)
    declare(shop, "stock", "id", FIELDS)
    add_model(shop, "few", "select * from {{ ref('stock') }} where id = 1")
    for model in "stock", "few":
        add_model(shop, f"{model}_tags", f"{{{{ tideline.dump_list(ref('{model}'), 'tags') }}}}")
    for day, (first, others) in enumerate([("a", ["b", "c"]), ("d", ["c", "b"])], start=1):
        records = [{"id": id, "tags": [first] if id == 1 else others} for id in range(1000)]
        shop.write(f"stock/2024060{day}.json", records)
    shop.dbt("build")
    return shop


def statements(shop, start):
    log = (shop.folder / "logs/dbt.log").read_text()
    return re.findall(
        rf"^\s*({start}.*?)\n(?:\x1b\[0m)?\d\d:\d\d:\d\d", log, re.DOTALL | re.MULTILINE
    )


def test_the_text_of_lines_is_not_held_to_be_sifted(shop):
    [sift] = statements(shop, "create or replace temp table matched_lines")
    with duckdb.connect(shop.state / "warehouse.duckdb") as warehouse:
        warehouse.execute("begin")
        # A right join would build its hash table from the file.
        [(_, plan)] = warehouse.execute(f"explain analyze {sift}").fetchall()
        assert "Join Type: LEFT" in plan


def test_a_reordered_record_is_not_kept_twice(shop):
    assert shop.query("select count(*) from stock__records") == [(1001,)]


def test_a_list_model_has_the_lists_of_the_model_that_it_names(shop):
    assert shop.query("select member from stock_tags order by 1") == [("b",), ("c",), ("d",)]
    assert shop.query("select member from few_tags") == [("d",)]
