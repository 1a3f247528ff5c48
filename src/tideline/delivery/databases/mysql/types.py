"""The column types of MariaDB and MySQL: reading their definitions, and choosing new ones."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from tideline.delivery.databases.base.types import Types
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.schema import (
    INTEGER_RANGES,
    Column,
    Index,
    Kind,
    integer_range,
    kind_of,
    mentioned,
)
from tideline.delivery.values import quoted
from tideline.errors import TidelineError

INTEGER_BITS = {"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}
SPATIAL = "geometry point linestring polygon multipoint multilinestring multipolygon"
BYTES = f"binary varbinary tinyblob blob mediumblob longblob vector {SPATIAL}"
KINDS = {
    **dict.fromkeys([*INTEGER_BITS, "bit", "year"], Kind.INTEGER),
    **dict.fromkeys([*BYTES.split(), "geometrycollection", "geomcollection"], Kind.BINARY),
    **{name: Kind(name) for name in ("decimal", "float", "double", "date", "datetime", "time")},
    "timestamp": Kind.DATETIME,
}
CASTS = {Kind.DATE: "date", Kind.DATETIME: "datetime(6)", Kind.TIME: "time(6)"}
PERIOD = ("ROW START", "ROW END")
# InnoDB's limit for a key, in characters of four bytes, and the most that one column gets of it.
KEY_CHARACTERS = 768
KEY_COLUMN_CHARACTERS = 255
# The same for all the VARCHAR columns of a row.
ROW_CHARACTERS = 15_000
LARGE_BYTES = {
    size + name: 2**bits - 1
    for size, bits in {"tiny": 8, "": 16, "medium": 24, "long": 32}.items()
    for name in ("text", "blob")
}
OTHER_TEXTS = ("char", "varchar", "enum", "set", "json", "uuid", "inet4", "inet6")
# MariaDB's types that may give a value back in another spelling.
REFORMATTING = ("uuid", "inet4", "inet6")
SYNONYMS = {
    "integer": "int",
    "numeric": "decimal",
    "real": "double",
    "double precision": "double",
    "character varying": "varchar",
    **dict.fromkeys(["bool", "boolean"], "tinyint(1)"),
}
DECLARATION = re.compile(
    r"(?P<type>(?P<name>\w+) ?(?:\((?:(?P<size>\d+)(?:, ?(?P<scale>\d+))?|'.*')\))?(?: unsigned)?)"
    r"(?: (?:charset|character set) (?P<charset>\w+))?(?: collate (?P<collation>\w+))?",
    re.IGNORECASE,
)
ESCAPES = {r"\\": "\\", r"\'": "''", r"\n": "\n", r"\r": "\r", r"\0": "\0", r"\Z": "\x1a"}


class MySqlTypes(Types):
    def __init__(self, session: MySqlSession) -> None:
        self._session, self.is_mariadb = session, session.is_mariadb
        # The collation of new tables, which tells any two different texts apart.
        self.exact_collation = "utf8mb4_nopad_bin" if self.is_mariadb else "utf8mb4_0900_bin"

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        kind = kind_of(duckdb_type)
        column = Column(name, kind, kind.value, nullable=not key_width)
        length = min(KEY_COLUMN_CHARACTERS, key_room(key_width))
        if duckdb_type.endswith("HUGEINT"):
            return replace(
                column, kind=Kind.DECIMAL, declared="decimal(39,0)", precision=39, scale=0
            )
        if duckdb_type == "BOOLEAN":
            return replace(column, declared="tinyint(1)", bounds=integer_range(8))
        if kind is Kind.INTEGER:
            low, high = INTEGER_RANGES[duckdb_type]
            declared = "bigint unsigned" if high >= 2**63 else "bigint" if high >= 2**31 else "int"
            return replace(column, declared=declared, bounds=(low, high))
        if kind is Kind.DECIMAL:
            precision, scale = map(int, re.findall(r"\d+", duckdb_type))
            return replace(column, declared=duckdb_type.lower(), precision=precision, scale=scale)
        if kind in (Kind.DATETIME, Kind.TIME):
            return replace(column, declared=f"{kind.value}(6)", scale=6)
        if kind is Kind.TEXT and key_width:
            return replace(column, declared=f"varchar({length})", max_characters=length)
        if kind is Kind.BINARY and key_width:
            return replace(column, declared=f"varbinary({length})", max_bytes=length)
        unbounded = {Kind.TEXT: "longtext", Kind.BINARY: "longblob"}
        return replace(column, declared=unbounded.get(kind, kind.value))

    def declared_column(self, name: str, declared: str) -> Column:
        synonyms = rf"(?i)^({'|'.join(SYNONYMS)})\b"
        spelled = re.sub(synonyms, lambda found: SYNONYMS[found[0].lower()], declared.strip())
        found = DECLARATION.fullmatch(spelled)
        if not found or (type_name := found["name"].lower()) not in (
            *KINDS,
            *LARGE_BYTES,
            *OTHER_TEXTS,
        ):
            raise TidelineError(
                f"The type of {name} is {declared!r}, which is no type of MariaDB or MySQL that"
                " tideline knows. Nothing was written."
            )
        kind, size = KINDS.get(type_name, Kind.TEXT), int(found["size"] or 0)
        scale = {Kind.DECIMAL: 0, Kind.DATETIME: size, Kind.TIME: size}.get(kind)
        collation = found["collation"]
        charset = found["charset"] or (collation and collation.partition("_")[0])
        spelled = found["type"] if type_name in ("enum", "set") else found["type"].lower()
        column = Column(
            name,
            kind,
            "longtext" if type_name == "json" and self.is_mariadb else spelled,
            is_json=type_name == "json",
            precision=size or (10 if kind is Kind.DECIMAL else 1),
            scale=int(found["scale"]) if found["scale"] else scale,
            charset=charset,
            collation=collation or (charset and f"{charset}_bin"),
        )
        is_sized = type_name.endswith(("char", "binary"))
        return _with_limits(column, (size or 1) if is_sized else LARGE_BYTES.get(type_name, 0))

    def copied_column(self, original: Column, key_width: int) -> Column | None:
        is_unreadable = original.type_name in ("enum", "set") and not original.members
        is_mariadbs = original.type_name in REFORMATTING
        if is_unreadable or (is_mariadbs and not self.is_mariadb):
            return None
        if key_width and is_longer(original, key_room(key_width)):
            return None
        copy = replace(original, declared=unescaped(original.declared))
        if "nextval(" in (copy.default or ""):  # That sequence is the source's.
            copy = replace(copy, default=None)
        if copy.collation and copy.collation not in self._collations:
            return replace(copy, collation=None, charset=None)
        return copy

    @cached_property
    def _collations(self) -> set[str]:
        return {row[0] for row in self._session.query("show collation")}

    def nearest_types(self, original: Column, key_width: int, column_count: int) -> list[str]:
        if original.kind is Kind.DECIMAL:
            fits = 0 < original.precision <= 65 and (original.scale or 0) <= 30
            return [f"decimal({original.precision},{original.scale})" if fits else "decimal(65,30)"]
        if original.kind in (Kind.DATETIME, Kind.TIME) and original.scale is not None:
            return [f"{original.kind.value}({original.scale})"]
        if original.kind is Kind.INTEGER and original.bounds == integer_range(16):
            return ["smallint"]
        if original.kind is not Kind.TEXT:
            return []
        room = key_room(key_width) if key_width else ROW_CHARACTERS // column_count
        if 0 < (original.max_characters or 0) <= room:
            return [f"varchar({original.max_characters})"]
        return [f"varchar({n})" for n in (min(KEY_COLUMN_CHARACTERS, room), room) if key_width]

    def full_type(self, column: Column) -> str:
        # Left unsaid, a TIMESTAMP is NOT NULL on older servers.
        nullable = " null" * (column.nullable and column.type_name == "timestamp")
        return super().full_type(column) + nullable + " auto_increment" * column.auto_increment


def described_column(row: Mapping[str, Any], checks: str, is_mariadb: bool) -> Column:
    """A column from its row in `information_schema.columns`, and the table's CHECK clauses."""
    scale = row["numeric_scale"] or row["datetime_precision"]
    column = Column(
        name=row["column_name"],
        kind=KINDS.get(row["data_type"], Kind.TEXT),
        declared=row["column_type"],
        nullable=row["is_nullable"] == "YES",
        generated=bool(row["generation_expression"]),
        auto_increment="auto_increment" in row["extra"],
        default=_default(row, is_mariadb),
        is_invisible="INVISIBLE" in row["extra"],
        is_bookkeeping=row["generation_expression"] in PERIOD
        or ("auto_increment" in row["extra"] and "INVISIBLE" in row["extra"]),
        is_checked=bool(mentioned([row["column_name"]], checks)),
        # MariaDB's JSON is LONGTEXT with this check.
        is_json=f"json_valid(`{row['column_name']}`)" in checks,
        precision=int(row["numeric_precision"] or 0),
        scale=None if scale is None else int(scale),
        charset=row["character_set_name"],
        collation=row["collation_name"],
    )
    return _with_limits(column, int(row["character_maximum_length"] or 0))


