"""Values whose meaning their server's text does not carry elsewhere: money, arrays and bits.

The bits 10 are the number two, and the array {} is not the JSON object that it looks like.
"""

from tideline.delivery.schema import INTEGER_RANGES, Column, Kind
from tideline.delivery.values import quoted

NUMBERS = (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)
# A quoted element, a brace or a comma, or a bare element.
ARRAY_TOKEN = r'(?s)"(?:[^"\\]|\\.)*"|[{},]|[^{},]+'

# A DuckDB expression, and its type.
type Typed = tuple[str, str]


def for_column(column: Column, value: str, duckdb_type: str, original: Column | None) -> Typed:
    """A source's value in the form in which this column takes it to mean the same."""
    if original and _is_money(original) and column.kind in NUMBERS:
        return _amount(original, value)
    if original and original.element and column.is_json:
        lost = quoted(f"{column.name} ({column.declared}) cannot hold this value unchanged: ")
        # Only an array that does not start at 1 begins with a bracket.
        refusal = f"error({lost} || left({value}, 80) || '.')"
        return f"if({value}[1] = '[', {refusal}, {_as_json(original, value)})", "JSON"

    is_bits = duckdb_type == "BIT" or (original and _is_bit_string(original))
    if is_bits and column.kind in NUMBERS:
        digits = f"'0b' || {value}::varchar"
        return f"coalesce(try_cast({digits} as ubigint)::varchar, {digits})", "VARCHAR"
    if duckdb_type in INTEGER_RANGES and _is_bit_string(column):
        # A column of a fixed length sets the number of digits, or else the source's does.
        width = column.precision or (original.precision if original and _is_flags(original) else 0)
        return _digits(value, width), "VARCHAR"
    return value, duckdb_type


def reads_differently(column: Column, original: Column | None) -> bool:
    """Whether the same text stands for different values in the two columns."""
    return for_column(column, "text", "VARCHAR", original) != ("text", "VARCHAR")


def for_models(original: Column, value: str) -> tuple[str, str] | None:
    """The value in a DuckDB type of its own, and a condition for values that this lacks."""
    if _is_money(original):
        return _amount(original, value)[0], "false"
    if original.element in ("number", "boolean", "text"):
        return f"{_as_json(original, value)}::json", f"{value}[1] = '[' or {value}[2] = '{{'"
    if _is_bit_string(original):
        return f"{value}::bit", f"{value} = ''"
    # BIT(1) is how MySQL's users spell a boolean.
    if _is_flags(original) and original.precision > 1:
        return f"{_digits(value, original.precision)}::bit", "false"
    return None


def _is_money(column: Column) -> bool:
    return column.kind is Kind.TEXT and column.declared == "money"


def _is_bit_string(column: Column) -> bool:
    """PostgreSQL's BIT and VARBIT."""
    return column.kind is Kind.TEXT and column.type_name == "bit" and not column.element


def _is_flags(column: Column) -> bool:
    """The BIT of MariaDB and MySQL, which is read as a number."""
    return column.kind is Kind.INTEGER and column.type_name == "bit"


def _amount(original: Column, value: str) -> Typed:
    """Whatever the locale, the text has every digit, and a minus or brackets if it is negative."""
    scale = original.scale or 0
    units = rf"regexp_replace({value}, '\D', '', 'g')::decimal(19, 0)"
    sign = f"if(regexp_matches({value}, '[-(]'), -1, 1)"
    type = f"DECIMAL(19,{scale})"
    return f"({units} * {sign} * {10**-scale:.{scale}f})::{type}", type


def _digits(value: str, width: int) -> str:
    """A negative number stays as it is, for the server to refuse."""
    digits = f"bin({value}::hugeint)"
    padded = f"repeat('0', greatest({width} - strlen({digits}), 0)) || {digits}"
    return f"if({value}::hugeint < 0, {value}::varchar, {padded})"


def _as_json(original: Column, value: str) -> str:
    text = r"""if(token[1] = '"', regexp_replace(token[2:-2], '(?s)\\(.)', '\1', 'g'), token)"""
    string = f"to_json({text})::varchar"
    element = {
        "number": rf"if(regexp_matches(token, '^-?\d[\d.e+-]*$'), token, {string})",
        "boolean": "if(token = 't', 'true', 'false')",
        "json": text,
    }.get(original.element or "", string)
    each = (
        "case token when '{' then '[' when '}' then ']' when ',' then ',' when 'NULL' then 'null'"
        f" else {element} end"
    )
    tokens = f"regexp_extract_all({value}, {quoted(ARRAY_TOKEN)})"
    return f"list_aggregate(list_transform({tokens}, lambda token: {each}), 'string_agg', '')"
