"""Narrowing a plan to what the source has changed, once the table proves to hold what is expected.

A status row only suggests which day the table holds. The table's own keys and hashes decide.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from tideline.delivery.compare.pair import Narrowing, Sides
from tideline.delivery.report.status import Status
from tideline.delivery.request import Day
from tideline.delivery.schema import Column


def expected_day(sides: Sides, status: Status, as_of: datetime | None) -> Day | None:
    """The day that the last delivery left in the table, if the source still has it."""
    source = sides.layout.source
    if not (as_of and status.is_finished and sides.layout.can_be_narrowed):
        return None
    nothing = f"(from {source.relation} limit 0)"
    days = (Day(as_of, source.relation, gone=nothing, come=nothing), source.day_before)
    return next((day for day in days if day and day.as_of == status.finished_as_of), None)


def narrowed_since(sides: Sides, day: Day, hashes: Sequence[Column]) -> Sides | None:
    """None if the table does not hold that day's keys and hashes."""
    columns = list(dict.fromkeys([*sides.layout.key, *hashes]))
    sides.read_back("sums", columns, _checksum(sides.held_values(columns).values()))
    [held] = sides.rows("select sum(count), sum(total) from sums")
    [expected] = sides.rows(
        f"select {_checksum(sides.names[c] for c in columns)} from {sides.comparable(day.relation)}"
    )
    if held != expected:
        return None
    [(gone_count,)] = sides.rows(f"select count(*) from {day.gone}")
    narrowing = Narrowing(day.come, sides.comparable(day.gone), held[0] - gone_count, day)
    return replace(sides, narrowing=narrowing)


def _checksum(values: Iterable[str]) -> str:
    """The outer hash mixes each row's values, so like edits and swaps do not cancel out."""
    return f"count(*) as count, sum(hash(hash({', '.join(values)}))) as total"
