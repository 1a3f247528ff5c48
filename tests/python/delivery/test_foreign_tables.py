"""Tables that someone else made: with no key, with odd keys, and with narrow columns."""

import random
from collections import Counter

import pytest
from support.delivery import BY_HASH, numbered, sequence
from support.mariadb import MYSQLD

from tideline.errors import TidelineError


def hold(duck, rows):
    duck.execute("create or replace table given (a text, b text, n int)")
    if rows:
        columns = [*map(list, zip(*rows, strict=True))]
        duck.execute("insert into given select unnest(?), unnest(?), unnest(?)", columns)


def test_random_multisets_become_equal_with_the_fewest_writes(either):
    rng = random.Random(3)
    texts = [None, "", "a", "A", "a ", "ab", "bc", "c", "NULL", "-", "'", "\\"]
    either.query("create table t (a varchar(9), b varchar(9), n int)")
    before = Counter()
    for _ in range(8):
        rows = [(rng.choice(texts), rng.choice(texts), rng.choice([None, 1])) for _ in range(300)]
        rows += [("ab", "c", 1), ("a", "bc", 1), (None, None, None)] * rng.randrange(4)
        hold(either.duck, rows)
        after = Counter(rows)
        assert either.deliver("from given") == (
            (after - before).total(),
            0,
            (before - after).total(),
        )
        assert Counter(either.query("select * from t")) == after
        before = after


def test_surplus_copies_go_in_one_scan_and_the_rest_are_not_touched(maria):
    def rows_scanned():
        return int(maria.query("show global status like 'Handler_read_rnd_next'")[0][1])

    maria.query("create table t (a int, b text)")
    maria.query(f"insert into t select seq % 1000, 'x' from {sequence(1, 3000)}")
    maria.query("create table deleted (a int)")
    maria.query(
        "create trigger watch after delete on t for each row insert into deleted values (old.a)"
    )
    before = rows_scanned()
    model = "select i % 1000 as a, 'x' as b from range(2300) as r(i)"
    assert maria.deliver(model) == (0, 0, 700)
    # The trigger adds a reading back to the first read and the delete.
    assert rows_scanned() - before < 5 * 3000
    assert maria.count(table="deleted") == 700
    assert Counter(maria.query("select * from t")) == Counter(maria.duck.sql(model).fetchall())


def test_a_keyless_row_is_inserted_before_its_old_version_goes(server):
    server.query("create table t (id int, hash int, value text)")
    server.deliver(numbered(1200))
    assert not server.prepare(numbered(1200, version=1), budget=0.001).run()
    assert server.count("hash = 0") == 1200
    assert server.count("hash = 1") > 0


def test_a_keyless_delete_keeps_no_locks_on_rows_that_stay(maria):
    """Under REPEATABLE READ, its scan would keep a lock on every row until it commits."""
    maria.query("create table t (id int, hash int, value text)")
    maria.query("create table seen (level text)")
    maria.query(
        "create trigger watch after delete on t for each row"
        f" insert into seen values (@@{'transaction' if MYSQLD else 'tx'}_isolation)"
    )
    maria.deliver(numbered(2))
    maria.deliver(numbered(1))
    assert maria.query("select * from seen") == [("READ-COMMITTED",)]


def test_a_table_of_someone_else_gets_no_extra_table_or_column_and_is_compared_whole(server):
    server.query("create table t (ID int primary key, hash int, value text)")
    server.query("insert into t values (0, 0, 'stale')")
    assert server.deliver(numbered(2), **BY_HASH) == (1, 1, 0)
    with pytest.raises(TidelineError, match=r"lacks the column more \(tideline did not create"):
        server.deliver(f"select *, 1 as more from ({numbered(2)})")
    assert server.tables() == ["t"]


def test_columns_that_the_server_fills_are_left_to_it(server):
    server.query(
        "create table t (serial serial primary key, n int,"
        " twice int generated always as (n * 2) stored)"
    )
    server.deliver("select 2 as n, 999 as twice", keyless=True)
    assert server.deliver("select 2 as n", keyless=True) == (0, 0, 0)
    assert server.query("select * from t") == [(1, 2, 4)]


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("table t (id int primary key, hash int, value text) engine = MyISAM", "uses MyISAM"),
        ("view t as select 1 as id, 1 as hash, '' as value", "is a view"),
    ],
)
def test_tables_that_cannot_be_written_safely_are_refused(maria, definition, message):
    maria.query(f"create {definition}")
    with pytest.raises(TidelineError, match=message):
        maria.deliver(numbered(1), **BY_HASH)


