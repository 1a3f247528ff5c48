"""The options of `tideline sync` that choose rows, columns and tables, or only look."""

import os
import pty
import re
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from support.delivery import TIDELINE, Harness, SqliteFile, start_sync, sync

from tideline.delivery.compare.table_source import TableSource


class Pair:
    """Two databases of one kind."""

    def __init__(self, source, target):
        self.source, self.target = source, target
        self.urls = {"TIDELINE_SOURCE_URL": source.url, "TIDELINE_SERVING_URL": target.url}

    def fill(self, definition, source, target, table="t"):
        for side, rows in ((self.source, source), (self.target, target)):
            side.query(f"create table {table} ({definition})")
            side.query(f"insert into {table} values {rows}")

    def sync(self, *options, code=0):
        names = [] if "--tables" in options else ["t", "t"]
        return sync(*names, *options, code=code, **self.urls)

    def held(self, columns="*"):
        return sorted(self.target.query(f"select {columns} from t"), key=repr)


@pytest.fixture
def pair(either, tmp_path):
    is_file = isinstance(either.database, SqliteFile)
    source = SqliteFile(tmp_path / "a.sqlite") if is_file else either.database.server.new_database()
    return Pair(Harness(None, source), either)


@pytest.mark.parametrize("key", ["primary key", "unique", ""])
def test_where_limits_both_sides_and_a_row_that_moves_in_is_updated(pair, key):
    # In turn: changed, outside on both sides, moving in, moving in from NULL, moving out, alone.
    pair.fill(
        f"id int {key}, land varchar(9), v int",
        "(1, 'de', 1), (2, 'fr', 1), (3, 'de', 1), (4, 'de', 1), (5, 'fr', 1),"
        " (6, 'de', 1), (7, 'fr', 1)",
        "(1, 'de', 0), (2, 'fr', 0), (3, 'fr', 0), (4, null, 0), (5, 'de', 0),"
        " (8, 'de', 0), (9, 'fr', 0)",
    )
    options = ("--where", "land like 'd%' or id < 0 -- a comment", "--key", "id")
    assert "1 inserted, 3 updated, 2 deleted" in pair.sync(*options)
    assert pair.held("id, v") == [(1, 1), (2, 0), (3, 1), (4, 1), (6, 1), (9, 0)]
    pair.sync(*options, "--check")


def test_where_leaves_the_other_rows_of_a_keyless_table(pair):
    pair.fill("n int, v int", "(1, 1), (1, 1), (2, 1)", "(1, 0), (2, 0), (2, 0)")
    pair.sync("--where", "n = 1")
    assert pair.held() == [(1, 1), (1, 1), (2, 0), (2, 0)]


def test_a_cascade_does_not_reach_rows_outside_where(pair):
    pair.fill(
        "id int primary key, parent int, foreign key (parent) references t (id) on delete cascade",
        "(2, null)",
        "(1, null), (2, null), (11, 1)",
    )
    assert "from outside --where" in pair.sync("--where", "id < 10", code=1)
    assert len(pair.held()) == 3


def test_a_keyless_row_that_would_land_outside_where_is_refused(maria, pg):
    maria.query("create table t (land varchar(2) collate utf8mb4_general_ci) select 'DE' as land")
    assert "means the same to both" in Pair(maria, pg).sync("--where", "land = 'de'", code=1)


def test_columns_leaves_the_others_alone(pair):
    pair.fill(
        "id int primary key, v int, name varchar(9) not null", "(1, 1, 'new')", "(1, 0, 'old')"
    )
    pair.sync("--columns", "ID,v")
    assert pair.held() == [(1, 1, "old")]
    assert "has no column w" in pair.sync("--columns", "id,w", code=1)
    pair.source.query("insert into t values (2, 2, 'new')")
    assert "a new row needs name" in pair.sync("--columns", "id,v", code=1)
    sync("t", "narrow", "--columns", "v", "--key", "id", **pair.urls)
    assert sorted(pair.target.query("select * from narrow")) == [(1, 1), (2, 2)]


