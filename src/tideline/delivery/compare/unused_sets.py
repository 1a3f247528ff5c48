"""Finding the sets that no parent in the target points to any more.

A set is a list of child rows, stored once under an id that is made from its content.
"""

from collections.abc import Sequence
from dataclasses import replace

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
            f"{parent.table.name} has no column {child.key[0].name} to point to the lists in"
            f" {child.table.name}. A child table's key must start with the id that the parent"
            " carries."
        )
    return column


def plan_pruning(parent: TablePair, sets: Sequence[Plan]) -> list[Changes]:
    """Deletes for each table of sets, from one pass over the parents as they are now.

    The target decides, not the source: a parent keeps an old id while a change to it is ignored.
    """
    fields = _read_pointers(parent, sets)
    return [_unused(plan.pair, field) for plan, field in zip(sets, fields, strict=True)]


def without_sets_in_use(parent: TablePair, sets: Sequence[Plan]) -> list[Plan]:
    """The plans, with the sets that the parent's kept rows point to no longer to be deleted."""
    plans = {plan.name: plan for plan in sets}
    if not (to_prune := [plan for plan in sets if plan.unused_count]):
        return list(sets)
    fields = _read_pointers(parent, to_prune, with_key=True)
    kept = f"in_use semi join {parent.temp('kept')} as kept on {parent.same_key('in_use', 'kept')}"
    for plan, field in zip(to_prune, fields, strict=True):
        pair, id = plan.pair, plan.pair.names[plan.layout.key[0]]
        is_used, unused = f"{id} in (select {field} from {kept})", pair.temp("unused")
        count = pair.create(pair.temp("kept"), f"from {unused} where {is_used}")
        pair.rows(f"delete from {unused} where {is_used}")
        plans[plan.name] = replace(plan, unused_count=plan.unused_count - count, kept_count=count)
    return list(plans.values())


def _read_pointers(parent: TablePair, sets: Sequence[Plan], with_key: bool = False) -> list[str]:
    """Fill `in_use` from the parents that may point to an unused set. Gives each set's field."""
    database = parent.database
    pointers = [pointer(parent.layout, plan.layout) for plan in sets]
    ids = [_unused_ids(plan.pair) for plan in sets]
    names = [database.statements.quote(column.name) for column in pointers]
    where = " or ".join(
        f"{n} in ({','.join(listed)})" for n, listed in zip(names, ids, strict=True)
    )
    is_long = len(where) > database.session.max_statement_bytes // 8
    # A column that is yet to be added cannot be asked for.
    is_new = with_key and any(column in parent.layout.added for column in pointers)
    if sum(map(len, ids)) > MAX_LISTED_IDS or is_long or is_new:
        where = "true"

    key = parent.layout.key if with_key else ()
    fields = field_names(list(dict.fromkeys([*pointers, *key])))
    selected = [f"{values.from_database(c, f)} as {f}" for c, f in fields.items()]
    selected += [f"{values.held(c, fields[c])} as {parent.names[c]}" for c in key]
    table = parent.layout.table
    packs = (
        parent.read([*fields], where) if with_key else database.reader.read(table, [*fields], where)
    )
    load(parent.duck, "in_use", [*fields], f"distinct {', '.join(selected)}", packs, parent.check)
    return [fields[column] for column in pointers]


def _unused_ids(pair: TablePair) -> list[str]:
    ids = f"select distinct {pair.literal_of(pair.layout.key[:1])} from {pair.temp('unused')}"
    return [row[0] for row in pair.rows(f"{ids} limit {MAX_LISTED_IDS + 1}")]


def _unused(pair: TablePair, field: str) -> Changes:
    key = pair.layout.key
    query = f"""
        select {DELETE} as action, null as first_key, {pair.literal_of(key)} as text
        from {pair.temp("unused")} anti join in_use on {pair.names[key[0]]} = in_use.{field}
        order by {pair.key}
    """
    actions = Action.usual(pair.layout)
    return Changes.store(pair.duck, pair.database, pair.temp("pruned"), actions, query)
