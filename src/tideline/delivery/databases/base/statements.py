"""The SQL that creates tables and changes their rows. Nothing here talks to a database."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from operator import attrgetter
from typing import Protocol

from tideline.delivery import values
from tideline.delivery.databases.base.types import Types
from tideline.delivery.schema import Column, Index, Kind, Table

# The name of the rows that a statement brings along.
GIVEN = "tideline_given"
ROW_NUMBER = Column("tideline_row", Kind.INTEGER, "integer")

type Columns = Sequence[Column]
# Each as its literals in brackets: (1,'a').
type Rows = Sequence[bytes]


class Change(IntEnum):
    DELETE = 0
    UPDATE = 1
    INSERT = 2
    # One of several equal rows in a table with no key.
    DELETE_COPY = 3


@dataclass(frozen=True)
class Statement:
    sql: bytes
    # A statement that changes fewer rows than this has met a table that someone else changed.
    least_rows: int = 0
    # False for one that the server runs only outside a transaction.
    is_transactional: bool = True
    # The rows that a COPY reads.
    data: bytes | None = None


class Records(Protocol):
    """A form for the whole rows of one table that the database takes faster than VALUES."""

    def text(self, named: Mapping[Column, str], is_insert: str) -> str:
        """A DuckDB expression that spells a row, for `insert` where that condition holds."""

    def insert(self, columns: Columns, texts: Rows) -> Statement: ...

    def update(self, key: Columns, columns: Columns, texts: Rows) -> Statement: ...


class Statements(ABC):
    """Standard SQL, for a database to override where it differs."""

    # What a keyless delete reads besides the table's columns.
    hidden_columns: tuple[Column, ...] = ()
    # What another client must run to take these statements as tideline's session does.
    session_sql: Sequence[str] = ()
    begin_sql = "begin"
    _insert = "insert into {table} ({columns}) values"
    _update = "update"

    def __init__(self, types: Types) -> None:
        self._types = types

    # Names and values

    def quote(self, name: str) -> str:
        return values.identifier(name)

    def quote_table(self, name: str) -> str:
        return self.quote(name)

    def _changed(self, name: str) -> str:
        """A table as UPDATE and DELETE name it."""
        return self.quote_table(name)

    def listed(self, names: Iterable[str]) -> str:
        return ",".join(map(self.quote, names))

    def literal_parts(self, column: Column, value: str) -> list[str]:
        """Arguments for DuckDB's `concat` that spell a value as a literal."""
        return values.literal_parts(column, value)

    @abstractmethod
    def now(self, column: Column) -> str:
        """The server's time in UTC, as a value for this column."""

    def is_one_of(self, table: str, columns: Sequence[str], rows: bytes) -> bytes:
        """A condition on these columns of a table, which comes quoted."""
        return b"(%b) in (%b)" % (self.listed(columns).encode(), rows)

    def evaluation(self, sql: str, columns: Columns, rows: Rows) -> str:
        """A query over rows of a number and `columns`: that number, and `sql`'s result in hex."""
        given = self._given([ROW_NUMBER, *columns], rows).decode()
        return f"select {ROW_NUMBER.name}, {self._in_hex(sql)} from {given}"

    @abstractmethod
    def _in_hex(self, sql: str) -> str: ...

    @abstractmethod
    def _given(self, columns: Columns, rows: Rows) -> bytes:
        """The rows as the table `GIVEN`, whose columns compare as these do."""

    @abstractmethod
    def _same_key(self, table: Table, key: Columns) -> str:
        """The condition that pairs a row of `GIVEN` with the one whose key has the same bytes."""

    # Rows

    def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: bytes,
        update_by: Sequence[str] = (),
        with_key: bool = False,
    ) -> Statement:
        """With `update_by`, a row whose key exists is updated; `with_key` updates the key too."""
        head = self._insert.format(table=self.quote_table(table), columns=self.listed(columns))
        tail = ""
        if update_by:
            others = [name for name in columns if with_key or name not in update_by] or update_by
            tail = self._on_conflict(self.listed(update_by), map(self.quote, others))
        return Statement(b"%b %b %b" % (head.encode(), rows, tail.encode()))

    def _on_conflict(self, key: str, others: Iterable[str]) -> str:
        return f"on conflict ({key}) do update set " + ",".join(f"{n}=excluded.{n}" for n in others)

    def update(
        self, table: Table, key: Columns, columns: Columns, rows: Rows, kept_blank: Columns = ()
    ) -> list[Statement]:
        """Each row is a key as the table spells it, then the values for `columns`.

        A column in `kept_blank` stays as it is where its value is ''.
        """
        given = self._given(numbered([*key, *columns]), rows)
        return [Statement(self._update_from(table, key, columns, given), len(rows))]

    def _update_from(self, table: Table, key: Columns, columns: Columns, given: bytes) -> bytes:
        pairs = (f"{self.quote(c.name)} = {GIVEN}.c{n}" for n, c in enumerate(columns, len(key)))
        head = f"{self._update} {self._changed(table.name)} set {', '.join(pairs)} from "
        return head.encode() + given + f" where {self._same_key(table, key)}".encode()

    def patch(self, table: Table, key: Columns, columns: Columns, rows: Rows) -> list[Statement]:
        """As `update`, where an upsert would find the same rows, and each of them will change."""
        return self.update(table, key, columns, rows)

    def records(self, table: Table, columns: Collection[Column]) -> Records | None:
        return None

    def delete(self, table: str, key: Sequence[str], rows: bytes) -> Statement:
        is_listed = self.is_one_of(self.quote_table(table), key, rows)
        return Statement(b"delete from %b where %b" % (self._changed(table).encode(), is_listed))

    @abstractmethod
    def delete_matching(
        self, table: Table, key: Columns, rows: Rows, condition: str
    ) -> list[Statement]:
        """As `delete`, for a key that may hold NULL or have no unique index."""

    @abstractmethod
    def remember_values(
        self, table: Table, key: Columns, row: bytes, columns: Columns, slot: int
    ) -> tuple[list[Statement], list[str]]:
        """Statements that remember these columns of one row, and SQL for each value after that."""

    @abstractmethod
    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        """A DuckDB expression over a row as read, by which `delete_rows` finds it again."""

    @abstractmethod
    def delete_rows(
        self, table: Table, columns: Columns, probe: Column | None, handles: Rows, has_copies: bool
    ) -> list[Statement]:
        """Delete one row of a keyless table for each handle, without a scan for each."""

    # Tables

    def create_table(self, table: Table) -> list[Statement]:
        """One transaction, so that no table is left without its indexes."""
        indexes = (Statement(self._index(table, index).encode()) for index in table.indexes)
        return [self._create(table), *indexes]

    def _create(self, table: Table, more_parts: Iterable[str] = ()) -> Statement:
        parts = [*map(self._column, table.columns)]
        for key in filter(attrgetter("is_primary"), table.unique_keys):
            parts.append(f"primary key ({', '.join(map(self.quote, key.columns))})")
        name, listed = self.quote_table(table.name), ", ".join([*parts, *more_parts])
        sql = f"create table if not exists {name} ({listed}){self._table_options(table)}"
        return Statement(sql.encode())

    def _table_options(self, table: Table) -> str:
        return ""

    def _column(self, column: Column) -> str:
        default = f" default {column.default}" if column.default else ""
        required = " not null" * (not column.nullable)
        return f"{self.quote(column.name)} {self._types.full_type(column)}{required}{default}"

    def add_column(self, table: Table, column: Column) -> Statement:
        sql = f"alter table {self.quote_table(table.name)} add column {self._column(column)}"
        return Statement(sql.encode())

    @abstractmethod
    def change_type(self, table: Table, old: Column, new: Column) -> list[str]:
        """Statements for a person to run. None at all, if the database has no way."""

    def add_index(self, table: Table, index: Index) -> list[Statement]:
        """Statements that index a table in use, without locking its readers out."""
        return [Statement(self._index(table, index).encode())]

    def _index(self, table: Table, index: Index, manner: str = "") -> str:
        terms = index.sql or f"({self.listed(index.columns)})"
        return (
            f"create {'unique ' * index.is_unique}index {manner}{self._index_name(table, index)}"
            f" on {self.quote_table(table.name)} {terms}"
        )

    def _index_name(self, table: Table, index: Index) -> str:
        """Short enough for any database, and unlike any other index's."""
        words = "_".join([table.name.rpartition(".")[2], *index.columns])
        digest = hashlib.sha256(repr((table.name, astuple(index))).encode()).hexdigest()[:8]
        return self.quote(f"{words.encode()[:50].decode(errors='ignore')}_{digest}")

    def advance_counter(self, table: Table, column: Column) -> list[Statement]:
        """Statements that move an auto-increment counter past the values that were written."""
        return []


def numbered(columns: Columns) -> list[Column]:
    """The columns under names of their own, so that one can stand twice in `GIVEN`."""
    return [replace(column, name=f"c{number}") for number, column in enumerate(columns)]
