"""Partitioned tables and inheritance in PostgreSQL."""

import pytest
from support.delivery import sync

from tideline.errors import TidelineError

REGIONS = """
    create table t (id int, region text, code text) partition by list (region);
    create table north partition of t (primary key (id), unique (code)) for values in ('n');
    create table south partition of t for values in ('s');
"""


def rows(*values):
    return f"from (values {', '.join(values)}) as r(id, region, code)"


@pytest.fixture
def ordered(pg):
    pg.query(f"""
        {REGIONS}
        create table orders (id int references north on delete cascade);
        insert into t values (1, 'n', 'a'), (1, 's', 'b'), (2, 'n', 'c');
        insert into orders values (1)
    """)
    return pg


@pytest.mark.parametrize("options", [{}, {"key": ["code"]}])
@pytest.mark.parametrize("moved", [[], ["(1, 's', 'a')"]])
def test_a_key_that_points_to_one_partition_holds_back_its_cascade(ordered, options, moved):
    model = rows("(1, 's', 'b')", "(2, 'n', 'c')", *moved)
    with pytest.raises(TidelineError, match="ALLOW_CASCADE=orders"):
        ordered.deliver(model, **options)
    assert (ordered.count(), ordered.count(table="orders")) == (3, 1)
    ordered.deliver(model, allow_cascade=("orders",), **options)
    assert ordered.count(table="orders") == 0


def test_the_same_value_in_another_partition_may_go(ordered):
    assert ordered.deliver(rows("(1, 'n', 'a')"), key=["code"]) == (0, 0, 2)
    assert ordered.count(table="orders") == 1


def test_a_key_of_one_partition_orders_the_tables_of_a_delivery(pg):
    pg.query(f"{REGIONS} create table codes (code text primary key)")
    pg.query("alter table south add foreign key (code) references codes")
    for code in "ab":
        pg.deliver(rows(f"(1, 's', '{code}')"), related={"codes": (f"select '{code}' as code",)})
        assert pg.query("select t.code, codes.code from t, codes") == [(code, code)]


@pytest.mark.parametrize("options", [{}, {"key": ["id"]}])
def test_a_unique_index_of_one_partition_is_planned_for(pg, options):
    pg.query(f"{REGIONS} insert into t values (1, 'n', 'a'), (2, 'n', 'b'), (3, 's', 'a')")
    pg.deliver(rows("(1, 'n', 'b')", "(2, 'n', 'a')", "(3, 's', 'a')", "(4, 's', 'a')"), **options)
    assert pg.query("select string_agg(code, '' order by id) from t") == [("baaa",)]


@pytest.mark.parametrize(
    "published",
    ["t", "t with (publish_via_partition_root)", "south", "north where (code > '')"],
)
def test_a_published_partition_that_takes_only_inserts_is_refused_first(pg, published):
    pg.query(f"{REGIONS} insert into t values (1, 'n', 'a'), (2, 's', 'b')")
    pg.query(f"create publication p for table {published}")
    with pytest.raises(TidelineError, match=r"REPLICA IDENTITY FULL\. Nothing was written"):
        pg.deliver(rows("(3, 'n', 'c')", "(4, 's', 'd')"))
    assert pg.query("select id from t order by 1") == [(1,), (2,)]
    assert pg.deliver(rows("(1, 'n', 'a')", "(2, 's', 'b')", "(3, 's', 'c')")) == (1, 0, 0)


CITIES = """
    create table cities (id int primary key, name text);
    create table capitals (state text) inherits (cities);
"""
OWN_ROWS = "select id, name from only {} order by 1, 2"


@pytest.fixture
def cities(pg):
    pg.query(f"""
        {CITIES}
        insert into cities values (1, 'Bergen'), (2, 'Lyon');
        insert into capitals values (1, 'Oslo', 'NO'), (2, 'Paris', 'FR')
    """)
    return pg


@pytest.mark.parametrize("definition", ["select", CITIES])
def test_each_row_of_a_table_and_its_heir_goes_to_its_own_table(cities, definition):
    target = cities.database.server.new_database()
    target.query(definition)
    urls = {"TIDELINE_SOURCE_URL": cities.url, "TIDELINE_SERVING_URL": target.url}
    for change in (
        "select",
        "update only cities set name = 'Bodø' where id = 1; delete from only cities where id = 2",
    ):
        cities.query(change)
        sync("--tables", "*", **urls)
        for table in ("cities", "capitals"):
            assert target.query(OWN_ROWS.format(table)) == cities.query(OWN_ROWS.format(table))
    sync("--tables", "*", "--check", **urls)


def test_a_table_alone_brings_its_heirs_rows_though_their_keys_repeat(cities):
    output = sync(f"{cities.url}/cities", f"{cities.url}/t")
    assert "without the source's index on (id)" in output
    assert cities.count() == 4
    cities.query("update capitals set id = -id")
    with pytest.raises(TidelineError, match=r"inherit from it.*--tables"):
        cities.deliver("select 3 as id, 'Rome' as name", table="cities")
