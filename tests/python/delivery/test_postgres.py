"""What only PostgreSQL has, or has in its own way."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.delivery import BY_HASH, numbered, sync, until

from tideline.delivery.compare.table_source import TableSource
from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import TooSlow
from tideline.delivery.databases.base.reader import RARE
from tideline.delivery.databases.postgres import reader
from tideline.delivery.databases.postgres.session import PostgresSession
from tideline.delivery.urls import parse_url
from tideline.errors import TidelineError


def test_a_schema_comes_from_the_url_or_the_name(pg):
    pg.query('create schema "Sales"; create table t (id int); insert into t values (7)')
    url = pg.url
    pg.url = f"{url}?schema=Sales"
    pg.deliver(numbered(2), **BY_HASH)
    assert pg.count(table='"Sales".t') == 2
    assert pg.count(table='"Sales".tideline_deliveries') == 1
    pg.url = url
    assert pg.deliver(numbered(3), table="Sales.t") == (1, 0, 0)
    assert pg.deliver(numbered(3), table="Sales.new", key=["id"]) == (3, 0, 0)
    assert pg.query("select * from t") == [(7,)]
    with pytest.raises(TidelineError, match="looks like a file"):
        pg.deliver(numbered(3), table="out.csv")
    pg.url = f"{url}?schema=absent"
    with pytest.raises(TidelineError, match="has no schema absent"):
        pg.deliver(numbered(3))


def test_a_name_that_would_be_cut_is_refused(pg):
    for model, table in (("select 1 as id", "t" * 64), (f"select 1 as {'é' * 32}", "t")):
        with pytest.raises(TidelineError, match="would cut the name"):
            pg.deliver(model, table=table)
    assert pg.tables() == []


def test_a_table_may_have_over_half_as_many_columns_as_a_query_may(pg):
    names = [f"c{n}" for n in range(840)]
    pg.query(f"create table t (id int primary key, {' smallint, '.join(names)} smallint)")
    pg.query("insert into t values (1)")
    assert pg.deliver(f"select 1 as id, 2 as {', 2 as '.join(names)}") == (0, 1, 0)
    assert pg.query("select c0, c839 from t") == [(2, 2)]


def test_ten_thousand_pairs_are_deleted_in_one_statement(pg, monkeypatch):
    monkeypatch.setattr("tideline.delivery.run.Pacer.batch_size", lambda *_: 10_000)
    pg.query("create table t (day date, name varchar(9), primary key (day, name))")
    pg.query("insert into t select date '2026-01-01', n from generate_series(0, 10000) as n")
    model = "select date '2026-01-01' as day, '0' as name"
    assert pg.deliver(model, allow_removal=("t",)) == (0, 0, 10_000)
    assert pg.query("select name from t") == [("0",)]


def test_a_keyless_row_is_not_taken_for_its_like_in_another_partition(pg):
    pg.query("""
        create table t (part int, v json) partition by list (part);
        create table one partition of t for values in (1);
        create table two partition of t for values in (2);
        insert into t values (1, '1'), (1, '1'), (2, '1'), (2, '2')
    """)
    assert pg.deliver("from (values (1, '1'), (2, '1'), (2, '2')) as r(part, v)") == (0, 0, 1)
    assert pg.query("select part, v from t order by 1, v::text") == [(1, 1), (2, 1), (2, 2)]


def test_keyless_rows_that_moved_after_the_planning_are_found_again(pg):
    pg.query(
        "create table t (n int); insert into t values (0), (1), (2); delete from t where n = 0"
    )
    delivery = pg.prepare("select 2 as n")
    pg.control.log = lambda line: pg.query("vacuum full t")
    assert delivery.run()
    assert pg.query("select n from t") == [(2,)]


def test_a_published_table_needs_a_replica_identity_and_a_new_one_has_it(pg):
    pg.query(
        "create table t (n int); insert into t values (1); create publication p for all tables"
    )
    with pytest.raises(TidelineError, match=r"REPLICA IDENTITY FULL\. Nothing was written"):
        pg.deliver("select 2 as n")
    assert pg.query("select n from t") == [(1,)]
    pg.deliver("select 1 as n", table="new")
    assert pg.deliver("select 2 as n", table="new") == (1, 0, 1)


@pytest.mark.parametrize("counter", ["serial", "int generated always as identity"])
def test_a_sequence_is_moved_past_the_ids_that_were_written(pg, counter):
    pg.query(f"create table t (id {counter} primary key, hash int, value text)")
    pg.deliver(numbered(5))
    assert pg.query("insert into t default values returning id") == [(5,)]
    pg.deliver(numbered(2, version=1))
    assert pg.query("insert into t default values returning id") == [(6,)]


@pytest.mark.parametrize(
    ("definition", "change", "expected"),
    [
        ("serial", "alter sequence t_id_seq restart with 5000", 5000),
        ("int generated always as identity", "alter table t alter id restart with 5000", 5000),
        ("serial", "alter sequence t_id_seq restart with 10", 11),
        ("int default nextval('\"it''s\"')", "select", 11),
        ("numeric default nextval('\"it''s\"'::text)::int", "select", 11),
        ("int generated by default as identity (increment -1 maxvalue 50)", "select", 0),
    ],
)
def test_a_sequence_ends_past_the_ids_and_is_never_moved_back(pg, definition, change, expected):
    pg.query(f"""create sequence "it's"; create table t (id {definition} primary key); {change}""")
    pg.deliver("select i as id from range(1, 11) as r(i)")
    assert pg.query("insert into t default values returning id") == [(expected,)]


def test_a_sequence_that_cannot_be_moved_is_named_when_ids_are_written(pg):
    pg.query("create table t (id serial primary key, hash int, value text)")
    pg.query("create user no_mover; grant all on t to no_mover")
    pg.url = pg.url.replace("root@", "no_mover@")
    assert pg.deliver(numbered(5)) == (5, 0, 0)
    assert "The sequence t_id_seq may give an id that this run writes to t" in pg.log
    pg.lines.clear()
    assert pg.deliver(numbered(5, version=1)) == (0, 5, 0)
    assert "t_id_seq" not in pg.log

    pg.query("grant select, update on t_id_seq to no_mover")
    pg.deliver(numbered(5, version=1))
    assert pg.query("insert into t default values returning id") == [(5,)]


def test_an_identity_beside_the_key_is_written_once_and_never_changed(pg):
    pg.query("create table t (id int generated always as identity, sku text unique, v int)")
    model = "select {} as id, 'a' as sku, {} as v union all select 9, 'b', 0"
    pg.deliver(model.format(7, 1))
    assert pg.deliver(model.format(7, 2)) == (0, 1, 0)
    with pytest.raises(TidelineError, match=r"always generates id.*Nothing was written"):
        pg.deliver(model.format(8, 3))
    assert pg.query("select * from t order by 1") == [(7, "a", 2), (9, "b", 0)]


@pytest.mark.parametrize("when", ["initially deferred", "deferrable initially immediate"])
def test_a_deferrable_foreign_key_lets_two_new_tables_point_at_each_other(pg, when):
    pg.query(f"""
        create table t (id int primary key, u int not null);
        create table u (id int primary key, t int not null references t {when});
        alter table t add foreign key (u) references u {when}
    """)
    for n in (1, 2):
        related = {"u": (f"select {n} as id, {n} as t", ["id"])}
        pg.deliver(f"select {n} as id, {n} as u", related=related)
        assert pg.query("select * from t, u") == [(n, n, n, n)]


def test_a_child_whose_insert_is_still_open_is_not_deleted(pg):
    pg.query("""
        create table t (id int primary key);
        create table orders (t int references t on delete cascade);
        insert into t values (1), (2)
    """)
    with pg.database.connect() as other:
        other.execute("begin; insert into orders values (1)")
        with pg.delivering("select 2 as id") as run:
            until(lambda: pg.count("not granted", "pg_locks"))
            other.commit()
            with pytest.raises(TidelineError, match="ALLOW_CASCADE=orders"):
                run.result()
    assert pg.count(table="orders") == 1


def test_a_collation_that_ignores_accents_and_a_null_that_is_not_distinct_are_planned_for(pg):
    pg.query("""
        create collation blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
        create table t (k text collate blind primary key, u int, unique nulls not distinct (u));
        insert into t values ('a', null), ('b', 1)
    """)
    with pytest.raises(TidelineError, match="collide under the collation"):
        pg.deliver("from (values ('a', 1), ('Á', 2)) as r(k, u)")
    assert pg.deliver("from (values ('Á', 1), ('b', null)) as r(k, u)") == (0, 2, 0)
    assert pg.query("select * from t order by u") == [("Á", 1), ("b", None)]


def test_a_source_that_is_being_reloaded_does_not_look_empty(pg):
    pg.query("create table a (n int); create table b (n int); insert into b values (1)")
    with pg.database.connect() as loader, ThreadPoolExecutor(1) as background:
        loader.execute("begin; truncate b; insert into b values (2)")
        background.submit(
            lambda: until(lambda: pg.count("not granted", "pg_locks")) or loader.commit()
        )
        with connect(parse_url(pg.url, "URL"), Control(print, print)) as source:
            copy = TableSource(pg.duck, source, "b", "copy")
            source.reader.hold_snapshot([source.catalog.describe("a"), copy.table])
            copy.download(check=lambda: None)
            copy.parse()
    assert pg.duck.sql("from copy").fetchall() == [(2,)]


def test_rows_that_a_policy_hides_are_an_error(pg):
    pg.query("""
        create table t (id int primary key); insert into t values (1), (2);
        alter table t enable row level security; create policy one on t using (id = 1);
        create user tenant; grant all on t to tenant
    """)
    pg.url = pg.url.replace("root", "tenant")
    with pytest.raises(TidelineError, match="row-level security"):
        pg.deliver("select 1 as id")

    source, target = f"{pg.url}/t", f"{pg.database.url}/copy"
    pg.query("create table copy as table t")
    for arguments in ([source, target], [source, target, "--check"], [target, source, "--check"]):
        assert "BYPASSRLS" in sync(*arguments, code=1)
    assert pg.count(table="copy") == 2
    pg.query("create view chosen as select 1 as id from t limit 1; grant all on chosen to tenant")
    sync(f"{pg.url}/chosen", target)
    assert pg.count(table="copy") == 1


def test_a_materialized_view_that_was_never_filled_does_not_look_empty(pg):
    pg.query("create materialized view a as select 1 as n with no data")
    pg.query("create table t as select 1 as n")
    assert "has not been populated" in sync(f"{pg.url}/a", f"{pg.url}/t", code=1)
    assert pg.count() == 1


def test_a_child_that_the_user_may_not_read_needs_a_grant_or_a_confirmation(pg):
    pg.query("""
        create table t (id int primary key); insert into t values (1), (2);
        create table orders (id int references t on delete cascade); insert into orders values (1);
        create user clerk; grant all on t to clerk
    """)
    pg.url = pg.url.replace("root", "clerk")
    with pytest.raises(TidelineError, match=r"SELECT on every row of orders.*CASCADE='\*'"):
        pg.deliver("select 2 as id")
    assert pg.count(table="orders") == 1
    assert pg.deliver("select 2 as id", allow_cascade=("*",)) == (0, 0, 1)


@pytest.mark.parametrize(
    "definition",
    [
        "create table t (n int, v text)",
        "create table t (n int, v text, primary key (v, n))",
        "create table t (n int, v text) partition by hash (n);"
        " create table part partition of t for values with (modulus 1, remainder 0)",
    ],
)
def test_every_read_comes_in_pieces_that_shrink_when_the_server_ends_one(
    pg, definition, monkeypatch
):
    def counted(session, sql):
        rows = query(session, sql)
        if sql.startswith(("select count(*), string_agg", "fetch")) and RARE.row not in sql:
            size = len(rows) if sql.startswith("fetch") else rows[0][0]
            if size > 900:
                raise TooSlow("Canceling statement due to statement timeout.")
            sizes.append(size)
        return rows

    pg.query(definition)
    model = "select i as n, if(i = 7, chr(31), 'it''s ' || i % 9) as v from range(3000) as r(i)"
    pg.deliver(model)
    sizes, query = [], PostgresSession.query
    monkeypatch.setattr(PostgresSession, "query", counted)
    monkeypatch.setattr(reader, "BYTES_PER_READ", 5000)
    if "partition" in definition:  # A cursor does not outlive an error.
        monkeypatch.setattr(reader, "FIRST_ROWS", 100)
    assert pg.deliver(model, patience=0) == (0, 0, 0)
    assert sum(sizes) == 3000
    assert Counter(pg.query("select * from t")) == Counter(pg.duck.sql(model).fetchall())
