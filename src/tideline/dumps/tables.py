"""The private tables that stand beside a dump's model.

records        each distinct record once, with an id, partitioned by the reading that brought it
lists          for each reading, the ids of its records, as a bitmap
lines          the hash of each line that was read last, with its record's id
new_lines      a view: the input of the model's query while a day is read, and otherwise empty
readings       the ledger
accepted_days  what the models need of the ledger
layout         the declaration that the stored records follow
"""

import json
import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

from tideline.dumps import readings, retention
from tideline.dumps.declaration import Dump
from tideline.dumps.graph import Node
from tideline.dumps.readings import Reading
from tideline.dumps.warehouse import Relation, Warehouse

FORMAT = 4
NAMES = ("records", "lists", "lines", "new_lines", "readings", "accepted_days", "layout")
LISTS = {"block": "bigint", "bits": "bigint", "reading_id": "bigint"}
NEW_LINES = {"part": "integer", "line_hash": "bigint", "line": "string"}


@dataclass(frozen=True)
class Layout:
    types: dict[str, str]
    key: list[str]
    hashed_in_order: list[str]
    ignored: list[str]
    # The types of the columns that have left the declaration, while a stored day has their values.
    hidden: dict[str, str] = field(default_factory=dict)
    format: int = 3

    @classmethod
    def of(cls, dump: Dump, hidden: dict[str, str]) -> Self:
        return cls(
            {one.column: one.sql_type for one in dump.fields},
            sorted((one.column for one in dump.key), key=str.lower),
            dump.hashed_in_order,
            sorted((one.column for one in dump.fields if one.is_ignored), key=str.lower),
            hidden,
            FORMAT,
        )


class Tables:
    def __init__(self, warehouse: Warehouse, node: Node, dump: Dump) -> None:
        self.warehouse, self.node, self.dump = warehouse, node, dump
        self.macros = warehouse.macros
        self.model = warehouse.relation(node)
        self.records, self.lists = self["records"], self["lists"]

    def __getitem__(self, name: str) -> Relation:
        return self.warehouse.relation(self.node, name)

    def columns(self, name: str) -> dict[str, str]:
        """The columns that models read of a table, with their types."""
        records = {one.stored: one.sql_type for one in self.dump.fields}
        records |= {one.stored_compared: "bigint" for one in self.dump.lists}
        records |= dict.fromkeys(
            ("content_hash", "partial_hash", "record_id", "reading_id"), "bigint"
        )
        others = {"lists": LISTS, "new_lines": NEW_LINES, "accepted_days": retention.COLUMNS}
        return others.get(name, records)

    def empty(self, name: str) -> str:
        return self.warehouse.values(self.columns(name))

    def create_missing(self) -> None:
        for name in ("records", "lists"):
            if not self.warehouse.find(self[name]):
                self.warehouse.replace(self[name], self.empty(name), partition_by="reading_id")
        if not self.warehouse.find(self["readings"]):
            self.warehouse.replace(self["readings"], self.warehouse.values(readings.COLUMNS))

    @cached_property
    def layout(self) -> Layout | None:
        if not self.warehouse.find(self["layout"]):
            return None
        return Layout(**json.loads(self.warehouse.value(f"select layout from {self['layout']}")))

    def save_layout(self, layout: Layout) -> None:
        text = self.warehouse.text(json.dumps(asdict(layout)))
        self.warehouse.replace(self["layout"], f"select {text} as layout")
        self.layout = layout

    @property
    def hidden(self) -> dict[str, str]:
        return self.layout.hidden if self.layout else {}

    def hidden_column(self, column: str) -> str:
        return self.warehouse.name(f"hidden_{column}")

    @cached_property
    def readings(self) -> list[Reading]:
        if not self.warehouse.find(self["readings"]):
            return []
        return list(map(Reading.from_row, self.warehouse.rows(f"select * from {self['readings']}")))

    def save_readings(self, wanted: Iterable[Reading]) -> None:
        """Make the ledger hold these. It only ever grows, so just the changes are sent."""
        wanted, table = list(wanted), self["readings"]
        is_current = self.layout is None or self.layout.format == FORMAT
        stored = {one.reading_id: one for one in self.readings if is_current}
        changed = [one for one in wanted if stored.get(one.reading_id) != one]
        outdated = stored.keys() - {one.reading_id for one in wanted}
        outdated |= stored.keys() & {one.reading_id for one in changed}
        rows = self.warehouse.values(readings.COLUMNS, [one.to_row() for one in changed])
        if not is_current:
            self.warehouse.replace(table, rows)
        elif outdated:
            self.warehouse.replace_rows(
                table, self.warehouse.is_one_of("reading_id", outdated), rows
            )
        elif changed:
            self.warehouse.append(table, rows)
        self.readings = wanted

    def save_accepted_days(self, stored: Collection[int]) -> None:
        rows = [day.to_row(stored) for day in retention.accepted_days(self.dump, self.readings)]
        self.warehouse.replace(
            self["accepted_days"], self.warehouse.values(retention.COLUMNS, rows)
        )

    def stored_ids(self) -> set[int]:
        """The readings whose records are there."""
        rows = self.warehouse.rows(f"select distinct reading_id from {self.lists}")
        return {row["reading_id"] for row in rows}

    def new_id(self) -> int:
        """From the clock, so that a published file's id never returns with other rows."""
        highest = max((one.reading_id for one in self.readings), default=0)
        return max(time.time_ns() // 1_000_000, highest + 1)

    def list_of(self, reading_id: Any) -> str:
        return f"(select block, bits from {self.lists} where reading_id = {reading_id})"

    def records_in(self, bitmap: str) -> str:
        is_listed = self.macros.is_listed("records.record_id")
        return (
            f"(select records.* from {self.records} as records"
            f" inner join {bitmap} as list on {is_listed})"
        )

    def prune(self, reading_ids: Collection[int]) -> None:
        """Drop these readings' lists, and the records that no other list has."""
        if not reading_ids:
            return
        warehouse = self.warehouse
        warehouse.drop_partitions(self.lists, "reading_id", reading_ids)
        listed = self.records_in(
            f"(select block, bit_or(bits) as bits from {self.lists} group by block)"
        )
        # A partition is rewritten whole, here and in the published copy, so that waits until most
        # of it can go.
        sparse = warehouse.rows(f"""
            select reading_id, coalesce(listed.count, 0) as count
            from (
                select reading_id, count(*) as count from {self.records} group by reading_id
            ) as stored
            left join (
                select reading_id, count(*) as count from {listed} as records group by reading_id
            ) as listed using (reading_id)
            where coalesce(listed.count, 0) <= 0.5 * stored.count
        """)
        unused = [row["reading_id"] for row in sparse if not row["count"]]
        warehouse.drop_partitions(self.records, "reading_id", unused)
        if thinned := [row["reading_id"] for row in sparse if row["count"]]:
            is_thinned = warehouse.is_one_of("reading_id", thinned)
            kept = warehouse.scratch(
                self.node, "kept_records", f"select * from {listed} as records where {is_thinned}"
            )
            warehouse.overwrite_partitions(self.records, "reading_id", thinned, kept)
            warehouse.drop_scratch(kept)
