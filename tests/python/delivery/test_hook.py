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
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages/tideline").symlink_to(ROOT / "macros")
    return folder


@pytest.fixture
def theirs(new_project, their_folder, mariadb_server):
    project = new_project(project_dir=their_folder)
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
    theirs.dbt(*BUILD, env={"TIDELINE_SPREAD": "soon"}, ok=False)
    assert "Run dbt build --select +served" in theirs.dbt("retry", ok=False).log


def test_a_misplaced_hook_is_an_error(theirs):
    log = theirs.dbt("build", "-s", "in_transaction unquoted too_early tested_late", ok=False).log
    assert "ERROR=4" in log
    for message in ("inside the model's transaction", "quoted post-hook", "too late to stop it"):
        assert message in log
    assert theirs.target.query("show tables") == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_spread_build(theirs, number):
    run = theirs.start(*BUILD, env={"TIDELINE_SPREAD": "6h"})
    until(lambda: "Delivering" in run.log and theirs.target.query("select * from served"))
    os.kill(run.process.pid, number)
    assert run.wait(30).code != 0
    assert theirs.target.query("select is_finished from tideline_deliveries") == [(0,)]
    assert theirs.target.query("select count(*) from served") == [(1,)]
