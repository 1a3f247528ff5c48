"""Checking that a table kept what it was sent, where a trigger or a cascade may change that."""

from dataclasses import replace

from tideline.delivery.compare.kept_rows import drop_kept_rows
from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.spot_check import differing_columns, read_both_sides
from tideline.errors import TidelineError


def require_arrival(plan: Plan, is_set: bool, has_triggers: bool) -> None:
    """Read back what was written, or the whole table where a trigger may change other rows."""
    pair = plan.pair
    is_partial = plan.is_by_hash or is_set or (pair.narrowing and not has_triggers)
    if not (is_partial := is_partial and plan.layout.has_row_key):
        pair = replace(pair, narrowing=None)
        pair.layout.source.wait_for_rows()
    read_both_sides(pair, pair.temp("differences") if is_partial else None)
    drop_kept_rows(plan, "seen")
    [(seen, meant)] = pair.rows("select (select count(*) from seen), (select count(*) from meant)")
    if seen != meant:
        problem = (
            f"has {abs(seen - meant):,} rows {'more' if seen > meant else 'fewer'} than it was sent"
        )
    elif columns := differing_columns(pair, plan.ignored):
        problem = f"holds other values than it was sent in {', '.join(columns)}"
    else:
        return
    raise TidelineError(
        f"After the delivery, {plan.name} {problem}. A trigger, a column's type or another writer"
        " changes them. Make the source give what the table keeps."
    )
