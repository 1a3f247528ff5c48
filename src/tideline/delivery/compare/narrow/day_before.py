"""The shortcut for a dump: once the table proves to hold an earlier day, the dump knows the rest.

A status row only suggests which day the table holds. The table's own keys and hashes decide.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from tideline.delivery.compare.pair import Narrowing, TablePair
from tideline.delivery.inspect.last_delivery import Status
from tideline.delivery.request import Day, Source
from tideline.delivery.schema import Column


def expected_day(source: Source, status: Status, as_of: datetime | None) -> Day | None:
    """The day that the last delivery left in the table, if the source still has it."""
    if not (as_of and status.is_finished):
        return None
    nothing = f"(from {source.relation} limit 0)"
    days = (Day(as_of, source.relation, gone=nothing, come=nothing), source.day_before)
    return next((day for day in days if day and day.as_of == status.finished_as_of), None)


def by_day_before(
    pair: TablePair, day: Day, hashes: Sequence[Column], log: Callable[[str], None]
) -> Narrowing | None:
    columns = list(dict.fromkeys([*pair.layout.key, *hashes]))
    pair.read_back("sums", columns, _checksum(pair.target_values(columns).values()))
    [held] = pair.rows("select sum(count), sum(total) from sums")
    [expected] = pair.rows(
        f"select {_checksum(pair.names[c] for c in columns)} from {pair.comparable(day.relation)}"
    )
    if held != expected:
        log(
            f"{pair.layout.table.name} differs from the source's rows of {day.as_of:%Y-%m-%d}."
            " Comparing every key."
        )
        return None
    [(gone_count,)] = pair.rows(f"select count(*) from {day.gone}")
    return Narrowing(day.come, pair.comparable(day.gone), held[0] - gone_count, day=day)


def _checksum(values: Iterable[str]) -> str:
    """The outer hash mixes each row's values, so like edits and swaps do not cancel out."""
    return f"count(*) as count, sum(hash(hash({', '.join(values)}))) as total"
