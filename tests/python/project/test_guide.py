"""Follows docs/your-own-dump.md: its files are taken from the page itself."""

import json
import re

import pytest
from dumps.shop import add_history
from support.project import ROOT

GUIDE = (ROOT / "docs/your-own-dump.md").read_text()
FILES = dict(re.findall(r"```\w+\n(?:#|--) (\S+)\n(.*?)```", GUIDE, re.DOTALL))
FIRST_DAY = re.search(r"```csv\n(.*?)```", GUIDE, re.DOTALL)[1]
LOOKUP = re.search(r"```sql\n(select tag.*?)```", GUIDE, re.DOTALL)[1]
CHANGES = re.search(r"```sql\n(select shop.*?)```", GUIDE, re.DOTALL)[1]
PRICES = "select shop, price from products order by shop"


@pytest.fixture(scope="module")
def package_user(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide") / "shop"
    (folder / "models").mkdir(parents=True)
    (folder.parent / "tideline").symlink_to(ROOT)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def shop(new_project, package_user):
    project = new_project(project_dir=package_user)
    project.env = {"DBT_PROFILES_DIR": str(package_user)}
    if not (package_user / "dbt_packages").exists():
        project.dbt("deps")
    project.write("products/2024-06-01.csv", FIRST_DAY)
    return project


def test_the_guide_is_short():
    assert sum(len(text.splitlines()) for text in FILES.values()) + CHANGES.count("\n") <= 22


def test_a_price_list_reaches_mariadb_and_its_changes_can_be_read(shop, mariadb):
    shop.env["TIDELINE_SERVING_URL"] = mariadb.url
    assert "Found 4 models" in shop.dbt("build").log
    assert mariadb.query(LOOKUP) == [("kitchen",), ("steel",)]

    add_history(shop, "catalogue")
    reordered = FIRST_DAY.replace('steel"", ""kitchen', 'kitchen"", ""steel')
    shop.write("products/2024-06-02.csv.gz", reordered.replace("22.00", "21.5"))
    assert "products: 0 inserted, 1 updated, 0 deleted" in shop.dbt("build").log
    assert mariadb.query(PRICES) == [("North", 24.5), ("South", 21.5)]
    shown = json.loads(shop.dbt("show", "--quiet", "--output", "json", "--inline", CHANGES).log)
    assert [tuple(row.values()) for row in shown["show"]] == [
        ("South", "A1", "updated", "price", "22.00", "21.50")
    ]

    shop.dbt("run-operation", "withdraw", "--args", "{source: products, day: 2024-06-02}")
    shop.dbt("build", env={"TIDELINE_ALLOW_OLDER": "products"})
    assert mariadb.query(PRICES) == [("North", 24.5), ("South", 22)]


def test_an_unread_file_is_named_and_a_dead_link_is_an_error(shop):
    shop.write("products/2024-06-01/c.gz", FIRST_DAY)
    files = ("run", "--quiet", "--select", "stg_products__files")
    assert "products/2024-06-01/c.gz looks like data and was not read" in shop.dbt(*files).log
    (shop.data / "products/2024-06-01/b.json").symlink_to("gone.json")
    assert "products/2024-06-01/b.json is a link to gone.json" in shop.dbt(*files, ok=False).log


def test_the_diff_and_hash_macros_work_in_another_project(shop):
    query = """
        with
        given (day, sku, list) as (
            values (1, 'a', ['x', 'y']), (1, 'b', ['x']), (2, 'a', ['y', 'x']), (2, 'b', ['z'])
        ),
        sets as (select day, sku, {{ tideline.canonical_set('list') }} as tags from given),
        days as (select *, {{ tideline.record_hash(['tags']) }} as hash from sets)
        from ({{ tideline.diff_records(
            old='days where day = 1', new='days where day = 2', key='sku', hash='hash',
            fields={'tags': 'tags'}
        ) }})
    """
    shown = json.loads(shop.dbt("show", "--quiet", "--output", "json", "--inline", query).log)
    assert shown["show"] == [{"sku": "b", "change": "updated", "changed_fields": "tags"}]
