"""Rows that both sides print alike are passed over, and the result is that of comparing all."""

import random

import pytest
from delivery.test_sync import TYPES
from support.delivery import sequence, sync

from tideline.delivery.compare.narrow import row_texts
from tideline.delivery.compare.table_source import TableSource
from tideline.errors import TidelineError


@pytest.fixture(autouse=True)
def _large_files(monkeypatch):
    monkeypatch.setattr("tideline.sync.files.CONVERTED_AT_ONCE", 0)


@pytest.fixture
def copied_whole(monkeypatch):
    """Ranges of 120 values make a small table large. Lists the tables that were parsed whole."""
    names, parse = [], TableSource.parse
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.VALUES_PER_READ", 120)
    monkeypatch.setattr(
        TableSource, "parse", lambda copy: names.append(copy.table.name) or parse(copy)
    )
    return names


@pytest.fixture
def passed_over(monkeypatch):
    """Lists how many rows the shortcut found equal in each run, or None."""
    counts = []

    def counting(pair, ignored):
        narrowing = row_texts.by_row_texts(pair, ignored)
        counts.append(narrowing and narrowing.equal_count)
        return narrowing

    monkeypatch.setattr("tideline.delivery.compare.planning.by_row_texts", counting)
    return counts


def twins(database, definition, rows):
    for name in ("source", "target"):
        database.query(f"create table {name} ({definition})")
        database.query(f"insert into {name} {rows}")


def synced(database, *options, **checks):
    urls = (f"{database.url}/{name}" for name in ("source", "target"))
    return sync(*urls, *options, **checks)


def is_equal(database):
    source, target = (
        database.query(f"select * from {n} order by 1, 2") for n in ("source", "target")
    )
    return source == target


def test_every_type_is_told_apart_and_arrives_unchanged(mariadb, copied_whole, passed_over):
    types = {type: values for type, values in TYPES.items() if type != "mediumblob"}
    definition = ", ".join(f"c{number} {type}" for number, type in enumerate(types))
    first, second = (", ".join(values[n] for values in types.values()) for n in (0, 1))
    with mariadb.connect() as connection, connection.cursor() as cursor:
        cursor.execute("set sql_mode = ''")
        for name in ("source", "target"):
            cursor.execute(f"create table {name} (id int primary key, {definition})")
            cursor.execute(f"insert into {name} select seq, {first} from {sequence(0, 59)}")
        for number, values in enumerate(types.values()):
            cursor.execute(f"update source set c{number} = {values[1]} where id = {number}")
        cursor.execute(f"insert into source values (99, {second})")
    assert f"1 inserted, {len(types)} updated, 0 deleted, 61 rows" in synced(mariadb)
    assert is_equal(mariadb)
    assert passed_over[0] > 20


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_with_markers_and_crowded_ranges(mariadb, copied_whole, seed):
    rng = random.Random(seed)
    twins(
        mariadb,
        "shop varchar(9) collate utf8mb4_general_ci, id int, one text collate utf8mb4_unicode_ci,"
        " two text charset latin1, primary key (shop, id)",
        f"select elt(1 + seq % 2, 'a', 'b'), 100 * seq, 'x', null from {sequence(1, 400)}",
    )
    texts = [None, "", "x", "X", "x ", "é", "\x1d", "\x1e", "\x1f", "x\x1f"]
    for name in ("source", "target"):
        for _ in range(12):
            values = [rng.choice(texts), rng.choice(texts), 100 * rng.randrange(400)]
            mariadb.query(f"update {name} set one = %s, two = %s where id = %s", values)
        mariadb.query(f"update {name} set shop = upper(shop) where id % 3100 = {100 * seed}")
        mariadb.query(f"update {name} set shop = upper(shop) where id = {100 * rng.randrange(400)}")
        start = 100 * rng.randrange(400)
        mariadb.query(f"delete from {name} where id between {start} and {start + 900}")
        crowd = sequence(start + 1, start + rng.choice([1, 60]))
        mariadb.query(f"insert into {name} select 'a', seq, '', '' from {crowd}")
    [(count,)] = mariadb.query("select count(*) from source")
    assert f"deleted, {count} rows" in synced(mariadb)
    assert is_equal(mariadb)
    assert "equal" in synced(mariadb, "--check")
    assert not copied_whole


