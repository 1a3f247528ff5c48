"""`--rename` for a table as the source. It is copied under its own names, and then renamed."""

from collections.abc import Mapping
from dataclasses import replace

from tideline.delivery.request import Source
from tideline.delivery.schema import Index, mentioned
from tideline.delivery.values import identifier
from tideline.errors import TidelineError


def with_old_names(source: Source, renames: Mapping[str, str]) -> Source:
    """The source to copy. The other options name columns as the target does."""
    if used := mentioned([*renames, *renames.values()], source.where or ""):
        raise TidelineError(
            f"--where uses {used[0]}, which is renamed, so it cannot mean the same to both tables."
            " Nothing was written. Sync from a view that has the target's names."
        )
    old = {new.lower(): name for name, new in renames.items()}
    return replace(source, columns=tuple(old.get(name.lower(), name) for name in source.columns))


def with_new_names(source: Source, renames: Mapping[str, str]) -> Source:
    """The copied source, as the target is to see it."""
    if not (renames and (table := source.original)):
        return source
    if unknown := [name for name in renames if not table.column(name)]:
        raise TidelineError(f"{table.name} has no column {', '.join(unknown)} to rename.")
    lowered = {old.lower(): new for old, new in renames.items()}

    def new(name: str) -> str:
        return lowered.get(name.lower(), name)

    def renamed(index: Index) -> Index:
        columns = tuple(map(new, index.columns))
        return index if columns == index.columns else replace(index, columns=columns, sql=None)

    names = [new(column.name).lower() for column in table.columns]
    if repeated := [name for name in renames.values() if names.count(name.lower()) > 1]:
        raise TidelineError(f"{table.name} would have two columns {repeated[0]}. Rename both.")
    copied = (column.name for column in table.columns if not source.leaves_out(column.name))
    selected = ", ".join(f"{identifier(name)} as {identifier(new(name))}" for name in copied)
    return replace(
        source,
        relation=f"(select {selected} from {source.relation})",
        original=replace(
            table,
            columns=tuple(replace(column, name=new(column.name)) for column in table.columns),
            indexes=tuple(map(renamed, table.indexes)),
        ),
        columns=tuple(map(new, source.columns)),
        own_keys=tuple(tuple(map(new, key)) for key in source.own_keys),
        incidental=tuple(map(new, source.incidental)),
        row_texts=None,
    )
