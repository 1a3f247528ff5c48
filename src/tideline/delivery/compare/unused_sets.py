"""Finding the sets that no parent in the target points to any more."""

from collections.abc import Sequence

from tideline.delivery import values
from tideline.delivery.compare.changes import Action, Changes
from tideline.delivery.compare.download import field_names, load
from tideline.delivery.compare.pair import DELETE, TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.inspect.layout import Layout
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


def plan_pruning(parent: TablePair, sets: Sequence[Plan]) -> list[Changes]:
    """Deletes for each table of sets, from one pass over the parents as they are now.

    The target decides, not the source: a parent keeps an old id while a change to it is ignored.
    """
    database = parent.database
    pointers = [pointer(parent.layout, plan.layout) for plan in sets]
    ids = [_unwanted_ids(plan.pair) for plan in sets]
    names = [database.statements.quote(column.name) for column in pointers]
    where = " or ".join(
        f"{n} in ({','.join(listed)})" for n, listed in zip(names, ids, strict=True)
    )
    if (
        sum(map(len, ids)) > MAX_LISTED_IDS
        or len(where) > database.session.max_statement_bytes // 8
    ):
        where = "true"

    fields = field_names(list(dict.fromkeys(pointers)))
    selected = "distinct " + ", ".join(
        f"{values.from_database(c, f)} as {f}" for c, f in fields.items()
    )
    packs = database.reader.read(parent.layout.table, [*fields], where)
    load(parent.duck, "in_use", [*fields], selected, packs, parent.check)
    return [_unused(plan.pair, fields[c]) for plan, c in zip(sets, pointers, strict=True)]


def _unwanted_ids(pair: TablePair) -> list[str]:
    ids = f"select distinct {pair.literal_of(pair.layout.key[:1])} from {pair.temp('unwanted')}"
    return [row[0] for row in pair.rows(f"{ids} limit {MAX_LISTED_IDS + 1}")]


def _unused(pair: TablePair, field: str) -> Changes:
    key = pair.layout.key
    query = f"""
        select {DELETE} as action, null as first_key, {pair.literal_of(key)} as text
        from {pair.temp("unwanted")} anti join in_use on {pair.names[key[0]]} = in_use.{field}
        order by {pair.key}
    """
    actions = Action.usual(pair.layout)
    return Changes.store(pair.duck, pair.database, pair.temp("pruned"), actions, query)
