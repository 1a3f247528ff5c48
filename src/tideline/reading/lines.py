"""A dump's files as one line of JSON for each record, so that one query types them all."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.reading import evidence, values
from tideline.reading.dialect import Dialect
from tideline.reading.evidence import Evidence, Unsettled
from tideline.reading.formats import open_table, scanning
from tideline.reading.json_file import JsonFile
from tideline.reading.names import Spellings, name_columns
from tideline.reading.options import DATE_ORDERS, Options
from tideline.reading.parts import Scratch, open_parts
from tideline.reading.refusal import Refusal, excerpt
from tideline.reading.table import Table
from tideline.reading.values import matches, quoted

TIMES = ("date", "timestamp")


@dataclass(frozen=True)
class Wanted:
    """A dump's declared fields."""

    # A type's name, a list with its members' type, or a dict for an object.
    line_type: Mapping[str, Any]
    spellings: Spellings
    # For each field of the key, the names that may stand for it.
    keys: Mapping[str, Sequence[str]]


class Lines:
    """One file, or one member of an archive."""

    # A query for `line`, in the file's order. A row that is no record gives a blank line.
    sql: str
    # If the table has an `open_row`: the field of its last cell, and a query for its `line`.
    open_line: tuple[str, str] | None = None

    def __init__(self, duck: DuckDBPyConnection, file: int, table: Table, wanted: Wanted) -> None:
        # Its file's place among those that were given.
        self.file = file
        self.name = table.part.name
        self.table, self._duck, self._type = table, duck, wanted.line_type
        self.may_be_empty = not isinstance(table, JsonFile) or table.layout != "lines"
        # For the path of each field that is a column, its cell and its type.
        self._cells: dict[str, tuple[str, Any]] = {}
        # The columns that no field takes.
        self.unknown: list[str] = []
        if not isinstance(table, JsonFile):
            self._match_columns(wanted)

    def place(self, number: int) -> str:
        """Where a user finds this row of `sql`, counting from 1."""
        is_by_line = isinstance(self.table, JsonFile) and self.table.layout == "lines"
        return f"line {number}" if is_by_line else self.table.place(number)

    def settle(self, remembered: Dialect = evidence.NOTHING) -> Dialect:
        """Finds the dialect, and with it `sql`."""
        table, dialect = self.table, Dialect()
        if isinstance(table, JsonFile):
            self.sql = table.lines()
        else:
            dialect = self._in_cells().dialect(remembered)
            line = self._as_json(self._type, "", dialect) or "'{}'"
            self.sql = f"select if({table.is_row}, {line}, '') as line from ({table.scan})"
            for path, (cell, _) in self._cells.items():
                if table.open_row and cell == f"c{len(table.names) - 1}":
                    self.open_line = path, f"select {line} as line from ({table.open_row})"
        if not dialect.date_format and (inside := self._inside_json()):
            dialect = replace(dialect, date_format=inside.dialect(remembered).date_format)
        return dialect

    def _match_columns(self, wanted: Wanted) -> None:
        table, names = self.table, name_columns(self.table.names, wanted.spellings)
        for name in wanted.spellings:
            if names.count(name) > 1:
                table.part.refuse(f"has two columns named {name}")
        for key, others in wanted.keys.items():
            if set(names).isdisjoint([key, *others]):
                table.part.refuse(
                    f"has no column {key}, only {excerpt(', '.join(names))}."
                    f" If it has no header, give {table.options.named('header', 'a,b,c')}"
                )

        def match(type: Any, path: str) -> None:
            if path and path in names:
                self._cells[path] = f"c{names.index(path)}", type
            elif isinstance(type, Mapping):
                for key, inner in type.items():
                    match(inner, f"{path}.{key}" if path else key)

        match(self._type, "")
        self.unknown = [name for name in names if name and name not in self._cells]
        table.check_columns(self._duck, [names.index(path) for path in self._cells])

    def _in_cells(self) -> Evidence:
        table, duck = self.table, self._duck
        cells = [
            (cell, type.partition("(")[0])
            for cell, type in self._cells.values()
            if isinstance(type, str)
            and (not table.types or (type in TIMES and table.types[int(cell[1:])] == "VARCHAR"))
        ]
        self._own_numbers = {f"c{number}" for number in table.own_fractions()}
        whole, fractional, times = (
            [cell for cell, type in cells if type in types and cell not in left_out]
            for types, left_out in (
                (["integer"], self._own_numbers),
                (["number", "decimal"], self._own_numbers),
                (TIMES, ()),
            )
        )
        return Evidence.of_table(duck, table, whole, fractional, times)

    def _inside_json(self) -> Evidence | None:
        """The times in a JSON file, or in cells that hold JSON."""
        is_json = isinstance(self.table, JsonFile)
        nested = [type for _, type in self._cells.values() if not isinstance(type, str)]
        if not any(_time_paths(type) for type in ([self._type] if is_json else nested)):
            return None
        texts = (f"json_extract_string(line, {quoted(path)})" for path in _time_paths(self._type))
        lists = ", ".join(text if "[*]" in text else f"[{text}]" for text in texts)
        relation = f"""(
            select unnest(case when json_valid(line) then flatten([{lists}]) end) as time
            from ({self.sql}) where regexp_matches(line, '" *\\d\\d?(\\\\?/|-)\\d')
        )"""

        def locate(_: str, text: str) -> str:
            numbered = f"select row_number() over () as number, line from ({self.sql})"
            is_it = f"contains(replace(line, '\\/', '/'), {quoted(text)})"
            [(number,)] = self._duck.execute(
                f"select min(number) from ({numbered}) where {is_it}"
            ).fetchall()
            return f"{self.name} {self.place(number)}" if number else self.name

        return Evidence(self._duck, relation, self.table.options, True, locate, times=["time"])

    def _as_json(self, type: Any, path: str, dialect: Dialect) -> str | None:
        """As text and not through json_object, which would round a long decimal."""
        if path in self._cells:
            cell, types = self._cells[path][0], self.table.types
            own = Dialect() if cell in self._own_numbers else dialect
            value = f"to_json({cell})::text" if types else _cell_as_json(cell, type, own)
            return f"coalesce({value}, 'null')"
        pieces: list[str] = []
        for key, inner in type.items() if isinstance(type, Mapping) else ():
            if field := self._as_json(inner, f"{path}.{key}" if path else key, dialect):
                name = json.dumps(key, ensure_ascii=False)
                pieces += [quoted(f"{',' if pieces else '{'}{name}:"), field]
        return f"concat({', '.join(pieces)}, '}}')" if pieces else None