def _with_limits(column: Column, length: int) -> Column:
    type_name, declared = column.type_name, column.declared
    if type_name in INTEGER_BITS:
        bounds = integer_range(INTEGER_BITS[type_name], "unsigned" in declared)
        return replace(column, bounds=bounds)
    if type_name == "bit":
        return replace(column, bounds=integer_range(column.precision, unsigned=True))
    if type_name == "json":
        return replace(column, is_json=True, is_binary_json=True)
    if type_name == "year":
        return replace(column, bounds=(0, 2155))
    if type_name in ("enum", "set"):
        return replace(column, members=_members(declared))
    if type_name.startswith("long") or not length:
        return column
    is_utf8_text = type_name.endswith("text") and (column.charset or "utf8").startswith("utf8")
    if column.kind is Kind.BINARY or is_utf8_text:
        return replace(column, max_bytes=LARGE_BYTES.get(type_name, length))
    return replace(column, max_characters=length)


def indexed_part(column: Column, index: Index) -> str:
    """How much of a column an index takes, if the whole is too long."""
    room = min(KEY_COLUMN_CHARACTERS, key_room(len(index.columns)))
    return f"({room})" * (is_longer(column, room) and not index.is_unique)


def is_longer(column: Column, room: int) -> bool:
    length = column.max_characters or column.max_bytes or 0
    return length > room or column.type_name in (*LARGE_BYTES, "json")


