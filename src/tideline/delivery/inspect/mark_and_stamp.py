"""The two columns that tideline fills itself: the mark of a missing row, and a row's time stamp."""

from collections.abc import Collection
from dataclasses import replace

from tideline.delivery.databases.base import Database
from tideline.delivery.inspect.layout import AS_MARK
from tideline.delivery.inspect.new_table import NewTable
from tideline.delivery.request import Source
from tideline.delivery.schema import Column, Kind, Table
from tideline.errors import TidelineError


def with_their_columns(new_table: NewTable) -> NewTable:
    """What tideline would create, with the two columns after the source's."""
    source, names = new_table.source, new_table.source.filled_columns
    for name in names:
        if name.lower() in map(str.lower, new_table.types):
            raise TidelineError(
                f"tideline is to fill {source.table}.{name} itself, but the source has a column of"
                " that name. Nothing was written. Leave it out of the source, as --columns does,"
                " or name another column."
            )
    if original := source.original:
        # A column of that name which --columns leaves out has no say in the definition.
        same = original.named(names)
        original = replace(
            original,
            columns=tuple(column for column in original.columns if column not in same),
            indexes=tuple(
                i for i in original.indexes if {*same}.isdisjoint(original.named(i.columns))
            ),
        )
    types = {**new_table.types, **dict.fromkeys(names, "TIMESTAMP WITH TIME ZONE")}
    return replace(new_table, source=replace(source, original=original), types=types)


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


def refuse_forgotten_mark(source: Source, table: Table, delivered: Collection[str]) -> None:
    """`delivered` is the signature of the last delivery, if tideline created the table."""
    for column in () if source.keeps_rows else table.columns:
        if column.name.lower() + AS_MARK in delivered:
            raise TidelineError(
                f"{table.name} marks its missing rows in {column.name}, and this run would delete"
                f" them. Nothing was written. Give --mark-missing {column.name} (mark_missing in a"
                " hook). To delete them from now on, drop that column."
            )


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
