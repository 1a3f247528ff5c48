"""What planning one table gives, and the parts that keyed and keyless planning share."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tideline.delivery import values
from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.pair import Sides
from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.request import Unfit
from tideline.delivery.schema import Column


@dataclass(frozen=True)
class Plan:
    sides: Sides
    changes: Changes
    held_count: int
    wanted_count: int
    # For each column, how many values the table has and how many the source has, if counted.
    filled: Mapping[Column, tuple[int, int]] = field(default_factory=dict)
    # Groups of rows that the table has and the source lacks entirely, with their sizes.
    lost_groups: Mapping[str, int] = field(default_factory=dict)
    # Rows of sets that the source no longer has. They wait until no parent points to them.
    unwanted_count: int = 0
    # Whether rows with an equal hash were taken to be equal.
    is_by_hash: bool = False
    # The columns that were allowed to differ.
    lagging: tuple[Column, ...] = ()
    # SQL over `pairs` for the text that deletes a row which has no key.
    handle: str = "null"

    @property
    def layout(self) -> Layout:
        return self.sides.layout

    @property
    def name(self) -> str:
        return self.layout.table.name

    @property
    def found(self) -> Counter[int]:
        """The rows of each `Change`, with surplus copies among the deleted."""
        counts = Counter[int]()
        for number, count in self.changes.counts.items():
            counts[Change.UPDATE if self.changes.actions[number].is_patch else number] += count
        counts[Change.DELETE] += counts.pop(Change.DELETE_COPY, 0)
        return counts


def filled_marks(sides: Sides, named: Mapping[Column, str]) -> str:
    """Columns for `count_filled` that say whether each of these has a value."""
    return ", ".join(f"{values.is_filled(c, named[c])} as has_{n}" for c, n in sides.names.items())


def count_filled(sides: Sides, held: str, wanted: str) -> dict[Column, tuple[int, int]]:
    """The values of each column on both sides. `held` has its `filled_marks` already."""
    counts = ", ".join(f"count(*) filter (has_{name})" for name in sides.names.values())
    wanted = f"(select {filled_marks(sides, sides.names)} from {wanted})"
    before, after = (sides.rows(f"select {counts} from {rows}")[0] for rows in (held, wanted))
    return dict(zip(sides.names, zip(before, after, strict=True), strict=True))


def with_blanks_kept(sides: Sides) -> Sides:
    """An ENUM holds '' once a lax session gave it no member. That can stay, but not be written."""
    kept = []
    for column in filter(values.may_hold_blank, sides.layout.columns):
        [(count, new_count)] = sides.rows(
            f"select count(*), count(*) filter ({sides.has_moved([column])})"
            f" from {sides.temp('changed')} where {sides.names[column]} = ''"
            f" and change in ({Change.UPDATE.value}, {Change.INSERT.value})"
        )
        if new_count:
            raise Unfit(
                f"{sides.layout.table.name}.{column.name} ({column.declared}) cannot be given this"
                " value: ''. Nothing was written."
            )
        kept += [column] * bool(count)
    return replace(sides, layout=replace(sides.layout, kept_blank=tuple(kept))) if kept else sides
