"""Telling how far the writing has come: in the log or a bar, and in the status rows."""

import time
from collections.abc import Callable, Mapping
from datetime import timedelta

from tideline.delivery.control import LOG_SECONDS, Control
from tideline.delivery.databases.base import Database
from tideline.delivery.inspect import last_delivery
from tideline.delivery.request import Counts
from tideline.delivery.write.pacing import Pacer

FIRST_LOG_SECONDS = 1
SAVE_SECONDS = 10


class Reporter:
    """It is called only while the writing moves or waits for its turn, so a stall is silence."""

    def __init__(
        self,
        counts: Mapping[str, Counts],
        pacer: Pacer,
        control: Control,
        save: Callable[[Database], None],
    ) -> None:
        self._counts, self._pacer, self._control, self._save = counts, pacer, control, save
        self._written_before = sum(one.written for one in counts.values())
        self._save_seconds = min(
            SAVE_SECONDS, max(1, pacer.spread / 20) if pacer.spread else SAVE_SECONDS
        )
        self._log_at = time.monotonic() + FIRST_LOG_SECONDS
        self._save_at = time.monotonic() + self._save_seconds

    def __call__(self, idle: Database) -> None:
        now, counts = time.monotonic(), self._counts.values()
        written = sum(one.written for one in counts) - self._written_before
        progress = self._pacer.progress(written, sum(one.remaining for one in counts), now)
        if self._control.on_progress:
            self._control.on_progress(progress)
        elif now >= self._log_at and progress.seconds_left is not None:
            self._log_at = now + max(LOG_SECONDS, self._pacer.spread / 100)
            self._control.log(
                f"{progress.written:,} of {progress.total:,} changes written, {progress.pace},"
                f" to end at {moment_in(progress.seconds_left)}"
            )
        if now >= self._save_at:
            self._save_at = now + self._save_seconds
            self._save(idle)


def moment_in(seconds: float) -> str:
    return f"{last_delivery.now() + timedelta(seconds=seconds):%Y-%m-%d %H:%M:%S} UTC"
