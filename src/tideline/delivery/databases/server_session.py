"""What connections to servers share: they stay alive, and never outwait the run."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from tideline.delivery.control import LAST_ANSWER_SECONDS, Control, OutOfTime
from tideline.delivery.urls import ServerUrl
from tideline.errors import TidelineError

CONNECT_SECONDS = 5
PING_SECONDS = 5
# The server ends a session that stops pinging, so a machine that died cannot keep the lock.
IDLE_SECONDS = 60


class ServerSession(ABC):
    driver_error: type[Exception]

    def __init__(self, url: ServerUrl, control: Control, timeout: float = 3600) -> None:
        """A server that is silent for `timeout` seconds counts as lost."""
        self.url, self._control, self._timeout = url, control, timeout
        self._in_use = threading.RLock()
        self._closed = threading.Event()
        self._asked_at: float | None = None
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
    def query(self, sql: str) -> Sequence[Sequence[Any]]: ...

    @abstractmethod
    def _connect(self) -> None: ...

    @abstractmethod
    def _disconnect(self) -> None: ...

    @abstractmethod
    def _cut(self) -> None:
        """End another thread's wait for the server."""

    @abstractmethod
    def _translated(self, error: Any) -> TidelineError: ...

    def close(self) -> None:
        self._closed.set()
        if not self._in_use.acquire(timeout=1):  # A ping is waiting for a silent server.
            self._cut()
            self._in_use.acquire()
        with suppress(self.driver_error, AttributeError):  # It may never have connected.
            self._disconnect()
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
            except self.driver_error as error:
                raise self._cut_for or self._translated(error) from None
            finally:
                self._asked_at = outer
