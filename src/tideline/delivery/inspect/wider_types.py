"""The statements that widen a column of a table that tideline made, for a refusal to show.

tideline does not run them: the server may rewrite the table and block its writers meanwhile.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tideline.delivery.inspect.new_table import NewTable
from tideline.delivery.schema import Column, Kind, Table
from tideline.delivery.values import identifier

# The most digits that a decimal may have on every server, and the most after its point.
MAX_DIGITS, MAX_SCALE = 65, 30


def advice(new_table: NewTable, table: Table, columns: Sequence[Column]) -> str | None:
    """What to run so that those of the columns which are too narrow take the source's values."""
    statements = []
    for name in new_table.types:
        column = table.column(name)
        if column and column in columns and (wider := _wider(new_table, table, column, name)):
            statements += new_table.database.statements.change_type(table, column, wider)
    if not statements:
        return None
    return f"If the source is right, run this, and then deliver again: {'; '.join(statements)};"


def _wider(new_table: NewTable, table: Table, old: Column, name: str) -> Column | None:
    """The first type that holds both the old values and the source's. None if the old one does."""

    def fits(column: Column) -> bool:
        column = replace(column, name=name)
        return new_table.allows_kind(column) and new_table.holds_every_value(column)

    keys = [key for key in table.unique_keys if old.name in key.columns]
    may_gain_null = not (old.nullable or any(key.is_primary for key in keys))
    gains_null = may_gain_null and bool(_measure(new_table, f"{identifier(name)} is null"))
    if fits(old):
        return replace(old, nullable=True) if gains_null else None
    key_width = max((len(key.columns) for key in keys), default=0)
    for new in _candidates(new_table, old, name, key_width):
        collated = replace(new, collation=old.collation, charset=old.charset)
        for one in (collated, new) if new.kind is old.kind and old.collation else (new,):
            if _covers(one, old) and fits(one):
                return replace(
                    one,
                    name=old.name,
                    nullable=old.nullable or gains_null,
                    default=old.default,
                    auto_increment=old.auto_increment and one.kind is Kind.INTEGER,
                )
    return None


def _candidates(new_table: NewTable, old: Column, name: str, key_width: int) -> Iterator[Column]:
    types, source = new_table.database.types, new_table.source
    # A file's values have no type of their own.
    if source.original or not source.is_copy or new_table.declared_type(name):
        yield new_table.column(name, key_width)
    text = f"{identifier(name)}::varchar"
    whole = _measure(new_table, rf"strlen(regexp_extract({text}, '^-?0*(\d*)', 1))")
    scale = _measure(new_table, rf"strlen(regexp_extract({text}, '\.(\d+)', 1))")
    whole, scale = max(whole, _whole_digits(old)), max(scale, old.scale or 0)
    ladder = ["BIGINT"]
    if whole + scale <= MAX_DIGITS and scale <= MAX_SCALE:
        ladder.append(f"DECIMAL({max(whole + scale, 1)},{scale})")
    ladder += ["DOUBLE", "TIME", "TIMESTAMP" + " WITH TIME ZONE" * ("with time" in old.declared)]
    yield from (types.new_column(name, duckdb_type, key_width) for duckdb_type in ladder)
    if old.max_characters:
        # Twice the longest value, so that the next one does not ask for this again.
        length = max(2 * _measure(new_table, f"length({text})"), old.max_characters)
        nearest = types.nearest_types(
            replace(old, max_characters=length), key_width, len(new_table.types)
        )
        yield from (types.declared_column(name, declared) for declared in nearest)
    yield types.new_column(name, "BLOB" if old.kind is Kind.BINARY else "VARCHAR", key_width)


def _covers(new: Column, old: Column) -> bool:
    """Whether the new type is the old one or more."""
    keeps_fraction = (new.scale or 0) >= (old.scale or 0)
    match old.kind, new.kind:
        case Kind.INTEGER, Kind.INTEGER:
            return new.bounds[0] <= old.bounds[0] and old.bounds[1] <= new.bounds[1]
        case Kind.INTEGER | Kind.DECIMAL, Kind.DECIMAL:
            return not new.precision or (
                _whole_digits(new) >= _whole_digits(old) and keeps_fraction
            )
        case Kind.INTEGER | Kind.DECIMAL | Kind.FLOAT, Kind.DOUBLE:
            return True
        case (Kind.DATE | Kind.DATETIME, Kind.DATETIME) | (Kind.TIME, Kind.TIME):
            return keeps_fraction
        case (Kind.TEXT, Kind.TEXT) | (Kind.BINARY, Kind.BINARY) if not new.members:
            return _length(new) >= _length(old) and not new.server_format
        case _, Kind.TEXT if new.members:
            return bool(old.members) and set(old.members) <= set(new.members)
    return new.kind is Kind.TEXT and old.kind is not Kind.BINARY and not new.server_format


def _whole_digits(column: Column) -> int:
    if column.kind is Kind.INTEGER:
        return len(str(column.bounds[1]))
    return column.precision - (column.scale or 0) if column.kind is Kind.DECIMAL else 0


def _length(column: Column) -> float:
    return column.max_characters or column.max_bytes or math.inf


def _measure(new_table: NewTable, sql: str) -> int:
    """The highest value of an expression over the source's rows."""
    new_table.source.wait_for_rows()
    query = f"select max({sql}) from {new_table.source.relation}"
    return int(new_table.duck.execute(query).fetchall()[0][0] or 0)
