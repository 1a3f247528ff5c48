"""Which days have lost too many records or values to enter the marts."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date

from tideline import limits
from tideline.dumps.readings import Reading


@dataclass(frozen=True)
class Judge:
    max_shrink: float | None
    max_loss: Mapping[str, float]
    # Days that the operator has confirmed, and whether that goes for all after the last good one.
    confirmed_days: Collection[str] = ()
    confirms_newest: bool = False

    def judged(self, readings: Iterable[Reading]) -> list[Reading]:
        """Holds each new reading against the accepted one before: accepts it, or says why not."""
        in_order = sorted(
            readings, key=lambda r: (r.snapshot_date, not r.is_accepted, r.reading_id)
        )
        newest = max((one.snapshot_date for one in in_order if one.is_shown), default=date.min)
        last: Reading | None = None
        judged = []
        for one in in_order:
            if one.is_wanted and not (one.is_accepted or one.is_misdated):
                is_confirmed = self.confirms(one, is_new=one.snapshot_date >= newest)
                problem = self._problem(last, one) if last and not is_confirmed else None
                one = replace(one, is_accepted=not problem, problem=problem)
            last = one if one.is_shown else last
            judged.append(one)
        return judged

    def confirms(self, reading: Reading, is_new: bool) -> bool:
        is_named = reading.snapshot_date.isoformat() in self.confirmed_days
        return is_named or (self.confirms_newest and is_new)

    def _problem(self, last: Reading, new: Reading) -> str | None:
        groups_before, groups_after = _group_sizes(last), _group_sizes(new)
        before, after = groups_before.total(), groups_after.total()
        against = f"the last accepted dump ({last.snapshot_date})"
        for group, size in groups_before.items():
            if group not in groups_after and limits.is_large_group(size, before):
                return f"has no {group} records, where {against} has {size:,}"
        if limits.loses_too_many_rows(before, after, self.max_shrink):
            return f"has {after:,} records, where {against} has {before:,}"
        # A dump that may shrink a lot takes its columns' values along.
        scale = before / after if self.max_shrink is not None and after < before else 1
        filled = _filled(new)
        lost = [
            f"{column} from {count:,} to {filled[column]:,}"
            for column, count in _filled(last).items()
            if column in filled
            and limits.loses_too_many_values(
                self._limited_as(column), count, filled[column] * scale, before, self.max_loss
            )
        ]
        return f"cuts the values in {', in '.join(lost)}, against {against}" if lost else None

    def _limited_as(self, column: str) -> str:
        """A list's member, such as `tunnels.operator`, also falls under the list's own limit."""
        parent, _, member = column.rpartition(".")
        return next((name for name in (member, f"{parent}_id") if name in self.max_loss), column)


def _group_sizes(reading: Reading) -> Counter[str]:
    return Counter({group["group_name"]: group["record_count"] for group in reading.sizes})


def _filled(reading: Reading) -> Counter[str]:
    """For each column, the records that have a value."""
    filled: Counter[str] = Counter()
    for group in reading.sizes:
        filled.update(group["filled"])
    return filled
