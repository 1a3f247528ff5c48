"""Files that move, come twice a day or are taken back, and declarations that change.

Each story has a dump of its own and yields for a build, so that a few builds serve them all.
"""

import json
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from dumps.shop import DELIVERY, add_history, add_model, declare, deliver, new_shop

FIELDS = {"id": "integer", "price": "integer"}
STORIES = {}


def story(tell):
    STORIES[tell.__name__] = tell
    return tell


def stock(ids, price=1):
    return [{"id": id, "price": price} for id in ids]


class Dump:
    """The dump `name`, delivered as `<name>_table`."""

    def __init__(self, shop, name):
        self.shop, self.name, self.folder = shop, name, shop.data / name
        self.declare()
        deliver(shop, name, f"{name}_table")

    def declare(self, key="id", fields=FIELDS, **options):
        declare(self.shop, self.name, key, fields, **options)

    def leave_undelivered(self):
        (self.shop.folder / f"models/{self.name}_table.sql").unlink()

    def write(self, path, records):
        return self.shop.write(f"{self.name}/{path}", records)

    def move(self, path, to):
        (self.folder / to).parent.mkdir(exist_ok=True)
        (self.folder / path).rename(self.folder / to)

    def delete_files(self):
        for path in self.folder.rglob("*.*"):
            path.unlink()

    def withdraw(self, which, **options):
        arguments = f"{{source: {self.name}, {which}}}"
        return self.shop.dbt("run-operation", "withdraw", "--args", arguments, **options).log

    def query(self, sql):
        return sorted(self.shop.query(sql.replace("@", self.name)), key=repr)

    @property
    def error(self):
        said = [one for id, one in self.shop.results.items() if self.name in id]
        return " ".join(one["message"] for one in said if one["status"] == "error")

    @property
    def days(self):
        assert not self.error
        return dict(self.query("select snapshot_date::text, record_count from @__accepted_days"))

    def served(self, what="count(*), sum(price)"):
        with closing(sqlite3.connect(self.shop.state / "serving.sqlite")) as serving:
            return serving.execute(f"select {what} from {self.name}_table").fetchone()


@story
def a_file_that_moved_is_corrected_and_withdrawn_there(dump):
    dump.write("2024-06-01.json", stock(range(5)))
    dump.write("2024-06-02.json", stock(range(5), price=2))
    yield
    dump.move("2024-06-02.json", "archive/2024-06-02.json")
    yield
    dump.write("archive/2024-06-02.json", stock(range(6), price=3))
    yield
    assert dump.served() == (6, 18)
    dump.withdraw("file: archive/2024-06-02.json")
    dump.move("archive/2024-06-02.json", "attic/2024-06-02.json")
    yield
    assert dump.days == {"2024-06-01": 5}


@story
def a_misdated_file_takes_its_records_along(dump):
    dump.write("2024-06-01.json", stock(range(5)))
    dump.write("2024-07-02.json", stock(range(6)))
    yield
    dump.move("2024-07-02.json", "2024-06-02.json")
    dump.write("2024-06-03.json", stock(range(7)))
    yield
    assert dump.days == {"2024-06-01": 5, "2024-06-02": 6, "2024-06-03": 7}
    assert dump.served() == (7, 7)
    dump.move("2024-06-03.json", "2024-06-04.json")
    yield
    assert list(dump.days)[-2:] == ["2024-06-03", "2024-06-04"]


@story
def only_a_short_correction_goes(dump):
    dump.write("2024-06-01/a.json", stock(range(100)))
    dump.write("2024-06-01/b.json", stock([100]))
    yield
    short = dump.write("2024-06-01/a.json", stock(range(50)))
    yield
    assert "has 51 records" in dump.error
    short.unlink()
    yield
    assert dump.days == {"2024-06-01": 101}
    dump.write("2024-06-01/a.json", stock(range(40)))
    yield
    assert "has 41 records" in dump.error
    assert "The day stays as it was accepted" in dump.withdraw("day: 2024-06-01")
    yield
    assert dump.days == {"2024-06-01": 101}
    assert dump.served() == (101, 101)


