"""Matching a model's columns and key to the table's, before anything is read or written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tideline.delivery import values
from tideline.delivery.databases.base import Database
from tideline.delivery.request import Source
from tideline.delivery.schema import Column, Kind, Table, UniqueKey
from tideline.errors import TidelineError

# Changes of type that leave the values to decide. Dates come as text when one is 0000-00-00.
INTERCHANGEABLE = [
    {Kind.INTEGER, Kind.DECIMAL},
    *({Kind.TEXT, kind} for kind in (Kind.DATE, Kind.DATETIME, Kind.TIME)),
]


@dataclass(frozen=True)
class Layout:
    source: Source
    # The table as it will be, once created or given its `added` columns.
    table: Table
    is_new: bool
    is_owned: bool
    added: tuple[Column, ...]
    # The columns to write, each with the expression for its comparable value in the model.
    expressions: Mapping[Column, str]
    key: tuple[Column, ...]
    compare: tuple[Column, ...]
    # Whether an inserted row can clash with a row that is yet to be deleted.
    can_clash: bool

    @property
    def columns(self) -> list[Column]:
        return list(self.expressions)

    @property
    def signature(self) -> str:
        """Changes when an equal hash may no longer mean an equal row."""
        return ", ".join(sorted(column.name.lower() for column in self.columns))


def match(database: Database, source: Source, types: Mapping[str, str], is_listed: bool) -> Layout:
    """`types` are the model's; `is_listed` says whether `tideline_deliveries` has the table."""
    spelling = {name.lower(): name for name in types}
    if unknown := [n for n in (*source.key, *source.compare) if n.lower() not in spelling]:
        raise TidelineError(f"The source of {source.table} has no column {', '.join(unknown)}.")
    key_names = [spelling[name.lower()] for name in source.key]

    existing = database.describe(source.table)
    table = existing or database.new_table(source.table, types, key_names or source.new_key)
    is_owned = is_listed or existing is None
    added = tuple(database.new_column(n, t, 0) for n, t in types.items() if not table.column(n))
    problems = [table.unwritable] if table.unwritable else []
    if added and not is_owned:
        problems.append(f"lacks the column {_names(added)}, and tideline does not own it")
    table = replace(table, columns=table.columns + added)

    expressions = {}
    for column in table.columns:
        name = spelling.get(column.name.lower())
        if column.generated or (name is None and column.auto_increment):
            continue
        if name is None:
            problems.append(f"has the column {column.name}, which the source lacks")
            continue
        kinds = {column.kind, database.new_column(name, types[name], 0).kind}
        if is_owned and len(kinds) > 1 and kinds not in INTERCHANGEABLE:
            problems.append(f"has {name} as {column.declared}, the source as {types[name]}")
        value = values.identifier(name)
        expressions[column] = values.from_model(column, value, types[name], table.name)

    written = {column.name.lower(): column for column in expressions}
    key = _choose_key(table, key_names, set(written))
    if key_names and not key:
        problems.append(f"has no primary or unique NOT NULL key on ({', '.join(key_names)})")
    if problems:
        raise TidelineError(
            f"{table.name} {'; it '.join(problems)}. Nothing was written. Change the source or"
            " the table so that they agree."
        )
    return Layout(
        source=source,
        table=table,
        is_new=existing is None,
        is_owned=is_owned,
        added=added,
        expressions=expressions,
        key=tuple(written[name.lower()] for name in key.columns) if key else (),
        compare=tuple(written[n.lower()] for n in source.compare if n.lower() in written),
        can_clash=len(table.unique_keys) > 1 or bool(key and not key.is_exact),
    )


def _choose_key(table: Table, wanted: Sequence[str], written: set[str]) -> UniqueKey | None:
    for key in table.row_keys:
        names = {name.lower() for name in key.columns}
        if names <= written and (not wanted or names == {name.lower() for name in wanted}):
            return key
    return None


def _names(columns: Sequence[Column]) -> str:
    return ", ".join(column.name for column in columns)
