"""Finding an order for rows that wait for each other, such as two that swap a unique value."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from tideline.delivery.databases.base import Change, Database
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.order.cycle_row import FINISH, WRITE, CycleRow, Step
from tideline.delivery.order.dependencies import Link, Reason
from tideline.delivery.order.graph import is_cycle, waves
from tideline.delivery.order.temporary_values import TemporaryValues
from tideline.delivery.schema import Column, ForeignKey

Edge = tuple[CycleRow, CycleRow, Link]
Remedy = Callable[[CycleRow, Sequence[Column], Link], bool]


class Cycle:
    def __init__(
        self, edges: Sequence[Edge], database: Database, temporary_values: TemporaryValues
    ) -> None:
        self._edges, self._database, self._temporary_values = (
            list(edges),
            database,
            temporary_values,
        )
        self._rows = list(dict.fromkeys(row for edge in edges for row in edge[:2]))
        self._cascading: set[CycleRow] = set()
        for row in self._rows:
            row.early_values, row.late_values = {}, {}
            row.is_reinserted = row.is_own_parent = False

    def resolve(self) -> list[list[Step]] | None:
        """The steps in stages, or None if no remedy is enough. The gentlest are tried first."""
        early, late = (Reason.FREES, Reason.LETS_GO), (Reason.PROVIDES,)
        remedies: list[tuple[Sequence[Reason], Remedy]] = [
            (early, self._use_null),
            (late, self._use_null),
            ((Reason.FREES,), self._use_unused),
            (early, self._use_other_parent),
            (late, self._use_other_parent),
            (early, self._reinsert),
            ((Reason.FREES,), self._use_unused_unchecked),
        ]
        stages, stuck = self._sort()
        while stuck:
            for reasons, remedy in remedies:
                if sum(self._apply(remedy, edge) for edge in stuck if edge[2].reason in reasons):
                    break
            else:
                if not self._leave_to_cascades(stuck):
                    return None
            stages, stuck = self._sort()
        return stages

    def _sort(self) -> tuple[list[list[Step]], list[Edge]]:
        """The stages, and the edges that still lie on a cycle."""
        waits_for: dict[Step, list[Step]] = defaultdict(list)
        for row in self._rows:
            steps = row.steps
            waits_for[row, steps[0]] = []
            for earlier, later in pairwise(steps):
                waits_for[row, later] = [(row, earlier)]
        edges = [
            edge
            for edge in self._edges
            if not (_is_deleted_by_own_cascade(*edge) or _can_wait(edge))
        ]
        ends = [_ends(*edge) for edge in edges]
        for first, second in ends:
            waits_for[second].append(first)
        found = waves(waits_for)
        cycles = (one for wave in found for one in wave if is_cycle(one, waits_for))
        cycle_of = {step: number for number, one in enumerate(cycles) for step in one}
        stuck = [
            edge
            for edge, (first, second) in zip(edges, ends, strict=True)
            if cycle_of.get(first, -1) == cycle_of.get(second)
        ]
        return [[one[0] for one in wave] for wave in found], stuck

    def _apply(self, remedy: Remedy, edge: Edge) -> bool:
        first, second, link = edge
        if link.reason is Reason.PROVIDES:
            return _ends(*edge)[1][1] == WRITE and remedy(second, link.second, link)
        return _ends(*edge)[0][1] == WRITE and remedy(first, link.first, link)

    def _leave_to_cascades(self, stuck: Sequence[Edge]) -> bool:
        """A child that cannot let go may follow its parent by ON UPDATE CASCADE until its write."""
        following = {edge for edge in stuck if self._can_follow_cascade(*edge)}
        self._edges = [edge for edge in self._edges if edge not in following]
        self._cascading.update(parent for _, parent, _ in following)
        return bool(following)

    def _can_follow_cascade(self, child: CycleRow, parent: CycleRow, link: Link) -> bool:
        key = link.foreign_key
        if not key or link.reason is not Reason.LETS_GO or key.on_update != "CASCADE":
            return False
        involved = {name for unique in child.layout.table.unique_keys for name in unique.columns}
        involved.update(n for k in self._outgoing(child.layout) if k != key for n in k.columns)
        temporary_values = parent.early_values | parent.late_values
        return (
            key.child != key.parent  # InnoDB cascades no update within a table.
            and not (parent.is_deleted or parent.is_reinserted)
            and all(
                temporary_values.get(c) != "NULL" and parent.new[c] != "NULL" for c in link.second
            )
            and involved.isdisjoint(key.columns)
            and child.layout.referenced.isdisjoint(link.first)
            and all(map(child.can_hold_temporary, link.first))
        )

    def _use_null(self, row: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        # A cascade would copy the NULL to rows outside the delivery, and nothing would undo that.
        copied = {name for key in row.layout.outside for name in key.referenced}
        if row in self._cascading:
            copied.update(column.name for column in row.layout.referenced)
        for column in _candidates(row, columns):
            if column.nullable and not column.minds_null and column.name not in copied:
                _values_for(row, link)[column] = "NULL"
                return True
        return False

    def _use_unused(self, row: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        return self._use_unused_unchecked(row, [c for c in columns if not c.is_checked], link)

    def _use_unused_unchecked(self, row: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        pointers = {name for key in self._outgoing(row.layout) for name in key.columns}
        for column in _candidates(row, columns):
            if column.name not in pointers and (
                value := self._temporary_values.unused(row.layout, column)
            ):
                row.early_values[column] = value
                return True
        return False

    def _use_other_parent(self, row: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        layout, outgoing = row.layout, self._outgoing(row.layout)
        unique = {name for key in layout.table.unique_keys for name in key.columns}
        for key in [link.foreign_key] if link.foreign_key else outgoing:
            pointers = layout.table.named(key.columns)
            shared = {name for other in outgoing if other != key for name in other.columns}
            if (
                key not in layout.links
                or shared & set(key.columns)
                or not set(pointers) & set(columns)
                or not all(map(row.can_hold_temporary, pointers))
            ):
                continue
            is_unique = bool(unique & set(key.columns))
            values = self._temporary_values.parent(key, is_unique)
            if not (values or is_unique) and (values := _own_values(row, key, link)):
                row.is_own_parent = True
            if values:
                _values_for(row, link).update(zip(pointers, values, strict=True))
                return True
        return False

    def _reinsert(self, row: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        """Only a row that no other row points to at that moment can be deleted unnoticed."""
        layout = row.layout
        incoming = (key for key in layout.links if key.parent == layout.table.id)
        row.is_reinserted = (
            not (row.is_deleted or row.is_kept)
            and not layout.outside
            and row not in self._cascading
            and all(row.moves(layout.table.named(key.referenced)) for key in incoming)
            and not self._database.catalog.hides_foreign_keys
        )
        return row.is_reinserted

    def _outgoing(self, layout: Layout) -> list[ForeignKey]:
        return [key for key in self._database.catalog.foreign_keys if key.child == layout.table.id]


def _ends(first: CycleRow, second: CycleRow, link: Link) -> tuple[Step, Step]:
    """The step of each row that does what the link is about."""

    def early(row: CycleRow, columns: Sequence[Column]) -> Step:
        return row, min(map(row.step_that_releases, columns))

    def late(row: CycleRow, columns: Sequence[Column]) -> Step:
        return row, WRITE if row.late_values.keys().isdisjoint(columns) else FINISH

    if link.reason is Reason.LETS_GO:
        return early(first, link.first), early(second, link.second)
    if link.reason is Reason.PROVIDES:
        return late(first, link.first), late(second, link.second)
    return early(first, link.first), late(second, link.second)


def _is_deleted_by_own_cascade(child: CycleRow, parent: CycleRow, link: Link) -> bool:
    """A row that points to itself can be deleted as it is, if its foreign key cascades."""
    key = link.foreign_key
    is_own = child is parent and link.reason is Reason.LETS_GO
    return bool(
        is_own
        and child.is_deleted
        and key
        and key.acts(True)
        and parent.early_values.keys().isdisjoint(link.second)
    )


def _can_wait(edge: Edge) -> bool:
    """Whether the edge is about a check alone, which can be left to the end of the transaction."""
    first, second, link = edge
    if not ((key := link.foreign_key) and key.is_deferred):
        return False
    if link.reason is Reason.LETS_GO:
        return not key.acts(second.is_deleted or second.is_reinserted)
    return first.change is second.change is Change.INSERT or not (key.acts(True) or key.acts(False))


def _candidates(row: CycleRow, columns: Sequence[Column]) -> Iterator[Column]:
    """First the columns that nothing points to, and of those the ones that change anyway."""
    usable = filter(row.can_hold_temporary, columns)
    return iter(sorted(usable, key=lambda c: (c in row.layout.referenced, not row.moves([c]))))


def _values_for(row: CycleRow, link: Link) -> dict[Column, str]:
    return row.late_values if link.reason is Reason.PROVIDES else row.early_values


def _own_values(row: CycleRow, key: ForeignKey, link: Link) -> list[str] | None:
    """A new row can point to itself for a start, and so can one that a cascade will take."""
    is_new = row.change is Change.INSERT and link.reason is Reason.PROVIDES
    referenced = row.layout.table.named(key.referenced)
    is_taken = row.is_deleted and key.acts(True) and row.early_values.keys().isdisjoint(referenced)
    if key.child != key.parent or not (is_new or is_taken):
        return None
    values = row.new if is_new else row.old
    own = [values.get(column, "NULL") for column in referenced]
    return None if "NULL" in own else own
