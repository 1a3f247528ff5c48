"""Bringing a file's texts to the spelling that delivery expects for their column.

Values stay text, and delivery refuses what a column cannot hold.
"""

import re
from typing import Literal

from tideline.delivery.schema import Column, Kind
from tideline.reading import Dialect, values


def meaning_of(column: Column) -> Literal["whole", "fractional", "times"] | None:
    """How a column depends on the file's dialect, if it does."""
    if column.kind is Kind.INTEGER:
        return "whole"
    if column.kind in (Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE):
        return "fractional"
    return "times" if column.kind in (Kind.DATE, Kind.DATETIME) or is_text_date(column) else None


def as_spelled_for(column: Column, value: str, dialect: Dialect) -> str:
    trimmed = values.trimmed(value)
    if column.kind is Kind.INTEGER:
        if column.bounds == (0, 1) or re.match(r"(?i)bool|tinyint\(1\)", column.declared):
            word = values.plain_boolean(value, "1", "0")
            is_word = f"regexp_matches({value}, '^\\s*[a-zA-Z]')"
        else:
            word = f"if(lower({trimmed}) = 'true', '1', '0')"
            is_word = f"lower({trimmed}) in ('true', 'false')"
        is_plain = f"try_cast({value} as bigint)::varchar = {value}"
        whole = values.plain_whole(value, dialect)
        return f"case when {is_plain} then {value} when {is_word} then {word} else {whole} end"
    if meaning_of(column) == "fractional":
        return values.plain_number(value, dialect, keeps_exponent=column.kind is not Kind.DECIMAL)
    if meaning_of(column) == "times":
        is_date = column.kind is Kind.DATE or (is_text_date(column) and column.type_name == "date")
        return values.plain_time(value, dialect, is_date)
    if column.kind is Kind.TIME:
        padded = rf"regexp_replace({trimmed}, '^\d:', '0\0')"
        return f"if(strlen({padded}) = 5, {padded} || ':00', {padded})"
    if column.kind is Kind.BINARY:
        is_hex = rf"regexp_full_match({value}, '\\x([0-9a-f]{{2}})*')"  # As PostgreSQL writes it.
        return f"if({is_hex}, unhex({value}[3:]), encode({value}))"
    if column.declared == "uuid":
        return f"lower({trimmed})"
    if column.server_format or column.declared == "json":
        return trimmed
    return value if column.nullable else f"coalesce({value}, '')"


def looks_as_meant(column: Column, dialect: Dialect) -> bool:
    """False if a cell may mean something else than the same text from a server: 12.000."""
    if meaning_of(column) == "times":
        return not (is_text_date(column) or dialect.timezone or values.reorders_iso(dialect))
    return column.kind is not Kind.BINARY and not (meaning_of(column) and dialect.decimal == ",")


def is_text_date(column: Column) -> bool:
    """SQLite has no type for dates, whatever a column is declared as."""
    return column.prefers_numbers and column.type_name in ("date", "datetime", "timestamp")
