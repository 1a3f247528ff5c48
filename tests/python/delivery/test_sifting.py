"""`tideline sync` between two large tables of MariaDB, of which it parses only what differs."""

import random

import pytest
from delivery.test_sync import TYPES
from support.delivery import sequence, sync

from tideline.delivery.compare.download import TableCopy


@pytest.fixture
def copied_whole(monkeypatch):
    """Ranges of 120 values make a small table large. Lists the tables that were not sifted."""
    names, fill = [], TableCopy.fill
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.VALUES_PER_READ", 120)
    monkeypatch.setattr(
        TableCopy, "fill", lambda copy, check: names.append(copy.table.name) or fill(copy, check)
    )
    return names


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


def test_every_type_is_told_apart_and_arrives_unchanged(mariadb, copied_whole):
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
    assert not copied_whole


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
        "alter table target add unique (name)",
        "alter table target modify id varchar(9)",
        "alter table source drop primary key",
    ],
)
def test_tables_that_differ_in_their_keys_are_compared_whole(mariadb, copied_whole, change):
    twins(mariadb, "id int primary key, name int", f"select seq, seq from {sequence(1, 400)}")
    mariadb.query(change)
    mariadb.query("update source set name = 3 - name where id < 3")
    assert "0 inserted, 2 updated, 0 deleted, 400 rows" in synced(mariadb)
    assert copied_whole == ["source"]
