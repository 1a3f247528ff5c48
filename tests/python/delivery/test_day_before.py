"""What `deliver_dump` knows of the day before, for a dump that is too large to compare whole."""

import sqlite3
from contextlib import closing

import duckdb
from dumps.shop import DELIVERY, add_model, declare, new_shop

FIELDS = {"id": "integer", "name": "text", "price": "integer", "count": "integer", "seen": "text"}
MODELS = {
    "picked": "* exclude (snapshot_date)",
    # A change of the count changes this price, though the dump's stays.
    "computed": "id, record_hash, name, price * count as price",
}


def write_day(shop, day):
    rows = f"""
        select
            id, 'name ' || id + {day} * (id = 10)::int as name, 5 as price,
            1 + {day} * (id % 10 = 0)::int as count, 'day {day}' as seen
        from range({day}, {500 + day}) as ids (id)
    """
    (shop.data / "stock").mkdir(parents=True, exist_ok=True)
    duckdb.execute(f"copy ({rows}) to '{shop.data}/stock/2024060{day}.json'")


def test_few_columns_are_sent_only_of_a_model_that_computes_none(new_project):
    shop = new_shop(new_project)
    shop.slice_rows = 0
    declare(shop, "stock", "id", FIELDS, ignore=["seen"])
    add_model(shop, "days", "{{ tideline.dump_days(ref('stock')) }}")
    add_model(shop, "log", "{{ tideline.dump_change_log(ref('days')) }}")
    for name, columns in MODELS.items():
        query = f"select {columns} from {{{{ ref('stock') }}}} -- {{{{ ref('log') }}}}"
        add_model(shop, name, DELIVERY + query)
    write_day(shop, 1)
    shop.dbt("build")
    with closing(sqlite3.connect(shop.state / "serving.sqlite", isolation_level=None)) as serving:
        write_day(shop, 2)
        planned = shop.dbt("build", "--select", "+picked", env={"TIDELINE_DRY_RUN": "1"}).log
        assert "'name 12'" in planned
        assert "'name 20'" not in planned
        log = shop.dbt("build").log
        assert log.count("1 inserted, 50 updated, 1 deleted") == len(MODELS)
        assert "Comparing" not in log
        rows = "select name, count, seen from picked where id in (10, 11, 20) order by id"
        assert serving.execute(rows).fetchall() == [
            ("name 12", 3, "day 2"),
            ("name 11", 1, "day 1"),
            ("name 20", 3, "day 2"),
        ]
        assert serving.execute("select price from computed where id = 20").fetchall() == [(15,)]
