"""The column types of PostgreSQL: what each holds unchanged, and choosing new ones."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.databases.base.types import Types
from tideline.delivery.databases.postgres.names import require_short
from tideline.delivery.databases.postgres.session import PostgresSession
from tideline.delivery.schema import (
    INTEGER_RANGES,
    Column,
    Kind,
    ServerFormat,
    integer_range,
    is_nested,
    kind_of,
)
from tideline.errors import TidelineError

INTEGERS = {
    "smallint": integer_range(16),
    "integer": integer_range(32),
    "bigint": integer_range(64),
}
KINDS = {
    **dict.fromkeys(["bool", "int2", "int4", "int8"], Kind.INTEGER),
    **dict.fromkeys(["text", "varchar", "bpchar", "citext", "json", "uuid"], Kind.TEXT),
    **dict.fromkeys(["timestamp", "timestamptz"], Kind.DATETIME),
    "numeric": Kind.DECIMAL,
    "float4": Kind.FLOAT,
    "float8": Kind.DOUBLE,
    "bytea": Kind.BINARY,
    "date": Kind.DATE,
    "time": Kind.TIME,
}
# Types that print a value in their own way, and lose nothing of its meaning.
FAITHFUL = ("jsonb", "interval", "inet", "macaddr", "macaddr8", "time with time zone")
# By the category of an array's elements.
ELEMENTS = {"N": "number", "B": "boolean", "S": "text", "E": "text"}
PLAIN_NUMBER = r"0|-?[1-9]\d*(\.\d+)?|-?0\.\d*[1-9]\d*"
NEW_TYPES = {
    "BOOLEAN": "boolean",
    "FLOAT": "real",
    "DOUBLE": "double precision",
    "BLOB": "bytea",
    "BIT": "varbit",
    "DATE": "date",
    "TIME": "time",
    "TIMESTAMP WITH TIME ZONE": "timestamptz",
    "INTERVAL": "interval",
    "UUID": "uuid",
}
# What `typed_column` needs to know of the type `pg_type` with the modifier `modifier`.
TYPE_FACTS = """
    format_type(pg_type.oid, modifier) as declared, typname, typcategory,
    scale(0::money::numeric) as money_scale,
    (select typcategory from pg_type as element where oid = pg_type.typelem) as element_category,
    array(
        select enumlabel::text from pg_enum where enumtypid = pg_type.oid order by enumsortorder
    ) as members
"""


class PostgresTypes(Types):
    max_index_bytes = 2600  # A third of a page, less the room for an entry's headers.

    def __init__(self, session: PostgresSession) -> None:
        self._session = session
        self._known: dict[str, Column] = {}

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        declared = _new_type(duckdb_type, is_key=bool(key_width))
        # Bytes sort faster than words, and in the order in which the changes are sent.
        collation = '"C"' if key_width and declared == "text" else None
        column = self.declared_column(name, declared)
        return replace(column, nullable=not key_width, collation=collation)

    def declared_column(self, name: str, declared: str) -> Column:
        if declared not in self._known:
            try:
                type, modifier = self._session.type_of(f"cast(null as {declared})")
            except OutOfTouch:
                raise
            except TidelineError as error:
                raise TidelineError(
                    f"The type of {name} is {declared!r}. {error} Nothing was written."
                ) from None
            [facts] = self._session.records(
                f"select {TYPE_FACTS} from pg_type, (select {modifier}) as given (modifier)"
                f" where oid = {type}"
            )
            self._known[declared] = typed_column("", facts)
        return replace(self._known[declared], name=require_short(name))

    def copied_column(self, original: Column, key_width: int) -> Column | None:
        """The source's own types, collations and functions may be missing here."""
        value = f"null::{original.declared}"
        if not self._understands(f"{value} order by 1" if key_width else value):
            return None
        has_collation = original.collation and self._understands(f"'' collate {original.collation}")
        return replace(
            self.declared_column(original.name, original.declared),
            auto_increment=original.auto_increment and original.kind is Kind.INTEGER,
            collation=original.collation if has_collation else None,
            default=original.default if self._understands(original.default or "null") else None,
        )

    def _understands(self, expression: str) -> bool:
        try:
            self._session.query(f"explain select {expression}")
        except OutOfTouch:
            raise
        except TidelineError:
            return False
        return True

    def nearest_types(self, original: Column, key_width: int, column_count: int) -> list[str]:
        if original.kind is Kind.INTEGER:
            return [_integer_type(*original.bounds)]
        if original.kind is Kind.DECIMAL:
            return [f"numeric({original.precision},{original.scale})"]
        if original.kind is Kind.DATETIME:
            zone = "tz" * (original.type_name == "timestamp")  # MySQL's TIMESTAMP is a moment.
            return [f"timestamp{zone}({original.scale or 0})"]
        if original.kind is Kind.TIME:
            return [f"time({original.scale or 0})"]
        if original.type_name == "uuid" or (original.type_name == "json" and not key_width):
            return [original.type_name]
        return [f"varchar({original.max_characters})"] if original.max_characters else []

    def full_type(self, column: Column) -> str:
        counts = column.auto_increment and not column.nullable
        return super().full_type(column) + " generated by default as identity" * counts


