"""Keeping a model of versions up to date: its query is run once for each day that has changed.

The model's ledger has the days that it was built from. The row whose version is `pending` tells
the query which day is to be applied.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from tideline.dumps.build import built_days
from tideline.dumps.graph import Node
from tideline.dumps.reshaping import kept_value
from tideline.dumps.retention import accepted_days
from tideline.dumps.tables import Tables
from tideline.dumps.warehouse import normal_type

PENDING = "pending"
# A day whose records were gone before the model could be built from them.
MISSING = "missing"


@dataclass(frozen=True)
class Column:
    name: str
    # Its name inside the query, where no field's name can meet one of ours.
    inner: str
    # SQL for its value in a stored record.
    value: str
    # Whether a change in it makes a new version.
    counts: bool


@dataclass(frozen=True)
class Versions:
    tables: Tables
    model: Node

    def columns(self) -> list[Column]:
        """Those of the declaration, and those that have left it, which the model keeps for good."""
        tables, warehouse, dump = self.tables, self.tables.warehouse, self.tables.dump
        columns = [
            Column(f.quoted, f.stored, f"records.{f.stored}", not (f.is_key or f.is_ignored))
            for f in (*dump.key, *dump.values)
        ]
        hidden = set(map(str.lower, tables.hidden))
        for name, kind in self._former_columns().items():
            inner = tables.hidden_column(name)
            value = f"records.{inner}" if name.lower() in hidden else f"null::{kind}"
            columns.append(Column(warehouse.name(name), inner, value, counts=True))
        return columns

    def create(self) -> None:
        warehouse = self.tables.warehouse
        table = warehouse.relation(self.model)
        found = warehouse.find(table)
        if not (found and found.is_table):
            warehouse.drop(table)
            columns = {warehouse.name(name): kind for name, kind in self._declared_types().items()}
            warehouse.replace(table, warehouse.values(columns))
            self._save({})

    def build(self, query: str) -> tuple[int, list[date]]:
        """Gives the number of days applied, and those that have just turned out to be lost."""
        tables, warehouse = self.tables, self.tables.warehouse
        self._follow_declaration()
        built, stored = built_days(warehouse, self.model), tables.stored_ids()
        shown = {
            row["reading_id"]
            for row in warehouse.rows(f"select reading_id from {tables['accepted_days']}")
        }
        readings = [one for one in tables.readings if one.reading_id in shown]
        days = {day.snapshot_date: day for day in accepted_days(tables.dump, readings)}
        changed = {at for at, day in days.items() if built.get(at) != day.records_version}
        can_apply = {at for at in changed if days[at].reading.reading_id in stored}
        lost = sorted(changed - can_apply - built.keys())
        built |= dict.fromkeys(lost, MISSING)

        # A day that a stopped build left pending comes first.
        steps = sorted(
            can_apply | (built.keys() - days.keys()), key=lambda at: (built.get(at) != PENDING, at)
        )
        for at in steps:
            self._save(built | {at: PENDING})
            later = [day for day, version in built.items() if day > at and version != MISSING]
            self._apply(query, at, min(later, default=None))
            built = {day: version for day, version in built.items() if day != at}
            built |= {at: days[at].records_version} if at in days else {}
            self._save(built)
        if lost:
            self._save(built)
        return len(steps), lost

    def _apply(self, query: str, day: date, next_day: date | None) -> None:
        """For each key that the query gives, its rows replace those that touch the day."""
        warehouse, dump = self.tables.warehouse, self.tables.dump
        valid_from, valid_to = dump.own["valid_from"], dump.own["valid_to"]
        redone = warehouse.scratch(self.model, "redone_versions", query)
        same_key = " and ".join(
            f"redone.{field.quoted} = stored.{field.quoted}" for field in dump.key
        )
        warehouse.replace_rows(
            warehouse.relation(self.model),
            f"""
            coalesce(stored.{valid_to} >= date '{day}', true)
            and {f"stored.{valid_from} <= date '{next_day}'" if next_day else "true"}
            and exists (select 1 from {redone} as redone where {same_key})
            """,
            f"select * from {redone} where {valid_from} is not null",
        )
        warehouse.drop_scratch(redone)

    def _declared_types(self) -> dict[str, str]:
        dump = self.tables.dump
        columns = {field.column: field.sql_type for field in (*dump.key, *dump.values)}
        return columns | {dump.own["valid_from"]: "date", dump.own["valid_to"]: "date"}

    def _former_columns(self) -> dict[str, str]:
        warehouse = self.tables.warehouse
        table = warehouse.find(warehouse.relation(self.model))
        types = warehouse.column_types(table) if table and table.is_table else {}
        declared = set(map(str.lower, self._declared_types()))
        return {name: kind for name, kind in types.items() if name.lower() not in declared}

    def _follow_declaration(self) -> None:
        """A new field gets a column, and one with a new type takes it. No column is dropped."""
        warehouse, dump = self.tables.warehouse, self.tables.dump
        table = warehouse.relation(self.model)
        types = {name.lower(): kind for name, kind in warehouse.column_types(table).items()}
        if all(types.get(f.column.lower()) == normal_type(f.sql_type) for f in dump.fields):
            return
        columns = [
            f"{kept_value(self.tables, f, f.quoted, types.get(f.column.lower()))} as {f.quoted}"
            for f in (*dump.key, *dump.values)
        ]
        columns += (
            *map(warehouse.name, self._former_columns()),
            dump.own["valid_from"],
            dump.own["valid_to"],
        )
        warehouse.replace(table, f"select {', '.join(columns)} from {table}")

    def _save(self, built: Mapping[date, str]) -> None:
        warehouse = self.tables.warehouse
        rows = [{"snapshot_date": day, "version": version} for day, version in built.items()]
        ledger = warehouse.values({"snapshot_date": "date", "version": "string"}, rows)
        warehouse.replace(warehouse.relation(self.model, "partitions"), ledger)
