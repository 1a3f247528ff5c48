"""How a staging model reaches the reader of files."""

import json
import threading
from typing import Any

import duckdb
from dbt_common.exceptions import DbtRuntimeError

from tideline.errors import TidelineError
from tideline.reading import Dialect, Options, Refusal
from tideline.reading.formats import explain
from tideline.reading.parts import Scratch
from tideline.reading.scans import Request, Scans
from tideline.reading.table import Table
from tideline.reading.values import TIME_MACRO_NAMES, time_macros

TIME_MACROS = time_macros(Dialect())
ADVICE = "Nothing was loaded. Correct the file or remove it, then run dbt build."

# For each source, its copies and its files. They last until it is read again or the process ends.
_opened: dict[str, tuple[Scratch, list[Table]]] = {}
_opening = threading.Lock()


def add_functions(conn: duckdb.DuckDBPyConnection) -> None:
    conn.create_function("scan_source_files", _scan, ["text"], "text", side_effects=True)


class ReadingCursor:
    """Has the macros that read times, and gives the line and the cause where a scan fails."""

    def __init__(self, cursor: Any) -> None:
        self._cursor, self._has_macros = cursor, False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)

    def execute(self, sql: str, *arguments: Any, **options: Any) -> Any:
        # dbt opens a cursor for each model, and few need these, which are slow to parse.
        if not self._has_macros and any(name in sql for name in TIME_MACRO_NAMES):
            self._cursor.execute(TIME_MACROS)
            self._has_macros = True
        try:
            return self._cursor.execute(sql, *arguments, **options)
        except (duckdb.InvalidInputException, duckdb.NotImplementedException) as error:
            if "Nothing was loaded" in str(error):  # The model has said it.
                raise
            with _opening:
                tables = [table for _, tables in _opened.values() for table in tables]
            try:
                explain([table for table in tables if table.scanned.pattern in sql], error)
            except Refusal as refusal:
                raise DbtRuntimeError(f"{refusal}. {ADVICE}") from None
            raise


def _scan(call: str) -> str:
    asked = json.loads(call)
    folder = asked["files"][0]["folder"]
    given_as = f"{{name}}: {{value}} in the var reading, under {folder}"
    try:
        options = Options.from_declaration(asked["options"].get(folder) or {}, given_as)
        request = Request(asked["columns"], asked["required"], asked["defaults"], options)
        scans = Scans(asked["files"], request, scratch := Scratch())
        answer = scans.for_spark() if asked["on_spark"] else scans.for_duckdb()
    except TidelineError as error:
        return json.dumps({"problem": f"{error}. {ADVICE}"})
    with _opening:
        _opened[folder] = scratch, scans.tables
    return json.dumps(answer)
