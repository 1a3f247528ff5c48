"""The warehouse's record of each delivery."""

from dataclasses import astuple

from duckdb import DuckDBPyConnection

from tideline.delivery.control import Interrupted
from tideline.delivery.run import Delivery
from tideline.delivery.status import now

TABLE = "main.tideline_delivery_log"


def create(duck: DuckDBPyConnection) -> None:
    duck.execute(f"""
        create table if not exists {TABLE} (
            invocation_id text, started_at timestamp, ended_at timestamp, as_of timestamp,
            outcome text, table_name text, row_count bigint, inserted bigint, updated bigint,
            deleted bigint, remaining bigint
        )
    """)


def has_delivered(duck: DuckDBPyConnection) -> bool:
    return bool(duck.execute(f"from {TABLE} where outcome = 'finished' limit 1").fetchall())


def run_and_record(duck: DuckDBPyConnection, delivery: Delivery, invocation_id: str) -> None:
    started_at, outcome = now(), "failed"
    try:
        outcome = "finished" if delivery.run() else "out_of_time"
    except Interrupted:
        outcome = "interrupted"
        raise
    finally:
        if not delivery.settings.dry_run:
            shared = (invocation_id, started_at, now(), delivery.request.as_of, outcome)
            rows = [(*shared, *astuple(counts)) for counts in delivery.counts.values()]
            marks = ", ".join(f"({', '.join('?' * len(row))})" for row in rows)
            duck.execute(f"insert into {TABLE} values {marks}", [v for row in rows for v in row])
