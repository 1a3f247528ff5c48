"""What `tideline sync` shows: log lines, a progress bar on a terminal, and JSON for programs."""

import json
import os
import sys
import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from tideline.delivery.control import Progress
from tideline.delivery.request import Counts

BAR = "{percentage:3.0f}%|{bar}| {desc}"


class Report:
    def __init__(self, as_json: bool, started: float) -> None:
        self.started, self._as_json = started, as_json
        self.counts: Mapping[str, Counts] = {}
        self.on_progress = self._move_bar if sys.stderr.isatty() else None
        self._bar: Any = None

    def log(self, line: str) -> None:
        self._close_bar()
        print(line, file=sys.stderr if self._as_json else sys.stdout, flush=True)

    def warn(self, line: str) -> None:
        self._close_bar()
        print(line, file=sys.stderr)

    def end(self, outcome: str, error: str | None = None) -> None:
        self._close_bar()
        if self._as_json:
            tables = [asdict(counts) for counts in self.counts.values()]
            totals = {
                name: sum(table[name] for table in tables)
                for name in ("inserted", "updated", "deleted", "remaining")
            }
            seconds = round(time.monotonic() - self.started, 3)
            ending = {"seconds": seconds, "error": error}
            print(json.dumps({"outcome": outcome, **totals, "tables": tables, **ending}))

    def _move_bar(self, progress: Progress) -> None:
        from tqdm import tqdm  # Only a terminal pays for it.

        if self._bar is None:
            # Left to itself, tqdm draws nothing on a terminal that gives its size as 0.
            width, height = os.get_terminal_size(sys.stderr.fileno())
            self._bar = tqdm(
                bar_format=BAR, leave=False, ncols=(width or 80) - 1, nrows=height or 24
            )
        left = "?" if progress.seconds_left is None else tqdm.format_interval(progress.seconds_left)
        self._bar.total, self._bar.n = progress.total, progress.written
        self._bar.set_description_str(
            f"{progress.written:,} of {progress.total:,}, {progress.pace}, {left} left"
        )

    def _close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
