"""The warehouse as a file: waiting for its lock, keeping it private, and lending it out."""

import fcntl
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import duckdb

from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError

BRIEF_WAIT_SECONDS = 10
# What DuckDB has attached in the warehouse's place, since it needs some database.
STAND_IN = "tideline_stand_in"


def when_free[T](path: Path, opening: Callable[[], T], give_up: Callable[[], bool]) -> T:
    """Call `opening` until no other process holds the file."""
    while True:
        try:
            return opening()
        except duckdb.IOException as error:
            if "Could not set lock" not in str(error):
                raise
            if give_up():
                pid = re.search(r"\(PID ([1-9]\d*)\)", str(error))
                holder = f"process {pid[1]}" if pid else "another process"
                raise TidelineError(
                    f"The warehouse {path} is busy: {holder} has it open."
                    " Run this again when that has ended."
                ) from None
            time.sleep(0.25)


class Warehouse:
    """The database that `connection` was opened on. It need not be a file."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        [(name, path)] = connection.execute(
            "select database_name, path from duckdb_databases()"
            " where database_name = current_database()"
        ).fetchall()
        self._name = identifier(name)
        self.path = Path(path).absolute() if path and Path(path).is_file() else None
        self.is_lent = False
        self._was_lent = False
        self._spill: _SpillFolder | None = None

    def make_private(self) -> None:
        """Only the owner may read the file, its log of writes and what spills from memory."""
        if self.path is None:
            return
        with suppress(PermissionError):  # It is someone else's, who has chosen to share it.
            self.path.chmod(self.path.stat().st_mode & 0o700)
        self.keep_log_private()
        [(chosen,)] = self._connection.execute(
            "select current_setting('temp_directory')"
        ).fetchall()
        if chosen and not Path(chosen).name.startswith(_SpillFolder.PREFIX):
            self._spill = _SpillFolder(Path(chosen).absolute())
            # DuckDB refuses if the caller's own connection has spilled already.
            with suppress(duckdb.NotImplementedException):
                self._connection.execute(f"set temp_directory = {quoted(str(self._spill.path))}")

    def keep_log_private(self) -> None:
        """DuckDB deletes its log at each checkpoint, and would let anyone read the next one."""
        if not (log := self._log):
            return
        with suppress(OSError):
            try:
                if log.stat().st_mode & 0o077:
                    log.chmod(0o600)
            except FileNotFoundError:
                log.touch(0o600, exist_ok=False)

    def drop_empty_log(self) -> None:
        """One that is left would look like a crash."""
        with suppress(OSError):
            if (log := self._log) and not log.stat().st_size:
                log.unlink()

    @property
    def _log(self) -> Path | None:
        return Path(f"{self.path}.wal") if self.path and not self.is_lent else None

    def cursor(self) -> duckdb.DuckDBPyConnection:
        cursor = self._connection.cursor()
        self.prepare(cursor)
        return cursor

    def prepare(self, cursor: duckdb.DuckDBPyConnection) -> None:
        """A new cursor starts in the database that has been attached for longest."""
        self.keep_log_private()
        if self._was_lent:
            # To cancel a run, dbt opens cursors even while the warehouse is lent.
            with suppress(duckdb.CatalogException):
                self.enter(cursor)

    def enter(self, cursor: duckdb.DuckDBPyConnection) -> None:
        cursor.execute(f"use {self._name}")

    @property
    def can_be_lent(self) -> bool:
        return self._spill is not None

    @contextmanager
    def scratch(self) -> Iterator[str]:
        """The name of an empty database, which stays attached while the warehouse is lent."""
        assert self._spill
        name = f"tideline_{uuid4().hex}"
        path = self._spill.path / f"{name}.duckdb"
        with self._connection.cursor() as duck:
            duck.execute(f"attach {quoted(str(path))} as {name} (storage_version 'latest')")
            try:
                yield name
            finally:
                with suppress(duckdb.Error):
                    duck.execute(f"detach {name}")
                path.unlink(missing_ok=True)

    def lend(self) -> None:
        """Let go of the file's lock. No cursor may use the warehouse until `take_back`."""
        if not self.is_lent:
            self._connection.execute(
                f"attach ':memory:' as {STAND_IN}; use {STAND_IN}; detach {self._name}"
            )
            self.is_lent = self._was_lent = True

    def take_back(self, give_up: Callable[[], bool]) -> None:
        if self.is_lent and self.path:
            attach = f"attach {quoted(str(self.path))} as {self._name}"
            when_free(self.path, lambda: self._connection.execute(attach), give_up)
            self._connection.execute(f"use {self._name}; detach {STAND_IN}")
            self.is_lent = False
            self.keep_log_private()


class _SpillFolder:
    """A private folder for one process. DuckDB's own names would clash between two."""

    PREFIX = "tideline-"

    def __init__(self, parent: Path) -> None:
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder = tempfile.TemporaryDirectory(
            prefix=self.PREFIX, dir=parent, ignore_cleanup_errors=True
        )
        self.path = Path(self._folder.name)
        # The lock ends with the process, so a folder without one was left by a run that was killed.
        self._lock = (self.path / "lock").open("w")
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        for other in parent.glob(f"{self.PREFIX}*/lock"):
            with suppress(OSError), other.open() as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(other.parent)
