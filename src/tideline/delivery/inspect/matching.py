"""Matching a model's columns and key to the table's, before anything is read or written."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from duckdb import DuckDBPyConnection, InvalidInputException

from tideline.delivery import values
from tideline.delivery.databases.base import Database
from tideline.delivery.inspect import mark_and_stamp, money_arrays_bits, wider_types
from tideline.delivery.inspect.keys import choose_key
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.inspect.new_table import NewTable
from tideline.delivery.request import DoesNotFit, Source
from tideline.delivery.schema import (
    ANYTHING,
    Column,
    ForeignKey,
    ServerFormat,
    Table,
    mentioned,
)


def match(
    duck: DuckDBPyConnection, database: Database, source: Source, delivered: Collection[str] | None
) -> Layout:
    """`delivered` are the columns that an owned table has had from the source."""
    existing = database.catalog.describe(source.table)
    types = _types_of(duck, source)
    every = [column.name for column in source.original.columns] if source.original else [*types]
    types = {n: t for n, t in types.items() if _is_asked_for(database, n, source, existing)}
    spelling = {name.lower(): name for name in types}
    filled = [name.lower() for name in source.filled_columns]
    left_out = [name for name in every if source.leaves_out(name)]
    defined = [*source.types, *(name for index in source.indexes for name in index.columns)]
    named = [*source.key, *source.compare, *source.ignore, *source.max_loss]
    named += [name for name in defined if name.lower() not in (*filled, *map(str.lower, left_out))]
    if unknown := [name for name in named if name.lower() not in spelling]:
        raise source.lacking(f"The source of {source.table}", unknown, every)

    new_table = mark_and_stamp.with_their_columns(NewTable(duck, database, source, types))
    table = existing or new_table.table()
    if existing:
        table = replace(table, append_only=database.catalog.why_append_only(table))
    is_owned = delivered is not None or existing is None
    added = tuple(new_table.added_column(n) for n in new_table.types if not table.column(n))
    mark_and_stamp.refuse_forgotten_mark(source, table, delivered or ())
    problems = []
    if added and not is_owned:
        problems.append(
            f"lacks the {_columns(added)} (tideline did not create it, and so adds none)"
        )
    given = {name.lower(): type for name, type in types.items()}
    columns = (_with_format(c, source, given.get(c.name.lower())) for c in table.columns + added)
    table = replace(table, columns=tuple(columns))
    added = table.named(column.name for column in added)

    expressions, retyped, unfilled = {}, [], []
    for column in table.columns:
        name = spelling.get(column.name.lower())
        if column.generated or column.name.lower() in filled:
            continue
        if name is None:
            # A column that the model used to fill would go stale unnoticed.
            is_needed = not column.fills_itself or column.name.lower() in (delivered or ())
            if is_needed and not source.columns:
                unfilled.append(column)
            continue
        if is_owned and not new_table.allows_kind(replace(column, name=name)):
            wished = new_table.declared_type(name) or types[name]
            problems.append(f"has {name} as {column.declared}, the source as {wished}")
            retyped.append(column)
        original = source.original.column(name) if source.original else None
        typed = money_arrays_bits.for_column(column, values.identifier(name), types[name], original)
        expressions[column] = values.from_model(column, *typed, table.name)
    if unfilled:
        problems.append(f"has the {_columns(unfilled)}, which the source lacks")
    if problems:
        advice = wider_types.advice(new_table, table, retyped)
        if not advice:
            advice = "Change the source or the table so that they agree."
            advice += f" {source.how_to_rename(unfilled[0].name)}" if unfilled and added else ""
        raise DoesNotFit(f"{table.name} {'. It '.join(problems)}. Nothing was written. {advice}")
    is_subset = not all(map(table.column, mentioned(left_out, source.where or "")))
    key = choose_key(table, source, expressions)
    mark, stamp = mark_and_stamp.columns_of(database, source, table)
    if mark:
        expressions[mark] = mark_and_stamp.unmarked_value(mark)
    missing = new_table.missing_indexes(table) if existing else ()
    return Layout(
        source,
        table,
        not existing,
        is_owned,
        added,
        expressions,
        key,
        not key,
        missing,
        () if existing else new_table.warnings,
        mark=mark,
        stamp=stamp,
        where=None if is_subset else source.where,
    )


@contextmanager
def naming_wider_types(
    duck: DuckDBPyConnection, database: Database, layouts: Sequence[Layout]
) -> Iterator[None]:
    """To the refusal of a value for an owned table, add the statements that would make room."""
    try:
        yield
    except InvalidInputException as error:
        cause = str(error).removeprefix("Invalid Input Error: ")
        for layout in layouts if values.MISFIT.search(cause) else ():
            if (
                not layout.is_owned
                or layout.is_new
                or not cause.startswith(f"{layout.table.name}.")
            ):
                continue
            source, existing = layout.source, [c for c in layout.columns if c not in layout.added]
            new_table = NewTable(duck, database, source, _types_of(duck, source))
            if advice := wider_types.advice(new_table, layout.table, existing):
                file = f"{source.file_name}: " * bool(source.file_name)
                raise DoesNotFit(f"{file}{cause} Nothing was written. {advice}") from None
        raise


def _types_of(duck: DuckDBPyConnection, source: Source) -> dict[str, str]:
    return {row[0]: row[1] for row in duck.execute(f"describe from {source.relation}").fetchall()}


def relate(
    layout: Layout,
    foreign_keys: Sequence[ForeignKey],
    together: Collection[str],
    may_cascade: Collection[str],
) -> Layout:
    """Add the foreign keys. `together` has the ids of the tables that are written with it."""
    table, here = layout.table, layout.table.id
    if not table.heirs.isdisjoint(together):
        table = table.without_heirs()
    # The key of a partition counts as that of its table, if that is delivered.
    keys = [
        replace(key, child=next((id for id in key.child_ancestors if id in together), key.child))
        for key in foreign_keys
    ]
    links = [
        key
        for key in keys
        if here in (key.child, key.parent) and key.child in together and key.parent in together
    ]
    # Only the server can tell whether another period still covers a child's.
    incoming = [key for key in keys if key.parent == here and not key.is_temporal]
    outside = [key for key in incoming if key.child not in together]
    protected = [key for key in outside if not key.is_from(may_cascade)]
    if where := layout.where:
        # The rows that the condition leaves out are outside the delivery too.
        outside += [
            replace(k, only=f"{where} is not true") for k in incoming if k.child in together
        ]
    return replace(
        layout,
        table=table,
        links=tuple(dict.fromkeys(links)),
        outside=tuple(outside),
        protected=tuple(protected),
    )


def _with_format(column: Column, source: Source, duckdb_type: str | None) -> Column:
    """The column, with how much of the source's own spelling it is to keep."""
    original = source.original.column(column.name) if source.original else None
    if original and original.server_format and original.server_format == column.server_format:
        return replace(column, server_format=ServerFormat(column.server_format.sql, plain=ANYTHING))
    # A file's 1.10 is what someone wrote. A model's may be just the scale of its type.
    is_written_out = bool(source.file_name) and duckdb_type == "VARCHAR"
    return replace(column, keeps_zeros=column.keeps_zeros and is_written_out)


def _is_asked_for(database: Database, name: str, source: Source, table: Table | None) -> bool:
    if source.leaves_out(name):
        return False
    if name not in source.incidental or name.lower() in map(str.lower, source.key):
        return True
    column = table and table.column(name)
    if not (table and column):
        return False
    pointers = (key for key in database.catalog.foreign_keys if key.parent == table.id)
    return not column.is_bookkeeping or any(column.name in key.referenced for key in pointers)


def _columns(columns: Sequence[Column]) -> str:
    return f"column{'s' * (len(columns) > 1)} {', '.join(column.name for column in columns)}"
