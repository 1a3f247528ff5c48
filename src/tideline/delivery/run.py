"""One delivery from start to end: lock, plan, guard, write, report.

There is no recovery code. Whenever the target's state is in doubt, the delivery connects again,
takes the lock again and plans from what the target then holds.
"""

import re
import time
from collections.abc import Sequence
from contextlib import closing, suppress

import duckdb

from tideline.delivery import guards, status
from tideline.delivery.control import Control, Interrupted, OutOfTime, backoff
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import Busy, Database, OutOfTouch, Statement
from tideline.delivery.layout import Layout, match
from tideline.delivery.pacing import Pacer
from tideline.delivery.plan import Plan, Planner
from tideline.delivery.plan_keyed import KeyedPlanner
from tideline.delivery.plan_keyless import KeylessPlanner
from tideline.delivery.preview import preview
from tideline.delivery.pruning import plan_pruning, pointer
from tideline.delivery.replicas import Replicas
from tideline.delivery.request import Counts, Request, Source
from tideline.delivery.settings import Settings
from tideline.delivery.swelling import Swelling
from tideline.delivery.urls import Url
from tideline.delivery.writer import Writer
from tideline.errors import TidelineError

# Long enough for the server to notice that a run has died, and to roll its last batch back.
LOCK_SECONDS = 3


