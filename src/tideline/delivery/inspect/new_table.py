"""What tideline creates: the table, columns and indexes for a source."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import duckdb

from tideline.delivery import values
from tideline.delivery.databases.base import Database
from tideline.delivery.inspect import money_arrays_bits
from tideline.delivery.request import Source
from tideline.delivery.schema import Column, Index, Kind, Table, UniqueKey
from tideline.delivery.urls import without_password
from tideline.errors import TidelineError

LIKE_A_PATH = re.compile(r"[/\\:@.]")
# Changes of type that leave the values to decide. Dates come as text when one is 0000-00-00.
INTERCHANGEABLE = [
    {Kind.INTEGER, Kind.DECIMAL},
    *({Kind.TEXT, kind} for kind in (Kind.DATE, Kind.DATETIME, Kind.TIME)),
]


@dataclass(frozen=True)
class NewTable:
    duck: duckdb.DuckDBPyConnection
    database: Database
    source: Source
    # The source's columns, with their DuckDB types.
    types: Mapping[str, str]

    def table(self) -> Table:
        source = self.source
        if LIKE_A_PATH.search(self.database.catalog.without_schema(source.table)):
            raise TidelineError(
                f"There is no table {without_password(source.table)} in {self.database.url}, and"
                " that looks like a file, a URL or a schema that is missing. Nothing was written."
                " Give a table's plain name."
            )
        key = self._spelled(source.key or next(iter(source.own_keys), ()))
        primary = Index(key, is_unique=True)
        indexes = [i for i in self._indexes if not (i.is_plain and i.columns == key)]
        # The widest unique index that a column is in sets the room that it has.
        unique = sorted((i.columns for i in (primary, *indexes) if i.is_unique), key=len)
        widths = {name: len(names) for names in unique for name in names}
        leading = {name for index in (primary, *indexes) for name in index.columns[:1]}

        columns = []
        for name in self.types:
            column = self.column(name, widths.get(name, 0), len(key) * (name in key))
            original = source.original.column(name) if source.original else None
            nullable = name not in key and (not original or original.nullable)
            counts = column.auto_increment and name in leading
            columns.append(replace(column, nullable=nullable, auto_increment=counts))
        keys = [UniqueKey.on(key, is_primary=True)] * bool(key)
        # A copy has kept its unique keys already; a model has yet to show that it does.
        keys += [UniqueKey.on(self._spelled(i.columns)) for i in source.indexes if i.is_unique]
        return Table(
            source.table,
            tuple(columns),
            tuple(keys),
            indexed=frozenset(leading),
            indexes=tuple(indexes),
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"{self.source.table} is created without the source's index on"
            f" ({', '.join(index.columns)}): {reason}."
            for index, reason in self._original_indexes.items()
            if reason
        )

    def added_column(self, name: str) -> Column:
        """It starts out NULL in every row."""
        return replace(self.column(name, 0), nullable=True, default=None, auto_increment=False)

    def missing_indexes(self, table: Table) -> tuple[Index, ...]:
        return tuple(
            replace(index, columns=tuple(column.name for column in table.named(index.columns)))
            for index in self.source.indexes
            if not any(held.serves_as(index) for held in table.indexes)
        )

    def declared_type(self, name: str) -> str | None:
        return {n.lower(): type for n, type in self.source.types.items()}.get(name.lower())

    def allows_kind(self, column: Column) -> bool:
        """Whether an owned table may keep this kind of column for the source's of that name."""
        if self.source.is_copy or self.types[column.name] == "BIT":
            return True
        kinds = {column.kind, self.added_column(column.name).kind}
        return len(kinds) == 1 or kinds in INTERCHANGEABLE

    def column(self, name: str, key_width: int, primary_width: int = 0) -> Column:
        database = self.database
        if declared := self.declared_type(name):
            return database.types.declared_column(name, declared)
        usual = database.types.new_column(name, self.types[name], key_width)
        original = self.source.original.column(name) if self.source.original else None
        if not original:
            return usual
        if self._is_same_dialect and (
            copy := database.types.copied_column(original, primary_width)
        ):
            return replace(copy, generated=False, is_invisible=False, is_bookkeeping=False)
        nearest = database.types.nearest_types(original, key_width, len(self.types))
        candidates = [
            *(database.types.declared_column(name, declared) for declared in nearest),
            usual,
            database.types.new_column(name, "VARCHAR", key_width),
        ]
        return next(filter(self.holds_every_value, candidates), usual)

    def holds_every_value(self, column: Column) -> bool:
        self.source.wait_for_rows()
        original = self.source.original.column(column.name) if self.source.original else None
        name, type = values.identifier(column.name), self.types[column.name]
        typed = money_arrays_bits.for_column(column, name, type, original)
        value = values.from_model(replace(column, nullable=True), *typed, "")
        try:
            self.duck.execute(f"select max({value}) from {self.source.relation}").fetchall()
        except duckdb.InvalidInputException:
            return False
        return True

    @property
    def _indexes(self) -> list[Index]:
        indexes = [replace(i, columns=self._spelled(i.columns)) for i in self.source.indexes]
        for index, reason in self._original_indexes.items():
            if not reason:
                sql = index.sql if self._is_same_dialect else None
                indexes.append(replace(index, sql=sql, has_prefix=index.has_prefix and bool(sql)))
        return list(dict.fromkeys(indexes))

    @cached_property
    def _original_indexes(self) -> dict[Index, str | None]:
        """The source's indexes on the copied columns, each with any reason to leave it out."""
        original = self.source.original
        return {
            index: self._reason_against(original, index)
            for index in (original.indexes if original else ())
            if original and set(index.columns) <= set(self.types)
        }

    def _reason_against(self, original: Table, index: Index) -> str | None:
        if index.is_unique and original.includes_heirs:
            return "its values may repeat in the tables that inherit from the source"
        if self._is_same_dialect and index.sql:
            return None
        if not index.is_plain:
            return "only indexes on plain columns can be copied there"
        room = self.database.types.max_index_bytes
        texts = [c for c in original.named(index.columns) if c.kind in (Kind.TEXT, Kind.BINARY)]
        if sum(c.max_bytes or 4 * (c.max_characters or math.inf) for c in texts) <= room:
            return None
        if index.has_prefix or self._longest(texts) > room:
            return f"an index there takes values of up to about {room:,} bytes"
        return None

    def _longest(self, columns: Sequence[Column]) -> int:
        """The most bytes that a row has in these columns."""
        self.source.wait_for_rows()
        measures = (
            ("octet_length" if self.types[c.name] == "BLOB" else "strlen", c) for c in columns
        )
        total = " + ".join(f"coalesce({f}({values.identifier(c.name)}), 0)" for f, c in measures)
        [(longest,)] = self.duck.execute(
            f"select max({total}) from {self.source.relation}"
        ).fetchall()
        return longest or 0

    @property
    def _is_same_dialect(self) -> bool:
        return bool(
            self.source.original and self.source.original.dialect == self.database.catalog.dialect
        )

    def _spelled(self, names: Sequence[str]) -> tuple[str, ...]:
        spelling = {name.lower(): name for name in self.types}
        return tuple(spelling[name.lower()] for name in names)
