"""Creating tables, adding columns and indexes, and advancing auto-increment counters."""

from collections.abc import Sequence
from dataclasses import dataclass

from tideline.delivery.databases.base import Database, Statement
from tideline.delivery.inspect.layout import Layout

Transaction = list[Statement]


@dataclass(frozen=True)
class Definitions:
    database: Database
    layouts: Sequence[Layout]

    @property
    def creations(self) -> dict[str, Transaction]:
        new = (layout.table for layout in self.layouts if layout.is_new)
        return {table.name: self.database.statements.create_table(table) for table in new}

    @property
    def additions(self) -> list[Transaction]:
        add = self.database.statements.add_column
        return [[add(layout.table, column)] for layout in self.layouts for column in layout.added]

    @property
    def finishes(self) -> list[Transaction]:
        """For after the rows. A new unique index may hold only for the new ones."""
        transactions = []
        for layout in self.layouts:
            counters = (column for column in layout.columns if column.auto_increment)
            transactions += [
                self.database.statements.advance_counter(layout.table, c) for c in counters
            ]
            indexes = layout.missing_indexes if layout.is_owned else ()
            transactions += [
                self.database.statements.add_index(layout.table, index) for index in indexes
            ]
        return list(filter(None, transactions))
