"""Which days are too short or too hollow to enter the marts."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tideline import limits


@dataclass(frozen=True)
class Reading:
    """A day's files, as they were read once."""

    id: int
    day: str
    is_accepted: bool
    group_sizes: Counter[str]
    # For each column, the records that have a value.
    filled: Counter[str]

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Reading:
        group_sizes: Counter[str] = Counter()
        filled: Counter[str] = Counter()
        for group in json.loads(row["sizes"] or "[]"):
            group_sizes[group["group_name"]] = group["record_count"]
            filled.update(group["filled"])
        return cls(row["reading_id"], row["snapshot_date"], row["is_accepted"], group_sizes, filled)


@dataclass(frozen=True)
class Judge:
    max_shrink: float | None
    max_loss: Mapping[str, float]
    # Days that the operator has confirmed, and whether that goes for all after the last good one.
    confirmed_days: Collection[str]
    confirms_newest: bool

    def problems(self, readings: Iterable[Reading]) -> dict[int, str | None]:
        """For each reading that is not yet accepted, why not; None accepts it."""
        in_order = sorted(readings, key=lambda one: (one.day, not one.is_accepted, one.id))
        newest = max((one.day for one in in_order if one.is_accepted), default="")
        problems: dict[int, str | None] = {}
        last = None
        for one in in_order:
            is_confirmed = one.day in self.confirmed_days or (
                self.confirms_newest and one.day >= newest
            )
            if not one.is_accepted:
                problems[one.id] = None if is_confirmed or not last else self._problem(last, one)
            if not problems.get(one.id):
                last = one
        return problems

    def _problem(self, last: Reading, new: Reading) -> str | None:
        before, after = last.group_sizes.total(), new.group_sizes.total()
        against = f"the last accepted dump ({last.day})"
        for group, size in last.group_sizes.items():
            if group not in new.group_sizes and limits.is_large_group(size, before):
                return f"has no {group} records, where {against} has {size:,}"
        if limits.loses_too_many_rows(before, after, self.max_shrink):
            return f"has {after:,} records, where {against} has {before:,}"
        # A dump that may shrink a lot takes its columns' values along.
        scale = before / after if self.max_shrink is not None and after < before else 1
        lost = [
            f"{column} from {count:,} to {new.filled[column]:,}"
            for column, count in last.filled.items()
            if column in new.filled
            and limits.loses_too_many_values(
                self._limited_as(column), count, new.filled[column] * scale, before, self.max_loss
            )
        ]
        return f"cuts the values in {', in '.join(lost)}, against {against}" if lost else None

    def _limited_as(self, column: str) -> str:
        """A list's member, such as `tunnels.operator`, also falls under the list's own limit."""
        parent, _, member = column.rpartition(".")
        return next((name for name in (member, f"{parent}_id") if name in self.max_loss), column)
