"""Whether a query hands a dump's columns on unchanged, so that its hash still covers them."""

import json
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

import duckdb

# The parts of a parsed query that leave each row's values as they are.
HARMLESS = {"type", "cte_map", "select_list", "from_table", "aggregate_handling"}
FILTERS = {"where_clause", "qualify", "modifiers", "sample"}
PLAIN_STAR = {"class", "type", "columns", "exclude_list", "qualified_exclude_list", "relation_name"}


class Picks(IntEnum):
    """What a query has of the dump. More is better."""

    OTHER_VALUES = 0
    SOME_ROWS = 1
    ALL_ROWS = 2


# What the table of this schema and name has of the dump.
type Tables = Callable[[str, str], Picks]


def picks(sql: str, tables: Tables) -> Picks:
    """Goes by DuckDB's parser. What that cannot read, or this does not know, is OTHER_VALUES."""
    with duckdb.connect() as duck:
        [(tree,)] = duck.execute(
            "select json_serialize_sql(?, skip_null := true, skip_empty := true)", [sql]
        ).fetchall()
    match json.loads(tree):
        case {"statements": [{"node": query}]}:
            return _query(query, tables, {})
        case _:
            return Picks.OTHER_VALUES


def _query(query: Mapping[str, Any], tables: Tables, ctes: Mapping[str, Picks]) -> Picks:
    if query["type"] != "SELECT_NODE" or query.keys() - HARMLESS - FILTERS:
        return Picks.OTHER_VALUES
    if not all(map(_is_plain_column, query["select_list"])):
        return Picks.OTHER_VALUES
    for cte in query["cte_map"].get("map", ()):
        inner, is_renamed = cte["value"].get("query_node"), "aliases" in cte["value"]
        found = _query(inner, tables, ctes) if inner and not is_renamed else Picks.OTHER_VALUES
        ctes = {**ctes, cte["key"].lower(): found}

    source = query["from_table"]
    match source:
        case {"column_name_alias": _}:
            found = Picks.OTHER_VALUES
        case {"type": "BASE_TABLE", "schema_name": schema, "table_name": name}:
            found = tables(schema, name)
        case {"type": "BASE_TABLE", "table_name": name}:
            found = ctes.get(name.lower(), Picks.OTHER_VALUES)
        case {"type": "SUBQUERY", "subquery": {"node": inner}}:
            found = _query(inner, tables, ctes)
        case _:
            found = Picks.OTHER_VALUES
    return min(found, Picks.SOME_ROWS) if FILTERS & {*query, *source} else found


def _is_plain_column(expression: Mapping[str, Any]) -> bool:
    match expression:
        case {"class": "STAR", "columns": False}:
            return {name for name in expression if "location" not in name} <= PLAIN_STAR
        case {"class": "COLUMN_REF", "column_names": [*_, name]}:
            return bool(expression.get("alias", name).lower() == name.lower())
        case _:
            return False
