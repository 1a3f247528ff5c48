"""A run's link to whoever started it: its log, its clock, and the request to stop."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from tideline.errors import TidelineError

LOG_SECONDS = 10
# How long a database may take over an answer once the run is to end.
LAST_ANSWER_SECONDS = 3


class Interrupted(TidelineError):
    def __init__(self) -> None:
        super().__init__("The delivery was interrupted. The next run finishes it.")


class OutOfTime(Exception):
    """The budget is used up. This ends a delivery cleanly."""


@dataclass(frozen=True)
class Progress:
    written: int
    total: int
    # Changes a second.
    rate: float
    # None until something is written.
    seconds_left: float | None

    @property
    def pace(self) -> str:
        return f"{self.rate:,.0f} rows/s" if self.rate >= 10 else f"{self.rate:.2g} rows/s"


@dataclass
class Control:
    log: Callable[[str], None]
    # For what a person should see even in a quiet run.
    warn: Callable[[str], None]
    # When the budget runs out, by `time.monotonic`.
    deadline: float | None = None
    # Shows the progress, in place of the log.
    on_progress: Callable[[Progress], None] | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    _logged_at: dict[str, float] = field(default_factory=dict)

    def check(self) -> None:
        if self.stop.is_set():
            raise Interrupted

    def reason_to_end(self) -> Exception | None:
        if self.stop.is_set():
            return Interrupted()
        return OutOfTime() if self.deadline and time.monotonic() > self.deadline else None

    def sleep(self, seconds: float) -> None:
        self.stop.wait(max(seconds, 0))
        self.check()

    def log_sparingly(self, topic: str, message: str) -> None:
        now = time.monotonic()
        if topic not in self._logged_at or now - self._logged_at[topic] >= LOG_SECONDS:
            self._logged_at[topic] = now
            self.log(message)


def backoff(patience: float) -> Iterator[float]:
    """Growing pauses between attempts, until `patience` seconds after the first was asked for."""
    give_up, pause = time.monotonic() + patience, 0.05
    while time.monotonic() < give_up:
        yield pause
        pause = min(2 * pause, 2.0)
