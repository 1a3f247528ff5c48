"""One delivery from start to end: lock, plan, guard, write, report.

There is no recovery code. Whenever the target's state is in doubt, the delivery connects again,
takes the lock again and plans from what the target then holds.
"""

import re
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace

import duckdb

from tideline.delivery import guards, status
from tideline.delivery.control import Control, Interrupted, OutOfTime, backoff
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import Busy, Database, OutOfTouch, Statement
from tideline.delivery.layout import Layout, match
from tideline.delivery.pacing import Pacer
from tideline.delivery.plan import Plan, Planner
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
        self._statuses: dict[str, status.Status] = {}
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
        request, listed = self.request, status.read(database)
        self._statuses = listed or {}
        previous = self._statuses.get(request.parent.table)
        guards.refuse_older(previous, request.as_of, self.settings)
        planners = [
            Planner(self._duck, database, self._match(database, s), f"t{n}", self._control.check)
            for n, s in enumerate(self._sources)
        ]
        for planner in planners[:-1]:
            pointer(planners[-1].layout, planner.layout)
        plans = [self._plan(planner, is_set=planner is not planners[-1]) for planner in planners]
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
        if definitions or any(plan.changes for plan in plans):
            writer.wait_for_replicas()
            if listed is None and any(plan.layout.is_owned for plan in plans):
                writer.execute([status.create(database)])
            # Listed before it exists, so that a table that tideline created is never unlisted.
            self._record(database, writer, plans, is_finished=False)
            for definition in definitions:
                writer.execute([definition])
        if guards.would_swell(plans[-1]):
            swelling.note(plans[-1].wanted_count)
        self._write(database, writer, planners, plans)
        swelling.forget()

    def _write(
        self, database: Database, writer: Writer, planners: list[Planner], plans: list[Plan]
    ) -> None:
        """Add sets, change parents, then prune, so that a reader always finds a parent's sets."""
        unwanted = [p for p, plan in zip(planners, plans, strict=True) if plan.unwanted_count]
        total = sum(self.counts[plan.layout.table.name].remaining for plan in plans)
        if total:
            self._control.log(f"Delivering {total:,} changes to {self._url}")
        self._pacer.begin(total, time.monotonic(), 2 * self.settings.grace if unwanted else 0)
        try:
            for plan in plans:
                writer.apply(plan.changes, self.counts[plan.layout.table.name])
            if unwanted:
                self._prune(database, writer, plans[-1].layout, unwanted)
        except (OutOfTime, Interrupted):
            with suppress(OutOfTouch):
                self._record(database, writer, plans, is_finished=False)
            raise
        self._record(database, writer, plans, is_finished=True)

    def _prune(
        self, database: Database, writer: Writer, parent: Layout, sets: list[Planner]
    ) -> None:
        safe_from = time.monotonic() + self.settings.grace
        prunings = plan_pruning(self._duck, database, parent, sets, self._control.check)
        for changes in prunings:
            self.counts[changes.layout.table.name].remaining = len(changes)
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

    def _match(self, database: Database, source: Source) -> Layout:
        described = self._duck.execute(f"describe select * from {source.relation}").fetchall()
        types = {row[0]: row[1] for row in described}
        return match(database, source, types, is_listed=source.table in self._statuses)

    def _plan(self, planner: Planner, is_set: bool) -> Plan:
        layout = planner.layout
        if not layout.key:
            return planner.keyless()
        previous = self._statuses.get(layout.table.name)
        # Only in an owned table whose every column has been filled does the hash vouch for a row.
        is_trusted = (
            previous is not None
            and previous.column_names == layout.signature
            and not (layout.added or self.settings.verify)
            and (is_set or bool(layout.compare))
        )
        return planner.keyed(
            layout.compare if is_trusted else None,
            is_set=is_set,
            groups=None if is_set else self.request.groups,
            start_key=previous.resume_key if previous else None,
            # A table with no status row has nowhere to note how far the last run came.
            start_anywhere=bool(self.settings.budget) and not layout.is_owned,
        )

    def _record(
        self, database: Database, writer: Writer, plans: Sequence[Plan], is_finished: bool
    ) -> None:
        """Save the owned tables' status, unless this snapshot had been delivered in full."""
        rows = [self._status(plan, is_finished) for plan in plans if plan.layout.is_owned]
        is_repeat = self.request.as_of and all(
            (old := self._statuses.get(row.table_name))
            and old.is_finished
            and row.is_finished
            and not self.counts[row.table_name].written
            and (old.as_of, old.column_names, old.row_count)
            == (row.as_of, row.column_names, row.row_count)
            for row in rows
        )
        if rows and not is_repeat:
            writer.execute([status.save(database, rows)])
            self._statuses.update({row.table_name: row for row in rows})

    def _status(self, plan: Plan, is_finished: bool) -> status.Status:
        layout, counts = plan.layout, asdict(self.counts[plan.layout.table.name])
        row = self._statuses.get(counts.pop("table"))
        if row is None:
            row = status.Status(layout.table.name, layout.signature)
        row = replace(
            row,
            **counts,
            is_finished=is_finished,
            as_of=self.request.as_of or row.as_of,
            started_at=self._started_at,
        )
        if is_finished:
            return replace(
                row,
                column_names=layout.signature,
                finished_as_of=row.as_of,
                finished_at=status.now(),
                resume_key=None,
            )
        if layout.added:
            row = replace(row, column_names="")
        done = len(plan.changes) + plan.unwanted_count - row.remaining
        if 0 < done < len(plan.changes):
            row = replace(row, resume_key=plan.changes.first_key_at(done))
        return row


def _definitions(database: Database, layouts: Sequence[Layout]) -> list[Statement]:
    created = [database.create_table(layout.table) for layout in layouts if layout.is_new]
    return created + [database.add_column(one.table, c) for one in layouts for c in one.added]
