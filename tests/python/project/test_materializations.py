"""The project's `table` and `view` give what dbt-duckdb's own do."""

import shutil

from support.project import ROOT

FILES = {
    "dbt_project.yml": "name: shop\nprofile: shop\nmodels: {+materialized: table}",
    "profiles.yml": "shop: {outputs: {default: {type: duckdb, path: state/warehouse.duckdb}}}",
    "models/plain.sql": "{{ config(schema='Odd') }} select {{ env_var('N') }} as n",
    "models/shown.sql": "{{ config(materialized='view') }} select {{ env_var('N') }} as n",
    "models/turned.sql": "{{ config(materialized=env_var('TYPE')) }} select 1 as n",
    "models/counter.sql": """
        select 1 {% if load_relation(this) %} + (select n from {{ this }}) {% endif %} as n""",
    "models/hooked.sql": "{{ config(post_hook='update {{ this }} set n = 7') }} select 1 as n",
    "models/indexed.sql": "{{ config(indexes=[{'columns': ['n']}]) }} select 1 as n",
    "models/failing.sql": "select if({{ env_var('N') }} = 1, 1, error('No.')) as n",
    "models/promised.sql": "select 1::{{ 'int' if env_var('N') == '1' else 'text' }} as n",
    "models/promised.yml": """
        models:
          - name: promised
            config: {contract: {enforced: true}}
            columns: [{name: n, data_type: int}]
    """,
}


def test_a_model_is_replaced_whole_or_not_at_all_and_keeps_its_options(new_project, tmp_path):
    for folder in ("models", "macros"):
        (tmp_path / folder).mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    for name in ("table_and_view_materializations.sql", "list_schemas.sql"):
        shutil.copy(ROOT / "project_macros" / name, tmp_path / "macros")
    shop = new_project(project_dir=tmp_path)
    shop.env = {"DBT_PROFILES_DIR": str(tmp_path), "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    shop.state.mkdir()

    shop.dbt("run", env={"N": "1", "TYPE": "table"})
    (shop.folder / "logs/dbt.log").unlink()
    log = shop.dbt("run", env={"N": "2", "TYPE": "view"}, ok=False).log

    assert "ERROR=2" in log
    assert "data type mismatch" in log
    tables = "select table_schema || '.' || table_name from information_schema.tables"
    assert {name: shop.query(f"select n from {name}") for (name,) in shop.query(tables)} == {
        "main_Odd.plain": [(2,)],
        "main.shown": [(2,)],
        "main.turned": [(1,)],
        "main.counter": [(2,)],
        "main.hooked": [(7,)],
        "main.indexed": [(1,)],
        "main.failing": [(1,)],
        "main.promised": [(1,)],
    }
    assert shop.query(f"{tables} where table_type = 'VIEW' order by 1") == [
        ("main.shown",),
        ("main.turned",),
    ]
    assert shop.query("select table_name from duckdb_indexes()") == [("indexed",)]
    queries = (shop.folder / "logs/dbt.log").read_text()
    assert "plain__dbt_backup" not in queries
    assert "create schema" not in queries
