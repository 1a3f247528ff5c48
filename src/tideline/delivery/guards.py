"""The refusals that keep a wrong source from damaging a table. All run before the first write."""

from collections.abc import Sequence
from datetime import datetime

from tideline.delivery.databases.base import Change
from tideline.delivery.layout import Layout
from tideline.delivery.plan import Plan
from tideline.delivery.schema import Column
from tideline.delivery.settings import Settings
from tideline.delivery.status import Status, now
from tideline.errors import TidelineError

# The share of its rows that any table of this size may lose.
REMOVAL_LIMIT, TINY_TABLE = 0.25, 100
# Real days differ in size by about 1%, so a dated dump may shrink by less, or by a few rows.
DATED_SHRINK_LIMIT, FEW_ROWS = 0.05, 20
# The share of its values that a column may lose in a dated dump, if it had this many, in this
# share of the rows. Rarer values come and go by chance.
LOSS_LIMIT, FEW_VALUES, RARE_VALUES = 0.8, 50, 0.01
# A table or a group of this many rows does not vanish by chance.
TINY_GROUP = 10


def refuse_older(status: Status | None, as_of: datetime | None, settings: Settings) -> None:
    if not (status and status.as_of and as_of and as_of < status.as_of):
        return
    table = status.table_name
    if table not in settings.allow_older:
        raise TidelineError(
            f"{table} holds the snapshot of {_moment(status.as_of)}, and this one is older"
            f" ({_moment(as_of)}). Nothing was written. Bring the source up to date. To go back"
            f" on purpose, run once with TIDELINE_ALLOW_OLDER={table}."
        )


def refuse_removal(
    plan: Plan,
    sets: Sequence[tuple[Column, Plan]],
    status: Status | None,
    as_of: datetime | None,
    true_size: int | None,
) -> None:
    """`true_size` is the size that an unfinished run was heading for, where no status row has it.

    Each of the `sets` comes with the column that points to it.
    """
    if status and not status.is_finished:
        true_size = status.row_count
    # A run that stopped halfway may have added its new rows and not yet removed the old ones.
    held = plan.held_count if true_size is None else min(plan.held_count, true_size)
    problem = _lost_rows(plan, held, status, as_of) or _lost_values(plan, sets)
    if problem:
        mend = "Check that the source is complete"
        if as_of:
            mend += ": fetch a bad dump again, or take it back with dbt run-operation withdraw"
        raise TidelineError(
            f"This delivery {problem}. Nothing was written. {mend}. If it is right as it is, run"
            f" once with TIDELINE_ALLOW_REMOVAL={plan.name}."
        )


def would_swell(plan: Plan) -> bool:
    """Whether a stop between the inserts and the deletes would look like a large removal."""
    peak = plan.held_count + plan.found[Change.INSERT]
    return plan.layout.is_multiset and _shrinks_too_much(plan, peak, is_dated=False)


def is_hollowed(layout: Layout, column: Column, before: float, after: float, rows: int) -> bool:
    """Whether a column that had `before` values in so many rows has too few left."""
    limits = {name.lower(): limit for name, limit in layout.source.max_loss.items()}
    limit = limits.get(column.name.lower(), LOSS_LIMIT)
    return _is_common(before, rows) and round((before - after) / before, 9) > limit


def _lost_rows(plan: Plan, held: int, status: Status | None, as_of: datetime | None) -> str | None:
    # Without a key, a changed row is a delete and an insert, so only the net loss counts.
    removed = held - plan.wanted_count if plan.layout.is_multiset else plan.found[Change.DELETE]
    # The limit compounds for each day that the table is behind, as ordinary churn does.
    daily = max(REMOVAL_LIMIT, plan.layout.source.max_shrink or 0)
    allowed = 1 - (1 - daily) ** _days_behind(status, as_of)
    is_tiny = held < TINY_TABLE
    is_emptied = held >= TINY_GROUP and not plan.wanted_count and daily < 1
    is_replaced = not is_tiny and removed > allowed * plan.held_count
    for group, size in plan.lost_groups.items():
        if size >= TINY_GROUP or not is_tiny:
            return f"has no {group} rows, and would remove all {size:,} from {plan.name}"
    if is_emptied or is_replaced or _shrinks_too_much(plan, held, bool(as_of)):
        return (
            f"would remove {removed:,} of the {plan.held_count:,} rows of {plan.name}"
            f" ({removed / plan.held_count:.0%}) and leave {plan.wanted_count:,}"
        )
    return None


def _lost_values(plan: Plan, sets: Sequence[tuple[Column, Plan]]) -> str | None:
    # A table that may shrink a lot takes its columns' values along.
    shrunk = plan.layout.source.max_shrink is not None and plan.wanted_count < plan.held_count
    scale = plan.held_count / max(plan.wanted_count, 1) if shrunk else 1
    lost = [
        f"{plan.name}.{column.name} from {before:,} to {after:,}"
        for column, (before, after) in plan.filled.items()
        if plan.wanted_count
        and is_hollowed(plan.layout, column, before, after * scale, plan.held_count)
    ]
    for pointer, members in sets:
        pointing = plan.filled.get(pointer, (plan.held_count,))[0]
        if not (members.wanted_count and _is_common(pointing, plan.held_count)):
            continue
        # The number of distinct sets swings freely, so their columns are judged by their share.
        scale = members.held_count / members.wanted_count
        lost += [
            f"{members.name}.{column.name} from {before:,} to {after:,}"
            for column, (before, after) in members.filled.items()
            if is_hollowed(members.layout, column, before, after * scale, members.held_count)
        ]
    return f"would cut the values in {', in '.join(lost)}" if lost else None


def _is_common(value_count: float, row_count: int) -> bool:
    return value_count >= max(FEW_VALUES, RARE_VALUES * row_count)


def _shrinks_too_much(plan: Plan, held: int, is_dated: bool) -> bool:
    loss, own_limit = held - plan.wanted_count, plan.layout.source.max_shrink
    if is_dated:
        return loss > max(FEW_ROWS, (DATED_SHRINK_LIMIT if own_limit is None else own_limit) * held)
    return held >= TINY_TABLE and loss > (REMOVAL_LIMIT if own_limit is None else own_limit) * held


def _days_behind(status: Status | None, as_of: datetime | None) -> int:
    if status and as_of and status.finished_as_of:
        return max(1, abs(as_of - status.finished_as_of).days)
    if status and status.finished_at:
        return max(1, (now() - status.finished_at).days)
    return 1


def _moment(moment: datetime) -> str:
    return str(moment).removesuffix(" 00:00:00")
