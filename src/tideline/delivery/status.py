"""`tideline_deliveries`: one row for each table that tideline owns."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from typing import Any

from tideline.delivery.databases.base import Database, Statement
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


def read(database: Database) -> dict[str, Status] | None:
    """Each owned table's status, or None if the database has no status table."""
    if database.describe(TABLE) is None:
        return None
    rows = database.query(f"select {', '.join(COLUMNS)} from {TABLE}")
    return {row[0]: Status(*map(_parse, COLUMNS.values(), row)) for row in rows}


def create(database: Database) -> Statement:
    return database.create_table(database.new_table(TABLE, COLUMNS, KEY))


def save(database: Database, statuses: Sequence[Status]) -> Statement:
    rows = ",".join(f"({','.join(map(_literal, astuple(status)))})" for status in statuses)
    return database.insert(TABLE, list(COLUMNS), rows.encode(), update_by=KEY)


def _literal(value: object) -> str:
    if value is None:
        return "NULL"
    return str(int(value)) if isinstance(value, int) else quoted(str(value).partition("\0")[0])


def _parse(duckdb_type: str, value: Any) -> Any:
    if value is None or duckdb_type == "VARCHAR":
        return value
    return datetime.fromisoformat(value) if duckdb_type == "TIMESTAMP" else int(value)