@dataclass(frozen=True)
class Day:
    parts: list[Lines]
    # With what earlier days proved, where this one proves nothing.
    dialect: Dialect

    @property
    def macros(self) -> str:
        """To run on the connection that types the lines."""
        return values.time_macros(self.dialect)

    def advice(self, line: str) -> str:
        return evidence.advice(line, [part.table for part in self.parts])

    def explain(self) -> None:
        """After a scan has failed: refuse a file with the line and the cause, if it has one."""
        for part in self.parts:
            part.table.explain()


@contextmanager
def open_lines(
    duck: DuckDBPyConnection,
    files: Sequence[tuple[str | Path, str]],
    wanted: Wanted,
    options: Options,
    remembered: Dialect = evidence.NOTHING,
) -> Iterator[Day]:
    """`files` are local, and `inspect_files` has checked them. Each has its name to show."""
    with closing(Scratch()) as scratch:
        parts = []
        for file, (path, name) in enumerate(files):
            for part in open_parts(Path(path), name, options, scratch, is_checked=True):
                table = open_table(duck, part, options, wanted.spellings, scratch, has_text=True)
                with scanning([table]):
                    parts.append(Lines(duck, file, table, wanted))
        with scanning([part.table for part in parts]):
            dialect = _settle(parts, options, remembered)
        if not _time_paths(wanted.line_type):
            dialect = Dialect(dialect.decimal)
        yield Day(parts, dialect)


def _settle(parts: Sequence[Lines], options: Options, remembered: Dialect) -> Dialect:
    """A part that proves nothing follows the others of its day, or else the days before."""
    proved, unsettled = [], []
    for part in parts:
        try:
            proved.append(part.settle())
        except Unsettled:
            unsettled.append(part)
    marks, orders = {d.decimal for d in proved} - {None}, {d.date_format for d in proved} - {None}
    if len(orders) > 1:
        advice = options.named("date_format", *DATE_ORDERS.values())
        raise Refusal(
            f"{parts[0].name} and the other parts of its day differ in the order of day and month."
            f" Correct them, so that all agree with {advice}"
        )
    order = remembered.date_format if remembered.date_format in DATE_ORDERS.values() else None
    dialect = Dialect(
        decimal=(marks.pop() if len(marks) == 1 else None) if marks else remembered.decimal,
        date_format=options.date_format or next(iter(orders), order),
        timezone=options.timezone,
    )
    for part in unsettled:
        part.settle(dialect)
    return dialect


def _time_paths(type: Any, path: str = "$") -> list[str]:
    if isinstance(type, str):
        return [path] if type in TIMES else []
    if not isinstance(type, Mapping):
        return _time_paths(type[0], path + "[*]")
    return [
        found
        for key, inner in type.items()
        for found in _time_paths(inner, f"{path}.{json.dumps(key, ensure_ascii=False)}")
    ]


def _cell_as_json(cell: str, type: Any, dialect: Dialect) -> str:
    """A cell that does not fit its type stays text, for the dump's query to refuse."""
    if type in ("text", "any"):
        return f"to_json({cell})::text"
    as_text = f"to_json({values.trimmed(cell)})::text"
    if type in TIMES:  # One that starts with a digit is not blank, and the query trims it.
        return f"if({cell} between '0' and ':', to_json({cell})::text, {as_text})"
    if type == "boolean":
        plain, pattern = values.plain_boolean(cell), "true|false"
    elif type == "integer":
        plain, pattern = values.plain_whole(cell, dialect), values.PLAIN_NUMBER
    elif type == "number" or str(type).startswith("decimal"):
        plain, pattern = values.plain_number(cell, dialect), values.PLAIN_NUMBER + values.EXPONENT
    else:
        # Any text is a value of the type json, so a cell that is no JSON must break its line.
        spoiled = "'not JSON: ' || " * (type == "json")
        return f"if(json_valid({cell}), {cell}, {spoiled}{as_text})"
    careful = values.let("value", plain, f"if({matches('value', pattern)}, value, {as_text})")
    is_plain = matches(cell, pattern) + f" and not contains({cell}, '.')" * (dialect.decimal == ",")
    return f"case when {is_plain} then {cell} when {cell} is not null then {careful} end"
