"""`tideline sync`: a delivery from one database's tables to another's, with no dbt project."""

import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import duckdb

from tideline.delivery.control import Control, OutOfTime
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import Busy, Database, OutOfTouch
from tideline.delivery.extract import TableCopy
from tideline.delivery.request import Request, Source
from tideline.delivery.run import Delivery
from tideline.delivery.settings import Settings
from tideline.delivery.urls import Url, parse_url
from tideline.errors import TidelineError


def locate(argument: str, origin: str, default: Callable[[], Url]) -> tuple[Url, str]:
    """The database and table that a URL, or a bare table name, stands for."""
    if ":" not in argument and "@" not in argument:
        return default(), argument
    url = parse_url(argument, origin)
    if not url.table:
        raise TidelineError(
            f"{origin} names no table. Write mysql://…/database/table or sqlite:///path?table=name."
        )
    return url, url.table


def sync(
    source_url: Url, target_url: Url, request: Request, settings: Settings, control: Control
) -> bool:
    """Each `relation` of the request names a table in `source_url`. False: the budget ran out."""
    with ExitStack() as stack:
        spill = stack.enter_context(tempfile.TemporaryDirectory(prefix="tideline-"))
        duck = stack.enter_context(_open_duckdb(spill))
        try:
            database = stack.enter_context(connect(source_url, control, read_only=True))
            copies = [
                TableCopy(duck.cursor(), database, source.relation, into=f"source_{number}")
                for number, source in enumerate(request.sources)
            ]
            sources = [
                _described(database, *one) for one in zip(request.sources, copies, strict=True)
            ]
            has_final_types = [copy.create_empty() for copy in copies]
            # The sources are copied while the targets are read back.
            background = stack.enter_context(ThreadPoolExecutor(1))
            stack.callback(control.stop.set)
            filling = background.submit(_fill, database, copies, control)
            if not all(has_final_types):
                filling.result()
        except OutOfTime:
            control.log(f"Stopped at the time budget while waiting for {source_url}.")
            return False
        parent, *related = (replace(source, wait_for_rows=filling.result) for source in sources)
        request = replace(request, parent=parent, related=tuple(related))
        return Delivery(duck, target_url, request, settings, control).run()


def _described(database: Database, source: Source, copy: TableCopy) -> Source:
    table = copy.table
    incidental = [
        column.name
        for column in table.columns
        if column.is_incidental
        and not any(
            k.parent == table.id and column.name in k.referenced for k in database.foreign_keys
        )
    ]
    keys = [key for key in table.row_keys if not set(key.columns) & set(incidental)]
    if keys and keys[0].is_primary:
        keys = keys[:1]
    own_keys = tuple(key.columns for key in keys)
    return replace(source, relation=copy.into, own_keys=own_keys, incidental=tuple(incidental))


def _fill(database: Database, copies: Sequence[TableCopy], control: Control) -> None:
    """Copy every table as of one moment, and disconnect."""
    with database:
        for copy in copies:
            try:
                if copy is copies[0]:
                    database.hold_snapshot()
                copy.fill(control.check)
            except (duckdb.Error, OutOfTouch, Busy) as error:
                raise TidelineError(f"Reading {copy.table.name} failed: {error}") from None


def _open_duckdb(spill: str) -> duckdb.DuckDBPyConnection:
    memory = os.environ.get("TIDELINE_MEMORY") or "2GB"
    try:
        return duckdb.connect(
            config={
                "memory_limit": memory,
                "temp_directory": spill,
                "preserve_insertion_order": False,
            }
        )
    except duckdb.Error:
        raise TidelineError(
            f"TIDELINE_MEMORY is {memory!r}, but must be a size such as 2GB."
        ) from None
