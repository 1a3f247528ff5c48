"""What planning one table gives, and the parts that keyed and keyless planning share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tideline import limits
from tideline.delivery import values
from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.request import DoesNotFit
from tideline.delivery.schema import Column


@dataclass(frozen=True)
class Plan:
    pair: TablePair
    changes: Changes
    target_count: int
    source_count: int
    # For each column, how many values the table has and how many the source has, if counted.
    filled: Mapping[Column, tuple[int, int]] = field(default_factory=dict)
    # Groups of rows that the table has and the source lacks entirely, with their sizes.
    lost_groups: Mapping[str, int] = field(default_factory=dict)
    # Rows of sets that the source no longer has. They wait until no parent points to them.
    unused_count: int = 0
    # Where rows with an equal hash were taken to be equal, the slices that were compared in full.
    slices_compared: int = 0
    # The columns that were allowed to differ.
    ignored: tuple[Column, ...] = ()
    # SQL over `pairs` for the text that deletes a row which has no key.
    handle: str = "null"
    # Rows that the source lacks and that stay, marked or not. See `kept_rows`.
    kept_count: int = 0

    @property
    def row_count(self) -> int:
        """The rows that the table will have."""
        return self.source_count + self.kept_count

    @property
    def deletes_rows(self) -> bool:
        return bool(self.found[Change.DELETE]) and not self.layout.mark

    @property
    def layout(self) -> Layout:
        return self.pair.layout

    @property
    def is_by_hash(self) -> bool:
        return bool(self.slices_compared)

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


def filled_marks(pair: TablePair, named: Mapping[Column, str]) -> str:
    """Columns for `count_filled` that say whether each of these has a value."""
    return ", ".join(f"{values.is_filled(c, named[c])} as has_{n}" for c, n in pair.names.items())


def count_filled(pair: TablePair, target: str, source: str) -> dict[Column, tuple[int, int]]:
    """The values of each column on both sides. `target` has its `filled_marks` already."""
    before, after = _count_marks(pair, target), _count_values(pair, source)
    return dict(zip(pair.names, zip(before, after, strict=True), strict=True))


def with_equal_rows(
    pair: TablePair, filled: Mapping[Column, tuple[int, int]], row_count: int, has_sets: bool
) -> Mapping[Column, tuple[int, int]]:
    """Add the values of the rows that a shortcut passed over, if a guard may need them."""
    if not (pair.narrowing and pair.narrowing.equal_rows):
        return filled
    max_loss = pair.layout.source.max_loss
    if not has_sets and not any(
        limits.may_lose_too_many_values(column.name, *counts, row_count, max_loss)
        for column, counts in filled.items()
    ):
        return {}
    equal = pair.narrowing.equal_rows(pair.layout.columns)
    more = dict(zip(pair.names, _count_values(pair, equal), strict=True))
    return {c: (before + more[c], after + more[c]) for c, (before, after) in filled.items()}


def _count_values(pair: TablePair, rows: str) -> Sequence[int]:
    return _count_marks(pair, f"(select {filled_marks(pair, pair.names)} from {rows})")


def _count_marks(pair: TablePair, rows: str) -> Sequence[int]:
    counts = ", ".join(f"count(*) filter (has_{name})" for name in pair.names.values())
    return tuple(pair.rows(f"select {counts} from {rows}")[0])


def with_blanks_kept(pair: TablePair) -> TablePair:
    """An ENUM holds '' once a lax session gave it no member. That can stay, but not be written."""
    kept = []
    for column in filter(values.may_hold_blank, pair.layout.columns):
        [(count, new_count)] = pair.rows(
            f"select count(*), count(*) filter ({pair.has_moved([column])})"
            f" from {pair.temp('changed')} where {pair.names[column]} = ''"
            f" and change in ({Change.UPDATE.value}, {Change.INSERT.value})"
        )
        if new_count:
            raise DoesNotFit(
                f"{pair.layout.table.name}.{column.name} ({column.declared}) cannot be given this"
                " value: ''. Nothing was written."
            )
        kept += [column] * bool(count)
    return replace(pair, layout=replace(pair.layout, kept_blank=tuple(kept))) if kept else pair
