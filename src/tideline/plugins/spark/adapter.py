"""What macros may call on Spark: the plugins, over a DuckDB on dbt's own machine.

Rows pass between the two as Parquet in the state folder, which the executors must see too.
"""

import glob
import json
import re
import shutil
import tempfile
import threading
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.base.meta import available
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.adapters.spark import impl
from dbt_common.exceptions import DbtRuntimeError

from tideline.delivery.values import quoted
from tideline.folders import state_folder
from tideline.plugins import database, files, publishing
from tideline.plugins.spark.connections import Connections
from tideline.plugins.spark.dumps import SparkWarehouse
from tideline.publishing.marts import parquet_pattern


class SparkAdapter(impl.SparkAdapter):
    """Named as its parent, because dbt finds the version by the name."""

    ConnectionManager = Connections
    DumpWarehouse = SparkWarehouse

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._folder = state_folder() / "spark"
        self._database = database.Plugin("database", {})
        self._plugins = {
            "database": self._database,
            "files": files.Plugin("files", {}),
            "publishing": publishing.Plugin("", {}),
        }
        self._opening = threading.Lock()
        self._duck: duckdb.DuckDBPyConnection | None = None

    @available
    def store_relation(self, plugin: str, relation: Any, *arguments: Any) -> None:
        """As in dbt-duckdb. The last argument is the macro's call."""
        self._cursor().close()
        self._plugins[plugin].store(TargetConfig(relation, [], config=arguments[-1]))

    @available
    def local_rows(self, sql: str) -> list[Any]:
        rows = self._run(f"select to_json(_row) from ({sql}\n) as _row")
        return [json.loads(row) for (row,) in rows]

    @available
    def local_query(self, sql: str, name: str | None) -> str:
        """Write a query's rows where Spark can read them. Named rows outlast the run."""
        path = (self._folder if name else Path(self.new_folder())) / f"{name or 'rows'}.parquet"
        self._run(f"copy ({sql}\n) to {quoted(str(path))} (format parquet)")
        return _spark_path(path)

    @available
    def new_folder(self) -> str:
        """An empty folder, which lasts until the next run."""
        self._cursor().close()
        folder = Path(tempfile.mkdtemp(prefix="rows-", dir=self._folder / "exchange"))
        folder.chmod(folder.parent.stat().st_mode)  # Executors may be another user's.
        return str(folder)

    @available
    def read_folder(self, folder: str) -> str:
        return f"read_parquet({parquet_pattern(Path(folder))}, hive_partitioning = false)"

    @available
    def first_file(self, folder: str) -> dict[str, str]:
        path = str(min(Path(folder).glob("*.parquet")))
        return {"path": path, "read_path": glob.escape(path)}

    @available
    def link_files(self, paths: list[str]) -> str:
        """A folder that holds these files under plain names, numbered from 1."""
        folder = Path(self.new_folder())
        for number, path in enumerate(paths, start=1):
            name = re.sub(r"[^a-z0-9.]", "-", Path(path).name.lower())[-200:]
            (folder / f"{number}-{name}").symlink_to(path)
        return _spark_path(folder)

    def cancel_open_connections(self) -> Any:
        self._database.interrupt()
        return super().cancel_open_connections()  # type: ignore[no-untyped-call]

    def cleanup_connections(self) -> None:
        """Frees the state folder for the next invocation, which may be in this process."""
        super().cleanup_connections()
        if self._duck is not None:
            self._duck.close()
            self._duck = None

    def _run(self, sql: str) -> list[Any]:
        with self._cursor() as cursor:
            try:
                return cursor.execute(sql).fetchall()
            except duckdb.Error as error:
                raise DbtRuntimeError(str(error)) from None

    def _cursor(self) -> duckdb.DuckDBPyConnection:
        with self._opening:
            if self._duck is None:
                self._duck = self._open()
            return self._duck.cursor()

    def _open(self) -> duckdb.DuckDBPyConnection:
        """It holds the delivery log, and its lock keeps a second build out."""
        self._folder.mkdir(parents=True, exist_ok=True)
        settings = {
            "memory_limit": self.config.credentials.memory_limit,
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
        }
        try:
            duck = duckdb.connect(self._folder / "local.duckdb", config=settings)
        except duckdb.IOException as error:
            raise DbtRuntimeError(f"Is another dbt running on this state folder? {error}") from None
        duck.execute("set global TimeZone = 'UTC'")
        # Macros that refuse input spell it as Spark does, in queries that run here too.
        duck.execute("create or replace macro raise_error(message) as error(message)")
        shutil.rmtree(self._folder / "exchange", ignore_errors=True)
        (self._folder / "exchange").mkdir(exist_ok=True)
        files.Plugin("files", {}).configure_connection(duck)
        self._database.configure_connection(duck)
        self._database.configure_cursor(duck)
        return duck


def _spark_path(path: Path) -> str:
    return "`file:" + str(path).replace("`", "``") + "`"
