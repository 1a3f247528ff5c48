"""The dbt side of dumps: answers the macro `dump_books`, by way of `tideline.dumps`."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any

from dbt.adapters.factory import get_adapter_by_type
from dbt_common.exceptions import DbtRuntimeError

from tideline.dumps.build import Build
from tideline.dumps.dates import moment_of
from tideline.dumps.declaration import Dump, declare
from tideline.dumps.delivering import Delivery
from tideline.dumps.erasing import erase
from tideline.dumps.graph import Graph, Node, meta
from tideline.dumps.report import history_models, report
from tideline.dumps.tables import Tables
from tideline.dumps.versions import Column, Versions
from tideline.dumps.warehouse import Relation, Warehouse
from tideline.dumps.withdrawing import withdraw
from tideline.errors import TidelineError
from tideline.plugins.nodes import converted_once

READ_BY_MODELS = ("records", "lists", "accepted_days", "new_lines")
HISTORY_MODELS = ("changes", "changed_values", "snapshots", "field_changes")


def answer(call: Mapping[str, Any]) -> Any:
    try:
        books = Books(call["context"], call["relation"])
        return getattr(books, call["task"])(**call["arguments"])
    except TidelineError as error:
        raise DbtRuntimeError(str(error)) from None


class Books:
    """Each public method is a task of `dump_books`."""

    def __init__(self, context: Mapping[str, Any], relation: Relation) -> None:
        self._context = context
        self._graph = Graph(converted_once(context["graph"]["nodes"]))
        self._adapter = get_adapter_by_type(context["adapter"].type())  # type: ignore[no-untyped-call]
        self._warehouse: Warehouse = getattr(self._adapter, "DumpWarehouse", Warehouse)(context)
        self._is_empty = bool(getattr(context["flags"], "EMPTY", False))
        self._today: date = context["run_started_at"].date()
        # An ephemeral model has no table by which to find it.
        found = self._graph.model_at(relation.schema, relation.identifier)
        self._node: Node = found or context["model"]

    def declaration(self) -> Dump:
        return self._tables.dump

    def table(self, name: str) -> Relation | str:
        tables = self._tables
        if name in READ_BY_MODELS:
            # What is stored may follow another declaration, since --empty does not change it.
            return f"({tables.empty(name)})" if self._is_empty else tables[name]
        if name == "history":
            return f"({tables.macros.records_of_days(tables.model, 'is_kept')})"
        model = self._graph.model_at(tables.node["schema"], tables[name].identifier)
        if name in HISTORY_MODELS and model:
            raise TidelineError(f"{model['name']} is a model. Name it as ref('{model['name']}').")
        raise TidelineError(
            f"{tables.dump.name} keeps no table of {name}. Its history is in models, which you can"
            f" add and then name with ref(…): {history_models(tables.dump.name)}"
        )

    def build(self, query: str) -> int:
        again = self._context["var"]("read_again", None) or []
        days = [
            str(day).replace("-", "") for day in (again if isinstance(again, list) else [again])
        ]
        build = Build(self._tables, self._graph, self._today, days)
        if self._is_empty:
            build.prepare_empty()
            return 0
        build.prepare()
        return build.run(query)

    def report(self) -> None:
        report(self._tables, self._graph, sends_alerts=self._context["flags"].WHICH == "build")

    def version_columns(self) -> list[Column]:
        return Versions(self._tables, self._node).columns()

    def build_versions(self, query: str) -> tuple[int, str | None]:
        versions = Versions(self._tables, self._node)
        versions.create()
        count, lost = (0, []) if self._is_empty else versions.build(query)
        if not lost:
            return count, None
        return count, (
            f"{self._node['name']} leaves out {len(lost)} days from {lost[0]} to {lost[-1]}, whose"
            " records and files are gone. Put their files back to have them."
        )

    def delivery(self, given: list[str]) -> dict[str, Any]:
        nodes = self._adapter.get_macro_resolver().nodes
        return Delivery(
            self._tables, self._graph, self._node, lambda one: nodes[one["unique_id"]].compiled_code
        ).arguments(given)

    def partial_files(self) -> list[str]:
        """For a files model: patterns that all match a file which no dump reads."""
        patterns = [
            self._tables_of(n).dump.partial_files for n in self._graph.dumps_from(self._node)
        ]
        return [pattern for pattern in patterns if pattern] if all(patterns) else []

    def withdraw(self, day: object, file: object, undo: bool) -> str:
        moment = moment_of(str(day))
        if day is not None and not moment:
            raise TidelineError(f"withdraw's day is {day}, but must be a date such as 2024-06-02.")
        dumps = [self._tables_of(node) for node in self._graph.dumps_from(self._node)]
        which = moment.day if moment else str(file)
        return withdraw(self._warehouse, self._node, dumps, which, bool(undo), self._today)

    def erase(self, is_confirmed: bool) -> str:
        return erase(self._tables, self._graph, is_confirmed)

    @cached_property
    def _tables(self) -> Tables:
        return self._tables_of(self._graph.dump_behind(self._node))

    def _tables_of(self, node: Node) -> Tables:
        warehouse = self._warehouse
        dump = declare(node["name"], meta(node, "dump"), warehouse.quote)
        if unknown := sorted(dump.types.intersection(warehouse.unknown_types)):
            raise TidelineError(
                f"In the declaration of {dump.name}, a field has the type {unknown[0]}, which Spark"
                " cannot keep whole."
            )
        return Tables(warehouse, node, dump)
