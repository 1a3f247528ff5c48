"""A row in a cycle, and the steps in which it is written.

First it can be *parked*: some columns get a stand-in, or the row is deleted. Columns that others
point to are parked in a step of their own, once those have let go. The *write* can leave a stand-in
where the row is to point to one that is not there yet, which the *finish* then replaces.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.schema import Column

PARK, PARK_REFERENCED, WRITE, FINISH = range(4)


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
    parked: dict[Column, str] = field(default_factory=dict)
    postponed: dict[Column, str] = field(default_factory=dict)
    # Whether it is deleted and inserted again.
    is_lifted: bool = False
    # Whether it stands in as its own parent, so that what it points to must stay.
    is_pinned: bool = False

    @property
    def goes(self) -> bool:
        return self.change in (Change.DELETE, Change.DELETE_COPY)

    @property
    def has_key(self) -> bool:
        values = self.new if self.change is Change.INSERT else self.old
        key = self.layout.key
        return bool(key) and not (self.layout.is_multiset and any(values[c] == "NULL" for c in key))

    def step_that_parks(self, column: Column) -> int:
        if column in self.parked:
            return PARK_REFERENCED if column in self.layout.referenced else PARK
        return PARK_REFERENCED if self.is_lifted else WRITE

    @property
    def steps(self) -> list[int]:
        early = {*map(self.step_that_parks, self.parked), *[PARK_REFERENCED] * self.is_lifted}
        return [*sorted(early), WRITE, *[FINISH] * bool(self.postponed)]

    def moves(self, columns: Sequence[Column]) -> bool:
        """Whether the rows that point to these columns are known, and are being seen to."""
        comes_or_goes = self.goes or self.change is Change.INSERT
        return comes_or_goes or any(self.old[c] != self.new.get(c, self.old[c]) for c in columns)

    def can_stand_in(self, column: Column) -> bool:
        layout = self.layout
        is_free = column in layout.updated and column not in (*layout.key, layout.mark)
        is_movable = column not in layout.referenced or (
            self.moves([column]) and not self.is_pinned
        )
        return self.has_key and is_free and is_movable


Step = tuple[CycleRow, int]
