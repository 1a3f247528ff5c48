"""When the local copies of a source's files can go: after a command in which they were read.

Removing them too early costs only a second download, so nothing is kept between commands.
"""

import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dbt.flags import get_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.events.event_manager_client import get_event_manager

from tideline.dumps.graph import is_dump
from tideline.plugins.lineage import ancestors, callers
from tideline.storage import copies


@dataclass(frozen=True)
class Users:
    """The models that make a source's copies, and those that read them."""

    trackers: set[str] = field(default_factory=set)
    readers: set[str] = field(default_factory=set)

    def are_done(self, results: Mapping[str, str]) -> bool:
        """A reader that was not selected is waited for only if no other was, or copies would pile
        up for one that never is.
        """
        ran = (self.trackers | self.readers) & results.keys()
        were_read = not self.readers or bool(self.readers & ran)
        return were_read and all(results[model] == "success" for model in ran)


_users: defaultdict[str, Users] = defaultdict(Users)
_results: dict[str, str] = {}
_noting = threading.Lock()


def note_tracker(
    source: str, model_id: str, nodes: Mapping[str, Any], macros: Mapping[str, Any]
) -> None:
    """Note a files model, and the dumps and models after it that call `fetch_files`."""
    fetching = callers("macro.tideline.fetch_files", macros)
    readers = {
        id
        for id, node in nodes.items()
        if node["resource_type"] == "model"
        and (is_dump(node) or fetching.intersection(node["depends_on"]["macros"]))
        and model_id in ancestors(id, nodes)
    }
    _note_start(source, model_id, Users({model_id}, readers))


def note_reader(source: str, model_id: str) -> None:
    _note_start(source, model_id, Users(readers={model_id}))


def _note_start(source: str, model_id: str, users: Users) -> None:
    flags = get_flags()  # type: ignore[no-untyped-call]
    if flags.WHICH not in ("build", "run") or flags.EMPTY:
        return
    with _noting:
        if _note_event not in get_event_manager().callbacks:
            get_event_manager().add_callback(_note_event)
        _users[source].trackers.update(users.trackers)
        _users[source].readers.update(users.readers)
        _results[model_id] = "started"


def _note_event(event: EventMsg) -> None:
    if event.info.name == "NodeFinished":
        data: Any = event.data
        _results[data.node_info.unique_id] = data.run_result.status
    elif event.info.name == "LogCancelLine":  # Ctrl-C, after which dbt waits for its threads.
        copies.interrupted.set()
    elif event.info.name == "CommandCompleted":
        copies.interrupted.clear()
        for source, users in _users.items():
            if users.are_done(_results):
                copies.remove(source)
        _users.clear()
        _results.clear()
