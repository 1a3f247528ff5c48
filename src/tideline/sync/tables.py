"""Tables in a database as the source of a sync."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache

import duckdb

from tideline.delivery.compare.download import TableCopy
from tideline.delivery.compare.narrow.row_texts import can_sift, sifted
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.control import Control
from tideline.delivery.databases.base import Busy, Database, OutOfTouch
from tideline.delivery.databases.mysql import MySql
from tideline.delivery.inspect import last_delivery
from tideline.delivery.request import Source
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
    may_sift: bool,
) -> Iterator[list[Source]]:
    """Copy the table that each `relation` names, in the background, while the targets are read.

    A table that `may_sift` is copied whole only once the planning has found that it must be.
    """
    copies = [_copy(duck, database, source, f"source_{n}") for n, source in enumerate(sources)]
    for copy in copies:  # Each row goes to its own table, if that is among them.
        if not copy.table.heirs.isdisjoint(other.table.id for other in copies):
            copy.table = copy.table.without_heirs()
    copies[0].keeps_times = may_sift
    described = [_described(database, *one) for one in zip(sources, copies, strict=True)]
    has_final_types = [copy.create_empty() for copy in copies]
    with ThreadPoolExecutor(1) as background:

        @cache
        def filling() -> Future[None]:
            return background.submit(_fill, database, copies, control)

        def narrow(pair: TablePair) -> TablePair:
            has_begun = filling.cache_info().currsize
            if has_begun or not (isinstance(database, MySql) and can_sift(pair, copies[0].table)):
                filling()
                return pair
            # Each plan takes a moment of its own, so that no snapshot stays open during the writes.
            with MySql(database.url, control) as source:
                source.reader.hold_snapshot([copies[0].table])
                return sifted(pair, source, copies[0])

        try:
            if not may_sift:
                filling()
            if not all(has_final_types):
                filling().result()
            yield [
                replace(source, wait_for_rows=lambda: filling().result(), narrow=narrow)
                for source in described
            ]
        finally:
            control.stop.set()


def _copy(
    duck: duckdb.DuckDBPyConnection, database: Database, source: Source, into: str
) -> TableCopy:
    copy = TableCopy(duck.cursor(), database, source.relation, into)
    chosen = source.chosen([column.name for column in copy.columns], source.relation)
    copy.columns, copy.where = copy.table.named(chosen), source.where or "true"
    copy.keeps_zeros = True
    return copy


def _described(database: Database, source: Source, copy: TableCopy) -> Source:
    table = copy.table
    incidental = [
        column.name
        for column in copy.columns
        if column.is_incidental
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


def _fill(database: Database, copies: Sequence[TableCopy], control: Control) -> None:
    """Copy every table as of one moment, and disconnect."""
    with database:
        for copy in copies:
            try:
                if copy is copies[0]:
                    database.reader.hold_snapshot([copy.table for copy in copies])
                copy.fill(control.check)
            except (duckdb.Error, OutOfTouch, Busy) as error:
                raise TidelineError(f"Reading {copy.table.name} failed: {error}") from None
