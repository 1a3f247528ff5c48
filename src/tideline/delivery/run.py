"""One delivery from start to end: lock, plan, guard, write, read back, report.

There is no recovery code. Whenever the target's state is in doubt, the delivery connects again,
takes the lock again and plans from what the target then holds.
"""

import re
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import BinaryIO

import duckdb

from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.planning import Planning
from tideline.delivery.compare.recheck import require_arrival
from tideline.delivery.compare.unused_sets import plan_pruning, pointer
from tideline.delivery.control import Control, Interrupted, OutOfTime, backoff
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import (
    Busy,
    Database,
    Denied,
    OutOfTouch,
    TooSlow,
    Unready,
)
from tideline.delivery.guard import refusals
from tideline.delivery.guard.cascades import check_cascades, unseen_cascade_warning
from tideline.delivery.guard.interrupted_size import InterruptedSize
from tideline.delivery.order.stages import in_order
from tideline.delivery.report import dry_run, status
from tideline.delivery.report.progress import Reporter, moment_in
from tideline.delivery.request import Counts, DoesNotFit, Request
from tideline.delivery.settings import Settings
from tideline.delivery.urls import Url
from tideline.delivery.values import MISFIT
from tideline.delivery.write.definitions import Definitions
from tideline.delivery.write.pacing import Pacer
from tideline.delivery.write.replicas import Replicas
from tideline.delivery.write.writer import Writer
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
        sql_file: BinaryIO | None = None,
    ) -> None:
        """A dry run writes all its SQL to `sql_file`, if there is one."""
        self._sql_file = sql_file
        self._duck, self._url, self.request = duck, url, request
        self.settings, self._control = settings, control
        self._pacer = Pacer(settings.spread, control.deadline)
        self._started_at = status.now()
        self._has_locked = False
        self._keeps_status = True
        self._created: set[str] = set()
        # What has been committed so far, whether or not `run` succeeds.
        self.counts = {source.table: Counts(source.table) for source in request.sources}

    def run(self) -> bool:
        """Deliver, and log the counts. False means that the budget ran out first."""
        try:
            self._until_done()
        except OutOfTime:
            left = sum(counts.remaining for counts in self.counts.values())
            if left:
                self._log_counts()
            state = f"with {left:,} changes left" if left else "while waiting for an answer"
            self._control.log(f"Stopped at the time budget {state}. The next run goes on.")
            return False
        except duckdb.InterruptException:
            raise Interrupted from None
        except duckdb.Error as error:
            cause = re.sub(r"^Invalid Input Error: ", "", str(error))
            kind = DoesNotFit if MISFIT.search(cause) else TidelineError
            file = f"{self.request.parent.file_name}: " * bool(self.request.parent.file_name)
            raise kind(file + cause + " Nothing was written." * (not self._written)) from None
        self._log_counts()
        return True

    @property
    def _written(self) -> int:
        return sum(counts.written for counts in self.counts.values())

    def _log_counts(self) -> None:
        for counts in self.counts.values():
            self._control.log(f"{'Dry run, ' * self.settings.dry_run}{counts}")

    def _until_done(self) -> None:
        pauses, progress = backoff(self.settings.patience), 0
        while True:
            try:
                with (
                    connect(self._url, self._control, read_only=self.settings.dry_run) as database,
                    closing(Replicas(self._url, self.settings, self._control)) as replicas,
                ):
                    return self._attempt(database, replicas)
            except (OutOfTouch, Busy) as error:
                if self._written > progress:
                    pauses, progress = backoff(self.settings.patience), self._written
                if isinstance(error, TooSlow):
                    self._pacer.shrink()
                is_passing = self._has_locked or isinstance(error, Unready)
                if not is_passing or (pause := next(pauses, None)) is None:
                    raise
                if self._pacer.is_out_of_time(time.monotonic() + pause):
                    raise OutOfTime from None
                self._control.log_sparingly("reconnect", f"{error} Planning again.")
                self._control.sleep(pause)

    def _attempt(self, database: Database, replicas: Replicas) -> None:
        request, settings = self.request, self.settings
        if not settings.dry_run:
            self._lock(database)
        book = status.StatusTable(database, request, self._started_at)
        for source in (request.parent, *request.related):
            refusals.refuse_older(book.rows.get(source.table), request.as_of, settings)
        plans = self._plan(database, book)
        sets, tables = plans[: len(request.sets)], plans[len(request.sets) :]
        self._guard(sets, tables, book)
        cascades = [check_cascades(plan, settings.allow_cascade) for plan in plans]
        script = [changes for one in sets for changes in in_order([one])] + in_order(tables)
        for plan in plans:
            self.counts[plan.name].row_count = plan.source_count
            self.counts[plan.name].remaining = len(plan.changes) + plan.unused_count
        if warning := unseen_cascade_warning(plans):
            self._control.warn(warning)
        for plan in plans:
            for index in () if plan.layout.is_owned else plan.layout.missing_indexes:
                self._control.warn(
                    f"{plan.name} has no index on ({', '.join(index.columns)}). tideline does not"
                    " own it, and adds none."
                )

        definitions = Definitions(database, [plan.layout for plan in plans])
        if settings.dry_run:
            if self._sql_file:
                dry_run.save_sql(definitions, script, self._sql_file)
            else:
                dry_run.show_sql(definitions, script, self._control.log)
            self.counts.update(dry_run.planned_counts(plans))
            return
        self._pacer.keep_under(database.session.max_statement_seconds)
        writer = Writer(database, self._open_writer, self._pacer, replicas, settings, self._control)
        if any(plan.changes or plan.layout.is_new or plan.layout.added for plan in plans):
            self._prepare(definitions, writer, book, plans)
        for plan in filter(refusals.grows_before_it_shrinks, tables):
            InterruptedSize(self._url, plan.name).note(plan.source_count)
        save = partial(self._record, writer, book, plans, False)
        writer.report = Reporter(self.counts, self._pacer, self._control, save)
        try:
            self._write(writer, script, tables[0], sets)
            # A trigger on one table may change another, and so may a cascade.
            if any(cascades) or any(plan.layout.may_alter and plan.changes for plan in plans):
                for plan in plans:
                    require_arrival(plan, is_set=plan.layout.source in request.sets)
            for transaction in definitions.finishes:
                writer.execute(transaction)
        except OutOfTime, Interrupted:
            with suppress(OutOfTouch, OutOfTime, Interrupted):
                self._record(writer, book, plans, is_finished=False)
            raise
        self._record(writer, book, plans, is_finished=True)
        for plan in tables:
            InterruptedSize(self._url, plan.name).forget()

    def _plan(self, database: Database, book: status.StatusTable) -> list[Plan]:
        return Planning(
            self._duck,
            database,
            self.request,
            book.rows,
            self._created,
            self.settings,
            self._control,
        ).plans()

    def _guard(
        self, sets: Sequence[Plan], tables: Sequence[Plan], book: status.StatusTable
    ) -> None:
        lists = [(pointer(tables[0].layout, plan.layout), plan) for plan in sets]
        for plan in (*sets, *tables):
            refusals.refuse_unwritable(plan)
        for plan in tables:
            if plan.name not in self.settings.allow_removal:
                refusals.refuse_removal(
                    plan,
                    lists if plan is tables[0] else [],
                    book.rows.get(plan.name),
                    self.request.as_of,
                    InterruptedSize(self._url, plan.name).true_size(),
                )

    def _prepare(
        self,
        definitions: Definitions,
        writer: Writer,
        book: status.StatusTable,
        plans: Sequence[Plan],
    ) -> None:
        """A table is listed as owned only once this run has made it."""
        writer.wait_for_replicas()
        creations = definitions.creations
        for statement in book.disown(list(creations)):
            writer.execute([statement])
        for name, creation in creations.items():
            writer.execute(creation)
            self._created.add(name)
            self._record(writer, book, [p for p in plans if p.name == name], is_finished=False)
        self._record(writer, book, plans, is_finished=False)
        for addition in definitions.additions:
            writer.execute(addition)

    def _record(
        self,
        writer: Writer,
        book: status.StatusTable,
        plans: Sequence[Plan],
        is_finished: bool,
        over: Database | None = None,
    ) -> None:
        kept = [plan for plan in plans if self._keeps_status and book.is_kept_for(plan)]
        try:
            for statement in book.update(kept, self.counts, is_finished):
                writer.execute([statement], over)
        except Denied as error:
            if self.request.wants_status or any(plan.layout.is_owned for plan in kept):
                raise
            self._keeps_status = False
            self._control.warn(
                f"{kept[-1].name} gets no row in {status.TABLE}, so it is not monitored, and an"
                f" older snapshot would not be refused. {error}"
            )

    def _write(
        self, writer: Writer, script: Sequence[Changes], parent: Plan, sets: Sequence[Plan]
    ) -> None:
        """Add sets, change parents, then prune, so that a reader always finds a parent's sets."""
        unwanted = [plan for plan in sets if plan.unused_count]
        total = sum(counts.remaining for counts in self.counts.values())
        seconds = self._pacer.begin(
            total, time.monotonic(), 2 * self.settings.grace if unwanted else 0
        )
        if total:
            until = f", until {moment_in(seconds)}" if seconds else ""
            self._control.log(f"Delivering {total:,} changes to {self._url}{until}")
        for changes in script:
            writer.apply(changes, self.counts)
        if not unwanted:
            return
        safe_from = time.monotonic() + self.settings.grace
        prunings = plan_pruning(parent.pair, unwanted)
        for plan, changes in zip(unwanted, prunings, strict=True):
            counts = self.counts[plan.name]
            counts.row_count += counts.remaining - len(changes)  # Sets still in use stay.
            counts.remaining = len(changes)
        for changes in filter(None, prunings):
            writer.wait(safe_from - time.monotonic())
            writer.apply(changes, self.counts)

    def _lock(self, database: Database) -> None:
        pauses = backoff(LOCK_SECONDS)
        while not database.session.try_lock(list(self.counts)):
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
            database = connect(self._url, self._control)
        except TidelineError:
            return None
        if database.session.try_lock(list(self.counts), number):
            return database
        database.session.close()
        return None
