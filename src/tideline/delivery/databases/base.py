"""What delivery needs from a database, and the SQL that all of them share."""

import hashlib
import math
import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from enum import IntEnum
from operator import attrgetter
from typing import Any, Protocol, Self

from tideline.delivery import values
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Kind, Table, UniqueKey
from tideline.delivery.urls import Url
from tideline.errors import TidelineError

PIECE_ROWS = 4096
# What a server puts between the values that it packs, and in place of NULL.
SEPARATOR, NULL = "\x1f", "\x1e"
# The name of the rows that a statement brings along.
GIVEN = "tideline_given"
ROW_NUMBER = Column("tideline_row", Kind.INTEGER, "integer")


class Busy(TidelineError):
    """A lock wait or a deadlock rolled the transaction back. It can be sent again."""


class OutOfTouch(TidelineError):
    """The target's state is unknown, as after a lost connection. Only a new plan is safe."""


class Unready(OutOfTouch):
    """The server answers but takes no writes for now, as during a failover."""


class TooSlow(OutOfTouch):
    """The server ended a statement at its time limit."""


class Denied(TidelineError):
    """The user lacks a right."""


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


@dataclass(frozen=True)
class Pack:
    """Rows on their way to DuckDB as a few long texts for each column, so Python skips the values.

    Each text joins `PIECE_ROWS` values: DuckDB takes longer lists apart much more slowly.
    """

    columns: Sequence[list[str]]
    separator: str
    null: str

    @classmethod
    def of_aggregates(cls, row: Sequence[Any]) -> list[Pack] | None:
        """From the number of rows and, for each column, its joined values and how many are there.

        None if a value contains one of the markers.
        """
        if not (size := int(row[0])):
            return []
        texts = [text.decode() if isinstance(text, bytes) else text for text in row[1::2]]
        for text, present in zip(texts, row[2::2], strict=True):
            if text.count(SEPARATOR) != size - 1 or text.count(NULL) != size - int(present):
                return None
        piece = re.compile(f"(?:[^{SEPARATOR}]*+{SEPARATOR}){{1,{PIECE_ROWS}}}+")
        columns = [[found[:-1] for found in piece.findall(text + SEPARATOR)] for text in texts]
        return [cls(columns, SEPARATOR, NULL)]

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]]) -> Pack:
        separator, null = (f"\x1f{uuid.uuid4().hex[:15]}" for _ in range(2))
        columns = (
            [null if v is None else v.hex() if type(v) is bytes else str(v) for v in column]
            for column in zip(*rows, strict=True)
        )
        return cls.of_columns(columns, separator, null)

    @classmethod
    def of_columns(cls, columns: Iterable[Sequence[str]], separator: str, null: str) -> Pack:
        def pieces(texts: Sequence[str]) -> list[str]:
            starts = range(0, len(texts), PIECE_ROWS)
            return [separator.join(texts[start : start + PIECE_ROWS]) for start in starts]

        return cls([*map(pieces, columns)], separator, null)

    def with_nulls(self, is_missing: Sequence[bool]) -> Pack:
        """Add a column of NULLs at each marked place. DuckDB pads it to the others' length."""
        given = iter(self.columns)
        columns = [[self.null] if missing else next(given) for missing in is_missing]
        return Pack(columns, self.separator, self.null)


Packs = Generator[Pack]


class Records(Protocol):
    """A form for the whole rows of one table that the database takes faster than VALUES."""

    def text(self, named: Mapping[Column, str]) -> str:
        """A DuckDB expression that spells a row."""

    def insert(self, columns: Sequence[Column], texts: Sequence[bytes]) -> Statement: ...

    def update(
        self, key: Sequence[Column], columns: Sequence[Column], texts: Sequence[bytes]
    ) -> Statement: ...


