"""Choosing the types of the columns that tideline creates."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from tideline.delivery.schema import Column, Table, UniqueKey


class Types(ABC):
    """`key_width` is the number of columns in the key that a column is part of, or else 0."""

    # The most that an index takes of one row. Where an index can take a prefix, there is no limit.
    max_index_bytes = math.inf

    @abstractmethod
    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        """The column to create for the values of a DuckDB type."""

    @abstractmethod
    def declared_column(self, name: str, declared: str) -> Column:
        """The column that a type in this database's SQL would make."""

    def copied_column(self, original: Column, key_width: int) -> Column | None:
        """A copy of a column from a database of this dialect, if its type exists here."""
        return original

    def nearest_types(self, original: Column, key_width: int, column_count: int) -> list[str]:
        """Types that keep more of another dialect's column than `new_column` would, best first."""
        return []

    def new_table(self, name: str, types: Mapping[str, str], key: Sequence[str]) -> Table:
        columns = (self.new_column(n, t, len(key) if n in key else 0) for n, t in types.items())
        return Table(name, tuple(columns), (UniqueKey.on(key, is_primary=True),))

    def full_type(self, column: Column) -> str:
        """The type as CREATE TABLE spells it."""
        return column.declared + (f" collate {column.collation}" if column.collation else "")
