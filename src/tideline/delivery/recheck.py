"""Comparing rows in every column: a slice where a hash vouches for them, and what was written."""

from collections.abc import Sequence

from tideline.delivery import guards, values
from tideline.delivery.extract import load
from tideline.delivery.plan import Plan
from tideline.delivery.schema import Column
from tideline.delivery.sides import Sides
from tideline.errors import TidelineError

SLICE_ROWS = 100_000
# A slice only estimates how full a column is, so it raises its doubt this much early.
MARGIN = 1.3


def reason_to_doubt(sides: Sides, lagging: Sequence[Column], counts_values: bool) -> str | None:
    """Why `held` and `differences` are not enough to go by, from a random slice of the rows."""
    size = sides.create(
        "slice", f"select {sides.key} from {sides.temp('held')} using sample {SLICE_ROWS} rows"
    )
    _read_rows(sides, "slice")
    is_changed = f"join {sides.temp('differences')} as found on {sides.same_key('side', 'found')}"
    if columns := _differing(sides, lagging, f"anti {is_changed}"):
        return f"rows with an equal hash differ in {', '.join(columns)}"
    if counts_values:
        counts = ", ".join(
            f"count(*) filter ({values.is_filled(*one)})" for one in sides.names.items()
        )
        before, after = (
            sides.rows(f"select {counts} from {side}")[0] for side in ("seen", "meant")
        )
        for column, held, wanted in zip(sides.names, before, after, strict=True):
            if guards.is_hollowed(sides.layout, column, held * MARGIN, wanted / MARGIN, size):
                return f"{column.name} seems to have lost most of its values"
    return None


def require_arrival(plan: Plan, is_set: bool) -> None:
    """Read back what was written, or the whole table if the planning read it whole too."""
    sides = plan.sides
    is_partial = (plan.is_by_hash or is_set) and plan.layout.has_row_key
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


def _read_rows(sides: Sides, keys: str | None) -> None:
    """Fill `seen` from the table and `meant` from the source, for the rows with these keys."""
    database, layout = sides.database, sides.layout
    packs, meant = database.read(layout.table, layout.columns), sides.wanted
    if keys:
        names = [column.name for column in layout.key]
        listed = f"select {sides.literal_of(layout.key)} from {keys} order by {sides.key}"
        packs = (
            pack
            for batch in sides.in_batches(listed)
            for pack in database.read_few(
                layout.table, layout.columns, database.is_one_of(names, b",".join(batch)).decode()
            )
        )
        meant += f" as wanted semi join {keys} as chosen on {sides.same_key('wanted', 'chosen')}"
    selected = sides.aliased(sides.held_values(layout.columns))
    load(sides.duck, "seen", layout.columns, selected, packs, sides.check, overlap=not keys)
    sides.create("meant", f"from {meant}")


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
