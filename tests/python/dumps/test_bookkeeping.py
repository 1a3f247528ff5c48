"""The decisions that need no warehouse."""

from datetime import date, datetime, time

import pytest

from tideline.dumps.dates import Moment, may_be_undated, moment_of
from tideline.dumps.days import File, plan_days
from tideline.dumps.declaration import declare
from tideline.dumps.picking import Picks, picks
from tideline.dumps.readings import Reading
from tideline.dumps.retention import HistoryModel, accepted_days, readings_to_store
from tideline.dumps.same_day import replaced_files
from tideline.errors import TidelineError

JUNE_1, TODAY = date(2024, 6, 1), date(2024, 6, 30)


@pytest.mark.parametrize(
    ("path", "at"),
    [
        ("20240531/feed-2024-06-01.json", None),
        ("2024/06/01/feed.json", None),
        ("prices_2024_06_01.csv", None),
        ("2024-06.csv", None),
        ("20240601/part-0001.csv", None),
        ("20240601-2.csv", None),
        ("20240601-0000.csv", time(0)),
        ("20240601/prices_1600.csv", time(16)),
        ("2024-06-01T16:30:05Z.json", time(16, 30, 5)),
        ("2024-06-01T16.json", time(16)),
        ("20240601163005.json", time(16, 30, 5)),
    ],
)
def test_a_path_names_a_day_and_perhaps_a_time(path, at):
    assert moment_of(path) == Moment(JUNE_1, at)


@pytest.mark.parametrize("path", ["20240631.csv", "01.06.2024.csv", "240601.csv", "Jun-2024.csv"])
def test_a_date_that_cannot_be_read_is_not_taken_for_none(path):
    assert (moment_of(path), may_be_undated(path)) == (None, False)


def file(name, checksum, **more):
    return File("stock", name, name, checksum, "csv", **more)


def read(files, readings=()):
    """The ledger after a build that accepts every day."""
    days, readings = plan_days(files, readings, TODAY)
    known = {(one.snapshot_date, one.content) for one in readings if one.is_wanted}
    return readings + [
        Reading(len(readings) + number, at, day.content, day.parts, is_accepted=True)
        for number, (at, day) in enumerate(days.items(), start=1)
        if (at, day.content) not in known
    ]


def test_a_source_that_repeats_itself_loses_no_day_when_its_files_are_deleted():
    ledger = read([file("20240601.csv", "a"), file("20240602.csv", "a")])
    days, _ = plan_days([file("20240601.csv", "a")], ledger, TODAY)
    assert [day.day for day in days] == [1, 2]


def test_one_misdated_part_leaves_its_day():
    ledger = read([file("20240620/a.csv", "a"), file("20240620/b.csv", "b")])
    days, _ = plan_days([file("20240620/a.csv", "a"), file("20240602/b.csv", "b")], ledger, TODAY)
    assert {at.day: [part.checksum for part in day.parts] for at, day in days.items()} == {
        2: ["b"],
        20: ["a"],
    }


def test_the_days_first_content_may_return_as_its_last_dump():
    ledger = read([file("20240601-0800.csv", "a"), file("20240601-1200.csv", "b")])
    days, readings = plan_days([file("20240601-1600.csv", "a")], ledger, TODAY)
    assert len(days[JUNE_1].parts) == 3
    assert not readings[0].is_wanted


def test_an_old_copy_under_the_one_name_does_not_rewrite_an_old_day():
    ledger = read([file("latest.csv", "a", modified_at=datetime(2024, 6, 20))])
    days, _ = plan_days([file("latest.csv", "b", modified_at=datetime(2024, 6, 1))], ledger, TODAY)
    assert list(days) == [date(2024, 6, 20), TODAY]


def test_a_file_with_no_date_is_refused_beside_one_that_has():
    with pytest.raises(TidelineError, match=r"stock/latest\.csv has no date"):
        plan_days([file("latest.csv", "a"), file("20240601.csv", "b")], [], TODAY)


