"""Superset's datasets: one for each mart, and those that a dashboard file defines."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from string import Template
from typing import Any

import duckdb
from hooks import addresses

Asset = dict[str, Any]

# A browser rounds numbers beyond 53 bits, so set ids and hashes reach it as text.
HASH = re.compile(r"(?<!^page)(?<!^revision)_id$|_hash$")
NESTED = re.compile(r"\]$|^(MAP|STRUCT)")


@dataclass(frozen=True)
class Choice:
    """A dashboard's filter, as the SQL for each `$name` that it gives the datasets.

    `$column` is a list in brackets, of the chosen values or else the default. `default` has the
    SQL for when nothing is chosen, and `template` what Superset fills in for each query.
    """

    default: dict[str, str]
    template: dict[str, str]

    @classmethod
    def of_filter(cls, spec: Asset, queries: Asset) -> Choice:
        column, most = spec["column"], spec.get("most", 1)
        values = f"filter_values('{column}')" + ("[:1]" if most == 1 else "")
        if "example_address" in spec:
            example = [spec["example_address"]]
            default = {
                column: addresses.keys_sql(example),
                f"{column}_lookups": addresses.lookups_sql(example),
            }
            chosen = {
                column: f"{{{{ address_keys({values}) }}}}",
                f"{column}_lookups": f"{{{{ address_lookups({values}) }}}}",
            }
        else:
            options = queries[spec["dataset"]]["sql"]
            best = f"select {column} from ({options}) order by rank limit {most}"
            default = {column: f"({spec.get('default', best)})"}
            # Not Superset's where_in, which doubles each % in a value.
            chosen = {
                column: f"""('{{{{ {values} | map("replace", "'", "''") | join("', '") }}}}')"""
            }
        # filter_values would also give the values that a chart's own filter leaves out.
        others = f"get_filters('{column}') | rejectattr('op', 'in', ['IN', '==']) | list"
        test = f"{{% if {values} and not {others} %}}"
        template = {
            name: f"{test}{chosen[name]}{{% else %}}{default[name]}{{% endif %}}" for name in chosen
        }
        return cls(default, template)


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
    plain = sql.substitute(ChainMap(*(one.default for one in choices)))
    dataset = _dataset(marts, name, query["description"], plain, {})
    dataset["sql"] = sql.substitute(ChainMap(*(one.template for one in choices)))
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
    plain = sql.substitute(ChainMap(*(one.default for one in choices)))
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
