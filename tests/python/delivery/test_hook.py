"""`deliver` and database sources in someone else's dbt project, set up as docs/sync.md shows."""

import os
import re
import signal

import pytest
from support.delivery import sequence, until
from support.project import ROOT

HOOK = """{{ config(post_hook={'sql': "{{ tideline.deliver(%s) }}", 'transaction': false}) }}"""
MODELS = {
    "checked": "select * from {{ source('shop', 'items') }}",
    "served": HOOK % "key='id'" + " select * from {{ ref('checked') }}",
    "in_transaction": """{{ config(post_hook="{{ tideline.deliver() }}") }} select 1 as id""",
    "unquoted": "{{ config(post_hook=after_commit(tideline.deliver())) }} select 1 as id",
    "too_early": (HOOK % "").replace("post_", "pre_") + " select 1 as id",
    "untested": "select * from {{ source('shop', 'items') }}",
    "after_untested": HOOK % "" + " select * from {{ ref('untested') }}",
    "to_url": HOOK % "table='mysql://u:' ~ 's3' ~ 'cret@host/db/t'" + " select 1 as id",
    "to_url_target": HOOK % "target='mysql://u:' ~ 's3' ~ 'cret@host/db'" + " select 1 as id",
    "twice": """{{ config(post_hook=[
        {'sql': "{{ tideline.deliver(key='id') }}", 'transaction': false},
        {'sql': "{{ tideline.deliver(key='id', target='REPORTS_URL', types={'name': 'varchar(7)'},
            indexes=['name', {'columns': ['name', 'id'], 'unique': true}]) }}",
            'transaction': false},
    ]) }} select 1 as id, 'one' as name""",
    "marked": HOOK % "key='id', mark_missing='deleted_at', stamp='updated_at'"
    + " select * from {{ source('shop', 'items') }}",
    "kept": HOOK
    % "key='id', keep_missing=true, related=[{'relation': ref('untested'), 'key': 'id'}]"
    + " select * from {{ ref('untested') }}",
    "guarded": HOOK % "key='id', max_loss={'name': 0.5}" + " select * from {{ ref('untested') }}",
    "parents": "select 2 as id",
    "children": HOOK % "related=[ref('parents')]" + " select 2 as id, 2 as parent",
    "cents": "select i as id, 0 as hash, 500 as cents from range(100001) as r(i)",
    "prices": HOOK % "key='id', compare='hash'"
    + " select id, hash, cents // {{ var('per', 10) }} as price from {{ ref('cents') }}",
    "events": "{{ config(event_time='day') }} select today() - i::int as day from range(4) as r(i)",
    "batched": HOOK % ""
    + """{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='day',
        batch_size='day', begin=(run_started_at - modules.datetime.timedelta(3)).date() | string) }}
    select day, if(day = today() - {{ env_var('FAILING', '9') }}, error('bad'), 1) as n
    from {{ ref('events') }}""",
    "tested_late": HOOK % "" + " select 1 as id",
}
TESTS = """
sources:
  - {name: shop, config: {meta: {plugin: database}}, tables: [{name: items}]}
models:
  - {name: checked, columns: [{name: name, data_tests: [not_null]}]}
  - {name: tested_late, columns: [{name: id, data_tests: [not_null]}]}
"""
BUILD = ("build", "--select", "+served")


@pytest.fixture(scope="module")
def their_folder(tmp_path_factory):
    """The documented files, and some more models."""
    folder = tmp_path_factory.mktemp("theirs")
    files = dict(
        re.findall(
            r"```\w+\n(?:#|--) (\S+\.\w+)\n(.*?)```", (ROOT / "docs/sync.md").read_text(), re.S
        )
    )
    files["dbt_project.yml"] = "name: theirs\nprofile: theirs\n"
    files |= {f"models/{name}.sql": sql for name, sql in MODELS.items()}
    files["models/tests.yml"] = TESTS
    (folder / "models").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    # What dbt deps makes of a local package.
    (folder / "packages.yml").write_text(f"packages: [{{local: {ROOT}/macros}}]\n")
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages/tideline").symlink_to(ROOT / "macros")
    return folder


