"""A file, or several, as the source of a sync."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace

import duckdb

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.request import FileCells, Source
from tideline.delivery.schema import Column, Kind, Table, mentioned
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError
from tideline.reading import Options, Refusal, evidence
from tideline.reading.cells import Cells
from tideline.reading.fitting import fitting_types, is_plain
from tideline.reading.names import as_spelled, name_columns
from tideline.reading.parts import Scratch
from tideline.reading.values import CLOCK, DAY, matches
from tideline.sync import texts
from tideline.sync.places import local_files, shown_name

CELLS, RELATION = "cells", "source_file"
# Up to this many rows, converting every cell takes less time than planning the conversion anew for
# each query.
CONVERTED_AT_ONCE = 100_000
NAIVE_TIMES = ("TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS")


@dataclass(frozen=True)
class Reading:
    """What the user says about the file."""

    options: Options = field(default_factory=Options)
    # The target's name for a column of the file.
    renames: Mapping[str, str] = field(default_factory=dict)


@contextmanager
def loading(
    duck: duckdb.DuckDBPyConnection,
    target: Database,
    source: Source,
    reading: Reading,
    control: Control,
) -> Iterator[Source]:
    """Read the file that `source.relation` names, with the names and types of its target.

    `target` is used only before the block. An error in the block about a value gets its line.
    """
    table, shown = target.catalog.describe(source.table), shown_name(source.relation)
    with ExitStack() as stack:
        scratch = stack.enter_context(closing(Scratch()))
        try:
            files = local_files(source.relation, reading.options, scratch, stack)
            control.check()
            known = [column.name for column in table.columns] if table else []
            known += [*source.key, *source.columns, *source.types, *reading.renames]
            known = list(dict.fromkeys(name_columns(known, as_spelled(known[::-1]))))
            cells = Cells(duck, files, reading.options, as_spelled(known), scratch)
            source, names = _named(cells, table, replace(source, file_name=shown), reading.renames)
            cells.store(CELLS, names)
            source, columns = _typed(cells, names, target, table, source)
            values, plain = _values(cells, names, columns)
        except Refusal as refusal:
            raise TidelineError(f"{refusal}. Nothing was written.") from None
        selected = ", ".join(f"{values[n]} as {identifier(name)}" for n, name in names.items())
        file_cells = _create_relation(duck, names, selected, plain)
        open_rows = tuple(
            (names[last], f"(select {selected} from {row})") for last, row in cells.open_rows(names)
        )
        try:
            for number, column in columns.items():
                if texts.is_text_date(column) and not source.where:
                    _check_dates(duck, source, names[number], column)
            yield replace(source, relation=RELATION, cells=file_cells, open_rows=open_rows)
        except TidelineError as error:
            places = {f"{source.table}.{name}".lower(): values[n] for n, name in names.items()}
            error.args = (_with_line(str(error), shown, cells, places),)
            raise


def _create_relation(
    duck: duckdb.DuckDBPyConnection,
    names: Mapping[int, str],
    selected: str,
    plain: Sequence[int],
) -> FileCells | None:
    """For a large file it is a view, and its cells let a comparison convert only a few rows."""
    [(count,)] = duck.execute(f"select count(*) from {CELLS}").fetchall()
    kind = "table" if count <= CONVERTED_AT_ONCE else "view"
    duck.execute(f"create temp {kind} {RELATION} as select {selected} from {CELLS}")
    if kind == "table":
        return None
    as_written = "".join(f", c{number} as tideline_cell_{number}" for number in plain)
    return FileCells(
        f"(select {selected}{as_written}, {CELLS}.rowid as tideline_row from {CELLS})",
        {names[number].lower(): f"tideline_cell_{number}" for number in plain},
        lambda numbers: f"(select {selected} from {CELLS} where rowid in ({numbers}))",
    )


def _named(
    cells: Cells, table: Table | None, source: Source, renames: Mapping[str, str]
) -> tuple[Source, dict[int, str]]:
    """The target's name for each of the file's columns that the sync needs."""
    shown, titles = source.file_name or "", list(cells.names)
    for old, new in zip(_among(titles, renames), renames.values(), strict=True):
        if old not in cells.names:
            raise Refusal(
                f"{shown} has no column {old} to rename, only {', '.join(cells.names)[:200]}"
            )
        titles[cells.names.index(old)] = new
    names = _among([column.name for column in table.columns] if table else [], titles)
    for name, count in Counter(map(str.lower, names)).items():
        if count > 1:
            raise Refusal(
                f"{shown} has {count} columns named {name}. Tell them apart with --rename"
            )
    source = replace(
        source,
        key=tuple(_among(names, source.key)),
        columns=tuple(_among(names, [name])[0] for name in source.columns),
        types=dict(zip(_among(names, source.types), source.types.values(), strict=True)),
    )
    needed = {*source.chosen(names, shown), *mentioned(names, source.where or "")}
    return source, {number: name for number, name in enumerate(names) if name in needed}


def _among(names: Sequence[str], titles: Mapping[str, str] | Sequence[str]) -> list[str]:
    """`Unit Price` finds `unit_price`, where there is nothing closer."""
    return name_columns(list(titles), as_spelled(names))


def _typed(
    cells: Cells, names: Mapping[int, str], target: Database, table: Table | None, source: Source
) -> tuple[Source, dict[int, Column]]:
    """The target's column for each column of texts. A new one gets the type that its cells fit."""
    columns, types = {}, dict(source.types)
    for number, name in names.items():
        if column := table and table.column(name):
            columns[number] = column
        elif name in types:
            columns[number] = target.types.declared_column(name, types[name])
    new = [number for number in names if number not in columns and not cells.type_of(number)]
    for number, type in fitting_types(cells, new).items():
        name = names[number]
        column = target.types.new_column(name, type, 0)
        # SQLite keeps a decimal or a time as text, where only its plain spelling is of use.
        if column.kind is Kind.TEXT and not is_plain(cells, number, type):
            declared = {"DATE": "date", "TIMESTAMP": "datetime"}.get(type, "real")
            column = target.types.declared_column(name, declared)
        columns[number] = column
        is_json = column.declared == "json" and name not in source.key
        if column.kind is not Kind.TEXT or texts.is_text_date(column) or is_json:
            types[name] = column.declared
    return replace(source, types=types), {
        number: column
        for number, column in columns.items()
        # A typed file's text is read as a cell's would be, unless it is to be stored as text.
        if not cells.type_of(number)
        or (cells.type_of(number) == "VARCHAR" and texts.meaning_of(column))
    }


