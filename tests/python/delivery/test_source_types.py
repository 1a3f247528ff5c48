"""Copying between columns of different types, by `sync` and as a dbt source."""

import json
from decimal import Decimal

import pytest
from support.delivery import sync

from tideline.delivery.compare.table_source import TableSource
from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.urls import parse_url


def by_sync(source, target):
    urls = (f"{source.url}/a", f"{target.url}/t")
    sync(*urls)
    sync(*urls, "--check")


def by_model(source, target):
    """What the plugin does for a source, and then for a model that selects all of it."""
    with connect(parse_url(source.url, "URL"), Control(print, print), read_only=True) as database:
        copied = TableSource(target.duck, database, "a", "copied_source")
        copied.download(check=lambda: None)
    copied.parse()
    target.deliver("from copied_source")
    assert target.deliver("from copied_source") == (0, 0, 0)


@pytest.fixture(params=[by_sync, by_model])
def copy(request):
    return request.param


def test_money_and_arrays_arrive_as_numbers_and_json(pg, maria, copy):
    pg.query(r"""
        create table a (id int primary key, price money, ns int[], words text[], flags bool[]);
        insert into a values
            (1, -92233720368547758.07, '{1,NULL,-3}', array['a, "b"\', 'NULL', '', '{'], '{t,f}'),
            (2, 0.05, '{}', '{1}', null)
    """)
    maria.query(
        "create table t (id int primary key, price decimal(20, 2), ns json, words json, flags json)"
    )
    copy(pg, maria)
    held = maria.query("select price, ns, words, flags from t order by id")
    assert [(price, *(json.loads(text or "null") for text in texts)) for price, *texts in held] == [
        (
            Decimal("-92233720368547758.07"),
            [1, None, -3],
            ['a, "b"\\', "NULL", "", "{"],
            [True, False],
        ),
        (Decimal("0.05"), [], ["1"], None),
    ]


def test_they_still_arrive_in_columns_of_their_own_types(pg, copy):
    pg.query(r"""
        create table a (price money, words text[], grid int[], days timestamp[], bits varbit);
        insert into a values (-1234.5, array['a "b"\', null], '{{1},{2}}', '{2026-01-01}', b'0010');
        create table t (like a)
    """)
    copy(pg, pg)
    assert pg.query("select t::text from t") == pg.query("select a::text from a")


def test_an_array_keeps_its_dimensions_in_json_but_cannot_keep_its_bounds(pg):
    pg.query("""
        create table a (price money, grid float8[], documents jsonb[]);
        insert into a values (1234.5, '{{1.5},{NaN}}', array['{"k": "v"}'::jsonb]);
        create table t (price numeric, grid jsonb, documents jsonb)
    """)
    by_sync(pg, pg)
    assert pg.query("select * from t") == [(Decimal("1234.5"), [[1.5], ["NaN"]], [{"k": "v"}])]
    pg.query("update a set grid = '[0:0]={1}'")
    assert "unchanged: [0:0]={1}" in sync(f"{pg.url}/a", f"{pg.url}/t", code=1)


def test_an_empty_array_is_not_the_empty_object_that_it_looks_like(pg):
    pg.query("""
        create table a (id int primary key, v int[]); insert into a values (1, '{}');
        create table t (id int primary key, v json); insert into t values (1, '{}')
    """)
    by_sync(pg, pg)
    assert pg.query("select v from t") == [([],)]


def test_bits_keep_their_number_and_their_length(maria, pg, copy):
    maria.query("create table a (loose bit(8), fixed bit(4), wide bit(64), flag bit(1))")
    maria.query(f"insert into a values (10, 2, {2**64 - 1}, 1), (null, null, 0, 0)")
    pg.query("create table t (loose varbit, fixed bit(4), wide bit(64), flag boolean)")
    copy(maria, pg)
    assert pg.query("select * from t order by 1") == [
        ("00001010", "0010", "1" * 64, True),
        (None, None, "0" * 64, False),
    ]
    pg.query("alter table t rename to a")
    maria.query("create table t like a")
    copy(pg, maria)
    assert sorted(maria.query("select * from t"), key=repr) == sorted(
        maria.query("select * from a"), key=repr
    )


def test_a_number_becomes_the_bits_of_that_number(pg):
    pg.query("create table t (fixed bit(8), loose varbit)")
    pg.deliver("select 10 as fixed, 10 as loose")
    assert pg.query("select * from t") == [("00001010", "1010")]


def test_a_files_number_keeps_its_zeros_in_a_numeric_with_no_scale(pg, tmp_path):
    pg.query("create table t (id int primary key, v numeric)")
    file = tmp_path / "prices.csv"
    file.write_text("id,v\n1,1.10\n2,0.00\n3,100\n")
    sync(file, f"{pg.url}/t")
    sync(file, f"{pg.url}/t", "--check")
    assert pg.query("select v::text from t order by id") == [("1.10",), ("0.00",), ("100",)]