@pytest.mark.parametrize("is_file", [False, True])
def test_where_may_use_a_column_that_is_left_out(pair, tmp_path, is_file):
    def run(rows, target, *options):
        source = tmp_path / "t.csv"
        source.write_text("id,v,stock\n" + rows.replace(" ", "\n"))
        pair.source.query("delete from t")
        pair.source.query(f"insert into t values ({rows.replace(' ', '), (')})")
        options = ("--key", "id", "--columns", "v", "--where", "stock > 9 and v < 7", *options)
        sync(source if is_file else "t", target, *options, **pair.urls)
        return sorted(pair.target.query(f"select * from {target}"))

    pair.fill(
        "id int primary key, v int, stock int", "(0, 0, 0)", "(1, 0, 10), (8, 0, 10), (9, 0, 0)"
    )
    assert run("1,1,10 2,1,10 3,1,2 4,7,10", "subset") == [(1, 1), (2, 1)]
    assert run("1,2,10 2,1,2 3,1,10", "subset") == [(1, 2), (3, 1)]
    run("1,2,10 2,1,2 3,1,10", "subset", "--check")
    # A target that has the column is limited by it too.
    assert run("1,2,99 9,1,2", "t") == [(1, 2, 10), (9, 0, 0)]


def test_each_of_several_tables_may_have_its_own_mark(pair):
    for name in ("a", "b"):
        pair.source.query(f"create table {name} (id int primary key, at int not null unique)")
        pair.source.query(f"insert into {name} values (1, 1), (2, 2)")
    options = ("--tables", "a,b", "--mark-missing", "a.at")
    assert "is to fill a.at itself" in pair.sync(*options, code=1)
    pair.sync(*options, "--columns", "a.id")
    for name in ("a", "b"):
        pair.source.query(f"delete from {name}")
    pair.sync(*options, "--columns", "a.id")
    assert (pair.target.count("at is not null", "a"), pair.target.count(table="b")) == (2, 0)


def test_the_columns_of_a_table_are_renamed(pair):
    pair.source.query("create table t (n int primary key, a date not null, b varchar(9) unique)")
    pair.source.query("insert into t values (1, '2026-01-31', 'x')")
    options = ("--rename", "N=id,a=b,b=a")
    pair.sync(*options)
    pair.source.query("update t set b = 'y'")
    assert "0 inserted, 1 updated" in pair.sync(*options, "--key", "id", "--columns", "a")
    assert pair.target.count("id = 1 and a = 'y' and b = '2026-01-31'") == 1
    pair.sync(*options, "--check")
    assert "--where uses a, which is renamed" in pair.sync(*options, "--where", "a > ''", code=1)
    assert "no column c to rename" in pair.sync("--rename", "c=d", code=1)
    assert "two columns b" in pair.sync("--rename", "a=b", code=1)


def test_a_pattern_takes_its_tables_as_of_one_moment(pair, monkeypatch):
    for name in ("shop_a", "shop_b", "other", "tideline_deliveries"):
        pair.source.query(f"create table {name} (n int)")
    pair.source.query("create view shop_view as select 1 as n")
    pair.source.query(pair.source.pick(sqlite="pragma journal_mode = wal", other="select 1"))

    def fill_then_write(copy, check):
        fill(copy, check)
        pair.source.query("insert into shop_b values (1)")

    fill = TableSource.download
    monkeypatch.setattr(TableSource, "download", fill_then_write)
    tables = pair.sync("--tables", "shop_*,shop_a", "--json")["tables"]
    assert [(one["table"], one["row_count"]) for one in tables] == [("shop_a", 0), ("shop_b", 0)]
    assert len(pair.sync("--tables", "*", "--json")["tables"]) == 3
    assert "no table like no*" in pair.sync("--tables", "no*", code=1)