def test_the_guards_count_the_rows_that_were_passed_over(mariadb, copied_whole):
    twins(mariadb, "id int primary key, name text", f"select seq, 'x' from {sequence(1, 400)}")
    mariadb.query(
        "create table child (id int, foreign key (id) references target (id) on delete cascade)"
    )
    mariadb.query("insert into child values (400)")
    mariadb.query("delete from source where id > 390")
    assert "would cascade into child" in synced(mariadb, code=1)
    assert "10 deleted, 390 rows" in synced(mariadb, "--allow-cascade", "child")
    mariadb.query("delete from source where id > 200")
    assert "would remove 190 of the 390 rows" in synced(mariadb, code=1)
    assert not copied_whole


@pytest.mark.parametrize(
    "change",
    [
        "alter table target modify id varchar(9)",
    ],
)
def test_tables_that_differ_in_their_keys_are_compared_whole(mariadb, copied_whole, change):
    twins(mariadb, "id int primary key, name int", f"select seq, seq from {sequence(1, 400)}")
    mariadb.query(change)
    mariadb.query("update source set name = 3 - name where id < 3")
    assert "0 inserted, 2 updated, 0 deleted, 400 rows" in synced(mariadb)
    assert copied_whole == ["source"]


# For each column, its type and some texts. Several mean the same, and several hold a separator.
CELLS = {
    "word": ("varchar(9)", [None, "", "a", "A", "a ", "\x1d", "\x1e", "\x1f", "a\x1f", "NULL"]),
    "other": ("varchar(9)", [None, "", "a", "\x1fa"]),
    "amount": ("decimal(6,2)", [None, "1.5", "1.50", "15", "0", "-0.05"]),
    "ratio": ("double precision", [None, "1", "1.0", "0.1", "1e300"]),
    "day": ("date", [None, "2024-02-29", "2024-02-29 00:00:00", "2024-03-01"]),
}


@pytest.mark.parametrize("seed", range(3))
def test_the_shortcut_plans_what_the_plain_comparison_does(either, monkeypatch, passed_over, seed):
    rng = random.Random(seed)
    columns = ", ".join(f"{name} {type}" for name, (type, _) in CELLS.items())
    either.query(
        f"create table t (id int primary key, {columns})".replace(
            *either.pick(sqlite=("decimal(6,2)", "text"), other=("", ""))
        )
    )
    choices = [
        [text for text in texts if seed or (text or "").isprintable()]
        for _, texts in CELLS.values()
    ]
    rows = {id: [rng.choice(texts) for texts in choices] for id in range(60)}

    def source():
        texts = ", ".join(f"{name} text" for name in CELLS)
        either.duck.execute(f"create or replace table cells (id text, {texts})")
        either.duck.executemany(
            "insert into cells values (?, ?, ?, ?, ?, ?)", [[id, *row] for id, row in rows.items()]
        )
        return "from cells"

    either.deliver(source())
    for id in rng.sample(list(rows), 20):
        place = rng.randrange(len(choices))
        rows[id][place] = rng.choice(choices[place])
    rows[100] = rows.pop(7)
    quick = either.deliver(source(), dry_run=True)
    assert seed or passed_over[-1] > 20
    monkeypatch.setattr("tideline.delivery.compare.planning.by_row_texts", lambda *_, **__: None)
    assert quick == either.deliver(source())


