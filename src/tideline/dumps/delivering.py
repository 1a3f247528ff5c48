"""The arguments of `deliver` for a model that is built from a dump."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from tideline.dumps.build import built_days
from tideline.dumps.declaration import Field
from tideline.dumps.graph import Graph, Node, meta, role
from tideline.dumps.picking import Picks, picks
from tideline.dumps.retention import AcceptedDay, accepted_days
from tideline.dumps.tables import Tables
from tideline.errors import TidelineError

# A field that changes in a smaller share of the updates would cost the others more than it saves.
COMMON_CHANGE = 0.05


@dataclass(frozen=True)
class Delivery:
    tables: Tables
    graph: Graph
    model: Node
    # The SQL that this run has built a model from.
    compiled_sql: Callable[[Node], str | None]

    def arguments(self, given: Collection[str]) -> dict[str, Any]:
        """`given` names those that the hook sets itself."""
        tables, dump = self.tables, self.tables.dump
        delivered = tables.warehouse.column_types(tables.warehouse.relation(self.model))
        own = {column for f in dump.fields for column in (f.column, f.compared)}
        own |= {dump.own["snapshot_date"], dump.own["record_hash"]}
        picked = self._picks(self.model) if own.issuperset(delivered) else Picks.OTHER_VALUES
        # The hash says nothing of a value that is joined or computed.
        has_hash = picked >= Picks.SOME_ROWS and dump.own["record_hash"] in delivered
        # Otherwise the day's date would change every row.
        lagging = [dump.own["snapshot_date"]]
        lagging += (c for f in dump.fields if f.is_ignored for c in (f.column, f.compared))
        is_the_dump = picked == Picks.ALL_ROWS and not {"key", "compare", "ignore"} & set(given)
        return {
            "key": [f.column for f in sorted(dump.key, key=lambda f: f.key_position or 0)],
            "compare": dump.own["record_hash"] if has_hash else None,
            "ignore": [column for column in dict.fromkeys(lagging) if column in delivered],
            "sets": self._sets(delivered),
            "as_of": f"select max(snapshot_date) from {tables['accepted_days']}",
            "misdated": [str(one.snapshot_date) for one in tables.readings if one.is_misdated],
            "groups": dump.groups,
            "max_shrink": dump.max_shrink,
            "max_loss": dump.max_loss,
            "day_before": self._day_before() if is_the_dump and tables.warehouse.is_local else None,
        }

    def _picks(self, node: Node) -> Picks:
        if node["unique_id"] == self.tables.node["unique_id"]:
            return Picks.ALL_ROWS
        config, sql = node["config"], self.compiled_sql(node)
        # A table's hooks may change its rows, but for the one that delivers them.
        hooks = len(config.get("post-hook", ())) - (node["unique_id"] == self.model["unique_id"])
        if not sql or config["materialized"] not in (("view",) if hooks else ("view", "table")):
            return Picks.OTHER_VALUES

        def parent_picks(schema: str, name: str) -> Picks:
            parent = self.graph.model_at(schema, name)
            return self._picks(parent) if parent else Picks.OTHER_VALUES

        return picks(sql.replace(self.tables.warehouse.quote, '"'), parent_picks)

    def _sets(self, delivered: Collection[str]) -> list[dict[str, Any]]:
        """The child tables that the model depends on. It must, if it has their ids."""
        tables, graph = self.tables, self.graph
        lists = {field.column: field for field in tables.dump.lists}
        whole_day = {n["unique_id"] for n in (tables.node, *graph.in_role(tables.node, "lists"))}
        sets = []
        for child in graph.models:
            field = lists.get(meta(child, "dump_list"))
            if not field or whole_day.isdisjoint(child["depends_on"]["nodes"]):
                continue
            if child["unique_id"] in self.model["depends_on"]["nodes"]:
                key = [field.compared, field.position_column()]
                sets.append({"relation": tables.warehouse.relation(child), "key": key})
            elif field.compared in delivered:
                raise TidelineError(
                    f"{self.model['name']} delivers {field.compared} without its lists. Add this"
                    f" line to it: -- depends_on: {{{{ ref('{child['name']}') }}}}"
                )
        return sets

    def _day_before(self) -> dict[str, Any] | None:
        """The previous day and what has changed since, if its records are there."""
        tables, macros = self.tables, self.tables.macros
        days = accepted_days(tables.dump, tables.readings)
        if not days or not (previous := days[-1].previous):
            return None
        if previous.reading_id not in tables.stored_ids():
            return None

        def rows(bitmap: str, day: object) -> str:
            return (
                f"(select date '{day}' as {tables.dump.own['snapshot_date']},"
                f" {macros.public_columns(tables.dump)}"
                f" from {tables.records_in(bitmap)} as records)"
            )

        old, new = (tables.list_of(one.reading_id) for one in days[-1].pair)
        return {
            "as_of": str(previous.snapshot_date),
            "relation": rows(old, previous.snapshot_date),
            "gone": rows(macros.list_without(old, new), previous.snapshot_date),
            "come": rows(macros.list_without(new, old), days[-1].snapshot_date),
        } | self._common_changes(days[-1])

    def _common_changes(self, day: AcceptedDay) -> dict[str, Any]:
        """The columns that changed in many records, and the records that changed in no other.

        They come from a change log upstream. Without one, an update sends the whole row.
        """
        warehouse, dump = self.tables.warehouse, self.tables.dump
        log = next((n for n in self.graph.upstream(self.model) if role(n) == "change_log"), None)
        # The log parts the names of fields with commas.
        if not log or day.uncompared_fields or any("," in field.name for field in dump.fields):
            return {}
        if built_days(warehouse, log).get(day.snapshot_date) != day.changes_version:
            return {}
        updates = (
            f"from {warehouse.relation(log)}"
            f" where snapshot_date = '{day.snapshot_date}' and change = 'updated'"
        )
        counts = {
            row["changed_fields"]: row["count"]
            for row in warehouse.rows(
                f"select changed_fields, count(*) as count {updates} group by 1"
            )
        }

        def is_common(field: Field) -> bool:
            count = sum(n for names, n in counts.items() if field.name in names.split(","))
            return count >= max(1, COMMON_CHANGE * sum(counts.values()))

        common = [field for field in dump.values if field.is_ignored or is_common(field)]
        names = ", ".join(warehouse.text(field.name) for field in common)
        key = ", ".join(f"{field.logged} as {field.quoted}" for field in dump.key)
        return {
            "restless": [column for field in common for column in (field.column, field.compared)],
            "lightly_changed": (
                f"(select {key} {updates}"
                f" and list_has_all([{names}], string_split(changed_fields, ',')))"
            ),
        }