@pytest.fixture
def theirs(new_project, their_folder, mariadb_server):
    project = new_project(project_dir=their_folder, keeps_artifacts=True)
    project.source, project.target = mariadb_server.new_database(), mariadb_server.new_database()
    project.env = {
        "DBT_PROFILES_DIR": str(their_folder),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "TIDELINE_SOURCE_URL": project.source.url,
        "TIDELINE_SERVING_URL": project.target.url,
    }
    project.source.query(
        f"create table items select seq as id, 'old' as name from {sequence(1, 3)}"
    )
    return project


def test_the_documented_keyless_case_is_one_model_and_one_hook(theirs):
    theirs.source.query("create table t (art_num text, made date, took time, price decimal(40, 2))")
    theirs.source.query(
        "insert into t values ('a', '0000-00-00', '-01:00', 1.5), ('a', null, null, null)"
    )
    theirs.source.query("create view article_view as select * from t")
    theirs.target.query(f"create table articles like {theirs.source.name}.t")
    theirs.target.query("insert into articles (art_num) values ('a'), ('a'), ('gone')")
    assert "articles: 1 inserted, 0 updated, 2 deleted" in theirs.dbt("build", "-s", "articles").log
    everything = "select * from {} order by price"
    assert theirs.target.query(everything.format("articles")) == theirs.source.query(
        everything.format("t")
    )
    assert theirs.target.query("show tables") == [("articles",)]


def test_only_a_build_that_passed_its_tests_delivers(theirs):
    theirs.source.query("alter table items modify name text")
    theirs.dbt(*BUILD)
    theirs.source.query("update items set name = if(id = 1, null, 'new')")
    theirs.dbt(*BUILD, ok=False)
    theirs.dbt("retry", ok=False)
    for command in (
        ("run", "--select", "+served"),
        ("build", "--select", "served"),
        (*BUILD, "--exclude", "resource_type:test"),
        (*BUILD, "--empty"),
    ):
        assert "served was not delivered" in theirs.dbt(*command).log
    theirs.dbt("show", "--select", "served")
    theirs.source.query("update items set name = 'new'")
    assert "--sample" in theirs.dbt(*BUILD, "--sample", "3 days").log
    assert theirs.target.query("select name, count(*) from served group by 1") == [("old", 3)]
    theirs.dbt(*BUILD)
    assert theirs.target.query("select name, count(*) from served group by 1") == [("new", 3)]


def test_a_retry_that_cannot_deliver_fails(theirs):
    theirs.dbt(*BUILD, env={"TIDELINE_SERVING_URL": "nowhere"}, ok=False)
    assert "Run dbt build --select +served" in theirs.dbt("retry", ok=False).log


def test_a_misplaced_hook_is_an_error(theirs):
    log = theirs.dbt(
        "build",
        "-s",
        "in_transaction unquoted too_early tested_late to_url to_url_target",
        ok=False,
    ).log
    assert "ERROR=6" in log
    assert "s3cret" not in log
    for message in ("inside the model's transaction", "quoted post-hook", "too late to stop it"):
        assert message in log
    assert theirs.target.query("show tables") == []


def test_a_model_whose_upstream_was_not_built_in_this_run_is_held(theirs):
    theirs.dbt("run", "-s", "untested")
    assert (
        "did not build the upstream models untested"
        in theirs.dbt("build", "-s", "after_untested").log
    )
    assert theirs.target.query("show tables") == []


def test_a_plugin_that_gives_no_answer_holds_the_delivery(theirs, tmp_path):
    (tmp_path / "profiles.yml").write_text(
        "theirs: {outputs: {default: {type: duckdb, path: w.duckdb,"
        " plugins: [{module: mute, alias: database}], module_paths: [" + str(tmp_path) + "]}}}"
    )
    (tmp_path / "mute.py").write_text(
        "from tideline.plugins import database\n"
        "class Plugin(database.Plugin):\n"
        "    def store(self, target):\n"
        "        if target.config['macro'] == 'deliver':\n"
        "            super().store(target)\n"
    )
    log = theirs.dbt(*BUILD, env={"DBT_PROFILES_DIR": str(tmp_path)}).log
    assert "served was not delivered: tideline's plugin gave no answer" in log
    assert theirs.target.query("show tables") == []


def test_a_microbatch_model_is_held_until_its_failed_batch_is_built(theirs):
    build = ("build", "-s", "+batched")
    theirs.dbt(*build)
    assert (
        "lacks its batch"
        in theirs.dbt(*build, "--full-refresh", env={"FAILING": "2"}, ok=False).log
    )
    assert "lacks its batch" in theirs.dbt(*build, ok=False).log  # It builds the last days only.
    assert theirs.target.query("select count(*) from batched") == [(4,)]
    assert "batched: 0 inserted" in theirs.dbt(*build, "--full-refresh").log


