"""Runs each guide's `sh` blocks, and looks in their output for the `text` block that follows."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support.project import ROOT

from tideline.scaffold import create_project

STEP = re.compile(r"```sh( fails)?\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
COMMAND = re.compile(r"[^\n]*<<'EOF'\n.*?\nEOF$|[^\n]+", re.DOTALL | re.MULTILINE)
DBT = re.compile(r"((?:\w+=\S+ )*)(?:\.venv/bin/)?dbt (.*)")
EXPORT = re.compile(r"export (\w+)=(\S+)(?: +#.*)?")


def page(name):
    return (ROOT / name).read_text()


def run(command, project):
    """Gives the exit code and the output. dbt is forked, which spares its start-up."""
    if exported := EXPORT.fullmatch(command):
        project.env[exported[1]] = exported[2]
        return 0, ""
    if command.startswith(". "):
        project.env |= dict(EXPORT.findall((project.folder / command[2:]).read_text()))
        return 0, ""
    if dbt := DBT.fullmatch(command):
        variables = dict(one.split("=") for one in dbt[1].split())
        done = project.start(*shlex.split(dbt[2], comments=True), env=variables).wait()
        return done.code, done.log
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=project.folder,
        env=inherited | project.env | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return done.returncode, done.stdout


def follow(guide, project):
    steps = STEP.findall(guide)
    assert any(expected for _, _, expected in steps)
    for fails, block, expected in steps:
        commands = COMMAND.findall(block)
        codes, outputs = zip(*(run(one, project) for one in commands), strict=True)
        output = "".join(outputs)
        assert not any(codes[:-1]) and bool(codes[-1]) == bool(fails), f"{block}\n{output}"
        for line in expected.splitlines():
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert re.search(f"(?m)^{pattern}$", output), f"{line}\nis not in\n{output}"


@pytest.fixture
def folder(project):
    """An empty folder, which a guide may make a dbt project."""
    project.project_dir = project.folder
    project.env = {"DBT_PROFILES_DIR": str(project.folder)}
    return project


@pytest.mark.parametrize("names", ["sync-a-file", "your-own-dump scheduling", "recovery"])
def test_a_guide_works_in_an_empty_folder(names, folder):
    """A second guide goes on where the first has ended."""
    for name in names.split():
        guide = page(f"docs/{name}.md")
        follow(guide, folder)
        for query in re.findall(r"```sql\n(.*?)```", guide, re.DOTALL):
            assert folder.query(query)


def test_the_feed_guide_works_in_a_new_project(folder):
    create_project(folder.folder)
    (folder.folder / ".venv").symlink_to(sys.prefix)
    guide = page("docs/ip-feed.md")
    follow(guide, folder)
    [writes] = re.findall(r"```sql\n(select field.*?)```", guide, re.DOTALL)
    assert folder.query(writes)[0][1] > 0


def test_the_dba_guide_works_with_the_rights_that_it_grants(folder, mariadb):
    guide = (
        page("docs/dba.md")
        .replace("@host/shop", f"@127.0.0.1:{mariadb.server.port}/{mariadb.name}")
        .replace(" shop.* ", f" {mariadb.name}.* ")
    )
    for statement in re.search(r"```sql\n(.*?)```", guide, re.DOTALL)[1].splitlines():
        mariadb.query(statement)
    follow(guide, folder)
    assert mariadb.query("select count(*) from prices") == [(2,)]
    assert "24.5" in (folder.folder / "plan.sql").read_text()


def test_the_dba_guide_works_on_postgresql_with_the_sql_of_its_page(folder, postgres):
    rights, overdue = re.findall(r"```sql\n(.*?)```", page("docs/postgresql.md"), re.DOTALL)
    postgres.query("create table prices (id serial, sku text primary key, price numeric(6,2))")
    postgres.query(rights)
    url = postgres.url.replace("root@", "tideline:password@")
    follow(page("docs/dba.md").replace("mysql://tideline:password@host/shop", url), folder)
    assert postgres.query("select count(*) from prices") == [(2,)]

    assert postgres.query(overdue) == []
    postgres.query("update tideline_deliveries set finished_as_of = '2020-01-01'")
    assert [row[0] for row in postgres.query(overdue)] == ["prices"]