class Delivery:
    """`duck` is a connection for this delivery alone: it leaves temporary tables there."""

    def __init__(
        self,
        duck: duckdb.DuckDBPyConnection,
        url: Url,
        request: Request,
        settings: Settings,
        control: Control,
    ) -> None:
        self._duck, self._url, self.request = duck, url, request
        self.settings, self._control = settings, control
        self._sources = [*request.sets, request.parent]
        deadline = control.started + settings.budget if settings.budget else None
        self._pacer = Pacer(settings.spread, deadline)
        self._started_at = status.now()
        self._has_locked = False
        # What has been committed so far, whether or not `run` succeeds.
        self.counts = {source.table: Counts(source.table) for source in self._sources}

    def run(self) -> bool:
        """Deliver, and log the counts. False means that the budget ran out first."""
        try:
            self._until_done()
        except OutOfTime:
            self._log_counts()
            left = sum(counts.remaining for counts in self.counts.values())
            self._control.log(
                f"Stopped at the time budget with {left:,} changes left. The next run goes on."
            )
            return False
        except duckdb.InterruptException:
            raise Interrupted from None
        except duckdb.Error as error:
            cause = re.sub(r"^Invalid Input Error: ", "", str(error))
            untouched = not any(counts.written for counts in self.counts.values())
            raise TidelineError(cause + " Nothing was written." * untouched) from None
        self._log_counts()
        return True

    def _log_counts(self) -> None:
        for counts in self.counts.values():
            self._control.log(f"{'Dry run, ' * self.settings.dry_run}{counts}")

    def _until_done(self) -> None:
        pauses, progress = backoff(self.settings.patience), 0
        while True:
            try:
                with (
                    connect(self._url, read_only=self.settings.dry_run) as database,
                    closing(Replicas(self.settings)) as replicas,
                ):
                    return self._attempt(database, replicas)
            except (OutOfTouch, Busy) as error:
                written = sum(counts.written for counts in self.counts.values())
                if written > progress:
                    pauses, progress = backoff(self.settings.patience), written
                if not self._has_locked or (pause := next(pauses, None)) is None:
                    raise
                if self._pacer.is_out_of_time(time.monotonic() + pause):
                    raise OutOfTime from None
                self._control.log_sparingly("reconnect", f"{error} Planning again.")
                self._control.sleep(pause)

    def _attempt(self, database: Database, replicas: Replicas) -> None:
        if not self.settings.dry_run:
            self._lock(database)
        request = self.request
        book = status.Book(database, request.as_of, self._started_at)
        previous = book.rows.get(request.parent.table)
        guards.refuse_older(previous, request.as_of, self.settings)
        planners = [self._planner(database, one, one.table in book.rows) for one in self._sources]
        for planner in planners[:-1]:
            pointer(planners[-1].layout, planner.layout)
        plans = [
            self._plan(planner, book.rows.get(source.table), is_set=source is not request.parent)
            for planner, source in zip(planners, self._sources, strict=True)
        ]
        swelling = Swelling(self._url, request.parent.table)
        guards.refuse_removal(
            plans[-1], previous, request.as_of, self.settings, swelling.true_size()
        )
        for plan in plans:
            counts = self.counts[plan.layout.table.name]
            counts.row_count = plan.wanted_count
            counts.remaining = len(plan.changes) + plan.unwanted_count

        definitions = _definitions(database, [plan.layout for plan in plans])
        if self.settings.dry_run:
            self.counts = preview(database, definitions, plans, self._control.log)
            return
        writer = Writer(
            database, self._open_writer, self._pacer, replicas, self.settings, self._control
        )

        def record(is_finished: bool) -> None:
            for statement in book.update(plans, self.counts, is_finished):
                writer.execute([statement])

        if definitions or any(plan.changes for plan in plans):
            writer.wait_for_replicas()
            # Listed before it exists, so that a table that tideline created is never unlisted.
            record(is_finished=False)
            for definition in definitions:
                writer.execute([definition])
        if guards.would_swell(plans[-1]):
            swelling.note(plans[-1].wanted_count)
        try:
            self._write(database, writer, planners, plans)
        except (OutOfTime, Interrupted):
            with suppress(OutOfTouch):
                record(is_finished=False)
            raise
        record(is_finished=True)
        swelling.forget()

    def _write(
        self, database: Database, writer: Writer, planners: Sequence[Planner], plans: list[Plan]
    ) -> None:
        """Add sets, change parents, then prune, so that a reader always finds a parent's sets."""
        unwanted = [
            planner
            for planner, plan in zip(planners, plans, strict=True)
            if isinstance(planner, KeyedPlanner) and plan.unwanted_count
        ]
        total = sum(counts.remaining for counts in self.counts.values())
        if total:
            self._control.log(f"Delivering {total:,} changes to {self._url}")
        self._pacer.begin(total, time.monotonic(), 2 * self.settings.grace if unwanted else 0)
        for plan in plans:
            writer.apply(plan.changes, self.counts[plan.layout.table.name])
        if unwanted:
            self._prune(database, writer, plans[-1].layout, unwanted)

    def _prune(
        self, database: Database, writer: Writer, parent: Layout, sets: list[KeyedPlanner]
    ) -> None:
        safe_from = time.monotonic() + self.settings.grace
        prunings = plan_pruning(self._duck, database, parent, sets, self._control.check)
        for changes in prunings:
            counts = self.counts[changes.layout.table.name]
            counts.row_count += counts.remaining - len(changes)  # Sets still in use stay.
            counts.remaining = len(changes)
        for changes in filter(None, prunings):
            writer.wait(safe_from - time.monotonic())
            writer.apply(changes, self.counts[changes.layout.table.name])

    def _lock(self, database: Database) -> None:
        pauses = backoff(LOCK_SECONDS)
        while not database.try_lock(list(self.counts)):
            if (pause := next(pauses, None)) is None:
                raise Busy(
                    f"Another run is delivering to {self.request.parent.table} in {self._url}."
                    " Run again when it has ended."
                )
            self._control.sleep(pause)
        self._has_locked = True

    def _open_writer(self, number: int) -> Database | None:
        """One more connection, if the server grants it."""
        try:
            database = connect(self._url)
        except TidelineError:
            return None
        if database.try_lock(list(self.counts), number):
            return database
        database.close()
        return None

    def _planner(
        self, database: Database, source: Source, is_listed: bool
    ) -> KeyedPlanner | KeylessPlanner:
        described = self._duck.execute(f"describe select * from {source.relation}").fetchall()
        layout = match(database, source, {row[0]: row[1] for row in described}, is_listed)
        kind = KeyedPlanner if layout.key else KeylessPlanner
        return kind(
            self._duck, database, layout, f"t{self._sources.index(source)}", self._control.check
        )

    def _plan(
        self, planner: KeyedPlanner | KeylessPlanner, previous: status.Status | None, is_set: bool
    ) -> Plan:
        if isinstance(planner, KeylessPlanner):
            return planner.plan()
        layout = planner.layout
        # Only in an owned table whose every column has been filled does the hash vouch for a row.
        is_trusted = (
            previous is not None
            and previous.column_names == layout.signature
            and not (layout.added or self.settings.verify)
            and (is_set or bool(layout.compare))
        )
        return planner.plan(
            layout.compare if is_trusted else None,
            is_set=is_set,
            groups=None if is_set else self.request.groups,
            start_key=previous.resume_key if previous else None,
            # A table with no status row has nowhere to note how far the last run came.
            start_anywhere=bool(self.settings.budget) and not layout.is_owned,
        )


def _definitions(database: Database, layouts: Sequence[Layout]) -> list[Statement]:
    created = [database.create_table(layout.table) for layout in layouts if layout.is_new]
    return created + [database.add_column(one.table, c) for one in layouts for c in one.added]
