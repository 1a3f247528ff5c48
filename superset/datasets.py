"""Superset's datasets: one for each mart, and those that a dashboard file defines."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import Template
from typing import Any

import duckdb

Asset = dict[str, Any]

# A browser rounds numbers beyond 53 bits, so set ids and hashes reach it as text.
HASH = re.compile(r"(?<!^page)(?<!^revision)_id$|_hash$")
NESTED = re.compile(r"\]$|^(MAP|STRUCT)")


@dataclass(frozen=True)
class Choice:
    """A dashboard's filter, which a dataset's SQL reads as `$column`: a list in brackets.

    It holds the `most` first values that were chosen or, with none, what the SQL `default` gives.
    """

    column: str
    most: int
    default: str

    @classmethod
    def of_filter(cls, spec: Asset, queries: Asset) -> Choice:
        column, most = spec["column"], spec.get("most", 1)
        best = (
            f"select {column} from ({queries[spec['dataset']]['sql']}) order by rank limit {most}"
        )
        return cls(column, most, f"({spec.get('default', best)})")

    @property
    def template(self) -> str:
        chosen = f"filter_values('{self.column}')[:{self.most}]"
        # Not Superset's where_in, which doubles each % in a value.
        quoted = f"""('{{{{ {chosen} | map("replace", "'", "''") | join("', '") }}}}')"""
        return f"{{% if {chosen} %}}{quoted}{{% else %}}{self.default}{{% endif %}}"


def of_mart(marts: duckdb.DuckDBPyConnection, name: str, description: str) -> Asset:
    """A query and not a table, since Superset can duplicate only those."""
    described = "select column_name, data_type, comment from duckdb_columns() where table_name = ?"
    columns = marts.execute(described, [name]).fetchall()
    as_text = [
        f'"{column}"{"::json" if NESTED.search(type_) else ""}::varchar as "{column}"'
        for column, type_, _ in columns
        if NESTED.search(type_) or (HASH.search(column) and type_.endswith(("BIGINT", "HUGEINT")))
    ]
    replaced = f" replace ({', '.join(as_text)})" if as_text else ""
    comments = {column: comment for column, _, comment in columns}
    return _dataset(marts, name, description, f'select *{replaced} from "{name}"', comments)


def of_query(
    marts: duckdb.DuckDBPyConnection, name: str, query: Asset, choices: list[Choice]
) -> Asset:
    sql = Template(query["sql"])
    plain = sql.substitute({one.column: one.default for one in choices})
    dataset = _dataset(marts, name, query["description"], plain, {})
    dataset["sql"] = sql.substitute({one.column: one.template for one in choices})
    dataset["metrics"] += [
        {"metric_name": metric, "verbose_name": label, "expression": expression}
        for metric, (label, expression) in query.get("metrics", {}).items()
    ]
    return dataset


def names_in(
    marts: duckdb.DuckDBPyConnection, name: str, queries: Asset, choices: list[Choice]
) -> set[str]:
    """A dataset's columns, and the choices that it asks for."""
    sql = Template(queries[name]["sql"] if name in queries else name)
    plain = sql.substitute({one.column: one.default for one in choices})
    columns = marts.execute(f"describe {plain}").fetchall()
    return {column for column, *_ in columns} | set(sql.get_identifiers())


def _dataset(
    marts: duckdb.DuckDBPyConnection,
    name: str,
    description: str,
    sql: str,
    comments: Mapping[str, str],
) -> Asset:
    columns = [
        {
            "column_name": column,
            "verbose_name": None if comments else column.replace("_", " ").capitalize(),
            "type": type_,
            "is_dttm": type_.startswith(("DATE", "TIMESTAMP")),
            "description": comments.get(column),
            "groupby": True,
            "filterable": True,
        }
        for column, type_, *_ in marts.execute(f"describe {sql}").fetchall()
    ]
    return {
        "table_name": name,
        # As Superset lists it, so that it knows which marts have a dataset.
        "schema": "marts.main",
        "sql": sql,
        "description": description,
        "main_dttm_col": next((one["column_name"] for one in columns if one["is_dttm"]), None),
        "cache_timeout": -1,
        "columns": columns,
        "metrics": [{"metric_name": "count", "verbose_name": "Rows", "expression": "count(*)"}],
    }
