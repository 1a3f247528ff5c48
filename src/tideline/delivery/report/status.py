"""Writing `tideline_deliveries`: a row for each table that tideline owns or reports on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Database, Statement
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

__all__ = ["TABLE", "Status", "now"]

KEY = ["table_name"]


class StatusTable:
    """The status rows as read under the lock, and the statements that bring them up to date."""

    def __init__(self, database: Database, request: Request, started_at: datetime) -> None:
        self._database, self._request, self._started_at = database, request, started_at
        self._as_of = request.as_of
        table = database.catalog.describe(TABLE)
        self._exists = table is not None
        self._names, self.rows = column_names(table), read_statuses(database, table)

    def create(self) -> list[Statement]:
        table = self._database.types.new_table(TABLE, COLUMNS, KEY)
        return [] if self._exists else self._database.statements.create_table(table)

    def is_kept_for(self, plan: Plan) -> bool:
        """A row that is there is kept up, lest the monitor tell of an older delivery."""
        is_asked = bool(self._as_of) or self._request.wants_status
        return plan.layout.is_owned or is_asked or plan.name in self.rows

    def disown(self, tables: Sequence[str]) -> list[Statement]:
        """Forget tables that were dropped. Someone else may be the next to make them."""
        listed = ",".join(f"({quoted(table)})" for table in tables if table in self.rows)
        return [self._database.statements.delete(TABLE, KEY, listed.encode())] if listed else []

    def update(
        self, plans: Sequence[Plan], counts: Mapping[str, Counts], is_finished: bool
    ) -> list[Statement]:
        """Statements for these tables' rows; none if this snapshot was there already."""
        rows = [self._row(plan, counts[plan.name], is_finished) for plan in plans]
        if all(map(self._is_repeat, rows)):
            return []
        statements, self._exists = self.create(), True
        literals = (",".join(_literal(getattr(row, name)) for name in self._names) for row in rows)
        text = ",".join(f"({row})" for row in literals)
        statements.append(self._database.statements.insert(TABLE, self._names, text.encode(), KEY))
        self.rows.update({row.table_name: row for row in rows})
        return statements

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