def test_usual_types_are_passed_over_however_the_source_spells_them(either, passed_over):
    rows = """
        select
            i as id, i % 2 = 0 as flag, (i / 4)::decimal(9, 3) as amount, i / 4 as ratio,
            (i / 10)::float as small, date '2024-01-01' + i::int as day, encode('x' || i) as bytes,
            timestamp '2024-01-01' + to_milliseconds(i * 250) as moment, [i] as list
        from range(100) as numbers (i)
    """
    either.deliver(rows, key=["id"])
    assert either.deliver(rows, key=["id"]) == (0, 0, 0)
    assert passed_over == [100]


@pytest.mark.parametrize("again", ["'7', 'x'", "'7', 'y'", "'07', 'x'"])
def test_a_key_that_repeats_one_of_an_equal_row_is_refused(either, again):
    either.query("create table t (id int primary key, name text)")
    rows = "select range::text as id, 'x' as name from range(50)"
    either.deliver(rows)
    with pytest.raises(TidelineError, match=r"several rows for the key 7|cannot hold"):
        either.deliver(f"{rows} union all select {again} union all select '-1', 'x'")
    assert either.count() == 50


def test_a_key_that_collides_with_that_of_an_equal_row_is_refused(maria):
    maria.query("create table t (id varchar(9) collate utf8mb4_general_ci primary key)")
    rows = "select 'a' || range as id from range(50)"
    maria.deliver(rows)
    with pytest.raises(TidelineError, match="collide under the collation"):
        maria.deliver(f"{rows} union all select 'A7'")


def test_a_second_unique_key_is_kept_with_the_values_of_the_equal_rows(either, passed_over):
    either.query("create table t (id int primary key, place int not null unique)")
    rows = "select range as id, case range {} else range end as place from range(50)"
    either.deliver(rows.format("when 0 then 0"))
    with pytest.raises(TidelineError, match="repeat in the unique key"):
        either.deliver(rows.format("when 1 then 7"))
    assert either.deliver(rows.format("when 1 then 2 when 2 then 1")) == (0, 2, 0)
    assert either.count("id = place") == 48
    assert passed_over[-2:] == [49, 48]


def test_a_source_that_ignores_case_hides_no_change(either):
    rows = "select 1 as id, '{}' collate nocase as name"
    either.deliver(rows.format("a"), key=["id"])
    assert either.deliver(rows.format("A"), key=["id"]) == (0, 1, 0)


def test_a_column_is_judged_with_the_values_of_the_equal_rows(either, passed_over):
    rows = "select range as id, if(range < {}, null, 'x') as name from range(200)"
    either.deliver(rows.format(0), key=["id"], day=1)
    with pytest.raises(TidelineError, match="name from 200 to 30"):
        either.deliver(rows.format(170), key=["id"], day=2)
    assert either.deliver(rows.format(150), key=["id"], day=2) == (0, 150, 0)
    assert passed_over == [30, 50]


@pytest.mark.parametrize(
    ("options", "cells", "stored"),
    [
        (["--decimal", ","], "12.000;2024-01-02 03:00:00", "12000.000 2024-01-02 03:00:00"),
        (["--timezone", "Asia/Tokyo"], "12;2024-01-02 03:00:00", "12.000 2024-01-01 18:00:00"),
    ],
)
def test_a_cell_that_only_looks_like_the_tables_value_is_written(
    server, tmp_path, options, cells, stored
):
    moment = server.pick(pg="timestamp", maria="datetime")
    server.query(f"create table t (id int primary key, amount decimal(9,3), seen {moment})")
    values = (f"({id}, 12, '2024-01-02 03:00:00')" for id in range(3000))
    server.query(f"insert into t values {', '.join(values)}")
    # No cell of the sample shows how this file writes its values.
    empty = "".join(f"{id};;\n" for id in range(2999))
    (file := tmp_path / "t.csv").write_text(f"id;amount;seen\n{empty}2999;{cells}\n")
    sync(file, f"{server.url}/t", "--allow-removal", *options)
    assert server.query("select concat(amount, ' ', seen) from t where id = 2999") == [(stored,)]
