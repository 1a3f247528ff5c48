"""Comparing rows in every column: a slice where a hash vouches for them, and what was written."""

from collections.abc import Sequence
from dataclasses import replace

from tideline.delivery.compare.download import load
from tideline.delivery.compare.pair import Sides
from tideline.delivery.compare.plan import Plan, count_filled, filled_marks
from tideline.delivery.guard import refusals
from tideline.delivery.schema import Column
from tideline.errors import TidelineError

SLICE_ROWS = 100_000
# A slice only estimates how full a column is, so it raises its doubt this much early.
MARGIN = 1.3


def reason_to_doubt(
    sides: Sides, lagging: Sequence[Column], patched: Sequence[Column], counts_values: bool
) -> str | None:
    """Why `held` and `differences` are not enough to go by, from a random slice of the rows."""
    day = sides.narrowing and sides.narrowing.day
    rows = sides.comparable(day.relation) if day else sides.temp("held")
    size = sides.create("slice", f"select {sides.key} from {rows} using sample {SLICE_ROWS} rows")
    _read_rows(replace(sides, narrowing=None), "slice", are_few=True)
    is_changed = f"join {sides.temp('differences')} as found on {sides.same_key('side', 'found')}"
    columns = _differing(sides, lagging, f"anti {is_changed}")
    if patched and not columns:
        columns = _differing(sides, [*lagging, *patched], f"semi {is_changed} and is_patch")
    if columns:
        return f"rows with an equal hash differ in {', '.join(columns)}"
    if counts_values:
        seen = f"(select {filled_marks(sides, sides.names)} from seen)"
        for column, (held, wanted) in count_filled(sides, seen, "meant").items():
            if refusals.is_hollowed(sides.layout, column, held * MARGIN, wanted / MARGIN, size):
                return f"{column.name} seems to have lost most of its values"
    return None


def require_arrival(plan: Plan, is_set: bool) -> None:
    """Read back what was written, or the whole table if the planning read it whole too."""
    sides = plan.sides
    is_partial = (plan.is_by_hash or is_set or sides.narrowing) and plan.layout.has_row_key
    _read_rows(sides, sides.temp("differences") if is_partial else None)
    [(seen, meant)] = sides.rows("select (select count(*) from seen), (select count(*) from meant)")
    if seen != meant:
        problem = (
            f"has {abs(seen - meant):,} rows {'more' if seen > meant else 'fewer'} than it was sent"
        )
    elif columns := _differing(sides, plan.lagging):
        problem = f"holds other values than it was sent in {', '.join(columns)}"
    else:
        return
    raise TidelineError(
        f"After the delivery, {plan.name} {problem}. A trigger, a column's type or another writer"
        " changes them. Make the source give what the table keeps."
    )


def _read_rows(sides: Sides, keys: str | None, are_few: bool = False) -> None:
    """Fill `seen` from the table and `meant` from the source, for the rows with these keys."""
    # By now the table has been created, or given its new columns.
    layout = replace(sides.layout, is_new=False, added=())
    batches = sides.key_batches(keys) if keys else None
    # Keys that fit in memory leave `duck` free to store one pack while the next is read.
    batches = list(batches) if batches and are_few else batches
    packs = replace(sides, layout=layout).read(layout.columns, keys=batches)
    selected = sides.aliased(sides.held_values(layout.columns))
    load(
        sides.duck,
        "seen",
        layout.columns,
        selected,
        packs,
        sides.check,
        overlap=are_few or not keys,
    )
    sides.create("meant", f"from {sides.wanted_for(keys) if keys else sides.wanted}")


def _differing(sides: Sides, lagging: Sequence[Column], narrowed: str = "") -> list[str]:
    """The columns in which `seen` and `meant` differ, by sums of hashes."""
    compared = {c: name for c, name in sides.names.items() if c not in lagging}
    key = [f"side.{sides.names[column]}" for column in sides.layout.key]
    each = [[*key, f"side.{name}"] for name in compared.values()]
    whole = [f"side.{name}" for name in compared.values()]
    sums = ", ".join(f"sum(hash(hash({', '.join(part)})))" for part in (whole, *each))
    seen, meant = (
        sides.rows(f"select {sums} from {side} as side {narrowed}")[0] for side in ("seen", "meant")
    )
    if seen == meant:
        return []
    pairs = zip(compared, seen[1:], meant[1:], strict=True)
    return [c.name for c, one, other in pairs if one != other] or [c.name for c in compared]
