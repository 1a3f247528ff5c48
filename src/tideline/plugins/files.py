"""Gives SQL what it cannot do to a folder: list it exactly, verify its files, read their heads."""

import gc
import sys
from typing import Any

import duckdb
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin

from tideline.delimited import find_layout
from tideline.files import Listing, inspect_files, list_files
from tideline.folders import data_folder, state_folder

LISTING = (
    "struct(folder text, file_name text, path text, read_path text, byte_count bigint,"
    " modified_at timestamp, signature text)[]"
)
INSPECTION = "struct(path text, checksum text, problem text)[]"
LAYOUT = "struct(separator text, line_end text, head text[], header text[], problem text)"


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # dbt has loaded its manifest by now, and Python would search it for garbage at every model.
        gc.freeze()
        gc.set_threshold(20_000)
        # A thread that reads files would otherwise wait 5 ms for every chunk while dbt renders SQL.
        sys.setswitchinterval(0.0005)

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        state_folder().mkdir(parents=True, exist_ok=True)

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        text = conn.sqltype("text")
        conn.create_function("missing_data_folder", _missing_data_folder, [], text)
        conn.create_function(
            "list_source_files", _list_source, [text], conn.sqltype(LISTING), side_effects=True
        )
        conn.create_function(
            "inspect_files",
            inspect_files,
            [conn.list_type(text), conn.sqltype("integer")],
            conn.sqltype(INSPECTION),
            side_effects=True,
        )
        conn.create_function(
            "find_delimited_layout", find_layout, [text, conn.list_type(text)], conn.sqltype(LAYOUT)
        )


def _missing_data_folder() -> str:
    return "" if data_folder().is_dir() else str(data_folder())


def _list_source(source: str) -> list[Listing]:
    return list_files(data_folder() / source)
