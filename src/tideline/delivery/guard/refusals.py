"""The refusals that keep a wrong source from damaging a table. All run before the first write."""

from collections.abc import Sequence
from datetime import datetime

from tideline import limits
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.last_delivery import Status, now
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.schema import Column
from tideline.delivery.settings import Settings
from tideline.errors import TidelineError
from tideline.limits import REMOVAL_LIMIT, TINY_GROUP, TINY_TABLE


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
    held = plan.target_count if true_size is None else min(plan.target_count, true_size)
    problem = _lost_rows(plan, held, status, as_of) or _lost_values(plan, sets)
    if problem:
        mend = "Check that the source is complete"
        if as_of:
            mend += ": fetch a bad dump again, or take it back with dbt run-operation withdraw"
        raise TidelineError(
            f"This delivery {problem}. Nothing was written. {mend}. If it is right as it is, run"
            f" once with TIDELINE_ALLOW_REMOVAL={plan.name}."
        )


def refuse_unwritable(plan: Plan) -> None:
    """The server would refuse these changes too, but perhaps only after it had taken others."""
    table, found = plan.layout.table, plan.found
    unfilled = [column.name for column in plan.layout.left_to_server if not column.fills_itself]
    if table.unwritable:
        problem = table.unwritable
    elif table.append_only and (found[Change.UPDATE] or found[Change.DELETE] or plan.unused_count):
        problem = f"takes only inserts: it {table.append_only}"
    elif unfilled and found[Change.INSERT]:
        problem = (
            f"lacks {found[Change.INSERT]:,} rows, and a new row needs {', '.join(unfilled)}."
            " Add that to --columns"
        )
    elif moved := [column.name for column in plan.layout.fixed if _is_updated(plan, column)]:
        problem = (
            f"always generates {', '.join(moved)}, and the source has other values there for rows"
            " that it holds. Leave that column out, or make it the key"
        )
    else:
        return
    raise TidelineError(f"{plan.name} {problem}. Nothing was written.")


def grows_before_it_shrinks(plan: Plan) -> bool:
    """Whether a stop between the inserts and the deletes would look like a large removal."""
    peak = plan.target_count + plan.found[Change.INSERT]
    return plan.layout.is_multiset and _shrinks_too_much(plan, peak, is_dated=False)


def loses_too_many_values(
    layout: Layout, column: Column, before: float, after: float, rows: int
) -> bool:
    return limits.loses_too_many_values(column.name, before, after, rows, layout.source.max_loss)


def _is_updated(plan: Plan, column: Column) -> bool:
    pair = plan.pair
    is_update = f"change = {Change.UPDATE.value} and {pair.has_moved([column])}"
    return bool(pair.rows(f"from {pair.temp('changed')} where {is_update} limit 1"))


def _lost_rows(plan: Plan, held: int, status: Status | None, as_of: datetime | None) -> str | None:
    # Without a key, a changed row is a delete and an insert, so only the net loss counts.
    removed = held - plan.source_count if plan.layout.is_multiset else plan.found[Change.DELETE]
    # The limit compounds for each day that the table is behind, as ordinary churn does.
    daily = max(REMOVAL_LIMIT, plan.layout.source.max_shrink or 0)
    allowed = 1 - (1 - daily) ** _days_behind(status, as_of)
    is_tiny = held < TINY_TABLE
    is_emptied = held >= TINY_GROUP and not plan.source_count and daily < 1
    is_replaced = not is_tiny and removed > allowed * plan.target_count
    for group, size in plan.lost_groups.items():
        if limits.is_large_group(size, held):
            return f"has no {group} rows, and would remove all {size:,} from {plan.name}"
    if is_emptied or is_replaced or _shrinks_too_much(plan, held, bool(as_of)):
        return (
            f"would remove {removed:,} of the {plan.target_count:,} rows of {plan.name}"
            f" ({removed / plan.target_count:.0%}) and leave {plan.source_count:,}"
        )
    return None


def _lost_values(plan: Plan, sets: Sequence[tuple[Column, Plan]]) -> str | None:
    # A table that may shrink a lot takes its columns' values along.
    shrunk = plan.layout.source.max_shrink is not None and plan.source_count < plan.target_count
    scale = plan.target_count / max(plan.source_count, 1) if shrunk else 1
    lost = [
        f"{plan.name}.{column.name} from {before:,} to {after:,}"
        for column, (before, after) in plan.filled.items()
        if plan.source_count
        and loses_too_many_values(plan.layout, column, before, after * scale, plan.target_count)
    ]
    for pointer, members in sets:
        pointing = plan.filled.get(pointer, (plan.target_count,))[0]
        if not (members.source_count and limits.is_common(pointing, plan.target_count)):
            continue
        # The number of distinct sets swings freely, so their columns are judged by their share.
        scale = members.target_count / members.source_count
        lost += [
            f"{members.name}.{column.name} from {before:,} to {after:,}"
            for column, (before, after) in members.filled.items()
            if loses_too_many_values(
                members.layout, column, before, after * scale, members.target_count
            )
        ]
    return f"would cut the values in {', in '.join(lost)}" if lost else None


def _shrinks_too_much(plan: Plan, held: int, is_dated: bool) -> bool:
    loss, own_limit = held - plan.source_count, plan.layout.source.max_shrink
    if is_dated:
        return limits.loses_too_many_rows(held, plan.source_count, own_limit)
    return held >= TINY_TABLE and loss > (REMOVAL_LIMIT if own_limit is None else own_limit) * held


def _days_behind(status: Status | None, as_of: datetime | None) -> int:
    if status and as_of and status.finished_as_of:
        return max(1, abs(as_of - status.finished_as_of).days)
    if status and status.finished_at:
        return max(1, (now() - status.finished_at).days)
    return 1


def _moment(moment: datetime) -> str:
    return str(moment).removesuffix(" 00:00:00")
