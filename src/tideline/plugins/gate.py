"""Whether a model's data may leave the warehouse: was all of it built and tested in this run?

dbt skips what is downstream of a failure, but not what is downstream of a node that was never
selected. So the gate watches the results itself, and opens only on those that it has seen.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from dbt.flags import get_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.events.event_manager_client import get_event_manager
from dbt_common.invocation import get_invocation_id

from tideline.errors import TidelineError
from tideline.plugins.lineage import ancestors
from tideline.plugins.nodes import converted_once

_results: dict[tuple[str, str], str] = {}


def watch() -> None:
    """Start noting results. A plugin calls this before the first node runs."""
    events = get_event_manager()
    if _note not in events.callbacks:
        events.add_callback(_note)


def reason_to_hold(model_id: str, nodes: Mapping[str, Any]) -> str | None:
    """Why the model's data must stay in, or None. `nodes` is Jinja's `graph.nodes`."""
    flags = get_flags()  # type: ignore[no-untyped-call]
    if flags.WHICH != "build":
        return f"dbt {flags.WHICH} does not test the data; dbt build does"
    for flag in ("empty", "sample", "event_time_start"):
        if getattr(flags, flag.upper(), None):
            return f"--{flag.replace('_', '-')} builds only part of the data"

    nodes = converted_once(nodes)
    upstream = ancestors(model_id, nodes)
    untested = []
    for test_id, test in nodes.items():
        tested = set(test["depends_on"].get("nodes", ()))
        if test["resource_type"] != "test" or not tested:
            continue
        if model_id in tested and tested <= upstream | {model_id}:
            raise TidelineError(
                f"The test {test['name']} runs only after the hook of {nodes[model_id]['name']},"
                " too late to stop it. Move the hook to a model that selects from this one."
            )
        if tested <= upstream and _result(test_id) not in ("pass", "warn"):
            untested.append(test["name"])
    unbuilt = [nodes[id]["name"] for id in upstream if id in nodes and not _is_built(nodes[id])]
    if not (untested or unbuilt):
        return None
    missed = (
        f"pass the upstream tests {_some(untested)}"
        if untested
        else f"build the upstream models {_some(unbuilt)}"
    )
    return f"this run did not {missed}. Run dbt build --select +{nodes[model_id]['name']}"


def has_ended(node_id: str) -> bool:
    return _result(node_id) is not None


def _is_built(node: Mapping[str, Any]) -> bool:
    """An ephemeral model is part of its reader, and a seed loads whole or not at all."""
    result = _result(node["unique_id"])
    if node["resource_type"] == "seed" or node["config"]["materialized"] == "ephemeral":
        return result in (None, "success")
    return result == "success"


def _result(node_id: str) -> str | None:
    return _results.get((get_invocation_id(), node_id))


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(sorted(names)[:3]) + more


def _note(event: EventMsg) -> None:
    if event.info.name == "NodeFinished":
        data: Any = event.data
        _results[get_invocation_id(), data.node_info.unique_id] = data.run_result.status