@pytest.mark.parametrize("other", ["A", "a ", "á"])
def test_keys_that_collide_under_the_collation_are_refused_before_any_write(maria, other):
    maria.query("create table t (k varchar(9) collate utf8mb4_general_ci primary key)")
    maria.query("insert into t values ('a'), ('old')")
    with pytest.raises(TidelineError, match="collide under the collation"):
        maria.deliver(f"select unnest(['a', '{other}']) as k")
    assert maria.query("select * from t") == [("a",), ("old",)]
    assert maria.deliver(f"select '{other}' as k") == (0, 1, 1)
    assert maria.query("select * from t") == [(other,)]


def test_a_clash_that_only_the_server_sees_is_an_error_and_not_a_lost_row(maria):
    maria.query(
        "create table t (k varchar(9) collate utf8mb4_unicode_ci primary key, u int unique)"
    )
    maria.query("insert into t values ('ss', 1)")
    for clashing, message in {"'ß', 2": "Duplicate entry", "'new', 1": r"unique key \(u\)"}.items():
        with pytest.raises(TidelineError, match=message):
            maria.deliver(f"select 'ss' as k, 1 as u union all select {clashing}")
    assert maria.query("select * from t") == [("ss", 1)]


MISFITS = [
    ("varchar(3)", "'abcd'"),
    ("varchar(3)", "'abc '"),
    ("char(3)", "'a '"),
    ("int", "1.6"),
    ("int", "'007'"),
    ("int not null", "null"),
    ("decimal(5, 2)", "1.234"),
    ("decimal(5, 2)", "1000"),
    ("decimal(5, 2)", "1.234::double"),
    ("decimal(5, 2)", "''"),
    ("double precision", "9007199254740993"),
    ("double precision", "'1e-400'"),
    ("date", "timestamp '2026-01-01 10:00:00'"),
    ("time(1)", "time '10:00:00.25'"),
]
MISFITS_IN_MARIADB = [
    ("tinytext charset utf8mb4", "repeat('é', 128)"),
    ("text charset latin1", "'ł'"),
    ("text charset utf8mb3", "'🌊'"),
    ("tinyint", "128"),
    ("int unsigned", "-1"),
    ("year", "26"),
    ("bit(2)", "4"),
    ("float", "0.123456789::double"),
    ("double", "'nan'::double"),
    ("double(5, 2)", "1.234::double"),
    ("datetime", "timestamp '2026-01-01 10:00:00.5'"),
    ("enum('a')", "'A'"),
    ("enum('a')", "''"),
    ("set('a')", "'a,b'"),
    ("binary(2)", "'a'::blob"),
    ("varbinary(2)", "'abc'::blob"),
]
if not MYSQLD:
    MISFITS_IN_MARIADB += [
        ("uuid", "'123E4567-E89B-12D3-A456-426655440000'"),
        ("inet6", "'2001:DB8::1'"),
    ]


MISFITS_IN_POSTGRES = [
    ("text", "'a' || chr(0)"),
    ("smallint", "32768"),
    ("boolean", "2"),
    ("numeric(4, 1)", "1.26"),
    ("numeric(4, -1)", "15"),
    ("numeric", "'many'"),
    ("real", "0.123456789::double"),
    ("double precision", "'1e400'"),
    ("timestamp(0)", "timestamp '2026-01-01 10:00:00.5'"),
    ("timestamptz", "'2026-01-01 10:00:00.1234567'::timestamp_ns"),
    ("timestamp", "'2016-12-31 23:59:60'"),
    ("date", "'0000-00-00'"),
    ("date", "'2026-02-30'"),
    ("date", "'today'"),
    ("time", "'25:00:00'"),
    ("uuid", "'123e4567-e89b-12d3-a456-4266-55440000'"),
    ("json", "'{'"),
    ("jsonb", "'{'"),
    ("int[]", "[1.5]"),
    ("numeric(4, 1)[]", "[1.26]"),
    ("varchar(3)[]", "['abcd']"),
    ("interval(0)", "'00:00:00.5'"),
    ("money", "1.234"),
    ("bit(3)", "'1'"),
    ("name", "repeat('a', 64)"),
    ("short", "'abc '"),
    ("mood", "''"),
]


