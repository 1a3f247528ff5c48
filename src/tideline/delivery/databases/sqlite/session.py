"""A connection to a SQLite file."""

import fcntl
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any

from tideline.delivery.databases.base import Busy, Duplicate, Statement
from tideline.delivery.databases.base.session import Session
from tideline.delivery.urls import FileUrl
from tideline.errors import TidelineError

BEGIN = ("begin immediate", "pragma defer_foreign_keys = on")
FAULTS = {"database is locked": Busy, "UNIQUE constraint failed": Duplicate}


class SqliteSession(Session):
    url: FileUrl
    _begin = BEGIN
    _driver_errors = (sqlite3.Error, OSError)

    def __init__(self, url: FileUrl, read_only: bool) -> None:
        self.url = url
        self._resources = ExitStack()
        is_new = not url.path.exists()
        with self._asking():
            if is_new and not read_only:
                url.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                ":memory:" if is_new and read_only else url.path,
                timeout=2,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=0,
            )
            self._resources.enter_context(closing(self._connection))
            # SQLite's own parser can miss a float's last digit.
            self._connection.create_function("exact_real", 1, float, deterministic=True)
        self.query("pragma cache_size = -65536")
        self.query("pragma foreign_keys = on")
        if is_new:
            self.query("pragma journal_mode = wal")  # Readers and the writer never wait.

    def close(self) -> None:
        self._resources.close()

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        with self._asking(), ExitStack() as claimed:
            path = self.url.path.resolve()
            for table in sorted(tables):
                lock = path.with_name(f".{path.name}.{table.lower().replace('/', '_')}.lock")
                try:
                    file = claimed.enter_context(lock.open("a"))
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
            self._resources.enter_context(claimed.pop_all())
        return True

    def fetch(self, sql: str, row_count: int) -> Iterator[Sequence[Sequence[Any]]]:
        """A query's rows, so many at a time."""
        with self._asking():
            cursor = self._connection.execute(sql)
            while rows := cursor.fetchmany(row_count):
                yield rows

    def _execute(self, cursor: Any, statement: Statement) -> None:
        cursor.execute(statement.sql.decode())

    def _translated(self, error: Exception) -> TidelineError:
        return FAULTS.get(str(error).partition(":")[0], TidelineError)(f"{self.url}: {error}.")
