"""A dump's ledger: a row for each time that a day's files were read."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import date, time
from typing import Any, Self

from tideline.dumps.dates import time_of

COLUMNS = {
    "reading_id": "bigint",
    "snapshot_date": "date",
    "content": "string",
    "parts": "string",
    "recipe": "string",
    "read_columns": "string",
    "dialect": "string",
    "record_count": "bigint",
    "sizes": "string",
    "unknown_fields": "string",
    "is_accepted": "boolean",
    "problem": "string",
    "is_announced": "boolean",
    "is_wanted": "boolean",
    "is_misdated": "boolean",
}
AS_JSON = ("parts", "read_columns", "sizes", "unknown_fields")


@dataclass(frozen=True)
class Part:
    """One of a day's files."""

    source_file: str
    checksum: str
    # A later file of the same day took its place.
    is_replaced: bool = False
    is_withdrawn: bool = False

    @property
    def time(self) -> time | None:
        return time_of(self.source_file)

    def is_same_file(self, other: Part) -> bool:
        """Within a day, under any path. But 08:00 and 16:00 are two files, even if equal."""
        return self.checksum == other.checksum and (
            self.time == other.time or None in (self.time, other.time)
        )


@dataclass(frozen=True)
class Reading:
    reading_id: int
    snapshot_date: date
    # A hash of its files' checksums.
    content: str
    parts: list[Part]
    # What the declaration was: a hash of it all, and the signature of each field.
    recipe: str = "outdated"
    read_columns: list[str] = field(default_factory=list)
    # What its files had proved about their numbers and dates, as JSON.
    dialect: str | None = None
    record_count: int | None = None
    # For each group of records: `group_name`, `record_count`, and each column's values as `filled`.
    sizes: list[dict[str, Any]] = field(default_factory=list)
    unknown_fields: list[str] = field(default_factory=list)
    is_accepted: bool = False
    # Why it is held back, and whether a build has raised the alert.
    problem: str | None = None
    is_announced: bool = False
    # Whether the day's files still amount to this reading.
    is_wanted: bool = True
    # Its files have since been given an earlier date.
    is_misdated: bool = False

    @property
    def is_withdrawn(self) -> bool:
        return bool(self.parts) and all(p.is_withdrawn or p.is_replaced for p in self.parts)

    @property
    def is_shown(self) -> bool:
        """Whether it may stand for its day in the models."""
        return self.is_accepted and not (self.is_withdrawn or self.is_misdated)

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """A row that an earlier release wrote lacks some columns."""
        given = {name: value for name, value in row.items() if value is not None}
        given |= {name: json.loads(given[name]) for name in AS_JSON if name in given}
        given["snapshot_date"] = date.fromisoformat(given["snapshot_date"])
        given["parts"] = [Part(**part) for part in given.get("parts") or ()]
        given.setdefault("is_announced", True)
        return cls(**given)

    def to_row(self) -> dict[str, Any]:
        row = asdict(self)
        return row | {name: json.dumps(row[name]) for name in AS_JSON}


def newest(readings: Iterable[Reading]) -> Reading | None:
    """The one of the latest day that was read last."""
    return max(readings, key=lambda one: (one.snapshot_date, one.reading_id), default=None)


def shown_days(readings: Iterable[Reading]) -> list[Reading]:
    """The reading that stands for each accepted day, oldest day first."""
    in_order = sorted(readings, key=lambda one: (one.snapshot_date, one.reading_id))
    return list({one.snapshot_date: one for one in in_order if one.is_shown}.values())