def test_related_models_are_delivered_in_an_order_that_their_keys_allow(theirs):
    theirs.target.query("create table parents (id int primary key) select 1 as id")
    theirs.target.query(
        "create table children (id int primary key, parent int,"
        " foreign key (parent) references parents (id)) select 1 as id, 1 as parent"
    )
    theirs.dbt("build", "-s", "+children")
    assert theirs.target.query("select * from parents, children") == [(2, 2, 2)]
    del theirs.env["TIDELINE_SERVING_URL"]
    assert "last delivered to" in theirs.dbt("build", "-s", "+children", ok=False).log
    (theirs.state / "last_target").unlink()  # As a release left it that kept no such note.
    assert "last delivered to" in theirs.dbt("build", "-s", "+children", ok=False).log


def test_a_hook_keeps_marks_and_stamps_rows_and_guards_a_small_table(theirs):
    build = ("build", "-s", "marked", "kept", "+guarded")
    theirs.source.query(f"insert into items select seq, 'old' from {sequence(4, 30)}")
    theirs.dbt(*build)
    theirs.source.query("delete from items where id = 1")
    theirs.source.query("update items set name = '' where id > 2")
    assert "guarded.name from 30 to 1" in theirs.dbt(*build, ok=False).log
    marked = "select id from marked where deleted_at = updated_at"
    assert theirs.target.query(marked) == [(1,)]
    for table in ("kept", "untested"):
        assert theirs.target.query(f"select id from {table} where name = 'old'") == [(1,), (2,)]


def test_one_model_goes_to_two_databases_with_types_and_indexes_of_their_own(theirs):
    reports = theirs.target.server.new_database()
    assert "REPORTS_URL is not set" in theirs.dbt("build", "-s", "twice", ok=False).log
    theirs.dbt("build", "-s", "twice", env={"REPORTS_URL": reports.url})
    for database, declared, parts in ((theirs.target, "longtext", 1), (reports, "varchar(7)", 4)):
        assert database.query("select * from twice") == [(1, "one")]
        assert database.query("show columns from twice")[1][1] == declared
        assert len(database.query("show index from twice")) == parts


def test_postgres_is_a_source_and_a_target_and_its_password_stays_secret(theirs, postgres):
    postgres.query("""
        create user guarded password 's3cret@/'; grant all on schema public to guarded;
        create table article_view (price numeric, is_new boolean, tags text[]);
        insert into article_view values (1.5, true, '{a}'), (2.25, null, null);
        grant select on article_view to guarded
    """)
    url = postgres.url.replace("root", "guarded:s3cret@/")
    theirs.env |= {"TIDELINE_SOURCE_URL": url, "TIDELINE_SERVING_URL": url}
    theirs.dbt("build", "-s", "articles")
    rows = "select price::float8, is_new, tags from articles order by 1"
    assert postgres.query(rows) == [(1.5, True, ["a"]), (2.25, None, None)]
    wrong = {"TIDELINE_SERVING_URL": url.replace("s3cret", "s3cret2")}
    assert "authentication failed" in theirs.dbt("build", "-s", "articles", env=wrong, ok=False).log
    assert theirs.files_with("s3cret") == []


def test_a_change_of_code_corrects_every_row_and_no_other_change_costs_that(theirs):
    def known():
        return theirs.target.query("select column_names from tideline_deliveries")

    theirs.dbt("build", "-s", "+prices")
    before = known()
    theirs.dbt("build", "-s", "+prices", vars={"unrelated": 1})
    assert known() == before
    log = theirs.dbt("build", "-s", "+prices", vars={"per": 100}).log
    assert "100,001 updated" in log
    assert "equal hash" not in log  # No slice had to find it out.


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_spread_build(theirs, number):
    run = theirs.start(*BUILD, env={"TIDELINE_SPREAD": "6h"})
    until(lambda: "Delivering" in run.log and theirs.target.query("select * from served"))
    os.kill(run.process.pid, number)
    assert run.wait(30).code != 0
    assert theirs.target.query("select is_finished from tideline_deliveries") == [(0,)]
    assert theirs.target.query("select count(*) from served") == [(1,)]
