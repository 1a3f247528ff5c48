"""Finding the sets that no parent in the target points to any more."""

from collections.abc import Callable, Sequence

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.changes import Changes
from tideline.delivery.databases.base import Database
from tideline.delivery.extract import field_names, load
from tideline.delivery.layout import Layout
from tideline.delivery.plan_keyed import KeyedPlanner
from tideline.delivery.schema import Column
from tideline.errors import TidelineError

# Up to this many ids, the database filters the parents; beyond, it sends every parent's ids.
MAX_LISTED_IDS = 50_000


def pointer(parent: Layout, child: Layout) -> Column:
    """The parent's column that holds a set's id."""
    column = parent.table.column(child.key[0].name)
    if column is None:
        raise TidelineError(
            f"{parent.table.name} has no column {child.key[0].name} to point to the sets in"
            f" {child.table.name}. A set's key must start with the id that the parent carries."
        )
    return column


def plan_pruning(
    duck: DuckDBPyConnection,
    database: Database,
    parent: Layout,
    sets: Sequence[KeyedPlanner],
    check: Callable[[], None],
) -> list[Changes]:
    """Deletes for each table of sets, from one pass over the parents as they are now.

    The target decides, not the source: a parent keeps an old id while a change to it is ignored.
    """
    pointers = [pointer(parent, planner.layout) for planner in sets]
    ids = [planner.unwanted_ids(MAX_LISTED_IDS + 1) for planner in sets]
    names = [database.quote(column.name) for column in pointers]
    where = " or ".join(
        f"{n} in ({','.join(listed)})" for n, listed in zip(names, ids, strict=True)
    )
    if sum(map(len, ids)) > MAX_LISTED_IDS or len(where) > database.max_statement_bytes // 8:
        where = "true"

    fields = field_names(list(dict.fromkeys(pointers)))
    selected = "distinct " + ", ".join(
        f"{values.from_database(c, f)} as {f}" for c, f in fields.items()
    )
    load(duck, "in_use", [*fields], selected, database.read(parent.table, [*fields], where), check)
    return [
        planner.prunable(f"select {fields[column]} from in_use")
        for planner, column in zip(sets, pointers, strict=True)
    ]
