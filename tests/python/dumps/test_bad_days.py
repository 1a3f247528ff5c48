"""Short and hollow days, a changed declaration, and a state that stops growing."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from dumps.shop import add_history, declare, deliver, new_shop

FIELDS = {"id": "integer", "price": "text"}


def stock(ids, name="price"):
    return [{"id": id, name: "1.5"} for id in ids]


def served(shop, sql):
    with closing(sqlite3.connect(shop.state / "serving.sqlite")) as serving:
        return serving.execute(sql).fetchall()


def sizes(shop):
    return dict(shop.query("select day(snapshot_date), record_count from stock__snapshots"))


@pytest.fixture
def shop(new_project):
    shop = new_shop(new_project)
    declare(shop, "stock", "id", FIELDS)
    deliver(shop, "stock", "goods")
    add_history(shop, "stock")
    return shop


def test_a_bad_day_stays_out_until_it_is_confirmed(shop):
    shop.write("stock/20240601.json", stock(range(200)))
    shop.write("stock/20240602.json", stock(range(200), name="Price"))
    shop.write("stock/20240603.json", stock(range(1, 200)))
    log = shop.dbt("build", "--quiet").log
    assert "dump of 2024-06-02 cuts the values in price from 200 to 0" in log
    assert "unknown field Price" in log
    assert sizes(shop) == {1: 200, 3: 199}

    shop.write("stock/20240603.json", stock(range(100)))
    log = shop.dbt("build", ok=False).log
    assert "has 100 records, where the last accepted dump (2024-06-03) has 199" in log
    assert log.index("withdraw") < log.index("TIDELINE_ALLOW_REMOVAL=goods")
    assert shop.query("select count(*) from stock") == [(199,)]
    assert served(shop, "select count(*) from goods") == [(199,)]

    shutil.rmtree(shop.data / "stock")
    shop.dbt("build", env={"TIDELINE_ALLOW_REMOVAL": "goods"})
    assert sizes(shop) == {1: 200, 3: 100}
    assert served(shop, "select count(*) from goods") == [(100,)]

    shop.dbt("build", env={"TIDELINE_ALLOW_REMOVAL": "2024-06-02"})
    assert sizes(shop) == {1: 200, 2: 200, 3: 100}


def test_a_new_field_writes_only_the_rows_that_have_it_and_a_new_type_loses_nothing(shop):
    records = stock(range(95)) + [{"id": id, "colour": "red", "size": "S"} for id in range(95, 100)]
    first = shop.write("stock/20240601.json", records)
    shop.write("stock/20240602.json", records)
    shop.dbt("build")
    first.unlink()
    declare(shop, "stock", "id", FIELDS | {"colour": "text"})
    assert "goods: 0 inserted, 5 updated, 0 deleted" in shop.dbt("build").log
    assert served(shop, "select count(colour) from goods") == [(5,)]
    assert shop.query("select sum(updated) from stock__snapshots") == [(0,)]

    (shop.data / "stock/20240602.json").unlink()
    declare(shop, "stock", "id", FIELDS | {"price": "integer"})
    assert "has kept the value 1.5 for price" in shop.dbt("build", ok=False).log
    declare(shop, "stock", "id", FIELDS | {"price": "decimal(4,2)", "size": "text"})
    log = shop.dbt("build", "--select", "stock+", "--exclude", "goods").log
    assert "size is empty, since the files of stock" in log
    assert shop.query("select sum(price) from stock__history") == [(2 * 95 * 1.5,)]


def test_a_day_can_be_read_again_after_a_reader_is_mended(shop):
    shop.write("stock/20240601.json", stock([1]))
    shop.dbt("run", "--select", "+stock")
    shop.execute("update stock__records set field_price = 'misread', content_hash = 0")
    shop.dbt("run", "--select", "stock", vars={"read_again": "2024-06-01"})
    assert shop.query("select price from stock") == [("1.5",)]


def test_records_and_changes_leave_with_their_retention(shop):
    declare(shop, "stock", "id", FIELDS, keep_snapshots=1, keep_changes=3)
    for days in (range(1, 5), range(5, 9)):
        for day in days:
            shop.write(f"stock/2024060{day}.json", stock(range(6 * day, 6 * day + 10)))
        # A backlog is pruned once the models have been built from it.
        shop.dbt("run", "--select", "+stock+")
        shop.dbt("run", "--select", "+stock+")
        # Two days list 16 of the records so far.
        assert shop.query("select count(*) between 16 and 20 from stock__records") == [(True,)]
    assert sorted(shop.query("select id from stock")) == [(id,) for id in range(48, 58)]
    logged = "select distinct day(snapshot_date) from int_stock__changes order by 1"
    assert shop.query(logged) == [(6,), (7,), (8,)]
    assert shop.query("select sum(removed) from stock__snapshots") == [(7 * 6,)]
