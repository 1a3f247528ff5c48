"""The column types of MariaDB and MySQL: reading their definitions, and choosing new ones."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tideline.delivery.schema import INTEGER_RANGES, Column, Kind, integer_range, kind_of, mentioned

INTEGER_BITS = {"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}
SPATIAL = "geometry point linestring polygon multipoint multilinestring multipolygon"
BYTES = f"binary varbinary tinyblob blob mediumblob longblob vector {SPATIAL}"
KINDS = {
    **dict.fromkeys([*INTEGER_BITS, "bit", "year"], Kind.INTEGER),
    **dict.fromkeys([*BYTES.split(), "geometrycollection", "geomcollection"], Kind.BINARY),
    **{name: Kind(name) for name in ("decimal", "float", "double", "date", "datetime", "time")},
    "timestamp": Kind.DATETIME,
}
PERIOD = ("ROW START", "ROW END")
# InnoDB's limit for a key, in characters of four bytes, and the most that one column gets of it.
KEY_CHARACTERS = 768
KEY_COLUMN_CHARACTERS = 255


def described_column(row: Mapping[str, Any], checks: str) -> Column:
    """A column from its row in `information_schema.columns`, and the table's CHECK clauses."""
    type_name, declared = row["data_type"], row["column_type"]
    scale = row["numeric_scale"] or row["datetime_precision"]
    column = Column(
        name=row["column_name"],
        kind=KINDS.get(type_name, Kind.TEXT),
        declared=declared,
        nullable=row["is_nullable"] == "YES",
        generated=bool(row["generation_expression"]),
        auto_increment="auto_increment" in row["extra"],
        has_default=row["column_default"] is not None,
        is_invisible="INVISIBLE" in row["extra"],
        is_incidental=row["generation_expression"] in PERIOD
        or ("auto_increment" in row["extra"] and "INVISIBLE" in row["extra"]),
        is_checked=bool(mentioned([row["column_name"]], checks)),
        precision=int(row["numeric_precision"] or 0),
        scale=None if scale is None else int(scale),
        charset=row["character_set_name"],
        collation=row["collation_name"],
    )
    if type_name in INTEGER_BITS:
        bounds = integer_range(INTEGER_BITS[type_name], "unsigned" in declared)
        return replace(column, bounds=bounds)
    if type_name == "bit":
        return replace(column, bounds=integer_range(column.precision, unsigned=True))
    if type_name == "year":
        return replace(column, bounds=(0, 2155))
    if type_name in ("enum", "set"):
        return replace(column, members=_members(declared))
    limit = int(row["character_maximum_length"] or 0)
    if type_name.startswith("long") or not limit:
        return column
    is_utf8_text = type_name.endswith("text") and str(column.charset).startswith("utf8")
    if column.kind is Kind.BINARY or is_utf8_text:
        return replace(column, max_bytes=int(row["character_octet_length"]))
    return replace(column, max_characters=limit)


def new_column(name: str, duckdb_type: str, key_width: int) -> Column:
    kind = kind_of(duckdb_type)
    column = Column(name, kind, kind.value, nullable=not key_width)
    length = min(KEY_COLUMN_CHARACTERS, (KEY_CHARACTERS - 4) // max(key_width, 1))
    if duckdb_type.endswith("HUGEINT"):
        return replace(column, kind=Kind.DECIMAL, declared="decimal(39,0)", precision=39, scale=0)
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


def _members(declared: str) -> tuple[str, ...]:
    escapes = {"''": "'", r"\\": "\\", r"\n": "\n", r"\r": "\r", r"\0": "\0"}
    members = [
        re.sub(r"''|\\.", lambda found: escapes.get(str(found[0]), ""), member[1])
        for member in re.finditer(r"'((?:[^']|'')*)'", declared)
    ]
    # The catalog shows an emoji as a question mark, so such a list is left to the server to check.
    return () if any("?" in member for member in members) else tuple(members)
