"""A row in a cycle, and the steps in which it is written.

1. RELEASE: it gives up the values that others wait for, and holds temporary ones.
2. RELEASE_REFERENCED: the same for the columns that others point to, once they no longer do. A row
   that can hold no temporary value is deleted here, to be inserted again.
3. WRITE: its own change. It may hold a temporary value where its new parent is not there yet.
4. FINISH: that value is replaced.

Only WRITE is always there.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.schema import Column

RELEASE, RELEASE_REFERENCED, WRITE, FINISH = range(4)


@dataclass(eq=False, slots=True)
class CycleRow:
    """Its values are literals; of the old ones, only the watched are known."""

    layout: Layout
    # None for a row that only makes way.
    change: Change | None
    old: Mapping[Column, str]
    new: Mapping[Column, str]
    # What finds it again if it has no key.
    handle: str | None
    probe: Column | None
    # Whether the source lacks it. Only its watched columns are known then, and they stay.
    is_kept: bool
    # Its temporary values before its write, and after.
    early_values: dict[Column, str] = field(default_factory=dict)
    late_values: dict[Column, str] = field(default_factory=dict)
    # Whether it is deleted and inserted again.
    is_reinserted: bool = False
    # Whether it points to itself for a moment, so that what it points to must stay.
    is_own_parent: bool = False

    @property
    def is_deleted(self) -> bool:
        return self.change in (Change.DELETE, Change.DELETE_COPY)

    @property
    def has_key(self) -> bool:
        values = self.new if self.change is Change.INSERT else self.old
        key = self.layout.key
        return bool(key) and not (self.layout.is_multiset and any(values[c] == "NULL" for c in key))

    def step_that_releases(self, column: Column) -> int:
        if column in self.early_values:
            return RELEASE_REFERENCED if column in self.layout.referenced else RELEASE
        return RELEASE_REFERENCED if self.is_reinserted else WRITE

    @property
    def steps(self) -> list[int]:
        early = {
            *map(self.step_that_releases, self.early_values),
            *[RELEASE_REFERENCED] * self.is_reinserted,
        }
        return [*sorted(early), WRITE, *[FINISH] * bool(self.late_values)]

    def moves(self, columns: Sequence[Column]) -> bool:
        """Whether the rows that point to these columns are known, and are being seen to."""
        comes_or_goes = self.is_deleted or self.change is Change.INSERT
        return comes_or_goes or any(self.old[c] != self.new.get(c, self.old[c]) for c in columns)

    def can_hold_temporary(self, column: Column) -> bool:
        layout = self.layout
        is_free = column in layout.updated and column not in (*layout.key, layout.mark)
        is_movable = column not in layout.referenced or (
            self.moves([column]) and not self.is_own_parent
        )
        return self.has_key and is_free and is_movable


Step = tuple[CycleRow, int]
