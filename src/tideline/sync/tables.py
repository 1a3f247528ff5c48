"""Tables in a database as the source of a sync."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache

import duckdb

from tideline.delivery.compare.download import NO_TEXTS
from tideline.delivery.compare.table_source import TableSource
from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import Busy, Database, OutOfTouch
from tideline.delivery.inspect import last_delivery
from tideline.delivery.request import RowTexts, Source
from tideline.delivery.schema import Table
from tideline.delivery.urls import Url
from tideline.errors import TidelineError


def matching(database: Database, patterns: Sequence[str]) -> list[str]:
    """The tables that names and shell patterns stand for, each once."""
    names = []
    for pattern in patterns:
        if set(pattern).isdisjoint("*?["):
            names.append(pattern)
            continue
        found = [
            name
            for name in sorted(database.catalog.table_names(pattern))
            if fnmatchcase(name, pattern)
            and database.catalog.without_schema(name) != last_delivery.TABLE
        ]
        if not found:
            raise TidelineError(f"{database.url} has no table like {pattern}.")
        names += found
    return list(dict.fromkeys(names))


@contextmanager
def copying(
    duck: duckdb.DuckDBPyConnection,
    database: Database,
    sources: Sequence[Source],
    control: Control,
    target: Url,
) -> Iterator[list[Source]]:
    """Copy the table that each `relation` names, in the background, while the targets are read."""
    copies = [_copy(duck, database, source, f"source_{n}") for n, source in enumerate(sources)]
    for copy in copies:  # Each row goes to its own table, if that is among them.
        if not copy.table.heirs.isdisjoint(other.table.id for other in copies):
            copy.table = copy.table.without_heirs()
    described = [_described(database, *one) for one in zip(sources, copies, strict=True)]
    with ThreadPoolExecutor(1) as background:
        try:
            wait = background.submit(_download, database, copies, control).result
            with connect(target, control, read_only=True) as held:
                tables = [held.catalog.describe(source.table) for source in sources]
            yield [
                _with_rows(duck, *one, wait) for one in zip(described, copies, tables, strict=True)
            ]
        finally:
            control.stop.set()


def _with_rows(
    duck: duckdb.DuckDBPyConnection,
    source: Source,
    copy: TableSource,
    target: Table | None,
    wait_for_download: Callable[[], None],
) -> Source:
    """The copy is parsed only if the comparison needs all of it, or its types depend on it."""
    kinds = {column.name.lower(): column.kind for column in (target.columns if target else ())}
    copy.as_text = [c for c in copy.columns if kinds.get(c.name.lower()) is c.kind]

    def texts() -> str:
        wait_for_download()
        return copy.texts

    @cache
    def parse() -> None:
        wait_for_download()
        copy.parse()

    if not copy.has_fixed_types:
        parse()
        return source
    duck.execute(f"create table {copy.into} as from {copy.rows_of(NO_TEXTS)}")
    row_texts = RowTexts(copy.columns, texts, copy.rows_of)
    return replace(source, wait_for_rows=parse, row_texts=row_texts)


def _copy(
    duck: duckdb.DuckDBPyConnection, database: Database, source: Source, into: str
) -> TableSource:
    copy = TableSource(duck.cursor(), database, source.relation, into, texts=f"{into}_texts")
    chosen = source.chosen([column.name for column in copy.columns], source.relation)
    copy.columns, copy.where = copy.table.named(chosen), source.where or "true"
    copy.keeps_formats = True
    return copy


def _described(database: Database, source: Source, copy: TableSource) -> Source:
    table = copy.table
    incidental = [
        column.name
        for column in copy.columns
        if column.is_bookkeeping
        and not source.columns
        and not any(
            k.parent == table.id and column.name in k.referenced
            for k in database.catalog.foreign_keys
        )
    ]
    sent = {column.name for column in copy.columns} - set(incidental)
    keys = [key for key in table.row_keys if set(key.columns) <= sent]
    if keys and keys[0].is_primary:
        keys = keys[:1]
    own_keys = tuple(key.columns for key in keys)
    return replace(
        source, relation=copy.into, original=table, own_keys=own_keys, incidental=tuple(incidental)
    )


def _download(database: Database, copies: Sequence[TableSource], control: Control) -> None:
    """Copy every table as of one moment, and disconnect."""
    with database:
        for copy in copies:
            try:
                if copy is copies[0]:
                    database.reader.hold_snapshot([copy.table for copy in copies])
                copy.download(control.check)
            except (duckdb.Error, OutOfTouch, Busy) as error:
                raise TidelineError(f"Reading {copy.table.name} failed: {error}") from None