class Database(ABC):
    """One connection."""

    url: Url
    # Databases of one family understand each other's types, defaults and indexes.
    family: str
    max_statement_bytes: int
    # The server's limit on the time of one statement.
    max_statement_seconds = math.inf
    takes_parallel_writers = False
    # Whether 'de' becoming 'DE' counts as a change to a foreign key that ignores case.
    minds_spelling = True
    # What a keyless delete reads besides the table's columns.
    hidden_columns: tuple[Column, ...] = ()
    # What another client must run to take this one's statements as it does.
    session_sql: Sequence[str] = ()
    begin_sql = "begin"
    insert_verb = "insert"
    values_keyword = "values"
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
    def table_names(self, pattern: str) -> list[str]:
        """The tables that a pattern could mean, without the views."""

    @abstractmethod
    def describe(self, name: str) -> Table | None: ...

    @property
    @abstractmethod
    def foreign_keys(self) -> Sequence[ForeignKey]:
        """All that this user can see."""

    @property
    def hides_foreign_keys(self) -> bool:
        """Whether this database may have tables that the user cannot see."""
        return False

    @abstractmethod
    def compared(self, table: Table, column: Column) -> KeyPart:
        """How a foreign key that points to the column compares its values."""

    @abstractmethod
    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        """The column to create for a model's; `key_width` counts the key's columns, if in it."""

    @abstractmethod
    def declared_column(self, name: str, declared: str) -> Column:
        """The column that a type in this database's SQL would make."""

    def copied_column(self, original: Column, key_width: int) -> Column | None:
        """The like of a column in a database of this family, if its type will do here."""
        return original

    def nearest_types(self, original: Column, key_width: int, column_count: int) -> list[str]:
        """Types that keep more of another family's column than `new_column` would, best first."""
        return []

    @abstractmethod
    def query(self, sql: str) -> Sequence[Sequence[Any]]: ...

    @abstractmethod
    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        """The rows as text, with bytes in hex."""

    @abstractmethod
    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        """As `read`, for the rows of a condition that an index answers quickly."""

    @abstractmethod
    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        """Let every later read see these tables as they are now."""

    @abstractmethod
    def write(self, statements: Sequence[Statement]) -> None:
        """Run one transaction, and roll it back if a value did not arrive unchanged."""

    @abstractmethod
    def quote(self, name: str) -> str: ...

    def on_conflict(self, key: Sequence[str], others: Sequence[str]) -> str:
        """The clause that turns an insert into an update of `others`. The names come quoted."""
        assignments = ",".join(f"{name}=excluded.{name}" for name in others)
        return f"on conflict ({','.join(key)}) do update set {assignments}"

    @abstractmethod
    def given(self, columns: Sequence[Column], rows: Sequence[bytes]) -> bytes:
        """Row literals as the table `GIVEN`, whose columns compare as these do."""

    @abstractmethod
    def update(
        self,
        table: Table,
        key: Sequence[Column],
        columns: Sequence[Column],
        rows: Sequence[bytes],
        kept_blank: Sequence[Column] = (),
    ) -> list[Statement]:
        """Each row is a key as the table spells it, then the values for `columns`.

        A column in `kept_blank` stays as it is where its value is ''.
        """

    def patch(
        self, table: Table, key: Sequence[Column], columns: Sequence[Column], rows: Sequence[bytes]
    ) -> list[Statement]:
        """As `update`, where an upsert would find the same rows, and each of them will change."""
        return self.update(table, key, columns, rows)

    @abstractmethod
    def delete_matching(
        self, table: Table, key: Sequence[Column], rows: Sequence[bytes], condition: str
    ) -> list[Statement]:
        """As `delete`, for a key that may hold NULL or have no unique index."""

    @abstractmethod
    def set_aside(
        self, table: Table, key: Sequence[Column], row: bytes, columns: Sequence[Column], slot: int
    ) -> tuple[list[Statement], list[str]]:
        """Statements that remember these columns of one row, and SQL for each value after that."""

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

    def evaluate(
        self, sql: str, columns: Sequence[Column], rows: Sequence[bytes]
    ) -> Sequence[Sequence[Any]]:
        """For rows of a number and values for `columns`, that number and `sql`'s result in hex."""
        given = self.given([ROW_NUMBER, *columns], rows).decode()
        return self.query(f"select {ROW_NUMBER.name}, {self.in_hex(sql)} from {given}")

    @abstractmethod
    def in_hex(self, sql: str) -> str: ...

    def records(self, table: Table, columns: Collection[Column]) -> Records | None:
        return None

    def quote_table(self, name: str) -> str:
        return self.quote(name)

    def without_schema(self, name: str) -> str:
        """A table's name without the schema before it, if this database has that schema."""
        return name

    def literal_parts(self, column: Column, value: str) -> list[str]:
        return values.literal_parts(column, value)

    def define(self, column: Column) -> str:
        default = f" default {column.default}" if column.default else ""
        required = " not null" * (not column.nullable)
        return f"{self.quote(column.name)} {self.full_type(column)}{required}{default}"

    def full_type(self, column: Column) -> str:
        return column.declared + (f" collate {column.collation}" if column.collation else "")

    def new_table(self, name: str, types: Mapping[str, str], key: Sequence[str]) -> Table:
        columns = (self.new_column(n, t, len(key) if n in key else 0) for n, t in types.items())
        return Table(name, tuple(columns), (UniqueKey.on(key, is_primary=True),))

    def create_table(self, table: Table) -> list[Statement]:
        """One transaction, so that no table is left without its indexes."""
        indexes = (Statement(self.index_sql(table, index).encode()) for index in table.indexes)
        return [self.bare_table(table), *indexes]

    def bare_table(self, table: Table, more_parts: Iterable[str] = ()) -> Statement:
        parts = [self.define(column) for column in table.columns]
        options = self.table_options
        for key in filter(attrgetter("is_primary"), table.unique_keys):
            parts.append(f"primary key ({', '.join(map(self.quote, key.columns))})")
            options += self.keyed_table_options * (not any(c.auto_increment for c in table.columns))
        name, listed = self.quote_table(table.name), ", ".join([*parts, *more_parts])
        return Statement(f"create table if not exists {name} ({listed}){options}".encode())

    def add_column(self, table: Table, column: Column) -> Statement:
        sql = f"alter table {self.quote_table(table.name)} add column {self.define(column)}"
        return Statement((sql + self.add_column_options).encode())

    def add_index(self, table: Table, index: Index) -> list[Statement]:
        """Statements that index a table in use, without locking its readers out."""
        return [Statement(self.index_sql(table, index).encode())]

    def index_sql(self, table: Table, index: Index, manner: str = "") -> str:
        terms = index.sql or f"({self.listed(index.columns)})"
        return (
            f"create {'unique ' * index.is_unique}index {manner}{self.index_name(table, index)}"
            f" on {self.quote_table(table.name)} {terms}"
        )

    def index_name(self, table: Table, index: Index) -> str:
        """Short enough for any database, and unlike any other index's."""
        words = "_".join([self.without_schema(table.name), *index.columns])
        digest = hashlib.sha256(repr((table.name, astuple(index))).encode()).hexdigest()[:8]
        return self.quote(f"{words.encode()[:50].decode(errors='ignore')}_{digest}")

    def advance_counter(self, table: Table, column: Column) -> list[Statement]:
        """Statements that move an auto-increment counter past the values that were written."""
        return []

    def insert(
        self,
        table: str,
        columns: Sequence[str],
        rows: bytes,
        update_by: Sequence[str] = (),
        respell: bool = False,
    ) -> Statement:
        """Insert rows; with `update_by`, update those whose key is there, and `respell` it too."""
        head = f"{self.insert_verb} into {self.quote_table(table)} ({self.listed(columns)})"
        head += f" {self.values_keyword}"
        tail = ""
        if update_by:
            others = [name for name in columns if respell or name not in update_by] or update_by
            tail = self.on_conflict([*map(self.quote, update_by)], [*map(self.quote, others)])
        return Statement(b"%b %b %b" % (head.encode(), rows, tail.encode()))

    def delete(self, table: str, key: Sequence[str], rows: bytes) -> Statement:
        name = self.quote_table(table)
        return Statement(
            b"delete from %b where %b" % (name.encode(), self.is_one_of(name, key, rows))
        )

    def is_one_of(self, table: str, columns: Sequence[str], rows: bytes) -> bytes:
        """A condition on these columns of a table, which comes quoted."""
        return b"(%b) in (%b)" % (self.listed(columns).encode(), rows)

    def listed(self, names: Iterable[str]) -> str:
        return ",".join(map(self.quote, names))


def numbered(columns: Sequence[Column]) -> list[Column]:
    """The columns under names of their own, so that one can stand twice in `given`."""
    return [replace(column, name=f"c{number}") for number, column in enumerate(columns)]
