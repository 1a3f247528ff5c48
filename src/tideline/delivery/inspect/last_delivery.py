"""What `tideline_deliveries` says about each table's last delivery."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tideline.delivery.databases.base import Database
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.schema import Table

TABLE = "tideline_deliveries"
VOUCHED = "; code "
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
    # Older tables lack it, and are not altered: the daily user may have no right to.
    "moved_at": "TIMESTAMP",
}


@dataclass(frozen=True)
class Status:
    table_name: str
    # None if the table is someone else's. Otherwise the columns that every row is known to have,
    # and after `VOUCHED` the code for which an equal hash is known to mean an equal row. Both
    # stand in one column so that an upgrade needs no ALTER.
    column_names: str | None = None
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
    moved_at: datetime | None = None

    @property
    def signature(self) -> str | None:
        return self.column_names and self.column_names.partition(VOUCHED)[0]

    def vouches_for(self, layout: Layout, code: str) -> bool:
        return self.column_names == layout.signature + VOUCHED + code


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def column_names(table: Table | None) -> list[str]:
    """Those of `COLUMNS` that the status table has, or will have once it is created."""
    return [name for name in COLUMNS if not table or table.column(name)]


def read_statuses(database: Database, table: Table | None) -> dict[str, Status]:
    """The rows by table name. `table` is the database's description of `TABLE`, if it has one."""
    query = f"select {', '.join(column_names(table))} from {database.statements.quote_table(TABLE)}"
    rows = database.session.query(query) if table else []
    return {row[0]: Status(*map(_parse, COLUMNS.values(), row, strict=False)) for row in rows}


def _parse(duckdb_type: str, value: Any) -> Any:
    if value is None or duckdb_type == "VARCHAR":
        return value
    return datetime.fromisoformat(str(value)) if duckdb_type == "TIMESTAMP" else int(value)
