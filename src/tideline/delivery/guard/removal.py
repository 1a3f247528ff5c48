"""Refusing a source that has lost too many rows, or too many of a column's values."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from tideline import limits
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.last_delivery import Status, now
from tideline.delivery.schema import Column
from tideline.errors import TidelineError
from tideline.limits import FEW_ROWS, LARGE_GROUP, REMOVAL_LIMIT


@dataclass(frozen=True)
class Removal:
    """What one plan takes away from its table."""

    plan: Plan
    status: Status | None
    as_of: datetime | None

    def refuse_if_large(self, sets: Sequence[tuple[Column, Plan]], noted_size: int | None) -> None:
        """Each of the `sets` comes with the column that points to it.

        `noted_size` is the size that an unfinished run was heading for.
        """
        plan, status = self.plan, self.status
        if noted_size is None and status and not status.is_finished:
            noted_size = status.row_count
        size = plan.target_count if noted_size is None else min(plan.target_count, noted_size)
        if problem := self._lost_rows(size):
            own_limit = "--max-shrink or max_shrink"
        elif problem := self._lost_values(sets):
            own_limit = "--max-loss or max_loss"
        else:
            return
        source, mend = plan.layout.source, "Check that the source is complete"
        if source.file_name:
            mend = f"Check that {source.file_name} is complete"
        elif self.as_of:
            mend += ": fetch a bad dump again, or take it back with dbt run-operation withdraw"
        raise TidelineError(
            f"This delivery {problem}. Nothing was written. {mend}. If it is right as it is, run"
            f" once with TIDELINE_ALLOW_REMOVAL={plan.name} (--allow-removal). If that is usual"
            f" here, set a limit with {own_limit}."
        )

    @property
    def may_look_large_halfway(self) -> bool:
        """Whether a stop after the inserts and before the deletes would be refused next time."""
        return self._shrinks_too_much(self.plan.source_count + self.plan.found[Change.DELETE])

    def _lost_rows(self, size: int) -> str | None:
        plan = self.plan
        for group, count in plan.lost_groups.items():
            if limits.is_large_group(count, size):
                return f"has no {group} rows, and would remove all {count:,} from {plan.name}"
        # Without a key, a changed row is a delete and an insert, so only the net loss counts.
        removed = size - plan.source_count if plan.layout.is_multiset else plan.found[Change.DELETE]
        # The limit compounds for each day that the table is behind, as ordinary churn does.
        daily = max(REMOVAL_LIMIT, plan.layout.source.max_shrink or 0)
        allowed = 1 - (1 - daily) ** self._days_behind
        is_emptied = size >= LARGE_GROUP and not plan.source_count and daily < 1
        is_replaced = removed > max(FEW_ROWS, allowed * plan.target_count)
        if is_emptied or is_replaced or self._shrinks_too_much(size):
            return (
                f"would remove {removed:,} of the {plan.target_count:,} rows of {plan.name}"
                f" ({removed / plan.target_count:.0%}) and leave {plan.source_count:,}"
            )
        return None

    def _shrinks_too_much(self, size: int) -> bool:
        left, source = self.plan.source_count, self.plan.layout.source
        if source.max_shrink is None:
            limit = None if source.is_dump(self.as_of) else REMOVAL_LIMIT
            return limits.loses_too_many_rows(size, left, limit)
        if self.as_of:
            return limits.loses_too_many_rows(size, left, source.max_shrink)
        # With no date, a table's own limit holds to the row.
        return size > FEW_ROWS and size - left > source.max_shrink * size

    def _lost_values(self, sets: Sequence[tuple[Column, Plan]]) -> str | None:
        plan = self.plan
        # A table that may shrink a lot takes its columns' values along.
        may_shrink = plan.layout.source.max_shrink is not None
        lost = self._emptied_columns(plan, may_shrink and plan.source_count < plan.target_count)
        # A table of sets has those of the kept rows too, which are not to be judged.
        for pointer, members in () if plan.layout.source.keep_missing else sets:
            pointing = plan.filled.get(pointer, (plan.target_count,))[0]
            if limits.is_common(pointing, plan.target_count):
                # The number of distinct sets swings freely.
                lost += self._emptied_columns(members, by_share=True)
        return f"would cut the values in {', in '.join(lost)}" if lost else None

    def _emptied_columns(self, plan: Plan, by_share: bool) -> list[str]:
        """`by_share` compares the share of the rows that have a value, and not their number."""
        if not plan.source_count:
            return []
        source, rows = plan.layout.source, plan.target_count
        scale = rows / plan.source_count if by_share else 1
        return [
            f"{plan.name}.{column.name} from {before:,} to {after:,}"
            for column, (before, after) in plan.filled.items()
            if column != plan.layout.mark
            if source.is_dump(self.as_of) or column in plan.layout.table.named(source.max_loss)
            if limits.loses_too_many_values(
                column.name, before, after * scale, rows, source.max_loss
            )
        ]

    @property
    def _days_behind(self) -> int:
        status = self.status
        if status and self.as_of and status.finished_as_of:
            return max(1, abs(self.as_of - status.finished_as_of).days)
        if status and status.finished_at:
            return max(1, (now() - status.finished_at).days)
        return 1
