"""Giving types to the texts of a CSV or JSON file.

Values stay text. This only brings them to the spelling that delivery expects for their column, and
delivery refuses what the column cannot hold.
"""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from tideline.delivery.schema import Column, Kind
from tideline.delivery.values import DATE

CELLS = "cells"
NUMBERS = ("BIGINT", "DECIMAL", "DOUBLE")
MOMENTS = ("DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE")
ANY_TYPE = (*NUMBERS, *MOMENTS, "BOOLEAN")

WHOLE = r"-?(0|[1-9]\d*)"
MOMENT = rf"{DATE}[T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{{1,6}})?)?"
ZONE = r"(Z| UTC|[-+]\d\d(:?\d\d)?)"
IS_DAY = "try_cast(left(text, 10) as date) >= '0001-01-01'"
DAY_FORMATS = ["%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"]
# What every value must be like for a new column to get the type. None would lose a digit.
FITS = {
    "BIGINT": "try_cast(text as bigint)::varchar = text",
    "DECIMAL": rf"regexp_full_match(text, '{WHOLE}\.\d+') and strlen(text) <= 38",
    "DOUBLE": "isfinite(try_cast(text as double))"
    " and try_cast(text as double)::varchar in (text, text || '.0')",
    "DATE": f"regexp_full_match(text, '{DATE}') and {IS_DAY}",
    "TIMESTAMP": f"regexp_full_match(text, '{MOMENT}') and {IS_DAY}",
    "TIMESTAMP WITH TIME ZONE": f"regexp_full_match(text, '{MOMENT}{ZONE}') and {IS_DAY}",
    "BOOLEAN": "lower(text) in ('true', 'false')",
    "JSON": "true",
}


@dataclass(frozen=True)
class Field:
    name: str
    # Its value in `CELLS`.
    sql: str
    # The DuckDB types that its text may stand for. None if it has a type already.
    candidates: tuple[str, ...] | None


def fitting_type(duck: DuckDBPyConnection, field: Field) -> str:
    """The first candidate that every value of the whole file fits, or else text."""
    texts = f"(select {field.sql} as text from {CELLS} where {field.sql} != '')"
    if not duck.execute(f"from {texts} limit 1").fetchall():
        return "VARCHAR"
    for type in field.candidates or ():
        if duck.execute(f"from {texts} where ({FITS[type]}) is not true limit 1").fetchall():
            continue
        if type != "DECIMAL":
            return type
        # With a fixed number of places these are amounts. 1.10 beside 1.9 may be a version.
        places = f"select distinct strlen(split_part(text, '.', 2)) from {texts}"
        if len(scales := duck.execute(places).fetchall()) == 1:
            return f"DECIMAL(38,{scales[0][0]})"
    return "VARCHAR"


def as_spelled_for(column: Column, value: str) -> str:
    """Only spellings with one meaning are taken: 01/02/2026 and 1,234 are left to be refused."""
    trimmed = f"nullif(trim({value}), '')"
    if column.kind is Kind.INTEGER:
        words = {"true": 1, "false": 0} | ({"t": 1, "f": 0} if column.bounds == (0, 1) else {})
        cases = " ".join(f"when '{word}' then '{number}'" for word, number in words.items())
        number = rf"regexp_replace({trimmed}, '^(?:\+|(-))?0*(\d+)(\.0*)?$', '\1\2')"
        is_plain = f"try_cast({value} as bigint)::varchar = {value}"
        return f"if({is_plain}, {value}, case lower({trimmed}) {cases} else {number} end)"
    if column.kind in (Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE):
        return _number(column, f"if(prefix({trimmed}, '+'), {trimmed}[2:], {trimmed})")
    if column.kind in (Kind.DATE, Kind.DATETIME):
        text = rf"regexp_replace({trimmed}, '^(\d{{4}})[/.](\d\d)[/.](\d\d)', '\1-\2-\3')"
        in_utc = f"timezone('UTC', try_cast({text} as timestamptz))::varchar"
        return f"""case
            when regexp_full_match({text}, '{MOMENT}{ZONE}') then coalesce({in_utc}, {text})
            when regexp_matches({text}, '^.{{4,}}[-. ]\\d{{4}}$')
                then coalesce(try_strptime({text}, {DAY_FORMATS})::varchar, {text})
            when strlen({text}) = 16 and {text}[14] = ':' then {text} || ':00'
            else {text}
        end"""
    if column.kind is Kind.TIME:
        padded = rf"regexp_replace({trimmed}, '^\d:', '0\0')"
        return f"if(strlen({padded}) = 5, {padded} || ':00', {padded})"
    if column.kind is Kind.BINARY:
        is_hex = rf"regexp_full_match({value}, '\\x([0-9a-f]{{2}})*')"  # As PostgreSQL writes it.
        return f"if({is_hex}, unhex({value}[3:]), encode({value}))"
    if column.declared == "uuid":
        return f"lower({trimmed})"
    if column.spelling or column.declared == "json":
        return trimmed
    return value if column.nullable else f"coalesce({value}, '')"


def _number(column: Column, text: str) -> str:
    cases = rf"""
        when regexp_full_match({text}, '-?\d+,(\d\d?|\d{{4,}})') then replace({text}, ',', '.')
        when regexp_full_match({text}, '-?\d{{1,3}}(,\d{{3}})+\.\d+') then replace({text}, ',', '')
    """
    if column.kind is Kind.DECIMAL and column.precision:
        plain = f"try_cast({text} as decimal(38, {min(column.scale or 0, 38)}))::varchar"
        is_same = f"{plain}::double = try_cast({text} as double)"
        cases += (
            rf"when regexp_full_match({text}, '-?[\d.]{{1,16}}[eE].*') and {is_same} then {plain}"
        )
    return f"case {cases} else {text} end"
