"""Spelling the rows that differ as SQL for the database, in the order of writing."""

from collections import Counter

from tideline.delivery import values
from tideline.delivery.compare.changes import Action, Changes
from tideline.delivery.compare.pair import DELETE, INSERT, UPDATE, Sides
from tideline.delivery.databases.base import Change
from tideline.delivery.schema import Column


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
    sides: Sides,
    found: Counter[int],
    held_count: int,
    start_key: str | None,
    patched: tuple[Column, ...],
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
        is_whole = f"change != {DELETE}" + " and not is_patch" * bool(patched)
        query += (
            f" union all select {kept}, {written_row(sides)}, {sides.key}"
            f" from {_whole_rows(sides, held_count, is_whole)}"
        )
    if patched:
        patches = sides.wanted_for(f"{sides.temp('differences')} where is_patch")
        query += (
            f" union all select {len(actions)}::tinyint, {first},"
            f" {sides.literal_of([*layout.key, *patched])}, {sides.key}"
            f" from {patches}"
        )
        actions.append(Action(layout, Change.UPDATE, Change.UPDATE, patched, is_patch=True))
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


def _whole_rows(sides: Sides, held_count: int, is_whole: str) -> str:
    if sides.layout.watched:
        return f"{sides.temp('changed')} where {is_whole}"
    if not held_count:
        return f"(select *, {INSERT} as change from {sides.wanted})"
    found = f"{sides.temp('differences')} where {is_whole}"
    is_update = sides.is_among(sides.names, f"{found} and change = {UPDATE}")
    change = f"if({is_update}, {UPDATE}, {INSERT})"
    return f"(select *, {change} as change from {sides.wanted_for(found)})"
