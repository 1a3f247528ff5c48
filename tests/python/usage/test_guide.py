"""Follows docs/your-own-dump.md: its files are taken from the page itself."""

import json
import re

import pytest
from support.project import ROOT

GUIDE = (ROOT / "docs/your-own-dump.md").read_text()
FILES = dict(re.findall(r"```\w+\n(?:#|--) (\S+)\n(.*?)```", GUIDE, re.DOTALL))
FIRST_DAY = re.search(r"```json\n(.*?)```", GUIDE, re.DOTALL)[1]
LOOKUP = re.search(r"```sql\n(select tag.*?)```", GUIDE, re.DOTALL)[1]
WRITES = """
    select sum(inserted + updated + deleted) from tideline_delivery_log
    where table_name = 'products'
"""
OFFERS = """
    select sku, brand_name, shop, price from products left join product_offers using (offers_id)
    order by sku
"""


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
    project.write("products/2024-06-01.json", FIRST_DAY)
    return project


def test_the_guide_is_short():
    assert sum(len(text.splitlines()) for text in FILES.values()) <= 40


def test_a_catalogue_reaches_mariadb_and_only_its_changes_are_written(shop, mariadb):
    shop.env["TIDELINE_SERVING_URL"] = mariadb.url
    assert "Found 5 models" in shop.dbt("build").log
    assert mariadb.query(LOOKUP) == [("kitchen",), ("steel",)]

    kettle, pan = map(json.loads, FIRST_DAY.splitlines())
    kettle["offers"] = [{"shop": "South", "price": 20}]
    pan["tags"].reverse()
    lines = [json.dumps(product) for product in (kettle, pan, pan, {"sku": "C3", "colour": "red"})]
    second = shop.write("products/2024-06-02.json.gz", "\ufeff" + "\r\n\r\n".join(lines))
    shop.dbt("build")
    expected = [("A1", "Hob", "South", 20), ("B2", None, None, None), ("C3", None, None, None)]
    assert mariadb.query(OFFERS) == expected
    assert shop.query(WRITES) == [(2 + 2,)]

    second.unlink()
    shop.dbt("build")
    assert mariadb.query(OFFERS) == expected

    shop.dbt("run-operation", "withdraw", "--args", "{source: products, day: 2024-06-02}")
    shop.dbt("build", env={"TIDELINE_ALLOW_OLDER": "products"})
    assert mariadb.query(OFFERS)[0] == ("A1", "Hob", "North", 24.5)


def test_bad_input_is_named_and_nothing_is_delivered(shop):
    records = [{"name": "x"}, {"sku": "B", "tags": 1}, {"sku": "C"}, {"sku": "C", "name": "y"}]
    records.append({"sku": "D", "offers": [{"price": float("nan")}]})
    bad = "\n".join(['{"sku": "A1"', *map(json.dumps, records)])
    shop.write("products/2024-06-02.json", bad)
    log = shop.dbt("build", ok=False).log
    for cause in (
        'has a line that is not valid JSON: {"sku": "A1"',
        'has a line that has no sku: {"name": "x"}',
        "has a line that has a value for offers[].price that is not a number",
        "has a tags that is not a list",
        "has two different records for C",
    ):
        assert f"products/2024-06-02.json {cause}" in log

    for name, cause in {"2999-01-01": "is dated in the future", "today": "has no date"}.items():
        shop.write(f"products/{name}.json", FIRST_DAY)
        assert f"products/{name}.json {cause}" in shop.dbt("build", ok=False).log
    assert not (shop.state / "serving.sqlite").exists()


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
