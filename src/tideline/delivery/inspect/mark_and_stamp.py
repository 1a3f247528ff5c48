"""The two columns that tideline fills itself: the mark of a missing row, and a row's time stamp."""

from collections.abc import Collection

from tideline.delivery.databases.base import Database
from tideline.delivery.request import Source
from tideline.delivery.schema import Column, Kind, Table
from tideline.errors import TidelineError


def missing_columns(
    database: Database, source: Source, table: Table, source_columns: Collection[str]
) -> tuple[Column, ...]:
    """Those of the two that the table lacks, as tideline would create them."""
    declared = {name.lower(): type for name, type in source.types.items()}
    for name in source.filled_columns:
        if name.lower() in map(str.lower, source_columns):
            raise TidelineError(
                f"The source of {table.name} has a column {name}, which tideline is to fill"
                " itself. Nothing was written. Leave it out of the source, as --columns does, or"
                " name another column."
            )
    return tuple(
        database.types.declared_column(name, declared[name.lower()])
        if name.lower() in declared
        else database.types.new_column(name, "TIMESTAMP WITH TIME ZONE", 0)
        for name in source.filled_columns
        if not table.column(name)
    )


def columns_of(
    database: Database, source: Source, table: Table
) -> tuple[Column | None, Column | None]:
    """The table's columns for the two, if they are asked for. Each must have a fitting type."""
    mark, stamp = (
        table.column(name) if name else None for name in (source.mark_missing, source.stamp)
    )
    # SQLite has no types for times and booleans.
    is_loose = database.catalog.dialect == "sqlite"

    def takes_time(column: Column) -> bool:
        return column.kind in ((Kind.TEXT,) if is_loose else (Kind.DATETIME, Kind.DATE))

    def takes_flag(column: Column) -> bool:
        is_boolean = column.type_name == "tinyint" or column.bounds == (0, 1)
        return is_flag(column) and (is_boolean or is_loose)

    if mark and (mark.generated or not (takes_flag(mark) or (takes_time(mark) and mark.nullable))):
        raise _wrong_type(table, mark, "mark missing rows", "a boolean, or a time that takes NULL")
    if stamp and (stamp.generated or not takes_time(stamp)):
        raise _wrong_type(table, stamp, "hold the time of a write", "a time")
    return mark, stamp


def is_flag(mark: Column) -> bool:
    """Whether the mark is true and false, and not a time and NULL."""
    return mark.kind is Kind.INTEGER


def unmarked_value(mark: Column) -> str:
    """DuckDB's SQL for the mark of a row that the source has."""
    return "0::bigint" if is_flag(mark) else "null::varchar"


def is_marked(mark: Column, value: str) -> str:
    return f"coalesce({value} != 0, false)" if is_flag(mark) else f"{value} is not null"


def _wrong_type(table: Table, column: Column, purpose: str, needed: str) -> TidelineError:
    traits = " not null" * (not column.nullable) + " generated" * column.generated
    return TidelineError(
        f"{table.name}.{column.name} ({column.declared}{traits}) cannot {purpose}. Nothing was"
        f" written. Name an ordinary column that is {needed}."
    )
