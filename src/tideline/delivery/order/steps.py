"""The SQL texts for the steps of a cycle."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from tideline.delivery.compare.changes import Action
from tideline.delivery.databases.base import Change, Database
from tideline.delivery.order.cycle_row import FINISH, PARK_REFERENCED, WRITE, CycleRow, Step
from tideline.delivery.schema import Column


class Transaction:
    """The steps of one or more cycles that do not depend on each other, stage by stage."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # For each lifted row, SQL for its values in the columns that only the table has.
        self._kept: dict[CycleRow, dict[Column, str]] = {}
        self.rows: list[tuple[int, Action, str]] = []

    def add(self, stages: Sequence[Sequence[Step]]) -> None:
        for number, stage in enumerate(stages):
            for member, step in stage:
                # Remembering a row's values comes half a stage before deleting it.
                self.rows += [
                    (2 * number + (action.change is not None), action, text)
                    for action, text in self._texts(member, step)
                ]

    def _texts(self, member: CycleRow, step: int) -> Iterator[tuple[Action, str]]:
        layout, change = member.layout, member.change
        if step == FINISH:
            yield _update(member, member.new, {c: member.new[c] for c in member.postponed}, None)
        elif step == PARK_REFERENCED and member.is_lifted:
            yield from self._set_aside(member)
            yield _delete(member, None)
        elif step != WRITE:
            values = {c: v for c, v in member.parked.items() if member.step_that_parks(c) == step}
            yield _update(member, member.old, values, None)
        elif member.goes:
            yield _delete(member, change)
        elif member.is_kept:
            # It gets back what it gave up, or what a cascade changed. An update is its marking.
            pointers = (
                layout.table.named(k.columns) for k in layout.links if k.child == layout.table.id
            )
            moved = {*member.parked, *chain.from_iterable(pointers)}
            values = {c: member.old[c] for c in layout.updated if c in moved} | member.postponed
            if values or change is not None:
                yield _update(member, member.old, values, None if change is None else Change.DELETE)
        elif change is Change.INSERT or member.is_lifted:
            values = {**member.new, **member.postponed, **self._kept.get(member, {})}
            yield Action(layout, Change.INSERT, change, tuple(values)), _row([*values.values()])
        elif layout.updated and member.has_key:
            values = {column: member.new[column] for column in layout.updated} | member.postponed
            yield _update(member, member.old, values, change)

    def _set_aside(self, member: CycleRow) -> Iterator[tuple[Action, str]]:
        layout = member.layout
        # A row that only makes way keeps its time stamp too.
        stamp = [layout.stamp] if layout.stamp and member.change is None else []
        if (columns := [*layout.left_to_server, *stamp]) and member.has_key:
            key = _row([member.old[column] for column in layout.key]).encode()
            statements, values = self._database.statements.set_aside(
                layout.table, layout.key, key, columns, slot=len(self._kept)
            )
            self._kept[member] = dict(zip(columns, values, strict=True))
            for statement in statements:
                yield Action(layout, None, None), statement.sql.decode()


def _update(
    member: CycleRow,
    now: Mapping[Column, str],
    values: Mapping[Column, str],
    counted: Change | None,
) -> tuple[Action, str]:
    key = [now[column] for column in member.layout.key]
    return Action(member.layout, Change.UPDATE, counted, tuple(values)), _row(
        [*key, *values.values()]
    )


def _delete(member: CycleRow, counted: Change | None) -> tuple[Action, str]:
    layout = member.layout
    if member.has_key:
        key = _row([member.old[column] for column in layout.key])
        return Action(layout, Change.DELETE, counted, layout.key), key
    return Action(layout, Change.DELETE_COPY, counted, probe=member.probe), str(member.handle)


def _row(literals: Sequence[str]) -> str:
    return f"({','.join(literals)})"
