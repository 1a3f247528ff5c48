"""`tideline sync`: a delivery from one database's table to another's, with no dbt project."""

import os
import tempfile
from collections.abc import Callable

import duckdb

from tideline.delivery.control import Control
from tideline.delivery.databases import connect
from tideline.delivery.extract import copy_table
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
    with connect(url, read_only=True) as database:
        is_new = database.describe(name) is None
    with tempfile.TemporaryDirectory(prefix="tideline-") as spill, _open_duckdb(spill) as duck:
        try:
            copied = copy_table(duck, *source, into="source", check=control.check)
        except duckdb.Error as error:
            raise TidelineError(f"{source[1]} in {source[0]} cannot be read: {error}") from None
        key = copied.row_keys[0].columns if is_new and copied.row_keys else ()
        return Delivery(duck, url, Request(Source("source", name, key)), settings, control).run()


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
