"""Turns into text the values that pandas or a browser would round, drop or fail on."""

import json
import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

LARGEST_EXACT = 2**53


def fetch(cursor: Any, limit: int | None = None) -> list[tuple[Any, ...]]:
    """Superset's own pins the first statement's column names on the cursor, and has no limit."""
    rows = cursor.fetchmany(limit) if limit else cursor.fetchall()
    if [name for name, *_ in cursor.description] == ["explain_key", "explain_value"]:
        # A cell shows one line, and only one of several ordinary spaces.
        space = "\N{NO-BREAK SPACE}"
        lines = [(key, line) for key, plan in rows for line in plan.splitlines()]
        return [(key, line.replace("  ", f" {space}")) for key, line in lines][:limit]
    # Only SQL Lab gives a limit. A chart needs numbers, and leaves out an infinite one.
    columns = (_shown(column, is_grid=bool(limit)) for column in zip(*rows, strict=True))
    return list(zip(*columns, strict=True))


def _shown(column: Sequence[Any], is_grid: bool) -> Sequence[Any]:
    """A column is text as a whole or not at all, as Superset gives it one type."""
    if any(_needs_text(value, is_grid) for value in column):
        return [None if value is None else _text(value) for value in column]
    return column


def _needs_text(value: object, is_grid: bool) -> bool:
    match value:
        case int():
            return abs(value) >= LARGEST_EXACT
        case float():
            return is_grid and not math.isfinite(value)
        case Decimal():
            return is_grid and Decimal(str(float(value))) != value
    return isinstance(value, list | tuple | dict | bytes)


def _text(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(_with_text_keys(value), default=str, ensure_ascii=False)
    return repr(value)[2:-1] if isinstance(value, bytes) else str(value)


def _with_text_keys(value: Any) -> Any:
    """A map's keys may be dates, which JSON has not."""
    if isinstance(value, dict):
        return {str(key): _with_text_keys(one) for key, one in value.items()}
    return list(map(_with_text_keys, value)) if isinstance(value, list | tuple) else value


def keep_offered_ids_whole(
    connection: Any, cursor: Any, sql: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    """A SQLAlchemy listener. The values that a chart's filter offers do not pass `fetch`."""
    if connection.dialect.name == "duckdb" and " AS column_values \nFROM " in sql:
        cursor.execute(f"describe {sql}", parameters)
        [(_, type_, *_)] = cursor.fetchall()
        if type_.endswith(("BIGINT", "HUGEINT")):
            number = "column_values"
            sql = f"""
                select if(
                    bool_or(abs({number}::double) >= {LARGEST_EXACT}) over (),
                    {number}::text::variant,
                    {number}::variant
                ) as {number}
                from ({sql})
            """
    return sql, parameters
