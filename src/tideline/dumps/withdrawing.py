"""The `withdraw` operation: marking files, and the days that were read from them, as taken back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from tideline.dumps.build import files_of
from tideline.dumps.dates import moment_of
from tideline.dumps.days import File, data_files, files_by_day
from tideline.dumps.graph import Node
from tideline.dumps.readings import Part, Reading, newest
from tideline.dumps.tables import Tables
from tideline.dumps.warehouse import Warehouse
from tideline.errors import TidelineError


@dataclass(frozen=True)
class Choice:
    """What a withdrawal, or its undoing, covers."""

    day: date | None
    files: list[File]
    # In the day's readings. A file that was overwritten since is known only there.
    parts: list[Part]
    is_correction: bool = False


def choose(
    files: Sequence[File], readings: Sequence[Reading], which: date | str, undo: bool, today: date
) -> Choice:
    """`which` is a day or a path. A correction that is held back goes first, and alone."""
    by_day = files_by_day(files, readings, today)
    readings = [one for one in readings if not one.is_misdated]
    if isinstance(which, date):
        day: date | None = which
        chosen = by_day.get(which, [])
    else:
        chosen = [file for file in files if which in (file.source_file, file.file_name)]
        paths = {file.source_file for file in chosen}
        last = newest(r for r in readings if any(part.source_file in paths for part in r.parts))
        days = (day for day, dated in by_day.items() if any(file in dated for file in chosen))
        day = next(days, last.snapshot_date if last else None)

    own = [one for one in readings if one.snapshot_date == day]
    accepted = newest(one for one in own if one.is_shown)
    if accepted and not undo and any(one.problem and one.is_wanted for one in own):
        corrections = [
            file
            for file in chosen
            if file.is_present and not file.is_withdrawn
            if not any(map(file.part.is_same_file, accepted.parts))
        ]
        if corrections:
            return Choice(day, corrections, [file.part for file in corrections], is_correction=True)

    parts = [part for one in own for part in one.parts]
    if isinstance(which, str):
        parts = [part for part in parts if part.source_file in paths] + [f.part for f in chosen]
        # The same file under its earlier or later path.
        moved = by_day.get(day, []) if own and day else []
        chosen += (f for f in moved if f not in chosen and any(map(f.part.is_same_file, parts)))
    return Choice(day, chosen, parts)


def withdraw(
    warehouse: Warehouse,
    files_model: Node,
    dumps: Sequence[Tables],
    which: date | str,
    undo: bool,
    today: date,
) -> str:
    """Gives what to tell the user. `dumps` are those that read the files, if any do."""
    table, files = warehouse.relation(files_model), files_of(warehouse, files_model)
    choices = [
        choose(data_files(files, one.dump)[0], one.readings, which, undo, today) for one in dumps
    ] or [_choose_by_name(files, which)]
    names = {file.file_name for choice in choices for file in choice.files}
    names = names or {part.source_file for choice in choices for part in choice.parts}
    if not names:
        raise TidelineError(f"The source has no file for {which}. Its files are listed in {table}.")

    for tables, choice in zip(dumps, choices, strict=False):
        if undo:
            _refuse_if_lost(tables.readings, choice, which)
        tables.save_readings(_marked(one, choice, not undo) for one in tables.readings)
    chosen = [file for choice in choices for file in choice.files]
    _mark_files(warehouse, files_model, {file.source_file for file in chosen}, not undo)
    warehouse.commit()

    said = f"{'Restored' if undo else 'Withdrew'} {', '.join(sorted(names))}."
    if any(choice.is_correction for choice in choices):
        said += " The day stays as it was accepted; to withdraw that too, run this again."
    if undo and not dumps and not all(file.is_present for file in chosen):
        said += " A deleted file's rows stay away if a build has removed them: put the file back."
    return f"{said} It takes effect in the next dbt build."


def _choose_by_name(files: Sequence[File], which: date | str) -> Choice:
    def names(file: File) -> tuple[object, ...]:
        moment = moment_of(file.file_name)
        return file.source_file, file.file_name, moment and moment.day

    return Choice(None, [file for file in files if which in names(file)], [])


def _refuse_if_lost(readings: Sequence[Reading], choice: Choice, which: date | str) -> None:
    read = [part for one in readings if one.snapshot_date == choice.day for part in one.parts]
    at_hand = read + [file.part for file in choice.files if file.is_present]
    withdrawn = [file for file in choice.files if file.is_withdrawn]
    can_return = any(part.is_withdrawn for part in read) or any(
        file.part.is_same_file(part) for file in withdrawn for part in at_hand
    )
    if withdrawn and not can_return:
        raise TidelineError(
            f"{which} cannot be restored: {withdrawn[0].shown} has been deleted, and its records"
            " are no longer kept. Put the file back, run dbt build, and then this again."
        )


def _marked(reading: Reading, choice: Choice, is_withdrawn: bool) -> Reading:
    if reading.snapshot_date != choice.day:
        return reading
    parts = [
        replace(part, is_withdrawn=is_withdrawn)
        if any(map(part.is_same_file, choice.parts))
        else part
        for part in reading.parts
    ]
    return replace(reading, parts=parts)


def _mark_files(
    warehouse: Warehouse, files_model: Node, source_files: Collection[str], is_withdrawn: bool
) -> None:
    table, is_chosen = (
        warehouse.relation(files_model),
        warehouse.is_one_of("source_file", source_files),
    )
    warehouse.replace(
        table,
        f"""
        select
            * except (is_withdrawn, version),
            if({is_chosen}, {is_withdrawn}, is_withdrawn) as is_withdrawn,
            if({is_chosen}, {"'withdrawn'" if is_withdrawn else "null"}, version) as version
        from {table}
        """,
    )