@story
def a_withdrawn_day_returns_without_its_file_while_it_is_kept(dump):
    dump.declare(keep_snapshots=1)
    for day in range(1, 5):
        dump.write(f"2024-06-0{day}.json", stock(range(day)))
    yield
    dump.delete_files()
    dump.withdraw("day: 2024-06-01")
    dump.withdraw("day: 2024-06-03")
    yield
    assert dump.days == {"2024-06-02": 2, "2024-06-04": 4}
    assert "no longer kept" in dump.withdraw("day: 2024-06-01, undo: true", ok=False)
    dump.withdraw("day: 2024-06-03, undo: true")
    yield
    assert dump.days == {"2024-06-02": 2, "2024-06-03": 3, "2024-06-04": 4}


@story
def a_later_dump_of_the_day_replaces_an_earlier_one(dump):
    dump.write("20240601-0800.json", stock(range(10)))
    dump.write("20240601-1600.json", stock(range(1, 10), price=2))
    yield
    assert dump.served() == (9, 18)
    dump.delete_files()
    dump.write("20240601-2000.json", stock(range(10)))
    yield
    assert dump.served() == (10, 10)
    dump.delete_files()
    dump.write("20240601-0400.json", stock(range(10), price=4))
    yield
    assert dump.days == {"2024-06-01": 10}
    assert dump.served() == (10, 10)
    dump.write("20240602-0800.json", stock(range(5)))
    dump.write("20240602-0805.json", stock(range(5, 12)))
    yield
    assert dump.served() == (12, 12)
    dump.write("20240602-1600.json", stock(range(4), price=2))
    yield
    assert dump.served() == (11, 15)


@story
def a_file_under_one_name_is_of_the_day_on_which_it_changed(dump):
    def overwrite(day, records):
        at = datetime(2024, 6, day, 3, tzinfo=UTC).timestamp()
        os.utime(dump.write("latest.json", records), (at, at))

    overwrite(1, stock(range(5)))
    yield
    overwrite(2, stock(range(6)))
    yield
    overwrite(3, stock(range(6)))
    yield
    overwrite(4, stock(range(5)))
    yield
    assert dump.days == {"2024-06-01": 5, "2024-06-02": 6, "2024-06-04": 5}
    assert dump.served() == (5, 5)


@story
def partial_files_and_notes_are_passed_over(dump):
    dump.declare(partial_files="realtime")
    dump.write("2024-06.json", stock(range(5)))
    dump.write("realtime/20240601/1300.json.gz", b"still arriving")
    dump.write("2024-06-manifest.txt", "5 records")
    yield
    assert dump.days == {"2024-06-01": 5}
    assert "realtime" not in dump.shop.log
    assert "2024-06-manifest.txt looks like data and was not read" in dump.shop.log


@story
def a_misspelt_field_keeps_its_history(dump):
    def history():
        return [dump.query(f"from @{name}") for name in ("__history", "__changes", "_versions")]

    add_history(dump.shop, dump.name)
    dump.write("2024-06-01.json", stock(range(3)))
    dump.write("2024-06-02.json", stock(range(3), price=2))
    yield
    before = dump.query("select id, price, valid_from, valid_to from @_versions"), history()[:2]
    # One day is read again with the wrong name, and the other cannot be.
    (dump.folder / "2024-06-01.json").unlink()
    dump.declare(fields={"id": "integer", "prize": "integer"})
    yield
    assert "price" not in dump.shop.records(f"from {dump.name}")[0]
    dump.delete_files()
    dump.declare()
    yield
    after = dump.query("select id, price, valid_from, valid_to from @_versions"), history()[:2]
    assert after == before
    assert dump.served() == (3, 6)


@story
def a_hidden_field_goes_with_its_days(dump):
    def columns():
        return {name for name, *_ in dump.query("describe @__records")}

    dump.leave_undelivered()
    dump.declare(fields=FIELDS | {"size": "text"}, keep_snapshots=1)
    dump.write("2024-06-01.json", [{"id": 1, "size": "L"}])
    yield
    dump.declare(keep_snapshots=1)
    dump.write("2024-06-02.json", stock([1]))
    yield
    assert "hidden_size" in columns()
    dump.write("2024-06-03.json", stock([1]))
    yield
    assert dump.days
    assert "hidden_size" not in columns()


