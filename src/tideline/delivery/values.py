"""DuckDB expressions that bring both sides of a diff to one form, and spell it as a literal.

They also refuse a value that its column would alter.

Each kind of column has one comparable form. Numbers and bytes keep a DuckDB type. Decimals, dates
and times are text without trailing zeros, as DuckDB's types lack 65 digits and zero dates.
"""

import re

from tideline.delivery.schema import INTEGER_RANGES, Column, Kind, is_nested, kind_of

DATE = r"\d{4}-\d\d-\d\d"
CLOCK = r"\d\d:\d\d:\d\d"
TIME_OF_DAY = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d"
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
    "inet4": r"(^|\.)0\d",
    "inet6": r"[A-F]|(^|:)0[\da-f]",
}
UUID = r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"
NUMBER = r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"

# The errors of `from_model`.
MISFIT = re.compile("takes no NULL|cannot hold this value")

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
    if column.kind in (Kind.DECIMAL, Kind.DATETIME, Kind.TIME) and not column.keeps_zeros:
        return _without_trailing_zeros(text)
    if column.kind in (Kind.FLOAT, Kind.DOUBLE):
        return _with_its_zero(column, f"{text}::double::{column.kind.value}::double")
    return f"{text}::{comparable_type(column)}"


def held(column: Column, text: str) -> str:
    """As `from_database`, for the side of a diff that is compared with `from_model`."""
    return f"json_normalize({text})" if column.is_binary_json else from_database(column, text)


def printed(column: Column, value: str) -> str:
    """The text that most databases give for a comparable value. `value` names a column."""
    if column.kind is Kind.BINARY:
        return f"lower(hex({value}))"
    text = f"{value}::float::varchar" if column.kind is Kind.FLOAT else f"{value}::varchar"
    if column.kind in (Kind.FLOAT, Kind.DOUBLE):
        return rf"regexp_replace({text}, '^(-?\d+)\.0$', '\1')"
    return with_places(column, text) if column.kind is Kind.DECIMAL else text


def with_places(column: Column, text: str) -> str:
    """A number or a time, with zeros added until it has the column's decimal places."""
    if not (scale := column.scale):
        return text
    missing = f"{scale} + instr({text}, '.') - strlen({text})"
    return f"""case
        when not contains({text}, '.') then {text} || '.{"0" * scale}'
        when {missing} > 0 and not suffix({text}, '.') then {text} || repeat('0', {missing})
        else {text}
    end"""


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
    if plain := _plain_pattern(column):
        # Most values are plain, and one match spares them the several of a conversion.
        text = f"{value}::varchar"
        is_plain = f"regexp_full_match({text}, {quoted(plain)})"
        cases.append(f"when {is_plain} then {_without_trailing_zeros(text)}")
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


def _without_trailing_zeros(text: str) -> str:
    return f"if(contains({text}, '.'), rtrim(rtrim({text}, '0'), '.'), {text})"


def _with_its_zero(column: Column, number: str) -> str:
    """Adding 0 turns -0.0 into 0.0, for a database that would store that."""
    return number if column.takes_infinity else f"({number} + 0)"


def _unlike(text: str, pattern: str) -> str:
    return f"not coalesce(regexp_full_match({text}, {quoted(pattern)}), false)"


def _fraction(column: Column) -> str:
    return rf"(\.\d{{1,{column.scale}}})?" if column.scale else ""


def _plain_pattern(column: Column) -> str | None:
    """Texts that fit the column, and are in comparable form but for trailing zeros."""
    whole = column.precision - (column.scale or 0)
    if column.kind is Kind.DECIMAL and whole > 0:
        return rf"(0|[1-9]\d{{0,{whole - 1}}}){_fraction(column)}"
    day = r"[1-9]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])"
    moment = f"{day} {TIME_OF_DAY}{_fraction(column)}"
    return {Kind.DATE: day, Kind.DATETIME: moment}.get(column.kind)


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
    if not column.precision:  # Any number fits, and the column's format sees to the odd ones.
        is_kept = "true" if column.keeps_zeros else f"contains(lower({text}), 'e')"
        return f"if({is_kept}, {text}, {_without_trailing_zeros(text)})", []
    if kind_of(duckdb_type) in (Kind.FLOAT, Kind.DOUBLE):
        text = f"try_cast({text} as decimal(38, {min(scale, 38)}))::varchar"
        misfits.append(f"try_cast({text} as {duckdb_type}) != {value}")
    text = rf"regexp_replace({text}, '^(-?)0*(\d*)', '\10\2')"
    text = _without_trailing_zeros(rf"regexp_replace({text}, '^(-?)0(\d)', '\1\2')")
    sign = "" if "unsigned" in column.declared else "-?"
    whole = column.precision - scale
    digits = rf"\d{{1,{whole}}}" if whole else "0"
    misfits.append(_unlike(f"{value}::varchar", r"-?\.?\d.*"))
    misfits.append(_unlike(text, sign + digits + _fraction(column)))
    text = f"if({text} = '-0', '0', {text})"
    if not column.takes_infinity:
        return text, misfits
    is_nan = f"lower({value}::varchar) in ('nan', '-nan')"
    return f"if({is_nan}, 'NaN', {text})", [f"(not {is_nan} and ({' or '.join(misfits)}))"]


