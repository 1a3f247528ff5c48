"""A large table is read over two connections, and each of its rows still comes once."""

import pytest
from support.delivery import numbered
from support.mariadb import MYSQLD

from tideline.delivery.compare import halves
from tideline.delivery.databases import connect
from tideline.delivery.urls import parse_url


@pytest.fixture
def halved(monkeypatch):
    """Makes every table large. Lists the rows that each read in halves gave."""
    counts, side_by_side = [], halves.side_by_side

    def counting(*readers):
        packs = list(side_by_side(*readers))
        counts.append(sum(pack.text.count(pack.separators.row) + 1 for pack in packs))
        yield from packs

    monkeypatch.setattr(halves, "LEAST_VALUES", 1)
    monkeypatch.setattr(halves, "side_by_side", counting)
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.VALUES_PER_READ", 120)
    monkeypatch.setattr("tideline.delivery.databases.postgres.reader.FIRST_ROWS", 7)
    return counts


@pytest.mark.parametrize(
    ("columns", "key", "value"),
    [
        ("a bigint", "a", "i - 200"),
        ("a varchar(20)", "a", "['Z', 'a', 'É', '''', '\\'][1 + i % 5] || i"),
        ("a int", "a, b", "i % 3"),
        ("a int", "a, b", "7"),
    ],
)
def test_each_row_comes_once(server, halved, columns, key, value):
    def rows(start):
        return f"select {value} as a, i as b, i % 50 = {start} as c from range({start}, 500) r(i)"

    server.query(f"create table t ({columns}, b int, c boolean, primary key ({key}))")
    assert server.deliver(rows(0)) == (500, 0, 0)
    assert server.deliver(rows(10)) == (0, 19, 10)
    assert server.deliver(rows(10)) == (0, 0, 0)
    assert set(halved) == {500, 490}
    if not MYSQLD:  # MySQL is read more often.
        assert halved == [500, 490]


@pytest.mark.parametrize("gently", [{"spread": 0.01}, {"writers": 1}])
def test_a_gentle_run_reads_over_one_connection(server, halved, gently):
    server.deliver(numbered(100), key=["id"])
    assert server.deliver(numbered(101), key=["id"], **gently) == (1, 0, 0)
    assert halved == []


def test_a_user_with_one_connection_is_served(pg, halved):
    pg.query("create user lone connection limit 2; grant all on schema public to lone")
    pg.url = pg.url.replace("root", "lone")
    pg.deliver(numbered(100), key=["id"])
    pg.settle()
    pg.query("alter user lone connection limit 1")
    assert pg.deliver(numbered(101), key=["id"]) == (1, 0, 0)
    assert halved == []


def test_a_second_connection_that_reaches_another_server_is_not_used(pg, halved, monkeypatch):
    other = pg.database.server.new_database()  # Its locks are its own, as a replica's are.
    pg.deliver(numbered(100), key=["id"])
    urls = iter([pg.url, other.url])
    monkeypatch.setattr(
        "tideline.delivery.run.connect",
        lambda _, *given, **options: connect(parse_url(next(urls), "URL"), *given, **options),
    )
    assert pg.deliver(numbered(101), key=["id"]) == (1, 0, 0)
    assert (halved, list(urls)) == ([], [])
