"""The materialization `incremental_partitions`, in a project that uses the package."""

import duckdb
import pytest
from support.project import ROOT

FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop",
    "profiles.yml": "shop: {outputs: {default: {type: duckdb, path: state/warehouse.duckdb}}}",
    "models/versions.sql": "select day, sum(amount)::text as version from sales group by day",
    "models/rolling.sql": """
        -- depends_on: {{ ref('versions') }}
        {{ config(
            materialized='incremental_partitions',
            meta={'partition_by': 'day', 'versions': 'versions'}
        ) }}
        select
            day,
            sum(if(amount < 0, {{ tideline.refuse("day || ' is negative'") }}, amount))
                over (order by day range interval 2 days preceding)::bigint as total,
            '{{ invocation_id }}' as build
        from sales
        where {{ tideline.is_stale('day', days_before=2) }}
    """,
    "models/follower.sql": """
        {{ config(
            materialized='incremental_partitions',
            meta={'partition_by': 'day', 'versions': 'rolling'}
        ) }}
        select day, total {{ env_var('COLUMNS_ADDED', '') }} from {{ ref('rolling') }}
    """,
}
PLAIN = """
    select day, sum(amount) over (order by day range interval 2 days preceding) from sales
    order by day
"""


@pytest.fixture
def shop(new_project, tmp_path):
    (tmp_path / "models").mkdir()
    (tmp_path / "packages.yml").write_text(f"packages: [{{local: {ROOT}/macros}}]\n")
    (tmp_path / "dbt_packages").mkdir()
    (tmp_path / "dbt_packages/tideline").symlink_to(ROOT / "macros")
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    project = new_project(project_dir=tmp_path)
    project.env = {"DBT_PROFILES_DIR": str(tmp_path)}
    project.state.mkdir()
    return project


def change(project, sql):
    with duckdb.connect(project.state / "warehouse.duckdb") as warehouse:
        warehouse.execute(sql)


def test_a_model_equals_its_plain_query_and_rebuilds_only_what_a_change_reaches(shop):
    change(
        shop,
        "create table sales as"
        " select date '2024-01-01' + n::int as day, n + 1 as amount from range(12) as days (n)",
    )
    shop.dbt("run")
    [(first_build,)] = shop.query("select distinct build from rolling")
    before = shop.query("from rolling order by day")

    change(
        shop, "update sales set amount = -1 where amount = 3; delete from sales where amount = 9"
    )
    assert "2024-01-03 is negative. Nothing was loaded." in shop.dbt("run", ok=False).log
    shop.dbt("run", "--empty", env={"COLUMNS_ADDED": ", 1 as one"})
    assert shop.query("from rolling order by day") == before

    change(shop, "update sales set amount = 30 where amount = -1")
    shop.dbt("run", env={"COLUMNS_ADDED": ", 1 as one"})
    rebuilt = shop.query("select day(day) from rolling where build != ? order by 1", [first_build])
    assert [day for (day,) in rebuilt] == [3, 4, 5, 10, 11]
    assert shop.query("select day, total * one from follower order by day") == shop.query(PLAIN)
