"""What delivery needs from a database, and the SQL that all of them share."""

import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

from tideline.delivery import values
from tideline.delivery.schema import Column, Table, UniqueKey
from tideline.errors import TidelineError

PIECE_ROWS = 4096


class Busy(TidelineError):
    """A lock wait or a deadlock rolled the transaction back. It can be sent again."""


class OutOfTouch(TidelineError):
    """The target's state is unknown, as after a lost connection. Only a new plan is safe."""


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


@dataclass(frozen=True)
class Pack:
    """Rows on their way to DuckDB as a few long texts for each column, so Python skips the values.

    Each text joins `PIECE_ROWS` values: DuckDB takes longer lists apart much more slowly.
    """

    columns: Sequence[list[str]]
    separator: str
    null: str

    @classmethod
    def of_texts(cls, texts: Sequence[str], separator: str, null: str) -> "Pack":
        """From one text for each column, with a separator of one character."""
        piece = re.compile(f"(?:[^{separator}]*+{separator}){{1,{PIECE_ROWS}}}+")
        columns = [[found[:-1] for found in piece.findall(text + separator)] for text in texts]
        return cls(columns, separator, null)

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]]) -> "Pack":
        separator, null = (f"\x1f{uuid.uuid4().hex[:15]}" for _ in range(2))

        def pieces(column: Iterable[Any]) -> list[str]:
            texts = [null if v is None else v.hex() if type(v) is bytes else str(v) for v in column]
            starts = range(0, len(texts), PIECE_ROWS)
            return [separator.join(texts[start : start + PIECE_ROWS]) for start in starts]

        return cls([pieces(column) for column in zip(*rows, strict=True)], separator, null)

    def with_nulls(self, is_missing: Sequence[bool]) -> "Pack":
        """Add a column of NULLs at each marked place. DuckDB pads it to the others' length."""
        given = iter(self.columns)
        columns = [[self.null] if missing else next(given) for missing in is_missing]
        return Pack(columns, self.separator, self.null)


Packs = Generator[Pack, None, None]


class Database(ABC):
    """One connection."""

    max_statement_bytes: int
    takes_parallel_writers = False
    # What a keyless delete reads besides the table's columns.
    hidden_columns: tuple[Column, ...] = ()
    insert_verb = "insert"
    table_options = ""
    keyed_table_options = ""
    add_column_options = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None:
        """Disconnect, which releases every lock."""

    @abstractmethod
    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        """Claim the tables among tideline's runs. Writer 0 waits for all of another's writers."""

    @abstractmethod
    def describe(self, name: str) -> Table | None: ...

    @abstractmethod
    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        """The column to create for a model's; `key_width` counts the key's columns, if in it."""

    @abstractmethod
    def query(self, sql: str) -> Sequence[Sequence[Any]]: ...

    @abstractmethod
    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        """The rows as text, with bytes in hex."""

    @abstractmethod
    def hold_snapshot(self) -> None:
        """Let every later read see the database as it is now."""

    @abstractmethod
    def write(self, statements: Sequence[Statement]) -> None:
        """Run one transaction, and roll it back if a value did not arrive unchanged."""

    @abstractmethod
    def quote(self, name: str) -> str: ...

    @abstractmethod
    def on_conflict(self, key: Sequence[str], others: Sequence[str]) -> str:
        """The clause that turns an insert into an update of `others`. The names come quoted."""

    @abstractmethod
    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        """A DuckDB expression over a row as read, by which `delete_rows` finds it again."""

    @abstractmethod
    def delete_rows(
        self,
        table: Table,
        columns: Sequence[Column],
        probe: Column | None,
        handles: Sequence[bytes],
        has_copies: bool,
    ) -> list[Statement]:
        """Delete one row of a keyless table for each handle, without a scan for each."""

    def colliding(self, key: Sequence[Column], rows: Sequence[Sequence[str]]) -> str | None:
        """One of these keys, given as literals, that the table would take for another of them."""
        return None

    def literal_parts(self, column: Column, value: str) -> list[str]:
        return values.literal_parts(column, value)

    def row_list(self, rows: bytes) -> bytes:
        """The right side of `(a, b) in (…)`."""
        return rows

    def define(self, column: Column) -> str:
        return f"{self.quote(column.name)} {column.declared}{' not null' * (not column.nullable)}"

    def new_table(self, name: str, types: Mapping[str, str], key: Sequence[str]) -> Table:
        columns = (self.new_column(n, t, len(key) if n in key else 0) for n, t in types.items())
        return Table(name, tuple(columns), (UniqueKey(tuple(key)),) if key else ())

    def create_table(self, table: Table) -> Statement:
        parts = [self.define(column) for column in table.columns]
        options = self.table_options
        for key in table.unique_keys:
            parts.append(f"primary key ({', '.join(map(self.quote, key.columns))})")
            options += self.keyed_table_options
        sql = f"create table if not exists {self.quote(table.name)} ({', '.join(parts)}){options}"
        return Statement(sql.encode())

    def add_column(self, table: Table, column: Column) -> Statement:
        sql = f"alter table {self.quote(table.name)} add column {self.define(column)}"
        return Statement((sql + self.add_column_options).encode())

    def insert(
        self, table: str, columns: Sequence[str], rows: bytes, update_by: Sequence[str] = ()
    ) -> Statement:
        """Insert rows; with `update_by`, update those whose key is there."""
        head = f"{self.insert_verb} into {self.quote(table)} ({','.join(map(self.quote, columns))})"
        tail = ""
        if update_by:
            others = [name for name in columns if name not in update_by] or update_by
            tail = self.on_conflict([*map(self.quote, update_by)], [*map(self.quote, others)])
        return Statement(b"%b values %b %b" % (head.encode(), rows, tail.encode()))

    def delete(self, table: str, key: Sequence[str], rows: bytes) -> Statement:
        head = f"delete from {self.quote(table)} where ({','.join(map(self.quote, key))}) in"
        return Statement(b"%b (%b)" % (head.encode(), self.row_list(rows)))
