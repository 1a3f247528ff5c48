"""Tables and columns as delivery sees them, whatever database they are in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

ANYTHING = "(?s).*"


class Kind(Enum):
    INTEGER = "integer"
    DECIMAL = "decimal"
    FLOAT = "float"
    DOUBLE = "double"
    TEXT = "text"
    BINARY = "binary"
    DATE = "date"
    DATETIME = "datetime"
    TIME = "time"


def integer_range(bits: int, unsigned: bool = False) -> tuple[int, int]:
    return (0, 2**bits - 1) if unsigned else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


INTEGER_RANGES = {"BOOLEAN": (0, 1)} | {
    prefix + name: integer_range(8 << power, unsigned=bool(prefix))
    for power, name in enumerate(["TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT"])
    for prefix in ("", "U")
}
_KINDS = {
    "FLOAT": Kind.FLOAT,
    "DOUBLE": Kind.DOUBLE,
    "BLOB": Kind.BINARY,
    "DATE": Kind.DATE,
    "TIME": Kind.TIME,
} | dict.fromkeys(INTEGER_RANGES, Kind.INTEGER)


def is_nested(duckdb_type: str) -> bool:
    return duckdb_type.endswith("]") or duckdb_type.startswith(("STRUCT", "MAP", "UNION"))


def kind_of(duckdb_type: str) -> Kind:
    """The kind of a model's column. Lists, structs and all that is left travel as text."""
    if is_nested(duckdb_type):
        return Kind.TEXT
    if duckdb_type.startswith("DECIMAL"):
        return Kind.DECIMAL
    if duckdb_type.startswith("TIMESTAMP"):
        return Kind.DATETIME
    return _KINDS.get(duckdb_type, Kind.TEXT)


@dataclass(frozen=True)
class ServerFormat:
    """How to learn what a type that parses its text will give back."""

    # The database's SQL for that, over the text `sent`. It gives NULL if something would be lost.
    sql: str
    # A pattern for the texts that are known to come back as they are.
    plain: str = ""


@dataclass(frozen=True)
class Column:
    """A column in a database, with the limits that a value must keep to arrive unchanged."""

    name: str
    kind: Kind
    declared: str
    nullable: bool = True
    generated: bool = False
    auto_increment: bool = False
    # PostgreSQL's sequence for that, as SQL names it, and whether the user may move it.
    sequence: str | None = None
    may_move_sequence: bool = False
    # Whether it takes a value only when its row is inserted.
    is_fixed: bool = False
    # The database's SQL for it.
    default: str | None = None
    is_invisible: bool = False
    # The server's own record-keeping, not data: an invisible row number, or a system period.
    is_bookkeeping: bool = False
    # Whether a CHECK constraint mentions it.
    is_checked: bool = False
    # Whether a key may object to a NULL here, though the column takes one.
    minds_null: bool = False
    # SQLite stores text that reads as a number as that number, unless the type says text.
    prefers_numbers: bool = False
    bounds: tuple[int, int] = integer_range(64)
    precision: int = 0
    scale: int | None = None
    max_characters: int | None = None
    max_bytes: int | None = None
    charset: str | None = None
    collation: str | None = None
    members: tuple[str, ...] = ()
    # Infinity, NaN and -0 as numbers; as dates, infinity and years before 1 or after 9999.
    takes_infinity: bool = False
    takes_nul: bool = True
    # And other dates that no calendar has, and times outside a day.
    takes_zero_dates: bool = True
    # Whether it fills a text up with spaces to its length, and shows them.
    is_padded: bool = False
    # Whether 1.50 differs from 1.5.
    keeps_zeros: bool = False
    # MySQL's JSON keeps a document's meaning and not its spelling.
    is_binary_json: bool = False
    # Whether it is meant for JSON documents, in any database's way.
    is_json: bool = False
    # What an array of PostgreSQL holds: "number", "boolean", "text", "json" or "other".
    element: str | None = None
    server_format: ServerFormat | None = None

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def fills_itself(self) -> bool:
        return self.nullable or bool(self.default) or self.auto_increment

    @property
    def type_name(self) -> str:
        return self.declared.partition("(")[0].partition(" ")[0].lower()


@dataclass(frozen=True)
class KeyPart:
    """One of the values by which an index tells rows apart."""

    columns: tuple[str, ...]
    # The database's SQL for that value, over those columns. None for one column, byte for byte.
    sql: str | None = None
    # How much of the column counts, if only its start does.
    prefix: int | None = None
    is_computed: bool = False