def typed_column(name: str, facts: Mapping[str, Any]) -> Column:
    declared = re.sub(r"^character varying\b", "varchar", facts["declared"])
    declared = re.sub(r"^character\(", "char(", declared)
    sizes = [int(size) for size in re.findall(r"(?<=[(,])-?\d+", declared)]
    kind = KINDS.get(facts["typname"])
    column = Column(
        name,
        kind or Kind.TEXT,
        declared,
        members=tuple(facts["members"]),
        is_json=declared in ("json", "jsonb"),
        is_padded=kind is Kind.TEXT and declared.startswith("char("),
        takes_infinity=True,
        takes_nul=False,
        takes_zero_dates=False,
    )
    if kind is Kind.INTEGER:
        return replace(column, bounds=INTEGERS.get(declared, (0, 1)))
    if kind in (Kind.DATETIME, Kind.TIME):
        return replace(column, scale=sizes[0] if sizes else 6)
    if kind is Kind.DECIMAL and sizes and 0 <= sizes[1] <= sizes[0]:
        return replace(column, precision=sizes[0], scale=sizes[1])
    if kind is Kind.DECIMAL:
        printed = "case when sent ~* 'e' then trim_scale(sent::numeric) else sent::numeric end"
        sql = f"case when sent::{declared} = sent::numeric then {printed} end"
        spelling = ServerFormat(sql, "" if sizes else PLAIN_NUMBER)
        return replace(column, keeps_zeros=not sizes, server_format=spelling)
    if (kind and declared != "bpchar") or column.members:
        return replace(column, max_characters=sizes[0] if sizes else None)
    sql = _spelling(declared, is_array=facts["typcategory"] == "A")
    column = replace(column, server_format=ServerFormat(sql))
    if declared in ("json[]", "jsonb[]"):
        return replace(column, element="json")
    if declared.endswith("[]") and declared != "box[]":  # Boxes are not parted by commas.
        return replace(column, element=ELEMENTS.get(facts["element_category"], "other"))
    if facts["typname"] == "bit" and sizes:
        return replace(column, precision=sizes[0])
    return replace(column, scale=facts["money_scale"]) if declared == "money" else column


def _spelling(declared: str, is_array: bool) -> str:
    """Any other type is trusted only with what it gives back as it was sent."""
    printed = f"concat(sent::{declared})"
    if declared in FAITHFUL:
        return printed
    cases = ""
    if is_array:  # A model's list comes as JSON.
        built = f"array(select jsonb_array_elements_text(sent::jsonb))::{declared}"
        cases = (
            rf"when sent ~ '^\[(?!-?\d+:)'"
            f" then case when to_jsonb({built}) = sent::jsonb then concat({built}) end"
        )
    elif declared == "money":
        cases = (
            r"when sent ~ '^-?\d*\.?\d+$' then case when sent::numeric::money::numeric"
            " = sent::numeric then concat(sent::numeric::money) end"
        )
    return f"case {cases} when {printed} = sent then sent end"


def _new_type(duckdb_type: str, is_key: bool) -> str:
    if is_nested(duckdb_type) or duckdb_type == "JSON":
        return "text" if is_key else "json"  # jsonb would reorder a struct's fields.
    if duckdb_type in NEW_TYPES:
        return NEW_TYPES[duckdb_type]
    if duckdb_type in INTEGER_RANGES:
        return _integer_type(*INTEGER_RANGES[duckdb_type])
    usual = {Kind.DECIMAL: duckdb_type, Kind.DATETIME: "timestamp"}
    return usual.get(kind_of(duckdb_type), "text")


def _integer_type(low: int, high: int) -> str:
    fitting = (name for name, (least, most) in INTEGERS.items() if least <= low and high <= most)
    return next(fitting, f"numeric({len(str(high))},0)")
