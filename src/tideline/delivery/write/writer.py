"""The one write path: planned changes go out as short transactions, at the pacer's speed."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from operator import itemgetter
from queue import SimpleQueue
from timeit import repeat

from tideline.delivery.compare.changes import Changes, Row
from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.unused_sets import plan_pruning
from tideline.delivery.control import Control, OutOfTime, backoff
from tideline.delivery.databases.base import Busy, Database, OutOfTouch, Statement
from tideline.delivery.settings import Settings
from tideline.delivery.write.pacing import Pacer
from tideline.delivery.write.replicas import Replicas
from tideline.delivery.write.tally import Tally

REPORT_SECONDS = 1
PARALLEL_FROM_ROWS = 20_000
# Without an index a statement costs a scan however few rows it names: small batches only add scans.
ROWS_PER_SCAN = 20_000
# A row-based replica does scan once for each row, and can be waited for only between batches.
ROWS_PER_GENTLE_SCAN = 500


class Writer:
    """Writes one plan's changes over `database`, which holds the lock."""

    def __init__(
        self,
        database: Database,
        open_writer: Callable[[int], Database | None],
        pacer: Pacer,
        replicas: Replicas,
        settings: Settings,
        control: Control,
    ) -> None:
        self._database, self._open_writer, self._pacer = database, open_writer, pacer
        self._replicas, self._settings, self._control = replicas, settings, control
        self._sent = 0
        pacer.keep_under(database.session.max_statement_seconds)
        # Called between batches, with a connection that is free.
        self.report: Callable[[Database], None] = lambda _: None

    def execute(self, statements: Sequence[Statement], database: Database | None = None) -> float:
        """Run one transaction, again after a deadlock or lock wait. Gives the seconds it took."""
        pauses = backoff(self._settings.patience)
        while True:
            started = time.monotonic()
            try:
                (database or self._database).session.write(statements)
                return time.monotonic() - started
            except Busy as error:
                if (pause := next(pauses, None)) is None:
                    raise
                self._control.log_sparingly("busy", f"{error} Trying again.")
                self.wait(pause)

    def execute_each(self, transactions: Iterable[Sequence[Statement]]) -> None:
        for transaction in transactions:
            self.execute(transaction)

    def wait(self, seconds: float) -> None:
        if self._pacer.is_out_of_time(time.monotonic() + seconds):
            raise OutOfTime
        self._control.sleep(seconds)

    def wait_for_replicas(self) -> None:
        while reason := self._replicas.reason_to_wait():
            self._control.log_sparingly("replicas", f"Waiting: {reason}.")
            self.wait(0.25)

    def prune(self, parent: Plan, sets: Sequence[Plan], tally: Tally) -> None:
        """Delete the sets that no parent points to, once readers of the old parents are done."""
        safe_from = time.monotonic() + self._settings.grace
        prunings = plan_pruning(parent.pair, sets)
        for plan, changes in zip(sets, prunings, strict=True):
            counts = tally.tables[plan.name]
            counts.row_count += counts.remaining - len(changes)  # Sets still in use stay.
            counts.remaining = len(changes)
        for changes in filter(None, prunings):
            self.wait(safe_from - time.monotonic())
            self.apply(changes, tally)

    def apply(self, changes: Changes, tally: Tally) -> None:
        """Send the changes in order, adding to `tally` those that were committed."""
        if not changes:
            return
        round_trip = self._round_trip
        with self._connections(changes) as (idle, width), ThreadPoolExecutor(width) as threads:
            pending: deque[tuple[Future[float], Counter[int]]] = deque()

            def count_oldest() -> None:
                future, sent = pending.popleft()
                batch = [(changes.actions[number], count) for number, count in sent.items()]
                try:
                    self._pacer.observe(sent.total(), future.result())
                except OutOfTouch:
                    tally.add_doubtful(batch)
                    raise
                tally.add(batch)

            def send(statements: list[Statement], database: Database) -> float:
                """Gives the server's seconds. A smaller batch would travel for just as long."""
                try:
                    travel = round_trip * len(["begin", *statements, "commit"])
                    return self.execute(statements, database) - travel
                finally:
                    idle.put(database)

            try:
                # The next batch is put together while the server applies the last.
                for rows in self._batches(changes):
                    statements = changes.statements(self._database, rows)
                    sent = Counter(map(itemgetter(0), rows))
                    database = idle.get()
                    while pending and (width == 1 or pending[0][0].done()):
                        count_oldest()
                    self._wait_for_turn(database)
                    pending.append((threads.submit(send, statements, database), sent))
                    self._sent += sum(
                        count for n, count in sent.items() if changes.actions[n].counted is not None
                    )
            finally:
                # Each batch is counted, even after one has failed.
                with ExitStack() as waits:
                    for _ in pending:
                        waits.callback(count_oldest)

    @cached_property
    def _round_trip(self) -> float:
        return min(repeat(lambda: self._database.session.query("select 0"), number=1, repeat=3))

    def _wait_for_turn(self, idle: Database) -> None:
        due = time.monotonic() + self._pacer.pause(self._sent, time.monotonic())
        # One batch goes out however late it is, so that every run gets somewhere.
        if self._sent and self._pacer.is_out_of_time(due):
            raise OutOfTime
        while True:
            self.report(idle)
            self._control.sleep(min(due - time.monotonic(), REPORT_SECONDS))
            if time.monotonic() >= due:
                break
        self.wait_for_replicas()

    def _batches(self, changes: Changes) -> Iterator[list[Row]]:
        is_gentle = self._settings.spread or self._settings.replica_urls
        return changes.batches(
            lambda: self._pacer.batch_size(self._sent, time.monotonic()),
            ROWS_PER_GENTLE_SCAN if is_gentle else ROWS_PER_SCAN,
        )

    @contextmanager
    def _connections(self, changes: Changes) -> Iterator[tuple[SimpleQueue[Database], int]]:
        """Batches go out side by side only when there is a hurry and their order is free."""
        is_parallel = (
            self._database.session.takes_parallel_writers
            and len(changes) >= PARALLEL_FROM_ROWS
            and not changes.is_staged
            and changes.actions[0].layout.is_order_free
            and not changes.actions[0].layout.is_scanned
            and not self._settings.spread
            # An application that polls by the stamp needs the commits in its order.
            and not changes.actions[0].layout.stamp
        )
        idle: SimpleQueue[Database] = SimpleQueue()
        idle.put(self._database)
        with ExitStack() as opened:
            for number in range(1, self._settings.writers if is_parallel else 1):
                if database := self._open_writer(number):
                    idle.put(opened.enter_context(database))
            yield idle, idle.qsize()