@story
def a_new_key_is_refused_until_the_history_is_erased(dump):
    def erase(more=""):
        arguments = f"{{dump: {dump.name}{more}}}"
        return dump.shop.dbt("run-operation", "erase_history", "--args", arguments).log

    dump.leave_undelivered()
    add_history(dump.shop, dump.name)
    first = dump.write("2024-06-01.json", stock([1]))
    dump.write("2024-06-02.json", stock([1], price=2))
    yield
    first.unlink()
    dump.declare(key=["id", "price"])
    yield
    assert "by the key id (bigint), and now declares id (bigint), price (bigint)" in dump.error
    assert "The files of 1 of those days (2024-06-01 to 2024-06-01) are gone" in erase()
    assert len(dump.query("from @__changes")) == 2
    erase(", confirm: true")
    yield
    assert dump.days == {"2024-06-02": 1}
    assert dump.query("select id, price, change from @__changes") == [(1, 2, "inserted")]


@story
def a_joined_value_is_delivered_when_only_it_changes(dump):
    def join(rate):
        add_model(dump.shop, "rates", f"select 1 as id, {rate} as rate")

    joined = (
        f"select * from {{{{ ref('{dump.name}') }}}} left join {{{{ ref('rates') }}}} using (id)"
    )
    add_model(dump.shop, f"{dump.name}_table", DELIVERY + joined)
    dump.write("2024-06-01.json", stock(range(5)))
    join(rate=2)
    yield
    join(rate=3)
    yield
    assert dump.served("sum(rate)") == (3,)


@story
def a_line_is_seen_only_under_the_same_order_of_day_and_month(dump):
    def dates(*texts):
        return [{"id": id, "since": text} for id, text in enumerate(texts)]

    dump.declare(fields={"id": "integer", "since": "date"})
    dump.write("2024-06-01.json", dates("01/02/2024", "01/31/2024"))
    yield
    dump.write("2024-06-02.json", dates("01/02/2024", "01/03/2024"))
    yield
    assert dump.served("min(since), max(since)") == ("2024-01-02", "2024-01-03")
    dump.write("2024-06-03.json", dates("01/02/2024", "31/01/2024"))
    yield
    assert dump.served("min(since), max(since)") == ("2024-01-31", "2024-02-01")


@pytest.fixture(scope="module")
def failures(new_project):
    shop = new_shop(new_project, keeps_artifacts=True)
    shop.slice_rows = 0  # No row is read back whole that could hide a wrong plan.
    # A withdrawn day takes its table back.
    shop.env["TIDELINE_ALLOW_OLDER"] = "dump0_table"
    names = {title: f"dump{number:x}" for number, title in enumerate(STORIES)}
    running = {title: tell(Dump(shop, names[title])) for title, tell in STORIES.items()}
    failures = {}
    while True:
        for title, steps in list(running.items()):
            try:
                next(steps)
            except (StopIteration, AssertionError) as end:
                del running[title]
                failures[title] = None if isinstance(end, StopIteration) else end
        if not running:
            return failures
        selection = [f"@stg_{names[title]}__files" for title in running]
        shop.log = shop.start("build", "--select", *selection).wait().log
        results = json.loads((shop.folder / "target/run_results.json").read_text())["results"]
        shop.results = {one["unique_id"]: one for one in results}


@pytest.mark.parametrize("title", STORIES)
def test_story(failures, title):
    if failures[title]:
        raise failures[title]


def test_empty_changes_nothing_and_a_day_held_back_by_dbt_run_is_told_by_the_next_build(
    new_project,
):
    def stored():
        tables = shop.query(
            "select table_name from duckdb_tables() where table_name like '%stock%'"
        )
        return {name: sorted(shop.query(f"from {name}"), key=repr) for (name,) in tables}

    shop = new_shop(new_project)
    declare(shop, "stock", "id", FIELDS)
    add_history(shop, "stock")
    for day, count in enumerate([100, 10, 100], start=1):
        shop.write(f"stock/2024060{day}.json", stock(range(count), price=day))
    shop.dbt("run")
    before = stored()
    declare(shop, "stock", "id", {"id": "integer", "prize": "text"})
    shop.dbt("build", "--empty", "--full-refresh")
    assert stored() == before

    declare(shop, "stock", "id", FIELDS)
    shop.dbt("build")
    assert shop.query("select count(*) from stock") == [(100,)]
    [(message,)] = shop.query("select message from tideline_alert_log")
    assert message.startswith("The stock dump of 2024-06-02 has 10 records")
