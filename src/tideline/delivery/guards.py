"""The refusals that keep a wrong source from damaging a table. All run before the first write."""

from datetime import datetime

from tideline.delivery.databases.base import Change
from tideline.delivery.plan import Plan
from tideline.delivery.settings import Settings
from tideline.delivery.status import Status, now
from tideline.errors import TidelineError

REMOVAL_LIMIT = 0.25
TINY_TABLE = 100
TINY_GROUP = 10


def refuse_older(status: Status | None, as_of: datetime | None, settings: Settings) -> None:
    if not (status and status.as_of and as_of and as_of < status.as_of):
        return
    table = status.table_name
    if table not in settings.allow_older:
        raise TidelineError(
            f"{table} holds the snapshot of {_moment(status.as_of)}, and this one is older"
            f" ({_moment(as_of)}). Nothing was written. To go back on purpose, run once with"
            f" TIDELINE_ALLOW_OLDER={table}."
        )


def refuse_removal(
    plan: Plan,
    status: Status | None,
    as_of: datetime | None,
    settings: Settings,
    true_size: int | None,
) -> None:
    """`true_size` is the table's size without the old rows that an unfinished run left behind."""
    table = plan.layout.table.name
    held = plan.held_count if true_size is None else min(plan.held_count, true_size)
    if table in settings.allow_removal:
        return
    # Without a key, a changed row is a delete and an insert, so only the net loss counts.
    removed = plan.changes.counts[Change.DELETE] if plan.layout.key else held - plan.wanted_count
    # The limit compounds for each day that the table is behind, as ordinary churn does.
    allowed = 1 - (1 - REMOVAL_LIMIT) ** _days_behind(status, as_of)
    is_tiny = held < TINY_TABLE
    lost = [(g, size) for g, size in plan.lost_groups.items() if size >= TINY_GROUP or not is_tiny]
    if _shrinks_too_much(held, plan.wanted_count) or (removed > allowed * held and not is_tiny):
        problem = (
            f"would remove {removed:,} of the {held:,} rows of {table} ({removed / held:.0%})"
            f" and leave {plan.wanted_count:,}"
        )
    elif lost:
        problem = f"has no {lost[0][0]} rows, and would remove all {lost[0][1]:,} from {table}"
    else:
        return
    raise TidelineError(
        f"This delivery {problem}. Nothing was written. Check that the source is complete; if it"
        f" is, run once with TIDELINE_ALLOW_REMOVAL={table}."
    )


def would_swell(plan: Plan) -> bool:
    """Whether a stop between the inserts and the deletes would look like a large removal."""
    peak = plan.held_count + plan.changes.counts[Change.INSERT]
    return not plan.layout.key and _shrinks_too_much(peak, plan.wanted_count)


def _shrinks_too_much(held: int, wanted: int) -> bool:
    return held >= TINY_TABLE and held - wanted > REMOVAL_LIMIT * held


def _days_behind(status: Status | None, as_of: datetime | None) -> int:
    if status and as_of and status.finished_as_of:
        return max(1, abs(as_of - status.finished_as_of).days)
    if status and status.finished_at:
        return max(1, (now() - status.finished_at).days)
    return 1


def _moment(moment: datetime) -> str:
    return str(moment).removesuffix(" 00:00:00")
