"""What a build leaves in the state folder for `tideline status`."""

import json
from collections.abc import Collection
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.alerts.log import ALERTS
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.report.history import TABLE as DELIVERIES
from tideline.folders import state_folder
from tideline.status import BUILD_FILE, DUMPS_FOLDER

OPEN_ALERTS = f"""
    select alert_id, kind, severity, coalesce(first_day, raised_at::date) as since, message
    from {ALERTS} where is_open order by severity, kind, since, message
"""
# Once no failure is open, a delivery that never succeeded is of a table that the project has left.
LAST_DELIVERIES = f"""
    select
        target, table_name as "table", outcome, as_of, started_at, ended_at,
        row_count, inserted, updated, deleted, remaining
    from {DELIVERIES}
    where outcome = 'finished' or exists (
        from {ALERTS} where is_open and kind in ('failed_delivery', 'unfinished_delivery')
    )
    qualify row_number() over (partition by target, table_name order by started_at desc) = 1
"""


def save(duck: DuckDBPyConnection) -> None:
    def rows(query: str) -> list[dict[str, Any]]:
        found = duck.execute(query).fetchall()
        names = [column[0] for column in duck.description]
        return [dict(zip(names, row, strict=True)) for row in found]

    facts = {"built_at": now(), "alerts": rows(OPEN_ALERTS), "deliveries": rows(LAST_DELIVERIES)}
    state_folder().mkdir(parents=True, exist_ok=True)
    draft = state_folder() / f".{BUILD_FILE}"
    draft.write_text(json.dumps(facts, default=str))
    draft.replace(state_folder() / BUILD_FILE)


def forget_other_dumps(models: Collection[str]) -> None:
    """A dump that has left the project would otherwise be reported for ever."""
    for path in (state_folder() / DUMPS_FOLDER).glob("*.json"):
        if path.stem not in models:
            path.unlink()
