"""What each day consists of now, from the source's files and from what was read before.

Deleting a file does not take it out of an accepted day. Replacing or withdrawing it does. A file
is known by its content, so one that has moved is the same file.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import chain
from typing import Any, Self

from tideline.dumps.dates import may_be_undated, moment_of
from tideline.dumps.declaration import Dump
from tideline.dumps.readings import Part, Reading, newest
from tideline.errors import TidelineError

MAYBE_NOTES = ("txt", "xlsx", "zip")


@dataclass(frozen=True)
class File:
    """A row of the files model, which has one for each file that the source has ever had."""

    folder: str
    file_name: str
    source_file: str
    checksum: str
    file_format: str = ""
    path: str | None = None
    read_path: str | None = None
    modified_at: datetime | None = None
    is_present: bool = True
    is_withdrawn: bool = False

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        modified_at = row["modified_at"] and datetime.fromisoformat(row["modified_at"])
        return cls(**{**row, "modified_at": modified_at})

    @property
    def shown(self) -> str:
        return f"{self.folder}/{self.file_name}"

    @property
    def part(self) -> Part:
        return Part(self.source_file, self.checksum)


@dataclass(frozen=True)
class Day:
    snapshot_date: date
    files: list[File]
    # Parts that were read before, and whose files have been deleted.
    deleted: list[Part]
    # The reading that it had so far, if any.
    earlier: Reading | None

    @property
    def parts(self) -> list[Part]:
        return [file.part for file in self.files] + self.deleted

    @property
    def content(self) -> str:
        return content_of(self.parts)

    @property
    def can_be_read(self) -> bool:
        return all(part.is_replaced for part in self.deleted)


def content_of(parts: Iterable[Part]) -> str:
    checksums = ",".join(sorted(part.checksum for part in parts))
    return hashlib.md5(checksums.encode(), usedforsecurity=False).hexdigest()


def refusal(problem: str, advice: str = "Correct the file or remove it") -> TidelineError:
    return TidelineError(f"{problem}. Nothing was loaded. {advice}, then run dbt build.")


def data_files(files: Iterable[File], dump: Dump) -> tuple[list[File], list[File]]:
    """The dump's files, and the others that look like data but are taken for notes.

    A workbook or an archive with no date is one, if the source has other files. So is a `.txt`
    beside other files of its day, unless the dump declares a format.
    """
    pattern = dump.partial_files
    whole = [file for file in files if not (pattern and re.search(pattern, file.file_name))]
    day_of = {file: (moment := moment_of(file.file_name)) and moment.day for file in whole}
    days = {
        day
        for file, day in day_of.items()
        if file.file_format != "txt" and (day or file.file_format not in MAYBE_NOTES)
    }
    has_other_files = bool(days) or any(day_of.values())

    def is_note(file: File) -> bool:
        if not day_of[file]:
            return file.file_format in MAYBE_NOTES and has_other_files
        return file.file_format == "txt" and day_of[file] in days and not dump.options.format

    notes = set(filter(is_note, whole))
    return [file for file in whole if file not in notes], [f for f in whole if f in notes]


def files_by_day(
    files: Sequence[File], readings: Sequence[Reading], today: date
) -> dict[date, list[File]]:
    """Each file under its day. One that no day can be found for is left out."""
    by_day = defaultdict(list)
    for file in files:
        if moment := moment_of(file.file_name):
            by_day[moment.day].append(file)
    undated = [f for f in files if f.is_present and may_be_undated(f.file_name)]
    if undated and not any(_is_offered(f) for dated in by_day.values() for f in dated):
        by_day[_day_of_change(undated, readings, today)] += undated
    return by_day


def plan_days(
    files: Sequence[File], readings: Sequence[Reading], today: date
) -> tuple[dict[date, Day], list[Reading]]:
    """The days that there should be, and the readings with their files' moves and withdrawals."""
    by_day = files_by_day(files, readings, today)
    _refuse_wrong_dates(files, by_day, today)
    readings = _follow_new_dates(by_day, readings)
    readings_by_day = defaultdict(list)
    for reading in readings:
        if not reading.is_misdated:
            readings_by_day[reading.snapshot_date].append(reading)

    days, followed = {}, [reading for reading in readings if reading.is_misdated]
    for snapshot_date in sorted(by_day.keys() | readings_by_day.keys()):
        day, own = _plan_day(
            snapshot_date, by_day.get(snapshot_date, []), readings_by_day[snapshot_date]
        )
        followed += (replace(r, is_wanted=bool(day and day.content == r.content)) for r in own)
        if day:
            days[snapshot_date] = day
    return days, followed


