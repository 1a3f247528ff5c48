"""`tideline_deliveries`: one row for each table that tideline owns."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from typing import Any

from tideline.delivery.databases.base import Database, Statement
from tideline.delivery.plan import Plan
from tideline.delivery.request import Counts
from tideline.delivery.values import quoted

TABLE = "tideline_deliveries"
KEY = ["table_name"]
# In the order of the fields of Status.
COLUMNS = {
    "table_name": "VARCHAR",
    "column_names": "VARCHAR",
    "is_finished": "BOOLEAN",
    "as_of": "TIMESTAMP",
    "started_at": "TIMESTAMP",
    "finished_as_of": "TIMESTAMP",
    "finished_at": "TIMESTAMP",
    "row_count": "BIGINT",
    "inserted": "BIGINT",
    "updated": "BIGINT",
    "deleted": "BIGINT",
    "remaining": "BIGINT",
    "resume_key": "VARCHAR",
}


@dataclass(frozen=True)
class Status:
    table_name: str
    # The columns that every row is known to have; others still need their backfill.
    column_names: str
    is_finished: bool = False
    as_of: datetime | None = None
    started_at: datetime | None = None
    finished_as_of: datetime | None = None
    finished_at: datetime | None = None
    row_count: int = 0
    inserted: int = 0
    updated: int = 0
    deleted: int = 0
    remaining: int = 0
    resume_key: str | None = None


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


class Book:
    """The status rows as read under the lock, and the statements that bring them up to date."""

    def __init__(self, database: Database, as_of: datetime | None, started_at: datetime) -> None:
        self._database, self._as_of, self._started_at = database, as_of, started_at
        self._exists = database.describe(TABLE) is not None
        rows = database.query(f"select {', '.join(COLUMNS)} from {TABLE}") if self._exists else []
        self.rows = {row[0]: Status(*map(_parse, COLUMNS.values(), row)) for row in rows}

    def update(
        self, plans: Sequence[Plan], counts: Mapping[str, Counts], is_finished: bool
    ) -> list[Statement]:
        """Statements for the owned tables' rows; none if this snapshot was there already."""
        rows = [
            self._row(plan, counts[plan.layout.table.name], is_finished)
            for plan in plans
            if plan.layout.is_owned
        ]
        if all(map(self._is_repeat, rows)):
            return []
        database, statements = self._database, []
        if not self._exists:
            statements.append(database.create_table(database.new_table(TABLE, COLUMNS, KEY)))
        text = ",".join(f"({','.join(map(_literal, astuple(row)))})" for row in rows)
        statements.append(database.insert(TABLE, list(COLUMNS), text.encode(), update_by=KEY))
        self._exists = True
        self.rows.update({row.table_name: row for row in rows})
        return statements

    def _row(self, plan: Plan, counts: Counts, is_finished: bool) -> Status:
        layout = plan.layout
        row = self.rows.get(counts.table) or Status(counts.table, layout.signature)
        row = replace(
            row,
            is_finished=is_finished,
            as_of=self._as_of or row.as_of,
            started_at=self._started_at,
            row_count=counts.row_count,
            inserted=counts.inserted,
            updated=counts.updated,
            deleted=counts.deleted,
            remaining=counts.remaining,
        )
        if is_finished:
            return replace(
                row,
                column_names=layout.signature,
                finished_as_of=row.as_of,
                finished_at=now(),
                resume_key=None,
            )
        if layout.added:
            row = replace(row, column_names="")
        done = len(plan.changes) + plan.unwanted_count - counts.remaining
        if 0 < done < len(plan.changes):
            row = replace(row, resume_key=plan.changes.first_key_at(done))
        return row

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
    return str(int(value)) if isinstance(value, int) else quoted(str(value).partition("\0")[0])


def _parse(duckdb_type: str, value: Any) -> Any:
    if value is None or duckdb_type == "VARCHAR":
        return value
    return datetime.fromisoformat(value) if duckdb_type == "TIMESTAMP" else int(value)
