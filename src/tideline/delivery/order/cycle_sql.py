"""The SQL texts for the steps of a cycle."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from tideline.delivery.compare.changes import Action
from tideline.delivery.databases.base import Change, Database
from tideline.delivery.order.cycle_row import FINISH, RELEASE_REFERENCED, WRITE, CycleRow, Step
from tideline.delivery.schema import Column


class Transaction:
    """The steps of one or more cycles that do not depend on each other, stage by stage."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # For each reinserted row, SQL for its values in the columns that only the table has.
        self._saved: dict[CycleRow, dict[Column, str]] = {}
        self.rows: list[tuple[int, Action, str]] = []

    def add(self, stages: Sequence[Sequence[Step]]) -> None:
        for number, stage in enumerate(stages):
            for row, step in stage:
                # Remembering a row's values comes half a stage before deleting it.
                self.rows += [
                    (2 * number + (action.change is not None), action, text)
                    for action, text in self._texts(row, step)
                ]

    def _texts(self, row: CycleRow, step: int) -> Iterator[tuple[Action, str]]:
        layout, change = row.layout, row.change
        if step == FINISH:
            yield _update(row, row.new, {c: row.new[c] for c in row.late_values}, None)
        elif step == RELEASE_REFERENCED and row.is_reinserted:
            yield from self._set_aside(row)
            yield _delete(row, None)
        elif step != WRITE:
            values = {
                c: v for c, v in row.early_values.items() if row.step_that_releases(c) == step
            }
            yield _update(row, row.old, values, None)
        elif row.is_deleted:
            yield _delete(row, change)
        elif row.is_kept:
            # It gets back what it gave up, or what a cascade changed. An update is its marking.
            pointers = (
                layout.table.named(k.columns) for k in layout.links if k.child == layout.table.id
            )
            moved = {*row.early_values, *chain.from_iterable(pointers)}
            values = {c: row.old[c] for c in layout.updated if c in moved} | row.late_values
            if values or change is not None:
                yield _update(row, row.old, values, None if change is None else Change.DELETE)
        elif change is Change.INSERT or row.is_reinserted:
            values = {**row.new, **row.late_values, **self._saved.get(row, {})}
            yield (
                Action(layout, Change.INSERT, change, tuple(values)),
                _bracketed([*values.values()]),
            )
        elif layout.updated and row.has_key:
            values = {column: row.new[column] for column in layout.updated} | row.late_values
            yield _update(row, row.old, values, change)

    def _set_aside(self, row: CycleRow) -> Iterator[tuple[Action, str]]:
        layout = row.layout
        # A row that only makes way keeps its time stamp too.
        stamp = [layout.stamp] if layout.stamp and row.change is None else []
        if (columns := [*layout.left_to_server, *stamp]) and row.has_key:
            key = _bracketed([row.old[column] for column in layout.key]).encode()
            statements, values = self._database.statements.remember_values(
                layout.table, layout.key, key, columns, slot=len(self._saved)
            )
            self._saved[row] = dict(zip(columns, values, strict=True))
            for statement in statements:
                yield Action(layout, None, None), statement.sql.decode()


def _update(
    row: CycleRow,
    now: Mapping[Column, str],
    values: Mapping[Column, str],
    counted: Change | None,
) -> tuple[Action, str]:
    key = [now[column] for column in row.layout.key]
    return Action(row.layout, Change.UPDATE, counted, tuple(values)), _bracketed(
        [*key, *values.values()]
    )


def _delete(row: CycleRow, counted: Change | None) -> tuple[Action, str]:
    layout = row.layout
    if row.has_key:
        key = _bracketed([row.old[column] for column in layout.key])
        return Action(layout, Change.DELETE, counted, layout.key), key
    return Action(layout, Change.DELETE_COPY, counted, probe=row.probe), str(row.handle)


def _bracketed(literals: Sequence[str]) -> str:
    return f"({','.join(literals)})"
