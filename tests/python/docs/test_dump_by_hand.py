"""A user's project with the hand-written models of docs/dumps.md, and the package's macros."""

import json
import re

import pytest
from dumps.shop import add_model, new_shop
from support.project import ROOT

MODELS = re.findall(
    r"```sql\n-- models/(\w+)\.sql\n(.*?)```", (ROOT / "docs/dumps.md").read_text(), re.DOTALL
)
FIRST_DAY = """Shop,SKU,Price,Tags
North,A1,24.50,"[""steel"", ""kitchen""]"
South,A1,22.00,
"""


@pytest.fixture
def shop(new_project):
    project = new_shop(new_project)
    for name, sql in MODELS:
        add_model(project, name, sql)
    project.write("products/2024-06-01.csv", FIRST_DAY)
    return project


def test_four_models_bring_a_price_list_to_mariadb(shop, mariadb):
    assert "Found 4 models" in shop.dbt("build", env={"TIDELINE_SERVING_URL": mariadb.url}).log
    tags = "select shop, price, tag from products join product_tags using (tags_id) order by tag"
    assert mariadb.query(tags) == [("North", 24.5, "kitchen"), ("North", 24.5, "steel")]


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
