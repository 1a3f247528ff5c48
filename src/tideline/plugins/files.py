"""Gives SQL what it cannot do to a folder: list it exactly, verify its files, read their heads."""

import gc
import sys
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin

from tideline.delimited import find_layout
from tideline.errors import TidelineError
from tideline.files import Listing, inspect_files, list_files
from tideline.folders import data_folder, state_folder

LISTING = (
    "struct(folder text, file_name text, path text, read_path text, byte_count bigint,"
    " modified_at timestamp, signature text, may_be_data boolean, is_parquet boolean,"
    " fault text)[]"
)
INSPECTION = "struct(path text, checksum text, problem text)[]"
LAYOUT = "struct(separator text, line_end text, head text[], header text[], problem text)"


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # Only on request, since the process may be a scheduler's and not dbt's own.
        if plugin_config.get("tune_python"):
            # dbt has loaded its manifest, which Python would search for garbage at every model.
            gc.freeze()
            gc.set_threshold(20_000)
            # A thread that reads files would wait 5 ms for every chunk while dbt renders SQL.
            sys.setswitchinterval(0.0005)

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        if Path(creds.path).absolute().parent == state_folder():
            state_folder().mkdir(parents=True, exist_ok=True)

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        text = conn.sqltype("text")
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


def _list_source(source: str) -> list[Listing]:
    if not data_folder().is_dir():
        raise TidelineError(
            f"TIDELINE_DATA names the folder {data_folder()}, which does not exist."
            " Set it to the folder that holds your dumps."
        )
    return list_files(data_folder() / source)
