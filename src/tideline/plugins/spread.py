"""Lends the warehouse to other processes while a build does nothing but spread deliveries.

Each such delivery works from a copy of its tables. So whatever another process builds meanwhile,
what is written is what this build has tested.
"""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery.control import Control
from tideline.delivery.request import Request, Source
from tideline.plugins import gate
from tideline.plugins.lineage import ancestors, callers
from tideline.plugins.nodes import converted_once
from tideline.warehouse import Warehouse

# How long a finished delivery waits for another process's build, to record itself.
LONG_WAIT_SECONDS = 6 * 3600


class Spreads:
    """The spread deliveries of one invocation. `announce` sends the alerts found so far."""

    def __init__(
        self, warehouse: Warehouse, announce: Callable[[], None], macros: Mapping[str, Any]
    ) -> None:
        self._warehouse, self._announce = warehouse, announce
        self._delivering_macros = {
            id.rpartition(".")[2] for id in callers("macro.tideline.deliver", macros)
        }
        self._lock = threading.RLock()
        self._selected: list[str] = []
        self._nodes: Mapping[str, Any] = {}
        self._hooks_begun: Counter[str] = Counter()
        self._waiting: set[str] = set()
        self._writing: set[str] = set()

    def wait_for_publishing(self, call: Mapping[str, Any], threads: int, control: Control) -> None:
        """Analysts get a day before the spread begins, if a thread is free to publish it.

        An edge in the graph would do that too, but let a failure to publish stop the delivery.
        """
        model_id, self._nodes = call["model_id"], converted_once(call["nodes"])
        self._selected = [id for id in call["selected"] if id in self._nodes]
        inputs = ancestors(model_id, self._nodes)
        publishing = [
            id
            for id in self._selected
            if self._nodes[id]["config"].get("materialized") == "published"
            and inputs & (theirs := ancestors(id, self._nodes))
            and not any(map(self._delivery_count, theirs))
        ]
        self._waiting.add(model_id)
        try:
            while (
                not all(map(gate.has_ended, publishing))
                and len(self._waiting | self._writing) < threads
                and not control.reason_to_end()
            ):
                control.sleep(0.05)
        finally:
            self._waiting.discard(model_id)
        with self._lock:
            self._announce()

    @contextmanager
    def copied(self, duck: DuckDBPyConnection, request: Request) -> Iterator[tuple[Request, str]]:
        """The same request over copies of its relations, and the database that holds them."""
        with self._warehouse.scratch() as scratch:
            names = (f"{scratch}.main.t{number}" for number in range(len(request.sources)))

            def copy(source: Source) -> Source:
                name = next(names)
                duck.execute(f"create table {name} as select * from {source.relation}").fetchall()
                return replace(source, relation=name)

            parent, sets, related = request.parent, request.sets, request.related
            copies = {"sets": tuple(map(copy, sets)), "related": tuple(map(copy, related))}
            yield replace(request, parent=copy(parent), **copies), scratch  # type: ignore[arg-type]

    @contextmanager
    def writing(
        self, model_id: str, duck: DuckDBPyConnection, scratch: str, control: Control
    ) -> Iterator[None]:
        """Within this, `duck` has its copies and no warehouse."""
        duck.execute(f"use {scratch}")
        self._hooks_begun[model_id] += 1
        try:
            with self._lock:
                # A later hook of the model has yet to make its copy.
                if self._hooks_begun[model_id] >= self._delivery_count(model_id):
                    self._writing.add(model_id)
                self.lend_if_idle(control.log)
            yield
        finally:
            give_up_at = time.monotonic() + LONG_WAIT_SECONDS

            def give_up() -> bool:
                control.log_sparingly("warehouse", "Waiting for another process's build to end.")
                return control.stop.is_set() or time.monotonic() > give_up_at

            with self._lock:
                self._writing.discard(model_id)
                self._warehouse.take_back(give_up)
            self._warehouse.enter(duck)

    def lend_if_idle(self, log: Callable[[str], None]) -> None:
        with self._lock:
            if not self._writing or not self._selected or self._warehouse.is_lent:
                return
            if not any(map(self._needs_warehouse, self._selected)):
                self._announce()
                self._warehouse.lend()
                log("The warehouse is free for other commands until the spread ends.")

    def _needs_warehouse(self, node_id: str) -> bool:
        """A node that waits for a spread does not, unless it trusts this build's tests."""
        if node_id in self._writing or gate.has_ended(node_id):
            return False
        node = self._nodes[node_id]
        return (
            not ancestors(node_id, self._nodes) & self._writing
            or node["config"].get("materialized") in ("published", "alerts")
            or self._delivery_count(node_id) > 0
        )

    def _delivery_count(self, node_id: str) -> int:
        hooks = self._nodes.get(node_id, {}).get("config", {}).get("post-hook", ())
        called = (name for hook in hooks for name in re.findall(r"(\w+)\s*\(", hook["sql"]))
        return sum(name in self._delivering_macros for name in called)
