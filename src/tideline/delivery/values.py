"""DuckDB expressions that bring both sides of a diff to one form, and spell it as a literal.

Each kind of column has one comparable form. Numbers and bytes keep a DuckDB type. Decimals, dates
and times are text without trailing zeros, as DuckDB's types lack 65 digits and zero dates.
"""

from tideline.delivery.schema import INTEGER_RANGES, Column, Kind, is_nested, kind_of

DATE = r"\d{4}-\d\d-\d\d"
CLOCK = r"\d\d:\d\d:\d\d"
WINDOWS_1252 = bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + r"\x81\x8d\x8f\x90\x9d"
# Other character sets are left to the server, which runs in strict mode.
OUTSIDE_CHARSET = {
    "ascii": r"[^\x00-\x7f]",
    "latin1": rf"[^\x00-\x7f\xa0-\xff{WINDOWS_1252}]",
    "utf8": r"[^\x00-\x{ffff}]",
    "utf8mb3": r"[^\x00-\x{ffff}]",
}

# What these types would give back in another spelling.
RESPELLED = {
    "uuid": r"[^\da-f-]|^[^-]{9}",
    "inet4": r"(^|\.)0\d",
    "inet6": r"[A-F]|(^|:)0[\da-f]",
}
NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"

Conversion = tuple[str, list[str]]


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def comparable_type(column: Column) -> str:
    if column.kind is Kind.INTEGER:
        return "UBIGINT" if column.bounds[1] >= 2**63 else "BIGINT"
    return {Kind.FLOAT: "DOUBLE", Kind.DOUBLE: "DOUBLE", Kind.BINARY: "BLOB"}.get(
        column.kind, "VARCHAR"
    )


def from_database(column: Column, text: str) -> str:
    """The comparable form of the text that a database gave for a value."""
    if column.kind is Kind.BINARY:
        return f"unhex({text})"
    if column.kind in (Kind.DECIMAL, Kind.DATETIME, Kind.TIME):
        return _without_trailing_zeros(text)
    if column.kind in (Kind.FLOAT, Kind.DOUBLE):
        return f"({text}::double::{column.kind.value}::double + 0)"
    return f"{text}::{comparable_type(column)}"


def held(column: Column, text: str) -> str:
    """As `from_database`, for the side of a diff that is compared with `from_model`."""
    return f"json_normalize({text})" if _is_binary_json(column) else from_database(column, text)


def is_filled(column: Column, value: str) -> str:
    return f"coalesce({value} != '', false)" if column.kind is Kind.TEXT else f"{value} is not null"


def may_hold_blank(column: Column) -> bool:
    return column.type_name == "enum" and bool(column.members) and "" not in column.members


def from_model(column: Column, value: str, duckdb_type: str, table: str) -> str:
    """The comparable form of a model's value. It fails the query if the column would alter it."""
    if duckdb_type == "TIMESTAMP WITH TIME ZONE":
        value, duckdb_type = f"timezone('UTC', {value})", "TIMESTAMP"
    elif is_nested(duckdb_type):
        value, duckdb_type = f"to_json({value})::varchar", "VARCHAR"
    converted, misfits = CONVERSIONS[column.kind](column, value, duckdb_type)

    place = f"{table}.{column.name}"
    cases = []
    if not column.nullable:
        message = quoted(f"{place} takes no NULL, but the source has one.")
        cases.append(f"when {value} is null then error({message})")
    if misfits:
        described = " ".join(filter(None, [column.declared, column.charset]))
        message = quoted(f"{place} ({described}) cannot hold this value unchanged: ")
        cases.append(
            f"when {value} is not null and ({' or '.join(misfits)})"
            f" then error({message} || '''' || left({value}::varchar, 80) || '''.')"
        )
    return f"case {' '.join(cases)} else {converted} end" if cases else converted


def literal_parts(column: Column, value: str) -> list[str]:
    """Arguments for `concat` that spell a comparable value in standard SQL."""
    if column.kind is Kind.BINARY:
        return [f"coalesce('x''' || hex({value}) || '''', 'NULL')"]
    if column.kind in (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE):
        return [f"coalesce({value}::varchar, 'NULL')"]
    # concat passes over NULL, so each text is copied once and not once for each quote.
    return [
        f"if({value} is null, 'NULL', '''')",
        f"replace({value}, '''', '''''')",
        f"if({value} is null, '', '''')",
    ]


def _is_binary_json(column: Column) -> bool:
    """MySQL's own type keeps a document's meaning and not its spelling."""
    return column.type_name == "json" and not column.prefers_numbers


def _without_trailing_zeros(text: str) -> str:
    return f"if(contains({text}, '.'), rtrim(rtrim({text}, '0'), '.'), {text})"


def _unlike(text: str, pattern: str) -> str:
    return f"not coalesce(regexp_full_match({text}, {quoted(pattern)}), false)"


def _fraction(column: Column) -> str:
    return rf"(\.\d{{1,{column.scale}}})?" if column.scale else ""


def _to_integer(column: Column, value: str, duckdb_type: str) -> Conversion:
    converted = f"try_cast({value} as {comparable_type(column)})"
    low, high = column.bounds
    misfits = [f"not coalesce({converted} between {low} and {high}, false)"]
    if column.type_name == "year":
        misfits.append(f"{converted} between 1 and 1900")
    elif duckdb_type in INTEGER_RANGES:
        least, most = INTEGER_RANGES[duckdb_type]
        misfits = [] if low <= least and most <= high else misfits
    if duckdb_type not in INTEGER_RANGES:
        misfits.append(f"try_cast({converted} as {duckdb_type}) is distinct from {value}")
    return converted, misfits


