"""A delivery that is limited to some rows, by a condition in the database's own SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tideline.delivery.compare.collation import add_tokens
from tideline.delivery.compare.download import load
from tideline.delivery.compare.pair import INSERT, Sides
from tideline.delivery.schema import Column, KeyPart, mentioned
from tideline.errors import TidelineError


def with_file_filtered(sides: Sides) -> Sides:
    """A file has no server of its own, so the target's says which of its rows are meant."""
    layout, source, chosen = sides.layout, sides.layout.source, sides.temp("chosen")
    if not (source.where and source.file_name):
        return sides
    named = _used(sides, layout.expressions)
    rows = f"select tideline_row, {sides.aliased(named)} from {source.relation} as tideline_row"
    _keep_inside(sides, chosen, rows)
    source = replace(source, relation=f"(select tideline_row.* from {chosen})")
    return replace(sides, layout=replace(layout, source=source))


def add_rows_that_move_in(sides: Sides, held: str, columns: Sequence[Column], selected: str) -> int:
    """Add to `held` the rows outside the condition whose key the source has inside it."""
    layout, is_outside = sides.layout, f"{sides.layout.source.where} is not true"
    if layout.is_new or not sides.create(
        "unheld",
        f"select {sides.key} from {sides.wanted} as wanted"
        f" anti join {held} as held on {sides.same_key('wanted', 'held')}",
    ):
        return 0
    has_null = " or ".join(f"{sides.names[column]} is null" for column in layout.key)
    is_listed = not (layout.is_scanned or sides.rows(f"from unheld where {has_null} limit 1"))
    packs = sides.read(columns, is_outside, keys=sides.key_batches("unheld") if is_listed else None)
    load(sides.duck, "outside", columns, selected, packs, sides.check, overlap=not is_listed)
    # What a unique index finds for a key is that row, even in another spelling.
    is_meant = f"semi join unheld on {sides.same_key('outside', 'unheld')}"
    found = "" if is_listed and layout.respells else is_meant
    return int(sides.rows(f"insert into {held} select outside.* from outside {found}")[0][0])


def require_inside(sides: Sides, changed: str) -> None:
    """With no key to find it by, a row that lands outside would be inserted again in every run."""
    layout, rows = sides.layout, f"from {changed} where change = {INSERT}"
    [(count,)] = sides.rows(f"select count(*) {rows}")
    if count and not layout.source.file_name and _keep_inside(sides, "inside", rows) < count:
        raise TidelineError(
            f"Some rows meet --where in the source, but would not in {layout.table.name}, which"
            " has no key to find them by. Nothing was written. Give a key, or a condition that"
            " means the same to both."
        )


def _used(sides: Sides, named: Mapping[Column, str]) -> dict[Column, str]:
    names = mentioned((column.name for column in named), str(sides.layout.source.where))
    return {c: named[c] for c in sides.layout.table.named(names) or sides.layout.columns[:1]}


def _keep_inside(sides: Sides, into: str, rows: str) -> int:
    named = _used(sides, sides.names)
    meets = f"case when {sides.layout.source.where} then 1 end"
    return add_tokens(sides, into, rows, [KeyPart(tuple(c.name for c in named), meets)], named)
