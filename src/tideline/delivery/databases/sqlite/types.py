"""The column types of SQLite."""

import re
from dataclasses import replace

from tideline.delivery.databases.base.types import Types
from tideline.delivery.schema import Column, Kind, kind_of

# SQLite's own rules, in its order. Dates are text; any other type holds numbers.
AFFINITIES = {
    "int": Kind.INTEGER,
    "bool": Kind.INTEGER,
    **dict.fromkeys(["char", "clob", "text", "json", "uuid"], Kind.TEXT),
    "blob": Kind.BINARY,
    **dict.fromkeys(["date", "time"], Kind.TEXT),
}
NEW_TYPES = {Kind.INTEGER: "integer", Kind.FLOAT: "real", Kind.DOUBLE: "real", Kind.BINARY: "blob"}


class SqliteTypes(Types):
    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        declared = NEW_TYPES.get(kind_of(duckdb_type), "text")
        if duckdb_type in ("UBIGINT", "UHUGEINT"):
            declared = "text"
        return replace(self.declared_column(name, declared), nullable=not key_width)

    def declared_column(self, name: str, declared: str) -> Column:
        matches = (kind for word, kind in AFFINITIES.items() if word in declared.lower())
        kind = next(matches, Kind.DOUBLE if declared else Kind.TEXT)
        prefers_numbers = bool(declared) and not re.search("(?i)char|clob|text|blob", declared)
        is_json = "json" in declared.lower()
        return Column(name, kind, declared, prefers_numbers=prefers_numbers, is_json=is_json)
