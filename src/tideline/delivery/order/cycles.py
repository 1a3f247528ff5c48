"""Untangling rows that wait for each other, such as two that swap a unique value."""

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
        self._edges, self._database, self._stand_ins = list(edges), database, temporary_values
        self._members = list(dict.fromkeys(member for edge in edges for member in edge[:2]))
        self._carriers: set[CycleRow] = set()
        for member in self._members:
            member.parked, member.postponed = {}, {}
            member.is_lifted = member.is_pinned = False

    def untangle(self) -> list[list[Step]] | None:
        """The steps in stages, or None if no remedy is enough. The gentlest are tried first."""
        early, late = (Reason.FREES, Reason.LETS_GO), (Reason.PROVIDES,)
        remedies: list[tuple[Sequence[Reason], Remedy]] = [
            (early, self._use_null),
            (late, self._use_null),
            ((Reason.FREES,), self._use_unused),
            (early, self._use_other_parent),
            (late, self._use_other_parent),
            (early, self._lift),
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
        for member in self._members:
            steps = member.steps
            waits_for[member, steps[0]] = []
            for earlier, later in pairwise(steps):
                waits_for[member, later] = [(member, earlier)]
        edges = [edge for edge in self._edges if not (_goes_along(*edge) or _can_wait(edge))]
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
        """A child that cannot let go may be carried along by ON UPDATE CASCADE until its write."""
        carried = {edge for edge in stuck if self._can_be_carried(*edge)}
        self._edges = [edge for edge in self._edges if edge not in carried]
        self._carriers.update(parent for _, parent, _ in carried)
        return bool(carried)

    def _can_be_carried(self, child: CycleRow, parent: CycleRow, link: Link) -> bool:
        key = link.foreign_key
        if not key or link.reason is not Reason.LETS_GO or key.on_update != "CASCADE":
            return False
        involved = {name for unique in child.layout.table.unique_keys for name in unique.columns}
        involved.update(n for k in self._outgoing(child.layout) if k != key for n in k.columns)
        temporary_values = parent.parked | parent.postponed
        return (
            key.child != key.parent  # InnoDB cascades no update within a table.
            and not (parent.goes or parent.is_lifted)
            and all(
                temporary_values.get(c) != "NULL" and parent.new[c] != "NULL" for c in link.second
            )
            and involved.isdisjoint(key.columns)
            and child.layout.referenced.isdisjoint(link.first)
            and all(map(child.can_stand_in, link.first))
        )

    def _use_null(self, member: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        # A cascade would copy the NULL to rows outside the delivery, and nothing would undo that.
        copied = {name for key in member.layout.outside for name in key.referenced}
        if member in self._carriers:
            copied.update(column.name for column in member.layout.referenced)
        for column in _candidates(member, columns):
            if column.nullable and not column.minds_null and column.name not in copied:
                _stand_ins(member, link)[column] = "NULL"
                return True
        return False

    def _use_unused(self, member: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        return self._use_unused_unchecked(member, [c for c in columns if not c.is_checked], link)

    def _use_unused_unchecked(
        self, member: CycleRow, columns: Sequence[Column], link: Link
    ) -> bool:
        pointers = {name for key in self._outgoing(member.layout) for name in key.columns}
        for column in _candidates(member, columns):
            if column.name not in pointers and (
                value := self._stand_ins.unused(member.layout, column)
            ):
                member.parked[column] = value
                return True
        return False

    def _use_other_parent(self, member: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        layout, outgoing = member.layout, self._outgoing(member.layout)
        unique = {name for key in layout.table.unique_keys for name in key.columns}
        for key in [link.foreign_key] if link.foreign_key else outgoing:
            pointers = layout.table.named(key.columns)
            shared = {name for other in outgoing if other != key for name in other.columns}
            if (
                key not in layout.links
                or shared & set(key.columns)
                or not set(pointers) & set(columns)
                or not all(map(member.can_stand_in, pointers))
            ):
                continue
            is_unique = bool(unique & set(key.columns))
            values = self._stand_ins.parent(key, is_unique)
            if not (values or is_unique) and (values := _own_values(member, key, link)):
                member.is_pinned = True
            if values:
                _stand_ins(member, link).update(zip(pointers, values, strict=True))
                return True
        return False

    def _lift(self, member: CycleRow, columns: Sequence[Column], link: Link) -> bool:
        """Only a row that no other row points to at that moment can be deleted unnoticed."""
        layout = member.layout
        incoming = (key for key in layout.links if key.parent == layout.table.id)
        member.is_lifted = (
            not (member.goes or member.is_kept)
            and not layout.outside
            and member not in self._carriers
            and all(member.moves(layout.table.named(key.referenced)) for key in incoming)
            and not self._database.catalog.hides_foreign_keys
        )
        return member.is_lifted

    def _outgoing(self, layout: Layout) -> list[ForeignKey]:
        return [key for key in self._database.catalog.foreign_keys if key.child == layout.table.id]


def _ends(first: CycleRow, second: CycleRow, link: Link) -> tuple[Step, Step]:
    """The step of each row that does what the link is about."""

    def early(member: CycleRow, columns: Sequence[Column]) -> Step:
        return member, min(map(member.step_that_parks, columns))

    def late(member: CycleRow, columns: Sequence[Column]) -> Step:
        return member, WRITE if member.postponed.keys().isdisjoint(columns) else FINISH

    if link.reason is Reason.LETS_GO:
        return early(first, link.first), early(second, link.second)
    if link.reason is Reason.PROVIDES:
        return late(first, link.first), late(second, link.second)
    return early(first, link.first), late(second, link.second)


def _goes_along(child: CycleRow, parent: CycleRow, link: Link) -> bool:
    """A row that points to itself can be deleted as it is, if its foreign key cascades."""
    key = link.foreign_key
    is_own = child is parent and link.reason is Reason.LETS_GO
    return bool(
        is_own
        and child.goes
        and key
        and key.acts(True)
        and parent.parked.keys().isdisjoint(link.second)
    )


def _can_wait(edge: Edge) -> bool:
    """Whether the edge is about a check alone, which can be left to the end of the transaction."""
    first, second, link = edge
    if not ((key := link.foreign_key) and key.is_deferred):
        return False
    if link.reason is Reason.LETS_GO:
        return not key.acts(second.goes or second.is_lifted)
    return first.change is second.change is Change.INSERT or not (key.acts(True) or key.acts(False))


def _candidates(member: CycleRow, columns: Sequence[Column]) -> Iterator[Column]:
    """First the columns that nothing points to, and of those the ones that change anyway."""
    usable = filter(member.can_stand_in, columns)
    return iter(
        sorted(usable, key=lambda c: (c in member.layout.referenced, not member.moves([c])))
    )


def _stand_ins(member: CycleRow, link: Link) -> dict[Column, str]:
    return member.postponed if link.reason is Reason.PROVIDES else member.parked


def _own_values(member: CycleRow, key: ForeignKey, link: Link) -> list[str] | None:
    """A new row can point to itself for a start, and so can one that a cascade will take."""
    is_new = member.change is Change.INSERT and link.reason is Reason.PROVIDES
    referenced = member.layout.table.named(key.referenced)
    is_taken = member.goes and key.acts(True) and member.parked.keys().isdisjoint(referenced)
    if key.child != key.parent or not (is_new or is_taken):
        return None
    values = member.new if is_new else member.old
    own = [values.get(column, "NULL") for column in referenced]
    return None if "NULL" in own else own
