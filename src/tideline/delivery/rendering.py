"""Spelling the rows that differ as SQL for the database, in the order of writing."""

from collections import Counter

from tideline.delivery import values
from tideline.delivery.changes import Action, Changes
from tideline.delivery.databases.base import Change
from tideline.delivery.sides import DELETE, INSERT, UPDATE, Sides


def written_row(sides: Sides) -> str:
    """SQL for the text of an insert or an update, as `Action.statements` takes it."""
    layout, row = sides.layout, sides.literal_of(sides.layout.columns)
    if records := layout.records(sides.database):
        return records.text(sides.names)
    if layout.upserts or not (layout.key and layout.updated):
        return row
    old = sides.names | sides.old_names
    named = [*((c, old[c]) for c in layout.key), *((c, sides.names[c]) for c in layout.updated)]
    return f"if(change = {UPDATE}, {sides.literal(named)}, {row})"


def render_keyed(
    sides: Sides, found: Counter[int], held_count: int, start_key: str | None
) -> Changes:
    """From `differences`, which has `found` rows of each change."""
    layout, actions = sides.layout, Action.usual(sides.layout)
    if not found:
        return Changes(sides.duck, "", actions, Counter())
    first = sides.names[layout.key[0]]
    kept = f"change as action, {first} as first_key" + ", id" * bool(layout.watched)
    deleted = sides.temp("changed" if layout.watched else "differences")
    query = (
        f"select {kept}, {sides.literal_of(layout.key)} as text, {sides.key}"
        f" from {deleted} where change = {DELETE}"
    )
    if found[Change.INSERT] or found[Change.UPDATE]:
        query += (
            f" union all select {kept}, {written_row(sides)}, {sides.key}"
            f" from {_written(sides, held_count)} where change != {DELETE}"
        )
    if held_count:
        # Two steps, because a large join and a large sort together can exhaust the memory.
        sides.create("unsorted", query)
        query = "from unsorted"
    order = [] if layout.is_order_free and not layout.is_scanned else ["action"]
    if start_key is not None:
        # Go on where the last run ran out of time, and wrap around.
        key_type = values.comparable_type(layout.key[0])
        order.append(f"{first} < try_cast({values.quoted(start_key)} as {key_type})")
    order.append(sides.key)
    query = f"select * exclude ({sides.key}) from ({query}) order by {', '.join(order)}"
    changes = Changes.store(sides.duck, sides.database, sides.temp("changes"), actions, query)
    sides.rows("drop table if exists unsorted")
    return changes


def _written(sides: Sides, held_count: int) -> str:
    if sides.layout.watched:
        return sides.temp("changed")
    if not held_count:
        return f"(select *, {INSERT} as change from {sides.wanted})"
    # The join comes first, so that only the rows which are written have their values converted.
    layout = sides.layout
    found = {column: f"tideline_{sides.names[column]}" for column in layout.key}
    is_found = " and ".join(
        f"({layout.expressions[column]}) is not distinct from {name}"
        for column, name in found.items()
    )
    return f"""(
        select {sides.aliased(layout.expressions)}, tideline_change as change
        from {layout.source.relation}
        join (
            select {sides.aliased(sides.names, found)}, change as tideline_change
            from {sides.temp("differences")} where change != {DELETE}
        ) as tideline_found on {is_found}
    )"""
