"""A table that holds the day before gets only that day's changes, and of most rows few columns."""

from datetime import datetime

import pytest
from support.delivery import BY_HASH

from tideline.delivery.request import Day
from tideline.errors import TidelineError


def day(number, renamed="id % 30 = 0", recounted="id % 3 = 0"):
    """300 rows. On day 2, ten go, ten come, a third get a new count and some of those a name."""
    changes = {"name": renamed, "count": recounted} if number == 2 else {}
    name, count = (f"({changes.get(column, 'false')})::int" for column in ("name", "count"))
    return f"""(
        select id, 2 * {name} + {count} as hash, 'name ' || id + {name} as name, {count} as count
        from range({10 * number}, {10 * number + 300}) as ids (id)
    )"""


def second_day(**changes):
    old, new = day(1), day(2, **changes)
    light = f"(select id from {old} join {new} using (id, name))"
    gone, come = f"(from {old} except from {new})", f"(from {new} except from {old})"
    before = Day(datetime(2026, 1, 1), old, gone, come, ["count"], light)
    return {"sql": new, "day": 2, "day_before": before, **BY_HASH}


def holds(target, sql):
    rows = target.query("select id, hash, name, count from t order by id")
    return list(rows) == target.duck.execute(f"from {sql} order by id").fetchall()


@pytest.fixture
def large(either, monkeypatch, unseen_edits):
    """Day 1 in a table of which no row is compared in full, so only the checksum finds an edit."""
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICES", 10**9)
    either.deliver(day(1), day=1, **BY_HASH)
    return either


def test_an_update_sends_only_the_restless_columns_unless_another_changed(large):
    assert large.deliver(**second_day(), dry_run=True) == (10, 97, 10)
    sent = {number: f"'name {number}'" in large.log for number in (21, 31, 310)}
    assert sent == {21: False, 31: True, 310: True}
    assert large.deliver(**second_day()) == (10, 97, 10)
    assert holds(large, day(2))
    assert large.deliver(**second_day()) == (0, 0, 0)
    assert large.status("row_count") == (300,)
    assert "Comparing" not in large.log


@pytest.mark.parametrize(
    "edit",
    [
        "update t set hash = hash + 8, name = 'edited' where id between 64 and 127",
        "update t set hash = case id when 41 then 1 else -1 end where id in (41, 43)",
        "update t set id = id + 1000 where id between 100 and 131",
        "update t set hash = null, name = null where id = 33",
        "delete from t where id = 33",
    ],
)
def test_like_edits_do_not_cancel_out(large, edit):
    large.query(edit)
    large.deliver(**second_day())
    assert holds(large, day(2))
    assert "t differs from the source's rows of 2026-01-01" in large.log


def test_swapped_rows_are_found_when_nothing_is_new(large):
    large.deliver(**second_day())
    for swap in ("id = -1 where id = 33", "id = 33 where id = 34", "id = 34 where id = -1"):
        large.query(f"update t set {swap}")
    assert large.deliver(**second_day()) == (0, 2, 0)
    assert holds(large, day(2))


def test_a_row_deleted_after_the_planning_does_not_come_back_as_half_a_row(large):
    delivery, halves = large.prepare(**second_day()), []

    def meddle(line):
        if line.startswith("Delivering") and not halves:
            large.query("delete from t where id = 33")
        halves.append(large.count("name is null"))

    large.control.log = meddle
    assert delivery.run()
    assert not any(halves)
    assert holds(large, day(2))


def test_the_slice_covers_the_columns_that_an_update_leaves_out(large, monkeypatch):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICES", 3)
    large.query("update t set name = 'edited'")
    everything = second_day(renamed="false", recounted="true")
    large.deliver(**everything)
    assert holds(large, everything["sql"])


@pytest.mark.parametrize("rule", ["modify name text not null", "add check (name is not null)"])
def test_a_rule_on_a_column_that_is_left_out_is_no_obstacle(maria, monkeypatch, rule):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    maria.deliver(day(1), day=1, **BY_HASH)
    maria.query(f"alter table t {rule}")
    assert maria.deliver(**second_day()) == (10, 97, 10)
    assert holds(maria, day(2))


def test_a_group_is_lost_only_if_no_unchanged_row_is_in_it(large):
    with pytest.raises(TidelineError, match="has no low rows"):
        large.deliver(**second_day(), groups="if(id < 20, 'low', 'high')")
    assert large.deliver(**second_day(), groups="if(id <= 20, 'low', 'high')") == (10, 97, 10)