def _to_floating(column: Column, value: str, duckdb_type: str) -> Conversion:
    stored = f"try_cast({value} as {column.kind.value})"
    fits = f"isfinite({stored})"
    if column.takes_infinity:
        fits += f" or regexp_full_match({value}::varchar, '(?i)[-+]?(nan|inf|infinity)')"
    misfits = [f"not coalesce({fits}, false)"]
    if duckdb_type != column.kind.name and duckdb_type != "FLOAT":
        # 0.1 fits a FLOAT, as it reads back as 0.1; 0.123456789 does not.
        exact, printed = (f"try_cast({stored}{c} as {duckdb_type})" for c in ("", "::varchar"))
        same = f"{value} in ({exact}, {printed})"
        if kind_of(duckdb_type) is Kind.TEXT:
            same = f"try_cast({value} as double) = {stored}::varchar::double"
            # A number that is too small for a double reads as 0 on both sides of that.
            misfits.append(f"({stored} = 0 and regexp_matches({value}::varchar, '^[^eE]*[1-9]'))")
        misfits.append(f"not coalesce({same}, false)")
    if column.scale is not None:
        misfits.append(f"round({stored}::double, {column.scale})::{column.kind.value} != {stored}")
    converted = _with_its_zero(column, f"{stored}::double")
    if column.takes_infinity:
        converted = f"if(isnan({stored}), 'nan'::double, {converted})"  # Without its sign.
    return converted, misfits


def _to_text(column: Column, value: str, duckdb_type: str) -> Conversion:
    # A collation on the model's column would hide a change of case from the diff.
    text, misfits = f'({value}::varchar collate "binary")', []
    if duckdb_type == "BLOB":
        text = f"try(decode({value}))"
        misfits.append(f"{text} is null")
    members = f"[{', '.join(map(quoted, column.members))}]"
    if may_hold_blank(column):
        # A row may hold '' though it is no member. The planner sees to it that none is given it.
        return text, [f"({text} != '' and not list_contains({members}, {text}))"]
    if column.members and column.type_name != "set":
        return text, [f"not list_contains({members}, {text})"]
    if column.is_binary_json:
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
    elif column.declared == "uuid":
        misfits.append(_unlike(text, UUID))
    elif column.declared == "json":
        misfits.append(f"not json_valid({text})")
    if not column.takes_nul:
        misfits.append(f"contains({text}, chr(0))")
    if column.type_name == "char" and not column.server_format:
        is_short = f"length({text}) != {column.max_characters}" if column.is_padded else "true"
        misfits.append(f"(suffix({text}, ' ') and {is_short})")
    if limit := column.max_characters:
        misfits.append(f"(strlen({text}) > {limit} and length({text}) > {limit})")
    if column.max_bytes:
        misfits.append(f"strlen({text}) > {column.max_bytes}")
    if column.charset in OUTSIDE_CHARSET:
        misfits.append(f"regexp_matches({text}, {quoted(OUTSIDE_CHARSET[column.charset])})")
    # Such a column is read without its padding.
    return f"rtrim({text}, ' ')" if column.is_padded else text, misfits


def _to_binary(column: Column, value: str, duckdb_type: str) -> Conversion:
    converted = value if duckdb_type == "BLOB" else f"encode({value}::varchar)"
    beyond = "!=" if column.type_name == "binary" else ">"
    limit = column.max_bytes
    return converted, [f"octet_length({converted}) {beyond} {limit}"] if limit else []


def _to_temporal(column: Column, value: str, duckdb_type: str) -> Conversion:
    text = _without_trailing_zeros(f"replace({value}::varchar, 'T', ' ')")
    clock = (CLOCK if column.takes_zero_dates else TIME_OF_DAY) + _fraction(column)
    if column.kind is Kind.TIME:
        pattern = f"-?[1-8]?{clock}" if column.takes_zero_dates else f"{clock}|24:00:00"
        return text, [_unlike(text, pattern)]
    if column.kind is Kind.DATE:
        text, pattern = f"replace({text}, ' 00:00:00', '')", DATE
    else:
        text = f"if(strlen({text}) = 10, {text} || ' 00:00:00', {text})"
        pattern = f"{DATE} {clock}"
    if column.takes_infinity:
        pattern = rf"([1-9]\d*)?{pattern}( BC)?|-?infinity"
    misfits = [_unlike(text, pattern)]
    if not column.takes_zero_dates:
        day = f"try_cast(left({text}, 10) as date)"
        is_common = f"({text}[5] = '-' and not suffix({text}, 'BC'))"
        misfits.append(f"({is_common} and not coalesce({day} >= '0001-01-01', false))")
    return text, misfits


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