def unescaped(sql: str) -> str:
    """The catalog's SQL, for a session in which a backslash is an ordinary character."""
    return re.sub(r"\\.", lambda found: ESCAPES.get(found[0], found[0]), sql)


def key_room(key_width: int) -> int:
    return (KEY_CHARACTERS - 4) // max(key_width, 1)


def _default(row: Mapping[str, Any], is_mariadb: bool) -> str | None:
    text: str | None = row["column_default"]
    if text is None or (is_mariadb and text == "NULL"):
        return None
    if is_mariadb:
        return unescaped(text)
    # MySQL gives a constant without its quotes, and an expression without its brackets.
    if re.fullmatch(r"CURRENT_TIMESTAMP(\(\d\))?", text) and "DEFAULT_GENERATED" in row["extra"]:
        return text
    if "DEFAULT_GENERATED" in row["extra"]:
        return "(" + text.replace("\\'", "'") + ")"
    return text if row["data_type"] in ("bit", "binary", "varbinary") and text else quoted(text)


def _members(declared: str) -> tuple[str, ...]:
    found = re.findall(r"'((?:[^']|'')*)'", unescaped(declared))
    members = [member.replace("''", "'") for member in found]
    # The catalog shows an emoji as a question mark, so such a list is left to the server to check.
    return () if any("?" in member for member in members) else tuple(members)
