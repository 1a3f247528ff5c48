"""Tables and columns as delivery sees them, whatever database they are in."""

from dataclasses import dataclass
from enum import Enum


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
class Column:
    """A column in a database, with the limits that a value must keep to arrive unchanged."""

    name: str
    kind: Kind
    declared: str
    nullable: bool = True
    generated: bool = False
    auto_increment: bool = False
    bounds: tuple[int, int] = integer_range(64)
    precision: int = 0
    scale: int | None = None
    max_characters: int | None = None
    max_bytes: int | None = None
    charset: str | None = None
    collation: str | None = None
    members: tuple[str, ...] = ()

    @property
    def type_name(self) -> str:
        return self.declared.partition("(")[0].partition(" ")[0].lower()


@dataclass(frozen=True)
class UniqueKey:
    columns: tuple[str, ...]
    # False when the index takes some different values for equal, such as 'a' and 'A '.
    is_exact: bool = True


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    # The primary key comes first.
    unique_keys: tuple[UniqueKey, ...] = ()
    # Why the table can only be read, if so.
    unwritable: str | None = None

    def column(self, name: str) -> Column | None:
        return next((c for c in self.columns if c.name.lower() == name.lower()), None)

    @property
    def row_keys(self) -> list[UniqueKey]:
        """The unique keys that identify every row: those with no nullable or computed part."""
        usable = {c.name for c in self.columns if not c.nullable and not c.generated}
        return [key for key in self.unique_keys if usable.issuperset(key.columns)]