@dataclass(frozen=True)
class UniqueKey:
    parts: tuple[KeyPart, ...]
    is_primary: bool = False
    # Whether its index can give the rows in order.
    is_sorted: bool = True

    @classmethod
    def on(cls, columns: Iterable[str], is_primary: bool = False) -> UniqueKey:
        return cls(tuple(KeyPart((column,)) for column in columns), is_primary)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.columns))

    @property
    def is_exact(self) -> bool:
        """False when the index takes some different values for equal, such as 'a' and 'A '."""
        return not any(part.sql for part in self.parts)

    @property
    def is_computed(self) -> bool:
        return any(part.is_computed for part in self.parts)


@dataclass(frozen=True)
class Index:
    """An index as it is created. What it means for the order of writes is in `UniqueKey`."""

    # Every column that it uses.
    columns: tuple[str, ...]
    is_unique: bool = False
    # Whether it is an ordinary index of every row by just these columns, as any database has.
    is_plain: bool = True
    # The SQL from which a database of the same dialect makes a copy.
    sql: str | None = None
    # Whether it holds only the start of some value.
    has_prefix: bool = False

    def serves_as(self, other: Index) -> bool:
        ours, theirs = ([name.lower() for name in index.columns] for index in (self, other))
        if other.is_unique:
            return self.is_plain and self.is_unique and ours == theirs
        return self.is_plain and ours[: len(theirs)] == theirs


@dataclass(frozen=True)
class ForeignKey:
    """`child` and `parent` are as `Table.id`; a table of another database has that name first."""

    child: str
    columns: tuple[str, ...]
    parent: str
    referenced: tuple[str, ...]
    on_delete: str
    on_update: str
    # The child as the database's SQL names it.
    child_sql: str = field(compare=False)
    # Whether its check can wait until the transaction commits.
    is_deferred: bool = False
    # A condition on the child, where only some of its rows are meant.
    only: str | None = None
    # The constraint's name, where a message may need it.
    name: str = field(default="", compare=False)
    # Where it points to one partition of the parent: a value that is NULL for rows outside that.
    partition: KeyPart | None = None
    # The tables that the child is a partition of.
    child_ancestors: tuple[str, ...] = field(default=(), compare=False)
    # Whether it also matches by a period, which `columns` leaves out. Such a key never cascades.
    is_temporal: bool = False

    def is_from(self, tables: Iterable[str]) -> bool:
        return not {"*", self.child.lower()}.isdisjoint(map(str.lower, tables))

    def rule(self, is_delete: bool) -> str:
        return self.on_delete if is_delete else self.on_update

    def acts(self, is_delete: bool) -> bool:
        """Whether the server changes the children, rather than refuse to change their parent."""
        return self.rule(is_delete) in ("CASCADE", "SET NULL", "SET DEFAULT")


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    # The primary key comes first.
    unique_keys: tuple[UniqueKey, ...] = ()
    # Why the table can only be read, if so.
    unwritable: str | None = None
    # Why it takes only inserts, and the cure.
    append_only: str | None = None
    # Its name in lower case, where the database ignores the case.
    id: str = ""
    # The columns that some index starts with.
    indexed: frozenset[str] = frozenset()
    # Whether triggers or its engine may store something else than was sent. None if hidden.
    may_alter: bool | None = False
    # Whether its rows can be fetched a few at a time, as they are stored.
    has_cursor: bool = False
    # False where an UPDATE costs less.
    takes_upserts: bool = True
    indexes: tuple[Index, ...] = ()
    # As `Catalog.dialect`.
    dialect: str = ""
    # The ids of the tables that inherit from it, and whether their rows count as its own.
    heirs: frozenset[str] = frozenset()
    includes_heirs: bool = False

    def without_heirs(self) -> Table:
        """The table's own rows, for a delivery in which its heirs are tables of their own."""
        return replace(self, includes_heirs=False, has_cursor=True, unwritable=None)

    def column(self, name: str) -> Column | None:
        return self._by_name.get(name.lower())

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name.lower(): column for column in reversed(self.columns)}

    def named(self, names: Iterable[str]) -> tuple[Column, ...]:
        return tuple(column for name in names if (column := self.column(name)))

    @property
    def row_keys(self) -> list[UniqueKey]:
        """The unique keys that identify every row: those with no nullable or computed part."""
        if self.includes_heirs:  # A key may repeat between a table and its heirs.
            return []
        return [
            key
            for key in self.unique_keys
            if not key.is_computed and not any(c.nullable for c in self.named(key.columns))
        ]


def mentioned(names: Iterable[str], sql: str) -> tuple[str, ...]:
    """The column names that stand as words in a piece of SQL, outside its strings."""
    code = re.sub(r"'[^']*'", "", sql)
    return tuple(
        n for n in names if code and re.search(rf"(?<!\w){re.escape(n)}(?![\w(])", code, re.I)
    )