def _values(
    cells: Cells, names: Mapping[int, str], columns: Mapping[int, Column]
) -> tuple[dict[int, str], list[int]]:
    """For each column, the SQL from its cell to what delivery gets.

    Also the columns in which a cell that looks plain is plain.
    """
    dialects = cells.dialects(
        *(
            [number for number, column in columns.items() if texts.meaning_of(column) == meaning]
            for meaning in ("whole", "fractional", "times")
        )
    )
    values = {number: f"c{number}" for number in names}
    for number, cell in values.items():
        if number in columns:
            values[number] = texts.as_spelled_for(columns[number], cell, dialects[number])
        elif (zone := cells.options.timezone) and cells.type_of(number) in NAIVE_TIMES:
            values[number] = f"timezone({quoted(zone)}, {cell})"
    return values, [n for n, column in columns.items() if texts.looks_as_meant(column, dialects[n])]


def _check_dates(
    duck: duckdb.DuckDBPyConnection, source: Source, name: str, column: Column
) -> None:
    """SQLite would store any text as a date."""
    cell = identifier(name)
    is_date = matches(cell, rf"{DAY}([ T]{CLOCK}(\.\d+)?)?")
    query = f"select left({cell}, 80) from {RELATION} where not ({is_date}) limit 1"
    for (text,) in duck.execute(query).fetchall():
        raise TidelineError(
            f"{source.file_name}: {source.table}.{name} ({column.declared}) cannot hold this value"
            f" unchanged: '{text}'. Nothing was written."
        )


def _with_line(message: str, shown: str, cells: Cells, values: Mapping[str, str]) -> str:
    """Delivery names a value that does not fit. This adds where it is, and what may help."""
    found = re.fullmatch(
        rf"(?s){re.escape(shown)}: (?P<cause>.*(?:unchanged: '(?P<text>.*)'|the source has one)\.)"
        r"(?P<outcome>[^']*)",
        message,
    )
    if not found:
        return message
    for place, value in values.items():
        if re.match(rf"{re.escape(place)} (\(|takes)", found["cause"].lower()):
            text = found["text"]
            is_it = "is null" if text is None else f"= {quoted(text)}"
            line = cells.locate(f"left(({value})::varchar, 80) {is_it}")
            advice = evidence.advice(text or "", cells.tables)
            return (
                f"{line or shown}: {found['cause']}{found['outcome']}{f' {advice}.' * bool(advice)}"
            )
    return message
