"""One connection: its queries, transactions and locks. A driver's errors become tideline's here."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import Any, Protocol

from tideline.delivery.control import LAST_ANSWER_SECONDS, Control, OutOfTime
from tideline.delivery.databases.base.errors import OutOfTouch
from tideline.delivery.databases.base.statements import Statement
from tideline.delivery.urls import ServerUrl, Url
from tideline.errors import TidelineError

CONNECT_SECONDS = 5
PING_SECONDS = 5
# The server ends a session that stops pinging, so a machine that died cannot keep the lock.
IDLE_SECONDS = 60


class Session(ABC):
    """Works over any driver that follows Python's database API."""

    url: Url
    max_statement_bytes = 900_000_000
    # The server's limit on the time of one statement.
    max_statement_seconds = math.inf
    takes_parallel_writers = False
    _begin: Sequence[str] = ("begin",)
    _connection: Any
    _driver_errors: tuple[type[Exception], ...]
    # When the question that is still unanswered was asked.
    _asked_at: float | None = None

    @abstractmethod
    def close(self) -> None:
        """Disconnect, which releases every lock."""

    @abstractmethod
    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        """Claim the tables among tideline's runs. Writer 0 waits for all of another's writers."""

    def query(self, sql: str) -> Sequence[Sequence[Any]]:
        with self._cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall()) if cursor.description else []

    def records(self, sql: str) -> list[dict[str, Any]]:
        """Rows by the lower-case names of their columns."""
        with self._cursor() as cursor:
            cursor.execute(sql)
            names = [column[0].lower() for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def write(self, statements: Sequence[Statement]) -> None:
        """Run one transaction, and roll it back if a value did not arrive unchanged."""
        is_whole = self._needs_begin(statements)
        with self._cursor() as cursor, self._transaction(cursor) if is_whole else nullcontext():
            for statement in statements:
                self._asked_at = time.monotonic()
                self._execute(cursor, statement)
                if max(cursor.rowcount, 0) < statement.least_rows:
                    raise OutOfTouch(f"Rows in {self.url} changed during the delivery.")

    def _needs_begin(self, statements: Sequence[Statement]) -> bool:
        return all(statement.is_transactional for statement in statements)

    @contextmanager
    def _transaction(self, cursor: Any) -> Iterator[None]:
        try:
            for sql in self._begin:
                cursor.execute(sql)
            yield
            self._connection.commit()
        except BaseException:
            with suppress(*self._driver_errors):
                self._connection.rollback()
            raise

    def _execute(self, cursor: Any, statement: Statement) -> None:
        cursor.execute(statement.sql)

    @abstractmethod
    def _translated(self, error: Any) -> TidelineError:
        """A driver's error as one of `errors`, or as a plain one."""

    @contextmanager
    def _cursor(self, *kind: Any) -> Iterator[Any]:
        with self._asking(), closing(self._connection.cursor(*kind)) as cursor:
            yield cursor

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except self._driver_errors as error:
            raise self._translated(error) from None


class ServerSession(Session):
    """Keeps its connection alive, and never waits for the server longer than the run may."""

    url: ServerUrl
    takes_parallel_writers = True

    def __init__(self, url: ServerUrl, control: Control, timeout: float = 3600) -> None:
        """A server that is silent for `timeout` seconds counts as lost."""
        self.url, self._control, self._timeout = url, control, timeout
        self._in_use = threading.RLock()
        self._closed = threading.Event()
        self._cut_for: Exception | None = None
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            with self._asking():
                self._connect()
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._keep_alive, daemon=True).start()

    @abstractmethod
    def _connect(self) -> None:
        """Open `_connection`, and give it settings that do not depend on the server's defaults."""

    @abstractmethod
    def _cut(self) -> None:
        """End another thread's wait for the server."""

    def close(self) -> None:
        self._closed.set()
        if not self._in_use.acquire(timeout=1):  # A ping is waiting for a silent server.
            self._cut()
            self._in_use.acquire()
        with suppress(*self._driver_errors, AttributeError):  # It may never have connected.
            self._connection.close()
        self._in_use.release()

    def _keep_alive(self) -> None:
        while not self._closed.wait(PING_SECONDS):
            # A fault shows at the next real statement.
            with suppress(TidelineError, OutOfTime):
                self.query("select 0")

    def _watch(self) -> None:
        """Once the run is to end, cut the connection if the server leaves a question unanswered."""
        while not self._closed.wait(0.25):
            asked_at = self._asked_at
            silence = time.monotonic() - asked_at if asked_at else 0
            if silence > LAST_ANSWER_SECONDS:
                self._cut_for = self._control.reason_to_end()
            if silence > (LAST_ANSWER_SECONDS if self._cut_for else self._timeout):
                self._cut()

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Takes the connection, times the wait for the server, and translates driver errors."""
        with self._in_use:
            outer, self._asked_at = self._asked_at, time.monotonic()
            try:
                yield
            except self._driver_errors as error:
                raise self._cut_for or self._translated(error) from None
            finally:
                self._asked_at = outer


class Replica(Protocol):
    """A connection to a replica of the target."""

    def trouble(self, max_lag: float) -> str | None:
        """Why writes must wait for it, such as "has stopped"."""

    def close(self) -> None: ...
