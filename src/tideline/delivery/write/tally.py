"""Counting the rows that a run has committed, over all its attempts."""

from collections.abc import Iterable, Sequence

from tideline.delivery.compare.changes import Action
from tideline.delivery.compare.plan import Plan
from tideline.delivery.request import Counts

# The rows of one transaction, by how they are written.
Batch = Sequence[tuple[Action, int]]


class Tally:
    def __init__(self, tables: Iterable[str]) -> None:
        self.tables = {table: Counts(table) for table in tables}
        self._doubtful: list[Batch] = []

    @property
    def written(self) -> int:
        return sum(counts.written for counts in self.tables.values())

    @property
    def remaining(self) -> int:
        return sum(counts.remaining for counts in self.tables.values())

    def add(self, batch: Batch) -> None:
        for action, count in batch:
            self.tables[action.layout.table.name].add(action.counted, count)

    def add_doubtful(self, batch: Batch) -> None:
        """A transaction whose answer was lost. The next plan shows whether it was committed."""
        self._doubtful.append(batch)

    def begin(self, plans: Sequence[Plan]) -> None:
        """Take the rows that remain from a new plan."""
        remaining = {plan.name: len(plan.changes) + plan.unused_count for plan in plans}
        while self._doubtful:
            batch = self._doubtful.pop()
            size = sum(count for action, count in batch if action.counted is not None)
            if self.remaining - size >= sum(remaining.values()):
                self.add(batch)
        for plan in plans:
            self.tables[plan.name].row_count = plan.row_count
            self.tables[plan.name].remaining = remaining[plan.name]