def _to_decimal(column: Column, value: str, duckdb_type: str) -> Conversion:
    scale = column.scale or 0
    text, misfits = f"{value}::varchar", []
    if kind_of(duckdb_type) in (Kind.FLOAT, Kind.DOUBLE):
        text = f"try_cast({text} as decimal(38, {min(scale, 38)}))::varchar"
        misfits.append(f"try_cast({text} as {duckdb_type}) != {value}")
    text = rf"regexp_replace({text}, '^(-?)0*(\d*)', '\10\2')"
    text = _without_trailing_zeros(rf"regexp_replace({text}, '^(-?)0(\d)', '\1\2')")
    sign = "" if "unsigned" in column.declared else "-?"
    whole = column.precision - scale
    digits = rf"\d{{1,{whole}}}" if whole else "0"
    misfits.append(_unlike(f"{value}::varchar", r"-?\.?\d.*"))
    return f"if({text} = '-0', '0', {text})", [
        *misfits,
        _unlike(text, sign + digits + _fraction(column)),
    ]


def _to_floating(column: Column, value: str, duckdb_type: str) -> Conversion:
    stored = f"try_cast({value} as {column.kind.value})"
    misfits = [f"not coalesce(isfinite({stored}), false)"]
    if duckdb_type != column.kind.name and duckdb_type != "FLOAT":
        # 0.1 fits a FLOAT, as it reads back as 0.1; 0.123456789 does not.
        exact, printed = (f"try_cast({stored}{c} as {duckdb_type})" for c in ("", "::varchar"))
        same = f"{value} in ({exact}, {printed})"
        if kind_of(duckdb_type) is Kind.TEXT:
            same = f"try_cast({value} as double) = {stored}::varchar::double"
        misfits.append(f"not coalesce({same}, false)")
    if column.scale is not None:
        misfits.append(f"round({stored}::double, {column.scale})::{column.kind.value} != {stored}")
    return f"({stored}::double + 0)", misfits  # Adding 0 turns -0.0 into the 0.0 that is stored.


def _to_text(column: Column, value: str, duckdb_type: str) -> Conversion:
    # A collation on the model's column would hide a change of case from the diff.
    text, misfits = f'({value}::varchar collate "binary")', []
    if duckdb_type == "BLOB":
        text = f"try(decode({value}))"
        misfits.append(f"{text} is null")
    members = f"[{', '.join(map(quoted, column.members))}]"
    if column.members and column.type_name == "enum":
        # A row may hold '' though it is no member. The planner sees to it that none is given it.
        return text, [f"({text} != '' and not list_contains({members}, {text}))"]
    if _is_binary_json(column):
        return f"json_normalize({text})", [f"not json_valid({text})"]
    if column.members:
        given = f"string_split({text}, ',')"
        ordered = f"list_filter({members}, lambda member: list_contains({given}, member))"
        return (
            f"if({text} is null, null, coalesce(array_to_string({ordered}, ','), ''))",
            [f"({text} != '' and not list_has_all({members}, {given}))"],
        )
    if column.prefers_numbers:
        kept = f"try_cast({text} as bigint)::varchar = {text} or (not suffix({text}, '.0')"
        kept += f" and not contains({text}, 'e') and try_cast({text} as double)::varchar = {text})"
        misfits.append(f"(regexp_full_match({text}, '{NUMBER}') and not coalesce({kept}, false))")
    elif column.type_name in RESPELLED:
        misfits.append(f"regexp_matches({text}, '{RESPELLED[column.type_name]}')")
    if column.type_name == "char":
        misfits.append(f"suffix({text}, ' ')")
    if limit := column.max_characters:
        misfits.append(f"(strlen({text}) > {limit} and length({text}) > {limit})")
    if column.max_bytes:
        misfits.append(f"strlen({text}) > {column.max_bytes}")
    if column.charset in OUTSIDE_CHARSET:
        misfits.append(f"regexp_matches({text}, {quoted(OUTSIDE_CHARSET[column.charset])})")
    return text, misfits


def _to_binary(column: Column, value: str, duckdb_type: str) -> Conversion:
    converted = value if duckdb_type == "BLOB" else f"encode({value}::varchar)"
    beyond = "!=" if column.type_name == "binary" else ">"
    limit = column.max_bytes
    return converted, [f"octet_length({converted}) {beyond} {limit}"] if limit else []


def _to_temporal(column: Column, value: str, duckdb_type: str) -> Conversion:
    text = _without_trailing_zeros(f"replace({value}::varchar, 'T', ' ')")
    if column.kind is Kind.DATE:
        text, pattern = f"replace({text}, ' 00:00:00', '')", DATE
    elif column.kind is Kind.DATETIME:
        text = f"if(strlen({text}) = 10, {text} || ' 00:00:00', {text})"
        pattern = f"{DATE} {CLOCK}{_fraction(column)}"
    else:
        pattern = f"-?[1-8]?{CLOCK}{_fraction(column)}"
    return text, [_unlike(text, pattern)]


CONVERSIONS = {
    Kind.INTEGER: _to_integer,
    Kind.DECIMAL: _to_decimal,
    Kind.FLOAT: _to_floating,
    Kind.DOUBLE: _to_floating,
    Kind.TEXT: _to_text,
    Kind.BINARY: _to_binary,
    Kind.DATE: _to_temporal,
    Kind.DATETIME: _to_temporal,
    Kind.TIME: _to_temporal,
}
