"""Two tables that point at each other by NOT NULL keys, as a store and its manager do."""

import pytest

from tideline.errors import TidelineError


@pytest.fixture
def stores(server):
    """Delivers these stores, each with a manager of the same number."""
    server.query("create table t (id int primary key, manager int not null unique)")
    server.query("create table staff (id int primary key, store int not null)")
    server.query("alter table t add foreign key (manager) references staff (id)")
    server.query("alter table staff add foreign key (store) references t (id)")

    def deliver(*ids):
        listed = f"from unnest({list(ids)}::int[]) as r(id)"
        staff = {"staff": (f"select id, id as store {listed}", [])}
        server.deliver(f"select id, id as manager {listed}", related=staff)
        assert server.query("select * from t order by id") == [(id, id) for id in ids]
        assert server.query("select * from staff order by id") == [(id, id) for id in ids]

    return deliver


def follow_advice(server, refusal):
    assert "through staff (store) and t (manager)" in refusal
    if server.pick(pg=True, other=False):
        server.query(refusal.partition("checked at commit: ")[2])
    else:
        assert "Let one of these columns take NULL" in refusal
        server.query("alter table t modify manager int null")


def test_the_refusal_of_a_first_load_names_a_way_on_that_works(server, stores):
    with pytest.raises(TidelineError, match="wait for each other") as refusal:
        stores(1, 2)
    assert "two deliveries" not in str(refusal.value)
    follow_advice(server, str(refusal.value))
    for ids in ((1, 2), (2, 3), (4,), ()):
        stores(*ids)