def _plan_day(
    snapshot_date: date, files: Sequence[File], readings: Sequence[Reading]
) -> tuple[Day | None, list[Reading]]:
    withdrawn = [file.part for file in files if file.is_withdrawn]
    withdrawn += (part for reading in readings for part in reading.parts if part.is_withdrawn)
    offered = [f for f in files if _is_offered(f) and not _is_among(f.part, withdrawn)]
    # The same content under two names is one part.
    copies: dict[str, list[File]] = defaultdict(list)
    for file in sorted(offered, key=lambda file: file.source_file):
        if not _is_among(file.part, (other.part for other in copies[file.checksum])):
            copies[file.checksum].append(file)
    present = sorted(chain(*copies.values()), key=lambda file: file.source_file)

    def followed(part: Part) -> Part:
        paths = (f.source_file for f in copies[part.checksum] if f.part.is_same_file(part))
        return replace(
            part, source_file=next(paths, part.source_file), is_withdrawn=_is_among(part, withdrawn)
        )

    readings = [replace(one, parts=[followed(part) for part in one.parts]) for one in readings]
    # Deleting the files of a day that is held back takes that day, or that correction, away.
    earlier = newest(r for r in readings if r.is_accepted) or newest(readings if present else ())
    paths = {file.source_file for file in offered}
    deleted = [
        part
        for part in (earlier.parts if earlier else ())
        if not part.is_withdrawn and part.source_file not in paths
    ]
    if not present and all(part.is_replaced for part in deleted):
        return None, readings
    return Day(snapshot_date, present, deleted, earlier), readings


def _is_offered(file: File) -> bool:
    return file.is_present and not file.is_withdrawn


def _is_among(part: Part, others: Iterable[Part]) -> bool:
    return any(part.is_same_file(other) for other in others)


def _day_of_change(files: Collection[File], readings: Sequence[Reading], today: date) -> date:
    """Files with no date are together one dump, of the day on which the last of them changed."""
    last = newest(r for r in readings if r.parts and not moment_of(r.parts[0].source_file))
    known = {part.checksum for part in last.parts} if last else set()
    changes = [
        f.modified_at.date() if f.modified_at else today for f in files if f.checksum not in known
    ]
    if last and not changes:
        return last.snapshot_date
    # A copy may keep the time of an old original, though it took the last dump's place only now.
    earliest = last.snapshot_date if last else date.min
    return max(changes) if earliest <= max(changes) <= today else today


def _refuse_wrong_dates(
    files: Iterable[File], by_day: Mapping[date, list[File]], today: date
) -> None:
    day_of = {file.source_file: day for day, dated in by_day.items() for file in dated}
    for file in sorted(filter(_is_offered, files), key=lambda file: file.source_file):
        day = day_of.get(file.source_file)
        if day is None:
            problem = "has no date (20230625, 2023-06-25 or 2023-06) in its name or its folder's"
            if may_be_undated(file.file_name):
                problem += ", though other files have"
        elif day > today + timedelta(days=1):  # A dump may be named in another time zone.
            problem = f"is dated {day}, in the future"
        else:
            continue
        raise refusal(f"{file.shown} {problem}", "Rename the file or remove it")


def _follow_new_dates(
    by_day: Mapping[date, list[File]], readings: Sequence[Reading]
) -> list[Reading]:
    """Takes a file out of its day if it is gone, and its content has come under an earlier date.

    Under a later date it is a new day, since a source may well repeat itself.
    """
    read = {(r.snapshot_date, p.checksum) for r in readings if not r.is_misdated for p in r.parts}
    present = {(day, f.checksum) for day, files in by_day.items() for f in files if f.is_present}
    arrived = {checksum: day for day, checksum in sorted(present - read, reverse=True)}

    followed = []
    for reading in sorted(readings, key=lambda one: one.snapshot_date, reverse=True):
        day = reading.snapshot_date
        paths = {file.source_file for file in by_day.get(day, ()) if file.is_present}
        gone = [
            part
            for part in reading.parts
            if (day, part.checksum) not in present and part.source_file not in paths
        ]
        has_moved = all(arrived.get(part.checksum, day) < day for part in gone)
        if gone and has_moved and not reading.is_misdated:
            for part in gone:
                arrived.pop(part.checksum, None)
            left = [part for part in reading.parts if part not in gone]
            reading = replace(reading, parts=left, is_misdated=not left)
        followed.append(reading)
    return followed
