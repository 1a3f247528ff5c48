"""What PostgreSQL 17 and 18 add. Debian's server is older, so this file runs only when named:

POSTGRES_BIN=/usr/lib/postgresql/18/bin pytest tests/python/delivery/postgres_18.py
"""

import pytest
from support.delivery import numbered, sync

from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import TooSlow
from tideline.delivery.urls import parse_url


def test_a_transaction_timeout_limits_batches_but_not_a_snapshot(pg):
    pg.query("create view slow as select 1 as n from pg_sleep(0.6)")
    pg.url += "?options=-ctransaction_timeout%3D300"
    with connect(parse_url(pg.url, "URL"), Control(print, print)) as database:
        assert database.session.max_statement_seconds == 0.3
        with pytest.raises(TooSlow):
            database.session.query("table slow")
    sync(pg.url.replace("?", "/slow?"), f"{pg.database.url}/t")
    assert pg.count() == 1


def test_a_column_whose_not_null_is_not_valid_may_hold_null(pg):
    pg.query("""
        create table a (id int unique, v int); insert into a values (1, 1), (null, 2), (null, 3);
        alter table a add not null id not valid
    """)
    sync(f"{pg.url}/a", f"{pg.url}/t")
    assert pg.query("select v from t order by v") == [(1,), (2,), (3,)]
    assert pg.deliver("select 1 as id, 1 as v", table="a") == (0, 0, 2)


def test_a_foreign_key_that_is_not_enforced_holds_nothing_back(pg):
    pg.query("""
        create table t (id int primary key, hash int, value text);
        create table orders (id int references t on delete cascade not enforced);
        insert into t (id) values (9); insert into orders values (9)
    """)
    assert pg.deliver(numbered(1)) == (1, 0, 1)
    assert pg.count(table="orders") == 1


PERIODS = """
    create extension btree_gist;
    create table t (id int, valid int4range, primary key (id, valid without overlaps));
    create table a (
        n int primary key, id int, valid int4range, foreign key (id, period valid) references t
    )
"""


def test_periods_that_must_not_overlap_are_written_in_an_order_that_works(pg):
    def model(*periods):
        return f"select 1 as id, unnest({list(periods)}) as valid"

    pg.query(PERIODS)
    child = {"t": (model("[1,5)", "[5,9)"),)}
    pg.deliver("select 1 as n, 1 as id, '[2,3)' as valid", table="a", related=child)
    periods = ["[1,5)", "[5,7)", "[7,20)"]
    pg.deliver(
        "select 1 as n, 1 as id, '[2,3)' as valid", table="a", related={"t": (model(*periods),)}
    )
    assert pg.query("select valid::text from t order by 1") == [(period,) for period in periods]
    assert pg.deliver(model("[1,5)", "[6,8)")) == (1, 0, 2)
    sync(f"{pg.url}/t", f"{pg.url}/copy")
    assert pg.query("select valid::text from copy order by 1") == [("[1,5)",), ("[6,8)",)]
