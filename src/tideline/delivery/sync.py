"""`tideline sync`: a delivery from one database's table to another's, with no dbt project."""

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import duckdb

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Busy, OutOfTouch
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
    source: tuple[Url, str], target: tuple[Url, str], settings: Settings, control: Control
) -> bool:
    """Make the target table equal to the source. False means that the budget ran out first."""
    url, name = target
    with (
        tempfile.TemporaryDirectory(prefix="tideline-") as spill,
        _open_duckdb(spill) as duck,
        ThreadPoolExecutor(1) as background,
    ):
        copy = TableCopy(duck.cursor(), *source, into="source")
        has_final_types = copy.create_empty()
        # The source is copied while the target is read back.
        filling = background.submit(_fill, copy, control)
        key = copy.table.row_keys[0].columns if copy.table.row_keys else ()
        parent = Source("source", name, new_key=key, wait_for_rows=filling.result)
        try:
            if not has_final_types:
                filling.result()
            return Delivery(duck, url, Request(parent), settings, control).run()
        finally:
            control.stop.set()


def _fill(copy: TableCopy, control: Control) -> None:
    try:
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
