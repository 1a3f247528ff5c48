"""The batches that microbatch models lack.

dbt runs such a model's hook although a batch has failed, and a later build calls the model a
success without going back for that batch. So the warehouse keeps a list.
"""

from collections.abc import Mapping
from typing import Any

from dbt.flags import get_flags
from duckdb import DuckDBPyConnection

from tideline.errors import TidelineError
from tideline.plugins.lineage import ancestors

TABLE = "main.tideline_missing_batches"
CREATE = f"create table if not exists {TABLE} (model_id text, batch text)"


def note(duck: DuckDBPyConnection, data: Any) -> None:
    """`data` is dbt's report of one batch."""
    model_id, batch = data.node_info.unique_id, data.description.rpartition(" of ")[0]
    starts_over = data.batch_index == 1 and bool(getattr(get_flags(), "FULL_REFRESH", False))  # type: ignore[no-untyped-call]
    duck.execute(CREATE)
    duck.execute(
        f"delete from {TABLE} where model_id = ? and (batch = ? or ?)",
        [model_id, batch, starts_over],
    )
    if data.status in ("error", "skipped"):
        duck.execute(f"insert into {TABLE} values (?, ?)", [model_id, batch])


def require_whole(duck: DuckDBPyConnection, model_id: str, nodes: Mapping[str, Any]) -> None:
    batched = [
        id
        for id in ancestors(model_id, nodes) | {model_id}
        if id in nodes and nodes[id]["config"].get("incremental_strategy") == "microbatch"
    ]
    if not batched:
        return
    duck.execute(CREATE)
    for id, batch in duck.execute(
        f"from {TABLE} where model_id in ? order by all limit 1", [batched]
    ).fetchall():
        raise TidelineError(
            f"{nodes[id]['name']} lacks its {batch}, which failed. Nothing was delivered. Build"
            " that batch with dbt retry, --event-time-start or --full-refresh, then run dbt build."
        )
