"""A day's files as lines of JSON, which is what the model's query starts from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import duckdb

from tideline.dumps.days import File, refusal
from tideline.dumps.declaration import Dump
from tideline.reading import Dialect, Refusal
from tideline.reading.lines import Wanted, open_lines

# For the DuckDB that looks at the files before the warehouse reads them.
SETTINGS: dict[str, Any] = {"memory_limit": "500MB", "autoinstall_known_extensions": False}
FAULTS_OF_INPUT = (duckdb.InvalidInputException, duckdb.NotImplementedException)


@dataclass(frozen=True)
class Lines:
    """One part of a day: a file, or a member of an archive."""

    name: str
    # The number of its file, from 1.
    file: int
    # A query with a `line` for each record.
    sql: str
    # Where a user finds the query's nth row. None if its rows come in no order.
    place: Callable[[int], str] | None = None
    # Its columns that are not declared.
    unknown: Sequence[str] = ()
    may_be_empty: bool = False
    # If the file's last line has no end: the field of its last cell, and a query for that `line`.
    open_line: tuple[str, str] | None = None


@dataclass(frozen=True)
class OpenDay:
    # By their numbers, from 1.
    parts: dict[int, Lines]
    dialect: Dialect = field(default_factory=Dialect)
    # A statement that gives the model's query this dialect.
    setup: str | None = None
    # For a faulty line, a sentence on the option that may give it a meaning.
    advice: Callable[[str], str] = lambda _: ""


@contextmanager
def open_day(files: Sequence[File], dump: Dump, remembered: Dialect) -> Iterator[OpenDay]:
    """`remembered` is what earlier days have proved about numbers and dates."""
    keys = {one.name: [*one.names, *(path[0] for path in one.paths)] for one in dump.key}
    wanted = Wanted(dump.line_type, dump.spellings, keys)
    paths = [(str(file.path), file.shown) for file in files]
    try:
        with (
            duckdb.connect(config=SETTINGS) as duck,
            open_lines(duck, paths, wanted, dump.options, remembered) as day,
        ):
            parts = [
                Lines(
                    one.name,
                    one.file + 1,
                    one.sql,
                    one.place,
                    one.unknown,
                    one.may_be_empty,
                    one.open_line,
                )
                for one in day.parts
            ]
            try:
                yield OpenDay(dict(enumerate(parts, start=1)), day.dialect, day.macros, day.advice)
            except RuntimeError as error:  # That is how dbt reports a failed statement.
                if isinstance(error.__cause__, FAULTS_OF_INPUT):
                    day.explain()
                raise
    except Refusal as problem:
        raise refusal(str(problem)) from None