@pytest.mark.parametrize(
    ("key_counts", "replaced"),
    [
        ({(1, 2): 90, (1,): 10, (2,): 5}, {1}),
        ({(1, 2): 3, (1,): 97}, {1}),
        ({(1, 2): 3, (1,): 97, (2,): 97}, set()),
        ({(1, 3): 100}, set()),
    ],
    ids=["a version", "cut short", "parts", "no time"],
)
def test_files_are_versions_if_they_share_most_keys(key_counts, replaced):
    counts = {frozenset(files): count for files, count in key_counts.items()}
    assert replaced_files({1: time(0), 2: time(16), 3: None}, counts) == replaced


def test_a_day_is_pruned_only_once_every_model_has_been_built_from_it():
    dump = declare("stock", {"key": "id", "fields": {"id": "text"}, "keep_snapshots": 1})
    ledger = read([file(f"2024060{day}.csv", str(day)) for day in range(1, 7)])
    days, stored = accepted_days(dump, ledger), set(range(1, 7))
    counts = HistoryModel("change_counts", {d.snapshot_date: d.changes_version for d in days[:4]})
    versions = HistoryModel("versions", {d.snapshot_date: d.records_version for d in days[1:]})
    assert readings_to_store(dump, ledger, [], stored) == {5, 6}
    assert readings_to_store(dump, ledger, [counts], stored) == {4, 5, 6}
    assert readings_to_store(dump, ledger, [counts, versions], stored) == {1, 4, 5, 6}


@pytest.mark.parametrize(
    ("query", "picked"),
    [
        ("select * exclude (tags) from w.main.dump", Picks.ALL_ROWS),
        ("with d as (select * from main.dump) select id, d.price as price from d", Picks.ALL_ROWS),
        ("select * from main.dump where id in (select id from main.other)", Picks.SOME_ROWS),
        ("select * from (from main.dump limit 5)", Picks.SOME_ROWS),
        ("select * from main.dump join main.other using (id)", Picks.OTHER_VALUES),
        ("select * replace (price * 2 as price) from main.dump", Picks.OTHER_VALUES),
        ("select * rename (a as b, b as a) from main.dump", Picks.OTHER_VALUES),
        ("select a as b, b as a from main.dump", Picks.OTHER_VALUES),
        ("select * from main.dump as d (b, a)", Picks.OTHER_VALUES),
        ("with d (b, a) as (from main.dump) from d", Picks.OTHER_VALUES),
        ("from main.dump union all from main.dump", Picks.OTHER_VALUES),
        ("no query", Picks.OTHER_VALUES),
    ],
)
def test_the_hash_covers_only_columns_that_are_handed_on_unchanged(query, picked):
    assert picks(query, lambda _, name: Picks.ALL_ROWS * (name == "dump")) == picked


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"fields": {"id": "text", "a.b": "text", "a_b": "text"}}, "a.b and a_b would share"),
        ({"fields": {"id": "text", "a": ["text"], "A_id": "text"}}, "a and A_id would share"),
        ({"fields": {"id": "text", "a": [{"b": "float"}]}}, 'a[].b has the type "float"'),
        ({"fields": {"id": "text", "a": "decimal(2,3)"}}, 'a has the type "decimal(2,3)"'),
        ({"key": ["id", "sku"]}, "the key sku is no field"),
        ({"fields": ["id"]}, "fields must be a dict"),
        ({"keep_snapshots": 0}, "keep_snapshots must be a whole number of days"),
        ({"max_shrink": 5}, "max_shrink is a share from 0 to 1"),
        ({"partial_files": "("}, "partial_files is no regular expression"),
        ({"separator": ";"}, "separator is no option"),
        ({"timezone": "Mars"}, "timezone is 'Mars', but must name a time zone"),
    ],
)
def test_a_mistake_in_the_declaration_is_named_as_one(arguments, problem):
    with pytest.raises(TidelineError) as refused:
        declare("stock", {"key": "id", "fields": {"id": "text"}} | arguments)
    assert str(refused.value).startswith(f"In the declaration of stock, {problem}")
