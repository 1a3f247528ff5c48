"""Writing `tideline_deliveries`: a row for each table that tideline owns or reports on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Database, Denied, Statement
from tideline.delivery.inspect.last_delivery import (
    COLUMNS,
    TABLE,
    VOUCHED,
    Status,
    column_names,
    now,
    read_statuses,
)
from tideline.delivery.request import Counts, Request
from tideline.delivery.values import quoted

KEY = ["table_name"]

# Runs one transaction.
Execute = Callable[[Sequence[Statement]], object]


class StatusTable:
    """The status rows as read under the lock, kept up to date while the run writes."""

    def __init__(
        self,
        database: Database,
        request: Request,
        started_at: datetime,
        warn: Callable[[str], None],
    ) -> None:
        self._database, self._request, self._started_at = database, request, started_at
        self._as_of, self._warn = request.as_of, warn
        self.is_writable = True
        self.rows: dict[str, Status] = {}
        table = database.catalog.describe(TABLE)
        self._exists, self._names = table is not None, column_names(table)
        try:
            self.rows = read_statuses(database, table)
        except Denied as error:
            self._go_without(error, is_needed=False, is_missed=bool(self._as_of))

    def forget(self, tables: Sequence[str], execute: Execute) -> None:
        """Delete the rows of tables that were dropped. Someone else may make them next."""
        if listed := ",".join(f"({quoted(table)})" for table in tables if table in self.rows):
            execute([self._database.statements.delete(TABLE, KEY, listed.encode())])

    def save(
        self,
        plans: Sequence[Plan],
        counts: Mapping[str, Counts],
        is_finished: bool,
        execute: Execute,
    ) -> None:
        """Write these tables' rows, unless this snapshot was there already."""
        plans = [plan for plan in plans if self.is_writable and self._has_row(plan)]
        rows = [self._row(plan, counts[plan.name], is_finished) for plan in plans]
        if all(map(self._is_repeat, rows)):
            return
        database = self._database
        creation = (
            []
            if self._exists
            else database.statements.create_table(database.types.new_table(TABLE, COLUMNS, KEY))
        )
        literals = (",".join(_literal(getattr(row, name)) for name in self._names) for row in rows)
        text = ",".join(f"({row})" for row in literals).encode()
        try:
            for statement in (*creation, database.statements.insert(TABLE, self._names, text, KEY)):
                execute([statement])
        except Denied as error:
            # The next run would trust what the row of an owned table says.
            is_owned = any(plan.layout.is_owned and plan.name in self.rows for plan in plans)
            self._go_without(error, is_needed=is_owned, is_missed=True)
        else:
            self._exists = True
            self.rows.update({row.table_name: row for row in rows})

    def _go_without(self, error: Denied, is_needed: bool, is_missed: bool) -> None:
        need = f"tideline keeps its status rows in {TABLE}, and needs "
        need += "SELECT, INSERT, UPDATE and DELETE on it." if self._exists else "CREATE to make it."
        if is_needed or self._request.wants_status:
            error.args = (f"{error} {need}",)
            raise error
        self.is_writable = False
        if is_missed:
            self._warn(
                f"{self._request.parent.table} gets no row in {TABLE}, so it is not monitored."
                f" {error} {need}"
            )

    def _has_row(self, plan: Plan) -> bool:
        """A row that is there is kept up, lest the monitor tell of an older delivery."""
        is_asked = bool(self._as_of) or self._request.wants_status
        return plan.layout.is_owned or is_asked or plan.name in self.rows

    def _row(self, plan: Plan, counts: Counts, is_finished: bool) -> Status:
        row = self.rows.get(plan.name) or Status(plan.name)
        row = replace(
            row,
            column_names=self._known_columns(plan, row, is_finished),
            is_finished=is_finished,
            as_of=self._as_of or row.as_of,
            started_at=self._started_at,
            row_count=counts.row_count,
            inserted=counts.inserted,
            updated=counts.updated,
            deleted=counts.deleted,
            remaining=counts.remaining,
            moved_at=now(),
        )
        if is_finished:
            return replace(row, finished_as_of=row.as_of, finished_at=now(), resume_key=None)
        done = len(plan.changes) + plan.unused_count - counts.remaining
        if 0 < done < len(plan.changes):
            row = replace(row, resume_key=plan.changes.first_key_at(done))
        return row

    def _known_columns(self, plan: Plan, row: Status, is_finished: bool) -> str | None:
        layout = plan.layout
        if not layout.is_owned:
            return None
        if is_finished or ((plan.is_by_hash or layout.is_new) and not layout.may_alter):
            return layout.signature + VOUCHED + self._request.code
        return "" if layout.added else row.signature or ""

    def _is_repeat(self, new: Status) -> bool:
        # Data with no date is as fresh as its last check, so each check is noted.
        old = self.rows.get(new.table_name)
        if not (self._as_of and old and old.is_finished and new.is_finished):
            return False
        is_written = new.inserted or new.updated or new.deleted
        return not is_written and all(
            getattr(old, name) == getattr(new, name)
            for name in ("as_of", "column_names", "row_count")
        )


def _literal(value: object) -> str:
    if value is None:
        return "NULL"
    return str(value) if isinstance(value, int) else quoted(str(value).partition("\0")[0])
