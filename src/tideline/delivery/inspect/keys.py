"""Choosing the columns by which a row of the source is the same as a row of the table."""

from collections.abc import Collection, Sequence

from tideline.delivery.request import Source
from tideline.delivery.schema import Column, Table
from tideline.errors import TidelineError


def choose_key(table: Table, source: Source, written: Collection[Column]) -> tuple[Column, ...]:
    """No columns means that rows compare as a multiset."""

    def is_written(names: Sequence[str]) -> bool:
        return all(table.column(name) in written for name in names)

    if source.key:
        if not is_written(source.key):
            raise TidelineError(
                f"{table.name} computes a column of the key ({', '.join(source.key)}) by itself."
                " Nothing was written. Choose another key."
            )
        named = table.named(source.key)
        # In the order of an index, if there is one.
        same = (k for k in table.unique_keys if set(table.named(k.columns)) == set(named))
        return next((table.named(key.columns) for key in same), named)

    usable = [
        key
        for key in dict.fromkeys([*table.row_keys, *table.unique_keys])
        if not key.is_computed and is_written(key.columns)
    ]
    if usable and usable[0].is_primary:
        return table.named(usable[0].columns)
    # Columns that only the table has stay with their row, so then it matters which row that is.
    is_choice_free = all(c in written or c.generated or c.is_bookkeeping for c in table.columns)
    if not (is_choice_free or source.keyless):
        if len(source.own_keys) == 1 and is_written(source.own_keys[0]):
            return table.named(source.own_keys[0])
        if len({frozenset(key.columns) for key in usable}) > 1:
            options = " and ".join(f"({', '.join(key.columns)})" for key in usable)
            raise key_needed(table, f"has unique keys on {options}")
    if usable:
        return table.named(usable[0].columns)
    if needs_key(table, source):
        raise key_needed(table, "has a primary key that the source lacks")
    return ()


def needs_key(table: Table, source: Source) -> bool:
    """An invisible row number is no sign that anyone relies on a row's identity."""
    primary = (c for key in table.unique_keys if key.is_primary for c in table.named(key.columns))
    return not source.keyless and not all(column.is_bookkeeping for column in primary)


def key_needed(table: Table, problem: str) -> TidelineError:
    return TidelineError(
        f"{table.name} {problem}. Nothing was written. Say which key identifies a row, with --key"
        " or deliver's key. If none does, --keyless or keyless=true replaces each changed row."
    )