def test_a_value_that_its_column_would_alter_is_refused_before_any_write(server):
    if server.pick(pg=True, other=False):
        server.query("create domain short as varchar(3); create type mood as enum ('calm')")
    for declared, value in MISFITS + server.pick(maria=MISFITS_IN_MARIADB, pg=MISFITS_IN_POSTGRES):
        server.query("drop table if exists t")
        server.query(f"create table t (id int primary key, v {declared})")
        with pytest.raises(TidelineError, match=r"t\.v .*Nothing was written"):
            server.deliver(f"select 1 as id, {value} as v")
        assert server.count() == 0, declared


FITS = [
    ("int", "2.0::double", "2"),
    ("int", "'12'", "12"),
    ("varchar(9)", "12", "12"),
    ("decimal(12, 9)", "1e-7::double", "0.000000100"),
    ("decimal(5, 2)", "'-00.50'", "-0.50"),
    ("decimal(5, 2)", "100", "100.00"),
    ("double precision", "7", "7"),
    ("date", "timestamp '2026-01-10'", "2026-01-10"),
]
FITS_IN_MARIADB = [
    ("float", "0.1::double", "0.1"),
    ("float(5, 2)", "1.1", "1.10"),
    ("datetime(3)", "date '2026-01-10'", "2026-01-10 00:00:00.000"),
    ("set('a', 'b')", "'b,a'", "a,b"),
    ("text charset latin1", "'€é'", "€é"),
    ("enum('it''s', 'a\\\\b')", "'a\\b'", "a\\b"),
]
FITS_IN_POSTGRES = [
    ("real", "0.1::double", "0.1"),
    ("real", "-('nan'::double)", "NaN"),
    ("double precision", "'-inf'::double", "-Infinity"),
    ("double precision", "'-0.0'::double", "-0"),
    ("real", "'-0'", "-0"),
    ("numeric", "'1.50e1'", "15"),
    ("boolean", "1", "t"),
    ("char(3)", "'a'", "a  "),
    ("char(3)", "'é  '", "é  "),
    ("numeric", "1e-7::double", "0.0000001"),
    ("numeric", "1e30::double", "1" + "0" * 30),
    ("numeric", "-0.50::decimal(2, 2)", "-0.5"),
    ("numeric(5, 2)", "'nan'::double", "NaN"),
    ("timestamptz", "timestamptz '2026-01-10 02:00:00+02'", "2026-01-10 00:00:00+00"),
    ("date", "'infinity'::date", "infinity"),
    ("json", """'{"b":1,  "a":1.0}'""", '{"b":1,  "a":1.0}'),
    (
        "jsonb",
        """'{"b":1e2,"a":0.12345678901234567890}'""",
        '{"a": 0.12345678901234567890, "b": 100}',
    ),
    ("jsonb", "{'b': [1], 'a': null}", '{"a": null, "b": [1]}'),
    ("int[]", "[1, null]", "{1,NULL}"),
    ("text[]", "['a b', 'NULL', '']", '{"a b","NULL",""}'),
    ("text[]", "'{a,b}'", "{a,b}"),
    ("interval", "interval 1 month", "1 mon"),
    ("inet", "'2001:DB8::1'", "2001:db8::1"),
    ("money", "1.5", "$1.50"),
    ("int4range", "'[1,3)'", "[1,3)"),
]


def test_a_value_of_another_type_that_fits_arrives_and_is_stable(server):
    fits = FITS + server.pick(maria=FITS_IN_MARIADB, pg=FITS_IN_POSTGRES)
    columns = ", ".join(f"c{n} {declared}" for n, (declared, _, _) in enumerate(fits))
    model = "select " + ", ".join(f"{value} as c{n}" for n, (_, value, _) in enumerate(fits))
    server.query(f"create table t ({columns})")
    server.deliver(model)
    texts = ", ".join(f"concat(c{n})" for n in range(len(fits)))
    assert server.query(f"select {texts} from t") == [tuple(text for _, _, text in fits)]
    assert server.deliver(model) == (0, 0, 0)
    assert server.deliver(f"{model} limit 0") == (0, 0, 1)


def test_what_only_the_server_can_check_is_rolled_back(maria):
    maria.query("create table t (v text charset koi8r)")
    with pytest.raises(TidelineError, match="Incorrect string value"):
        maria.deliver("select unnest(['я', 'é']) as v")
    assert maria.count() == 0