def test_check_applies_no_guard_and_writes_nothing(pair):
    pair.fill("id int primary key", "(0)", ", ".join(f"({n})" for n in range(1, 201)))
    found = pair.sync("--check", "--json", code=4)
    assert (found["outcome"], found["inserted"], found["deleted"]) == ("different", 1, 200)
    refusal = pair.sync("--json", code=1)
    assert (refusal["outcome"], refusal["deleted"]) == ("failed", 0)
    assert "ALLOW_REMOVAL" in refusal["error"]
    assert pair.sync("--allow-removal", "--json")["outcome"] == "finished"
    assert pair.sync("--check", "--json")["outcome"] == "equal"

    pair.target.query("create view seen as select * from t")
    sync("t", "seen", "--check", **pair.urls)
    assert "table or column to create" in sync("t", "absent", "--check", code=4, **pair.urls)
    pair.source.query("create view wider as select id, 1 as more from t")
    pair.source.query("create view nothing_fits as select 'x' as id")
    for view in ("wider", "nothing_fits"):
        assert "Different: t" in sync(view, "t", "--check", code=4, **pair.urls)
    assert pair.target.pick(maria=["seen", "t"], other=["t"]) == pair.target.tables()


def test_a_dry_runs_file_has_all_the_sql_that_makes_the_tables_equal(pair, tmp_path):
    many = ", ".join(f"({n}, {n}, 'it''s;', 0.5)" for n in range(4, 2500))
    pair.fill(
        "id int primary key, place int not null unique, note text, x double precision",
        f"(1, 2, 'a\\\\b', 0), (2, 1, '', 0), {many}",
        "(1, 1, '', 0), (2, 2, '', 0), (3, 3, '', 0)",
    )
    file = tmp_path / "changes.sql"
    assert "2,496 inserted, 2 updated, 1 deleted" in pair.sync("--sql", file)
    assert len(pair.held()) == 3
    database = pair.target.database
    if isinstance(database, SqliteFile):
        with closing(sqlite3.connect(database.path)) as connection:
            connection.executescript(file.read_text())
    else:
        with database.connect() as connection:
            for statement in file.read_text().split(";\n")[:-1]:
                connection.cursor().execute(statement)
    pair.sync("--check")


def test_a_terminal_gets_a_bar_with_the_rate_and_the_time_left(sqlite, tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("id\n" + "\n".join(map(str, range(50))))
    ours, theirs = pty.openpty()
    process = start_sync(file, f"{sqlite.url}?table=t", "--spread", "0.5s", "--json", stderr=theirs)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, suppress(OSError):  # noqa: PTH123
        while chunk := terminal.read(4096):
            shown += chunk
    assert process.communicate()[0].startswith('{"outcome": "finished"')
    assert re.search(r"\d+%\|.*\| \d+ of 50, [\d.]+ rows/s, 00:0\d left", shown.decode())


def test_the_version_is_shown():
    assert re.fullmatch(
        rb"tideline \d+\.\d+\S*\n", subprocess.check_output([TIDELINE, "--version"])
    )


def test_a_refusal_names_the_option_that_helps_and_marked_rows_are_not_called_deleted(
    sqlite, tmp_path
):
    file, url = tmp_path / "t.csv", {"TIDELINE_SERVING_URL": sqlite.url}
    file.write_text("Artikel,Preis\nA1,5\n")
    sqlite.query(
        "create table t (sku text not null primary key, price int not null, gone datetime)"
    )
    sqlite.query("insert into t values ('A2', 1, null)")
    refusal = sync(file, "t", "--key", "sku", code=1, **url)
    assert "has no column sku, only Artikel, Preis." in refusal
    assert "--rename THAT=sku" in refusal
    refusal = sync(file, "t", code=1, **url)
    assert "It has the columns sku, price, which the source lacks." in refusal
    assert "--rename THAT=sku" in refusal
    options = ("--rename", "Artikel=sku,Preis=price", "--mark-missing", "gone")
    assert "0 updated, 1 marked in gone, 2 rows" in sync(file, "t", *options, **url)
