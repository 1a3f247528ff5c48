"""Reading one day: its lines go through the model's query, are checked, and are stored.

Most lines are the same as the day before, byte for byte, and are not parsed again.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace

from tideline.dumps.cut_off import refuse_cut_off
from tideline.dumps.days import Day, File, content_of, refusal
from tideline.dumps.faults import check_lines
from tideline.dumps.lines import Lines, OpenDay
from tideline.dumps.readings import Part, Reading, newest
from tideline.dumps.reshaping import column_of
from tideline.dumps.same_day import DELETED, replaced_in
from tideline.dumps.storing import store_day
from tideline.dumps.tables import Tables
from tideline.dumps.verdicts import Judge
from tideline.errors import TidelineError
from tideline.reading import Dialect


@dataclass(frozen=True)
class Loader:
    tables: Tables
    # The model's compiled SQL.
    query: str
    folder: str
    judge: Judge
    trusts_seen_lines: bool

    def read(self, day: Day) -> None:
        tables, warehouse = self.tables, self.tables.warehouse
        stored = tables.stored_ids()
        if not day.can_be_read and not _may_replace_deleted(day, stored):
            raise self._part_is_gone(day)
        files = _files_to_read(day)
        tables.macros.fetch_files([asdict(file) for file in files])
        before = newest(
            one
            for one in tables.readings
            if (one.snapshot_date, one.content) == (day.snapshot_date, day.content)
        )
        proved = before or newest(
            one for one in tables.readings if not (one.problem or one.is_withdrawn)
        )
        remembered = Dialect.from_json(proved.dialect if proved else None)
        with warehouse.open_day(files, tables.dump, remembered) as opened:
            if opened.setup:
                warehouse.run(opened.setup)
            self._store(day, files, opened, before, stored)

    def _store(
        self,
        day: Day,
        files: Sequence[File],
        opened: OpenDay,
        before: Reading | None,
        stored: Collection[int],
    ) -> None:
        """`before` is a reading of the same files."""
        tables, warehouse, sources = self.tables, self.tables.warehouse, opened.parts
        # A day that is read again keeps what it had in the columns that are hidden now.
        carried = [
            signature
            for signature in (before.read_columns if before and before.reading_id in stored else ())
            if column_of(signature) in map(str.lower, tables.hidden)
        ]
        new_lines, known, scratch = self._lines(sources), None, []
        if not carried and self._can_skip_seen_lines(opened.dialect, stored):
            scratch.append(matched := self._match_seen_lines(new_lines))
            new_lines = f"select part, line_hash, line from {matched} where record_id is null"
            known = (
                f"(select part, line_hash, record_id from {matched} where record_id is not null)"
            )
        scratch.append(parsed := self._parse(new_lines, before if carried else None))

        replaced = replaced_in(tables, day, files, sources, parsed, known)
        live_files = [file for number, file in enumerate(files, 1) if number not in replaced]
        parts = [replace(file.part, is_replaced=file not in live_files) for file in day.files]
        if not day.can_be_read and DELETED not in replaced:
            self._note_replaced_parts(day, parts + day.deleted)
            warehouse.drop_scratch(*scratch)
            return
        live = {number: one for number, one in sources.items() if one.file not in replaced}
        if len(live) < len(sources):
            is_live = f"part in ({', '.join(map(str, live))})"
            rows = f"select * from {parsed} where {is_live}"
            scratch.append(parsed := warehouse.scratch(tables.node, "live_records", rows))
            known = known and f"(select * from {known} where {is_live})"

        reading = Reading(
            tables.new_id(),
            day.snapshot_date,
            day.content,
            parts + [replace(part, is_replaced=True) for part in day.deleted],
            recipe=tables.dump.recipe,
            read_columns=[field.signature for field in tables.dump.fields] + carried,
            dialect=opened.dialect.to_json(),
            unknown_fields=check_lines(tables, replace(opened, parts=live), parsed, known),
            is_accepted=bool(before and before.is_accepted),
            is_announced=bool(before and before.is_announced),
        )
        if not (reading.is_accepted or self.judge.confirms(reading, is_new=True)):
            refuse_cut_off(tables, reading, live.values(), parsed, known)

        def two_records(key: str, part: int, other_part: int) -> TidelineError:
            one, other = sources[part].name, sources[other_part].name
            have = f"{one} has" if part == other_part else f"{one} and {other} have"
            return refusal(f"{have} two different records for {key}")

        keeps_lines = warehouse.skips_seen_lines and not carried
        store_day(tables, reading, parsed, known, two_records, keeps_lines)
        warehouse.drop_scratch(*scratch)

    def _lines(self, sources: dict[int, Lines]) -> str:
        macros = self.tables.macros
        parts = " union all ".join(
            f"select {number} as part, line from ({one.sql}\n) as lines"
            for number, one in sources.items()
        )
        return (
            f"select part, {macros.line_hash('line')} as line_hash, line from ({parts}) as lines"
            f" where not {macros.matches_whole('line', r'\s*')}"
        )

    def _can_skip_seen_lines(self, dialect: Dialect, stored: Collection[int]) -> bool:
        """A line gives the same record again only under the same declaration and dialect."""
        tables, warehouse = self.tables, self.tables.warehouse
        if not (self.trusts_seen_lines and warehouse.find(tables["lines"])):
            return False
        seen_in = warehouse.value(
            f"select max(reading_id) from (select reading_id from {tables['lines']} limit 1)"
        )
        return seen_in in stored and any(
            (one.recipe, Dialect.from_json(one.dialect).key) == (tables.dump.recipe, dialect.key)
            for one in tables.readings
            if one.reading_id == seen_in
        )

    def _match_seen_lines(self, lines: str) -> str:
        """A table of the day's lines, in which those that were seen before have a `record_id`."""
        tables, warehouse = self.tables, self.tables.warehouse
        # DuckDB holds the side of a join in memory that it takes for the smaller, and takes a text
        # file for 42 rows. The range adds no row, and ten billion to its guess.
        return warehouse.scratch(
            tables.node,
            "matched_lines",
            f"""
            select part, line_hash, record_id, if(record_id is null, line, null) as line
            from (
                {lines}
                union all by name (select null as part from range(1e10::bigint) limit (select 0))
            ) as lines
            left join (select line_hash, record_id from {tables["lines"]}) as seen using (line_hash)
            """,
        )

    def _parse(self, new_lines: str, hidden_from: Reading | None) -> str:
        """A table of what the model's query gives for these lines."""
        tables, warehouse = self.tables, self.tables.warehouse
        records = self.query
        if tables.hidden:
            hidden = ", ".join(f"earlier.{tables.hidden_column(one)}" for one in tables.hidden)
            earlier = tables.records_in(
                tables.list_of(hidden_from.reading_id if hidden_from else 0)
            )
            records = (
                f"select records.*, {hidden} from ({records}\n) as records"
                f" left join {earlier} as earlier using ({tables.dump.stored_key})"
            )
        warehouse.replace_view(tables["new_lines"], new_lines)
        try:
            return warehouse.scratch(tables.node, "new_records", records, is_numbered=True)
        finally:
            warehouse.replace_view(tables["new_lines"], tables.empty("new_lines"))
            warehouse.commit()

    def _note_replaced_parts(self, day: Day, parts: list[Part]) -> None:
        """A day that lacks a file stays as it is, if all its new files are earlier versions."""
        earlier = day.earlier
        if not earlier or _live(parts) != _live(earlier.parts):
            raise self._part_is_gone(day)
        noted = replace(earlier, parts=parts, content=content_of(parts), is_wanted=True)
        self.tables.save_readings(
            noted if one.reading_id == earlier.reading_id else one for one in self.tables.readings
        )

    def _part_is_gone(self, day: Day) -> TidelineError:
        name = min(part.source_file for part in day.deleted if not part.is_replaced)
        command = self.tables.warehouse.operation(
            "withdraw", f"source: {self.folder}, file: {json.dumps(name, ensure_ascii=False)}"
        )
        return TidelineError(
            f"{self.folder}/{name} is a part of {day.snapshot_date} and is gone, so that day cannot"
            " be loaded again with its changed parts. Nothing was loaded. Put the file back or, if"
            f" the day no longer has this part, run: {command}"
        )


def _live(parts: Sequence[Part]) -> set[Part]:
    return {part for part in parts if not part.is_replaced}


def _may_replace_deleted(day: Day, stored: Collection[int]) -> bool:
    """Whether the keys of the day's deleted files are at hand, to compare with its new ones."""
    are_timed = all(part.time is not None for part in _live(day.deleted))
    return are_timed and bool(day.files and day.earlier and day.earlier.reading_id in stored)


def _files_to_read(day: Day) -> list[File]:
    """A file that was replaced stays so, while all that replaced it are still in the day."""
    parts = day.earlier.parts if day.earlier else []
    if not _live(parts) <= set(day.parts):
        return day.files
    return [file for file in day.files if replace(file.part, is_replaced=True) not in parts]
