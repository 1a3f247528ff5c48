"""One delivery from start to end: lock, inspect, compare, guard, order, write, report.

There is no recovery code. Whenever the target's state is in doubt, the delivery connects again,
takes the lock again and plans from what the target then holds.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import BinaryIO

import duckdb

from tideline.delivery.compare import spot_check
from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.kept_rows import with_related_rows_kept
from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.planning import Planning
from tideline.delivery.control import Control, Interrupted, OutOfTime, backoff
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import (
    Busy,
    Change,
    Database,
    Duplicate,
    OutOfTouch,
    Session,
    TooSlow,
    Unready,
)
from tideline.delivery.guard.guards import Guards
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.inspect.other_writers import OtherWriters
from tideline.delivery.order.stages import in_order
from tideline.delivery.report import dry_run
from tideline.delivery.report.progress import Reporter, moment_in
from tideline.delivery.report.status import StatusTable
from tideline.delivery.request import DoesNotFit, Request
from tideline.delivery.settings import Settings
from tideline.delivery.urls import Url
from tideline.delivery.values import MISFIT
from tideline.delivery.write.ddl import Definitions
from tideline.delivery.write.pacing import Pacer
from tideline.delivery.write.read_back import require_arrival
from tideline.delivery.write.replicas import Replicas
from tideline.delivery.write.tally import Tally
from tideline.delivery.write.writer import Writer
from tideline.errors import TidelineError

# Long enough for the server to notice that a run has died, and to roll its last batch back.
LOCK_SECONDS = 3
NOTHING_WRITTEN = "Nothing was written."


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
        self._duck, self._url, self.request = duck, url, request
        self.settings, self._control, self._sql_file = settings, control, sql_file
        self._pacer = Pacer(settings.spread, control.deadline)
        self._started_at = now()
        self._has_locked = False
        self._created: set[str] = set()
        self._tally = Tally(source.table for source in request.sources)
        # What has been committed so far, whether or not `run` succeeds.
        self.counts = self._tally.tables

    def run(self) -> bool:
        """Deliver, and log the counts. False means that the budget ran out first."""
        try:
            self._attempt_until_done()
        except OutOfTime:
            if left := self._tally.remaining:
                self._log_counts()
            state = f"with {left:,} changes left" if left else "while waiting for an answer"
            self._control.log(f"Stopped at the time budget {state}. The next run goes on.")
            return False
        except duckdb.InterruptException:
            raise Interrupted from None
        except (duckdb.Error, TidelineError) as error:
            raise self._explained(error) from None
        self._log_counts()
        return True

    def _attempt(self, database: Database) -> None:
        """The steps of a run."""
        settings = self.settings
        replicas = Replicas(self._url, settings, self._control)
        if not settings.dry_run:
            self._lock(database)
        statuses = self._status_table(database)
        guards = Guards(self._url, self.request, settings, statuses.rows)
        guards.refuse_older_data()
        others = self._other_writers(database)
        plans = self._compare(database, statuses, others)
        sets, tables = self._split(plans)
        cascades = guards.refuse_unsafe(sets, tables)
        self._warn(plans)
        # Sets come first and are pruned last, so that a reader always finds a parent's sets.
        script = [changes for one in sets for changes in in_order([one])] + in_order(tables)
        definitions = Definitions(database, [plan.layout for plan in plans])
        if settings.dry_run:
            dry_run.show(definitions, script, self._sql_file, self._control.log)
            self.counts.update(dry_run.planned_counts(plans))
            return

        writer = Writer(database, self._open_writer, self._pacer, replicas, settings, self._control)

        def report(is_finished: bool, over: Database = database) -> None:
            statuses.save(plans, self.counts, is_finished, partial(writer.execute, database=over))
            guards.leave_notes(tables, is_finished, statuses.is_writable)

        with closing(replicas):
            self._tally.begin(plans)
            if any(plan.changes or plan.layout.is_new or plan.layout.added for plan in plans):
                self._create_tables(writer, definitions, statuses, plans)
                report(is_finished=False)
            with self._reporting(writer, report), self._noting_writes(others, plans):
                writer.execute_each(definitions.additions)
                self._write_rows(writer, script, plans)
                self._read_back(plans, cascades)
                writer.execute_each(definitions.finishes)

    def _attempt_until_done(self) -> None:
        """Start again after a fault that may pass, for as long as the patience lasts."""
        pauses, written, duplicates = backoff(self.settings.patience), 0, set()
        while True:
            try:
                with connect(self._url, self._control, read_only=self.settings.dry_run) as database:
                    return self._attempt(database)
            except Duplicate as error:
                # Another session may have inserted that key. If a new plan fails at the same
                # place, it is the source that has it twice.
                if (place := (str(error), self._tally.remaining)) in duplicates:
                    raise
                duplicates.add(place)
                self._control.log_sparingly("duplicate", "A key is taken already. Planning again.")
            except (OutOfTouch, Busy) as error:
                if self._tally.written > written:
                    pauses, written = backoff(self.settings.patience), self._tally.written
                if isinstance(error, TooSlow):
                    self._pacer.shrink()
                may_pass = self._has_locked or isinstance(error, Unready)
                if not may_pass or (pause := next(pauses, None)) is None:
                    raise
                if self._pacer.is_out_of_time(time.monotonic() + pause):
                    raise OutOfTime from None
                self._control.log_sparingly("reconnect", f"{error} Planning again.")
                self._control.sleep(pause)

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

    def _status_table(self, database: Database) -> StatusTable:
        return StatusTable(database, self.request, self._started_at, self._control.warn)

    def _other_writers(self, database: Database) -> OtherWriters:
        return OtherWriters(database, (one.table for one in self.request.with_hashes), self.counts)

    def _compare(
        self, database: Database, statuses: StatusTable, others: OtherWriters
    ) -> list[Plan]:
        may_hurry = self.settings.writers > 1 and not self.settings.spread
        plans = Planning(
            self._duck,
            database,
            self._open_reader if may_hurry and database.session.takes_parallel_writers else None,
            self.request,
            statuses.rows,
            others,
            self._created,
            self.settings,
            self._control,
        ).plans()
        return with_related_rows_kept(plans, len(self.request.sets))

    def _split(self, plans: Sequence[Plan]) -> tuple[Sequence[Plan], Sequence[Plan]]:
        """The plans for the sets, and those for the other tables, the parent first."""
        return plans[: len(self.request.sets)], plans[len(self.request.sets) :]

    def _warn(self, plans: Sequence[Plan]) -> None:
        for plan in plans:
            for warning in plan.layout.warnings:
                self._control.warn(warning)
            for index in () if plan.layout.is_owned else plan.layout.missing_indexes:
                self._control.warn(
                    f"{plan.name} has no index on ({', '.join(index.columns)}). tideline did not"
                    " create it, and so adds none."
                )
            for column in plan.layout.columns if plan.found[Change.INSERT] else ():
                if column.sequence and not column.may_move_sequence:
                    self._control.warn(
                        f"The sequence {column.sequence} may give an id that this run writes to"
                        f" {plan.name}. Grant SELECT and UPDATE on it, so tideline can move it."
                    )

    def _create_tables(
        self, writer: Writer, definitions: Definitions, statuses: StatusTable, plans: Sequence[Plan]
    ) -> None:
        """A table is listed as owned only once this run has made it."""
        writer.wait_for_replicas()
        creations = definitions.creations
        statuses.forget(list(creations), writer.execute)
        for plan in plans:
            if plan.name in creations:
                writer.execute(creations[plan.name])
                self._created.add(plan.name)
                statuses.save([plan], self.counts, False, writer.execute)

    @contextmanager
    def _reporting(self, writer: Writer, report: Callable[..., None]) -> Iterator[None]:
        """Report now and then during the writing, and when it stops or ends."""
        writer.report = Reporter(self.counts, self._pacer, self._control, partial(report, False))
        try:
            yield
        except OutOfTime, Interrupted:
            with suppress(OutOfTouch, OutOfTime, Interrupted):
                report(is_finished=False)
            raise
        report(is_finished=True)

    @contextmanager
    def _noting_writes(self, others: OtherWriters, plans: Sequence[Plan]) -> Iterator[None]:
        """So that the next run can tell this one's writes from anyone else's."""

        def save() -> None:
            for plan in plans:
                if plan.row_count > spot_check.SLICE_ROWS:
                    others.save(plan.name, plan.slices_compared, self._control)

        try:
            yield
        except OutOfTime:
            with suppress(OutOfTouch):
                save()
            raise
        save()

    def _write_rows(self, writer: Writer, script: Sequence[Changes], plans: Sequence[Plan]) -> None:
        sets, (parent, *_) = self._split(plans)
        to_prune = [plan for plan in sets if plan.unused_count]
        total, reserve = self._tally.remaining, 2 * self.settings.grace if to_prune else 0
        seconds = self._pacer.begin(total, time.monotonic(), reserve)
        if total:
            until = f", until {moment_in(seconds)}" if seconds else ""
            self._control.log(
                f"Delivering {total:,} change{'s' * (total > 1)} to {self._url}{until}"
            )
        for changes in script:
            writer.apply(changes, self._tally)
        if to_prune:
            writer.prune(parent, to_prune, self._tally)

    def _read_back(self, plans: Sequence[Plan], cascades: bool) -> None:
        """A trigger on one table may change another, and so may a cascade."""
        if cascades or any(plan.layout.may_alter and plan.changes for plan in plans):
            has_triggers = any(plan.layout.table.may_alter for plan in plans)
            for plan in plans:
                require_arrival(plan, plan.layout.source in self.request.sets, has_triggers)

    def _open_reader(self) -> Database | None:
        """A proxy may hand out a replica that lags. On the right server, the lock is held."""
        tables = list(self.counts)
        return self._open(lambda session: self.settings.dry_run or not session.try_lock(tables))

    def _open_writer(self, number: int) -> Database | None:
        return self._open(lambda session: session.try_lock(list(self.counts), number))

    def _open(self, is_fit: Callable[[Session], bool]) -> Database | None:
        """One more connection, if the server grants it."""
        try:
            database = connect(self._url, self._control, read_only=self.settings.dry_run)
        except TidelineError:
            return None
        if is_fit(database.session):
            return database
        database.session.close()
        return None

    def _log_counts(self) -> None:
        for source in self.request.sources:
            counts = self.counts[source.table].shown(source.mark_missing)
            self._control.log(f"{'Dry run, ' * self.settings.dry_run}{counts}")

    def _explained(self, error: duckdb.Error | TidelineError) -> TidelineError:
        """The error as the user reads it, true to what earlier attempts have committed."""
        if isinstance(error, duckdb.Error):
            cause = str(error).removeprefix("Invalid Input Error: ")
            kind = DoesNotFit if MISFIT.search(cause) else TidelineError
            file = f"{self.request.parent.file_name}: " * bool(self.request.parent.file_name)
            error = kind(f"{file}{cause} {NOTHING_WRITTEN}")
        if written := self._tally.written:
            committed = f"{written:,} changes were written before that."
            error.args = (str(error).replace(NOTHING_WRITTEN, committed),)
        return error
