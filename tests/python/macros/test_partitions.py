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


def write(project, name, text):
    path = project.project_dir / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


@pytest.fixture
def archive(shop):
    """`totals` has three days, and the sales of the first are gone."""
    for name in ("rolling", "follower"):
        (shop.project_dir / f"models/{name}.sql").unlink()
    write(shop, "models/versions.sql", "select day, amount::text as version from {{ ref('net') }}")
    write(shop, "models/net.sql", "select day, amount from sales")
    write(shop, "macros/outer.sql", "{% macro price(x) %}{{ x }} * {{ rate() }}{% endmacro %}")
    write(shop, "macros/inner.sql", "{% macro rate() %}{{ var('rate', 1) }}{% endmacro %}")
    write(shop, "models/totals.sql", totals())
    change(shop, "create table sales as select n as day, n as amount from range(1, 5) as days (n)")
    shop.dbt("run")
    change(shop, "update sales set amount = null where day = 1")
    return shop


def totals(more="", value="price('amount')"):
    return f"""
        -- depends_on: {{{{ ref('versions') }}}}
        {{{{ config(
            materialized='incremental_partitions',
            meta={{'partition_by': 'day', 'versions_where': 'day < 4'}}
        ) }}}}
        select day, {{{{ {value} }}}} as total, '{{{{ invocation_id }}}}' as build {more}
        from {{{{ ref('net') }}}}
    """


def after(project, *arguments, **options):
    project.dbt("run", *arguments, **options)
    return [total for (total,) in project.query("select total from totals order by day")]


def test_changed_code_rebuilds_each_partition_whose_input_is_there(archive):
    write(archive, "macros/inner.sql", "{% macro rate() %}10 * {{ var('rate', 1) }}{% endmacro %}")
    assert after(archive) == [1, 20, 30]
    assert after(archive, vars={"rate": 2}) == [1, 40, 60]
    write(archive, "models/totals.sql", totals(value="'-amount'"))
    assert after(archive) == [1, -2, -3]

    change(archive, "update sales set amount = 1 where day = 1")
    assert after(archive) == [-1, -2, -3]
    before = archive.query("from totals order by day")
    archive.dbt("run")
    assert archive.query("from totals order by day") == before


def test_a_change_upstream_arrives_though_the_model_was_first_run_alone(archive):
    write(archive, "models/versions.sql", "select day, amount::text as version from sales")
    write(archive, "models/net.sql", "select day, amount + 5 as amount from sales")
    assert after(archive, "--select", "totals") == [1, 2, 3]
    assert after(archive) == [1, 7, 8]


def test_no_rebuild_loses_a_partition_whose_input_is_gone(archive):
    [(first_build,)] = archive.query("select distinct build from totals")
    assert after(archive, "--full-refresh") == [1, 2, 3]
    assert archive.query("select day from totals where build = ?", [first_build]) == [(1,)]

    write(archive, "models/totals.sql", totals(", 1 as one"))
    stored = "from totals natural join totals__partitions order by day"
    before = archive.query(stored)
    archive.dbt("run", "--empty", "--full-refresh")
    assert archive.query(stored) == before
    assert after(archive, "--select", "totals") == [1, 2, 3]  # Its inputs are still empty.

    assert after(archive) == [1, 2, 3]
    assert archive.query("select one from totals order by day") == [(None,), (1,), (1,)]


def test_a_ledger_that_does_not_name_its_code_is_not_trusted(archive):
    change(archive, "alter table totals__partitions drop code_version; update totals set total = 9")
    assert after(archive) == [9, 2, 3]
