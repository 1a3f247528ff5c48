"""How many rows to send, and when. Arithmetic only: the caller passes the time in."""

from dataclasses import dataclass

from tideline.delivery.control import Progress

TRANSACTION_SECONDS = 0.25
FIRST_BATCH = 500
MAX_BATCH = 10_000
# A spread sends a batch about this often, and more often if it is short.
TICK_SECONDS = 1.0
MIN_TICKS = 50
# The share of the time left in a budget that a spread may plan to use.
BUDGET_SHARE = 0.9


@dataclass
class Pacer:
    spread: float
    deadline: float | None
    _transaction_seconds: float = TRANSACTION_SECONDS
    _size: int = FIRST_BATCH
    _end: float | None = None
    _start: float = 0.0
    _seconds_per_row: float = 0.0
    _tick_rows: int = MAX_BATCH

    def keep_under(self, limit: float) -> None:
        """Stay well within the server's limit on the time of a statement."""
        self._transaction_seconds = min(TRANSACTION_SECONDS, limit / 5)

    def shrink(self) -> None:
        self._size = max(1, self._size // 4)

    def begin(self, row_count: int, now: float, reserve: float = 0.0) -> float:
        """Lay the rows out over the seconds that this gives. A new plan keeps the old end."""
        if self._end is None:
            self._end = now + self.spread
            if self.deadline is not None:
                self._end = min(self._end, now + (self.deadline - reserve - now) * BUDGET_SHARE)
        duration = max(self._end - now, 0.0)
        self._start = now
        self._seconds_per_row = duration / max(row_count, 1)
        self._tick_rows = MAX_BATCH
        if duration:
            tick = min(TICK_SECONDS, duration / MIN_TICKS)
            self._tick_rows = max(1, round(tick / self._seconds_per_row))
        return duration

    def batch_size(self, rows_sent: int, now: float) -> int:
        # A spread that has fallen behind catches up with larger batches.
        overdue = 0
        if self._seconds_per_row:
            overdue = int((now - self._start) / self._seconds_per_row) - rows_sent
        return min(self._size, max(self._tick_rows, overdue))

    def pause(self, rows_sent: int, now: float) -> float:
        """The seconds until the next batch is due."""
        return max(0.0, self._start + rows_sent * self._seconds_per_row - now)

    def progress(self, written: int, remaining: int, now: float) -> Progress:
        """A spread ends as planned, unless the server is too slow for that."""
        elapsed = max(now - self._start, written * self._seconds_per_row, 1e-6)
        left = remaining * elapsed / written if written else None
        planned = max(0.0, (self._end or now) - now)
        return Progress(
            written, written + remaining, written / elapsed, left and max(left, planned)
        )

    def observe(self, row_count: int, seconds: float) -> None:
        """Size the next batch by how long the last one took, growing at most twofold."""
        fitting = int(row_count * self._transaction_seconds / max(seconds, 1e-6))
        if seconds > self._transaction_seconds or fitting > self._size:
            self._size = max(1, min(fitting, 2 * self._size, MAX_BATCH))

    def is_out_of_time(self, now: float) -> bool:
        return self.deadline is not None and now + TRANSACTION_SECONDS >= self.deadline
