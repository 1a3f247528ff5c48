"""The accepted days as the models see them, and which days' records must be at hand."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from tideline.dumps.declaration import Dump, fingerprint
from tideline.dumps.readings import Reading, newest, shown_days

COLUMNS = {
    "snapshot_date": "date",
    "previous_date": "date",
    "reading_id": "bigint",
    "previous_reading_id": "bigint",
    "record_count": "bigint",
    "is_newest": "boolean",
    "is_kept": "boolean",
    "keeps_changes": "boolean",
    "comparison": "string",
    "ignored_fields": "string",
    "uncompared_fields": "string",
    "version": "string",
}
# The models that keep something of each day after its records are gone, by `meta.dump_role`.
HISTORY_ROLES = ("change_log", "change_counts", "versions")


@dataclass(frozen=True)
class AcceptedDay:
    reading: Reading
    previous: Reading | None
    # 1 for the newest day.
    recency: int
    dump: Dump

    @property
    def snapshot_date(self) -> date:
        return self.reading.snapshot_date

    @property
    def pair(self) -> list[Reading]:
        return [self.previous, self.reading] if self.previous else [self.reading]

    @property
    def comparison(self) -> str:
        """Names the two contents that the day's changes are between."""
        return f"{self.previous.content if self.previous else ''}>{self.reading.content}"

    @property
    def uncompared_fields(self) -> list[str]:
        """A field that one of the two days was read without, or otherwise, has not changed."""
        alike = set.intersection(*(set(one.read_columns) for one in self.pair))
        columns = {signature.rpartition(":")[0].lower() for signature in alike}
        return [field.name for field in self.dump.values if field.column.lower() not in columns]

    @property
    def changes_version(self) -> str:
        names = sorted(field.name for field in self.dump.values)
        how = [[one.reading_id for one in self.pair], names, self.uncompared_fields]
        return f"{self.comparison} {fingerprint(how)[:12]}"

    @property
    def records_version(self) -> str:
        return f"{self.reading.content} {self.reading.reading_id}"

    def to_row(self, stored: Collection[int]) -> dict[str, Any]:
        """`stored` has the ids of the readings whose records the warehouse holds."""
        can_be_compared = all(one.reading_id in stored for one in self.pair)
        return {
            "snapshot_date": self.snapshot_date,
            "previous_date": self.previous and self.previous.snapshot_date,
            "reading_id": self.reading.reading_id,
            "previous_reading_id": self.previous and self.previous.reading_id,
            "record_count": self.reading.record_count,
            "is_newest": self.recency == 1,
            "is_kept": self.recency <= self.dump.keep_snapshots
            and self.reading.reading_id in stored,
            "keeps_changes": self.recency <= self.dump.keep_changes,
            "comparison": self.comparison,
            "ignored_fields": ",".join(self.dump.ignored_names),
            "uncompared_fields": ",".join(self.uncompared_fields),
            "version": self.changes_version if can_be_compared else None,
        }


@dataclass(frozen=True)
class HistoryModel:
    role: str
    # The version of each day that it was built from. Its first word names the files' content.
    built: Mapping[date, str]

    def backlog(self, days: Iterable[AcceptedDay]) -> Iterator[tuple[list[Reading], bool]]:
        """For each day that is yet to be built: what that takes, and whether it has no rows yet."""
        for day in days:
            if self.role == "versions":
                version, readings = day.records_version, [day.reading]
            elif self.role == "change_counts" or day.recency <= day.dump.keep_changes:
                version, readings = day.changes_version, day.pair
            else:
                continue
            built = self.built.get(day.snapshot_date, "")
            if built != version:
                yield readings, built.partition(" ")[0] != version.partition(" ")[0]


def accepted_days(dump: Dump, readings: Iterable[Reading]) -> list[AcceptedDay]:
    shown = shown_days(readings)
    previous: list[Reading | None] = [None, *shown]
    return [
        AcceptedDay(reading, before, len(shown) - index, dump)
        for index, (before, reading) in enumerate(pairwise(previous))
        if reading
    ]


def days_to_read_again(
    days: Sequence[AcceptedDay],
    models: Iterable[HistoryModel],
    stored: Collection[int],
    at_hand: Collection[date],
) -> list[date]:
    """Pruned days that are among the kept ones again, or that a model cannot do without."""
    needs = [[day.reading] for day in days if day.recency <= day.dump.keep_snapshots]
    needs += (taken for model in models for taken, lacks in model.backlog(days) if lacks)
    again: set[date] = set()
    for taken in needs:
        pruned = {one.snapshot_date for one in taken if one.reading_id not in stored}
        if all(day in at_hand for day in pruned):
            again |= pruned
    return sorted(again)


def readings_to_store(
    dump: Dump, readings: Sequence[Reading], models: Iterable[HistoryModel], stored: Collection[int]
) -> set[int]:
    """Those of the stored readings whose records stay."""
    days = accepted_days(dump, readings)
    # One day more than is shown, so that the oldest of those can be corrected too.
    recent = [day.reading for day in days if day.recency <= dump.keep_snapshots + 1]
    oldest = recent[0].snapshot_date if len(recent) > dump.keep_snapshots else date.min
    # A day that is held back or withdrawn can be let in for as long as it would have been kept.
    kept = recent + [
        one
        for one in readings
        if not (one.is_shown or one.is_misdated) and one.snapshot_date >= oldest
    ]
    for model in models:
        for taken, _ in model.backlog(days):
            if all(one.reading_id in stored for one in taken):
                kept += taken
    return {one.reading_id for one in kept if one.reading_id in stored}


def still_needed(readings: Iterable[Reading], stored: Collection[int]) -> list[Reading]:
    """The ledger without the readings that a later one has overtaken, or that cannot return."""
    by_day = defaultdict(list)
    for reading in readings:
        by_day[reading.snapshot_date].append(reading)
    needed: list[Reading] = []
    for own in by_day.values():
        dated = [one for one in own if not one.is_misdated]
        accepted = newest(one for one in dated if one.is_accepted)
        held = newest(one for one in dated if one.is_wanted and not one.is_accepted) or newest(
            one
            for one in dated
            if not one.is_accepted and one.reading_id > (accepted.reading_id if accepted else 0)
        )
        needed += (
            one
            for one in (accepted, held)
            if one and (one.is_shown or one.is_wanted or one.reading_id in stored)
        )
        # A delivery that was made under the wrong date may then go back.
        if not accepted and (misdated := newest(one for one in own if one.is_misdated)):
            needed.append(misdated)
    return needed
