"""The warehouse's record of each delivery."""

from contextlib import AbstractContextManager
from dataclasses import astuple

from duckdb import DuckDBPyConnection

from tideline.delivery.control import Interrupted
from tideline.delivery.destination import VARIABLE
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.run import Delivery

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


def run_and_record(
    duck: DuckDBPyConnection,
    delivery: Delivery,
    invocation_id: str,
    target: str,
    during: AbstractContextManager[None],
) -> str:
    """Run within `during`, and give the outcome. `target` names the variable with the URL."""
    started_at, outcome = now(), "failed"
    try:
        with during:
            outcome = "finished" if delivery.run() else "out_of_time"
    except Interrupted:
        outcome = "interrupted"
        raise
    finally:
        if not delivery.settings.dry_run:
            shared = (invocation_id, started_at, now(), delivery.request.as_of, outcome)
            rows = [(*shared, *astuple(counts), target) for counts in delivery.counts.values()]
            marks = ", ".join(f"({', '.join('?' * len(row))})" for row in rows)
            duck.execute(f"insert into {TABLE} values {marks}", [v for row in rows for v in row])
    return "dry_run" if delivery.settings.dry_run else outcome
