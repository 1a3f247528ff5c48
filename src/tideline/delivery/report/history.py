"""The warehouse's record of each delivery."""

from collections.abc import Iterable
from dataclasses import astuple
from datetime import datetime

from duckdb import DuckDBPyConnection

from tideline.delivery.destination import VARIABLE
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.request import Counts

TABLE = "main.tideline_delivery_log"


def create(duck: DuckDBPyConnection) -> None:
    duck.execute(f"""
        create table if not exists {TABLE} (
            invocation_id text, started_at timestamp, ended_at timestamp, as_of timestamp,
            outcome text, table_name text, row_count bigint, inserted bigint, updated bigint,
            deleted bigint, remaining bigint
        );
        alter table {TABLE} add column if not exists target text default '{VARIABLE}'
    """)


def has_delivered(duck: DuckDBPyConnection) -> bool:
    """Whether this warehouse has delivered to the serving database."""
    finished = f"from {TABLE} where outcome = 'finished' and target = '{VARIABLE}' limit 1"
    return bool(duck.execute(finished).fetchall())


def record(
    duck: DuckDBPyConnection,
    invocation_id: str,
    started_at: datetime,
    as_of: datetime | None,
    outcome: str,
    tables: Iterable[Counts],
    target: str,
) -> None:
    """`target` names the variable with the URL."""
    shared = (invocation_id, started_at, now(), as_of, outcome)
    rows = [(*shared, *astuple(counts), target) for counts in tables]
    marks = ", ".join(f"({', '.join('?' * len(row))})" for row in rows)
    duck.execute(f"insert into {TABLE} values {marks}", [v for row in rows for v in row])
