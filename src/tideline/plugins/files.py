"""Gives SQL what it cannot do to a source: list it exactly, fetch, verify and peek at its files."""

from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.adapters.events.logging import AdapterLogger
from dbt.adapters.factory import get_adapter_by_type
from dbt_common.exceptions import DbtRuntimeError

from tideline.errors import TidelineError
from tideline.files import Inspection, Listing, inspect_files, list_files
from tideline.folders import data_folder, data_url, state_folder
from tideline.plugins import dumps, process, reading
from tideline.plugins.copies import note_reader, note_tracker
from tideline.storage import copies

logger = AdapterLogger("tideline")

LISTING = (
    "struct(folder text, file_name text, path text, read_path text, byte_count bigint,"
    " modified_at timestamp, signature text, may_be_data boolean, is_parquet boolean,"
    " fault text)[]"
)
INSPECTION = "struct(path text, checksum text, problem text)[]"


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        process.speed_up_dbt_command()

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
            _inspect,
            [conn.list_type(text), conn.sqltype("integer")],
            conn.sqltype(INSPECTION),
            side_effects=True,
        )
        reading.add_functions(conn)

    def modify_cursor(self, cursor: Any) -> Any:
        return reading.ReadingCursor(cursor)

    def store(self, target_config: TargetConfig) -> None:
        """Answers the macros, which pass their call as `config`."""
        call = target_config.config
        if call["macro"] == "dump_books":
            call["answer"] = dumps.answer(call)
            return
        if call["macro"] == "keep_copies_until_read":
            adapter = get_adapter_by_type(call["adapter"])  # type: ignore[no-untyped-call]
            macros = adapter.get_macro_resolver().macros
            note_tracker(call["source"], call["model_id"], call["nodes"], macros)
            return
        for source in copies.by_source(call["paths"]):
            note_reader(source, call["model_id"])
        try:
            copies.fetch(call["paths"], logger.info)
        except TidelineError as error:
            raise DbtRuntimeError(str(error)) from None


def _inspect(paths: list[str], longest_line: int) -> list[Inspection]:
    copies.fetch(paths, logger.info)
    return inspect_files(paths, longest_line)


def _list_source(source: str) -> list[Listing]:
    if url := data_url():
        return copies.RemoteSource(url, source).listings()
    if not data_folder().is_dir():
        raise TidelineError(
            f"TIDELINE_DATA names the folder {data_folder()}, which does not exist."
            " Set it to the folder that holds your dumps."
        )
    return list_files(data_folder() / source)
