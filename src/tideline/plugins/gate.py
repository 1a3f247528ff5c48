"""Whether a model's data may leave the warehouse: did all its tests pass in this invocation?

dbt skips what is downstream of a failed test, but not what is downstream of a test that was never
selected. So the gate watches the results itself.
"""

from collections.abc import Mapping
from typing import Any

from dbt.flags import get_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.events.event_manager_client import get_event_manager
from dbt_common.invocation import get_invocation_id

from tideline.errors import TidelineError

_passed: set[tuple[str, str]] = set()


def watch() -> None:
    """Start noting test results. A plugin calls this before the first test runs."""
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

    upstream = _ancestors(model_id, nodes)
    missed = []
    for test_id, test in nodes.items():
        tested = set(test["depends_on"].get("nodes", ()))
        if test["resource_type"] != "test" or not tested:
            continue
        if model_id in tested and tested <= upstream | {model_id}:
            raise TidelineError(
                f"The test {test['name']} runs only after the hook of {nodes[model_id]['name']},"
                " too late to stop it. Move the hook to a model that selects from this one."
            )
        if tested <= upstream and (get_invocation_id(), test_id) not in _passed:
            missed.append(test["name"])
    if not missed:
        return None
    more = f" and {len(missed) - 3} more" if len(missed) > 3 else ""
    return (
        f"this run did not pass the upstream tests {', '.join(sorted(missed)[:3])}{more}."
        f" Run dbt build --select +{nodes[model_id]['name']}"
    )


def _ancestors(node_id: str, nodes: Mapping[str, Any]) -> set[str]:
    found: set[str] = set()
    waiting = [node_id]
    while waiting:
        parents = nodes.get(waiting.pop(), {}).get("depends_on", {}).get("nodes", ())
        waiting += set(parents) - found
        found.update(parents)
    return found


def _note(event: EventMsg) -> None:
    if event.info.name == "NodeFinished":
        data: Any = event.data
        if data.run_result.status in ("pass", "warn"):
            _passed.add((get_invocation_id(), data.node_info.unique_id))
