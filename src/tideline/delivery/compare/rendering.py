"""Turning the rows that differ into SQL for the database, in the order of writing."""

from collections import Counter

from tideline.delivery import values
from tideline.delivery.compare.changes import Action, Changes
from tideline.delivery.compare.pair import DELETE, INSERT, UPDATE, TablePair
from tideline.delivery.databases.base import Change
from tideline.delivery.schema import Column


def written_row(pair: TablePair) -> str:
    """SQL for the text of an insert or an update, as `Action.statements` takes it."""
    layout, row = pair.layout, pair.literal_of(pair.layout.columns)
    if records := layout.records(pair.database):
        return records.text(pair.names, f"change = {INSERT}")
    if layout.upserts or not (layout.key and layout.updated):
        return row
    old = pair.names | pair.old_names
    named = [*((c, old[c]) for c in layout.key), *((c, pair.names[c]) for c in layout.updated)]
    return f"if(change = {UPDATE}, {pair.literal(named)}, {row})"


def render_keyed(
    pair: TablePair,
    found: Counter[int],
    target_count: int,
    start_key: str | None,
    patched: tuple[Column, ...],
) -> Changes:
    """From `differences`, which has `found` rows of each change."""
    layout, actions = pair.layout, Action.usual(pair.layout)
    if not found:
        return Changes(pair.duck, "", actions, Counter())
    first = pair.names[layout.key[0]]
    kept = f"change as action, {first} as first_key" + ", id" * bool(layout.ordering_columns)
    deleted = pair.temp("changed" if layout.ordering_columns else "differences")
    query = (
        f"select {kept}, {pair.literal_of(layout.key)} as text, {pair.key}"
        f" from {deleted} where change = {DELETE}"
    )
    if found[Change.INSERT] or found[Change.UPDATE]:
        is_whole = f"change != {DELETE}" + " and not is_patch" * bool(patched)
        query += (
            f" union all select {kept}, {written_row(pair)}, {pair.key}"
            f" from {_whole_rows(pair, target_count, is_whole)}"
        )
    if patched:
        patches = pair.source_rows_for(f"{pair.temp('differences')} where is_patch")
        query += (
            f" union all select {len(actions)}::tinyint, {first},"
            f" {pair.literal_of([*layout.key, *patched])}, {pair.key}"
            f" from {patches}"
        )
        actions.append(Action(layout, Change.UPDATE, Change.UPDATE, patched, is_patch=True))
    if target_count:
        # Two steps, because a large join and a large sort together can exhaust the memory.
        pair.create("unsorted", query)
        query = "from unsorted"
    order = [] if layout.is_order_free and not layout.is_scanned else ["action"]
    if start_key is not None:
        # Go on where the last run ran out of time, and wrap around.
        key_type = values.comparable_type(layout.key[0])
        order.append(f"{first} < try_cast({values.quoted(start_key)} as {key_type})")
    order.append(pair.key)
    query = f"select * exclude ({pair.key}) from ({query}) order by {', '.join(order)}"
    changes = Changes.store(pair.duck, pair.database, pair.temp("changes"), actions, query)
    pair.rows("drop table if exists unsorted")
    return changes


def _whole_rows(pair: TablePair, target_count: int, is_whole: str) -> str:
    if pair.layout.ordering_columns:
        return f"{pair.temp('changed')} where {is_whole}"
    if not target_count:
        return f"(select *, {INSERT} as change from {pair.source_rows})"
    found = f"{pair.temp('differences')} where {is_whole}"
    is_update = pair.is_among(pair.names, f"{found} and change = {UPDATE}")
    change = f"if({is_update}, {UPDATE}, {INSERT})"
    return f"(select *, {change} as change from {pair.source_rows_for(found)})"
