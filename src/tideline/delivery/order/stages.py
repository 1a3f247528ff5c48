"""Sorting the changes of related tables into stages, each of which waits only for earlier ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from operator import itemgetter

from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.download import load_rows
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change, Database
from tideline.delivery.order.cycle_row import CycleRow
from tideline.delivery.order.cycle_sql import Transaction
from tideline.delivery.order.cycles import Cycle, Edge
from tideline.delivery.order.dependencies import EDGES, Link, Reason, find_dependencies
from tideline.delivery.order.graph import is_cycle, waves
from tideline.delivery.order.temporary_values import TemporaryValues
from tideline.errors import TidelineError

# DuckDB sorts a wide graph in a few passes and in bounded memory. Python gets a small one, or what
# is left after so many passes: long chains, cycles, and what waits for them.
FEW_EDGES, MAX_PASSES = 20_000, 50
# Small cycles share their statements, up to about this many rows.
SHARED_ROWS = 250


def in_order(plans: Sequence[Plan]) -> list[Changes]:
    """The plans' changes as they are if no row waits for another, and otherwise in one sequence."""
    links = find_dependencies(plans) if any(plan.layout.ordering_columns for plan in plans) else []
    if not links:
        return [plan.changes for plan in plans]
    pair = plans[0].pair
    _sort_in_passes(pair)
    sorter = _Sorter(plans, links, first_stage=MAX_PASSES)
    sorter.sort()

    # Each table's actions follow those of the table before.
    starts = accumulate((len(plan.changes.actions) for plan in plans), initial=0)
    usual = " union all ".join(
        f"select {start} + action as action, text, {number} as source, rowid as place,"
        f" {'id' if plan.layout.ordering_columns else '-1'} as id from {plan.changes.name}"
        for number, (plan, start) in enumerate(zip(plans, starts, strict=False))
        if plan.changes
    )
    query = f"""
        select action, text, coalesce(stage, 0) as stage, false as joins_next, place, source
        from ({usual})
        left join (select id, max(stage) as stage from stages group by id) using (id)
        where id not in (select id from in_cycles)
    """
    if sorter.placed:
        load_rows(pair.duck, "placed", "f0::bigint, f1::int", sorter.placed)
        pair.rows("insert into stages from placed")
    if sorter.steps:
        fields = (
            "f0::int as action, f1 as text, f2::int as stage, f3::boolean as joins_next, f4::int"
        )
        load_rows(pair.duck, "steps", fields, sorter.steps)
        query += " union all select *, 0 from steps"
    query = (
        f"select action, null as first_key, text, stage, joins_next from ({query})"
        " order by stage, if(stage = 0, source, 0), place"
    )
    name = pair.temp("script")
    return [Changes.store(pair.duck, pair.database, name, [*sorter.actions], query, True)]


def _sort_in_passes(pair: TablePair) -> None:
    """Turn the edges whose first row waits for nothing into `stages`, again and again."""
    pair.rows("create or replace temp table stages (id bigint, stage int)")
    pair.rows("create or replace temp table in_cycles (id bigint)")
    is_ready = f"first not in (select second from {EDGES})"
    for stage in range(1, MAX_PASSES):
        if pair.rows(f"select count(*) from {EDGES}")[0][0] <= FEW_EDGES:
            break
        pair.rows(
            f"insert into stages select distinct second, {stage} from {EDGES} where {is_ready}"
        )
        if not pair.rows(f"delete from {EDGES} where {is_ready}")[0][0]:
            break


class _Sorter:
    """Sorts what is left in `EDGES`: rows into `placed`, and the steps of cycles into `steps`."""

    def __init__(self, plans: Sequence[Plan], links: Sequence[Link], first_stage: int) -> None:
        self._plans, self._links, self._stage = plans, links, first_stage
        self._pair = plans[0].pair
        self._waits_for: dict[int, list[int]] = defaultdict(list)
        for first, second in self._pair.rows(f"select first, second from {EDGES} order by all"):
            self._waits_for[second].append(first)
        self._waves = waves(self._waits_for)
        self._unwritten = {id for wave in self._waves for one in wave for id in one}
        usual = (action for plan in plans for action in plan.changes.actions)
        self.actions = {action: number for number, action in enumerate(usual)}
        self.placed: list[tuple[int, int]] = []
        self.steps: list[tuple[int, str, int, bool, int]] = []

    def sort(self) -> None:
        cycles = [one for wave in self._waves for one in wave if is_cycle(one, self._waits_for)]
        edges = self._edges_within(cycles) if cycles else {}
        temporary_values = TemporaryValues(
            {plan.layout.table.id: plan.pair for plan in self._plans},
            most=max(map(len, cycles), default=0) + SHARED_ROWS,
            unwritten=self._unwritten,
        )
        # A cycle may need a temporary parent that is written later, so it gets further tries.
        while left := len(self._unwritten):
            stuck = [
                one
                for wave in self._waves
                for one in self._sort_wave(wave, edges, temporary_values)
            ]
            if len(self._unwritten) == left:
                raise _no_order(edges[stuck[0][0]], self._pair.database)

    def _sort_wave(
        self,
        wave: Sequence[list[int]],
        edges: Mapping[int, list[Edge]],
        temporary_values: TemporaryValues,
    ) -> list[list[int]]:
        """Place what is ready. Gives the cycles that could not be resolved."""
        ready = [one for one in wave if self._is_ready(one)]
        single = [one[0] for one in ready if one[0] not in edges]
        self.placed += [(id, self._stage) for id in single]
        self._unwritten.difference_update(single)
        self._stage += 1
        cycles = [one for one in ready if one[0] in edges]
        transaction, stuck = Transaction(self._pair.database), []
        for one in cycles:
            self._pair.check()
            temporary_values.busy.update(one)
            if stages := Cycle(edges[one[0]], self._pair.database, temporary_values).resolve():
                transaction.add(stages)
            else:
                temporary_values.busy.difference_update(one)
                stuck.append(one)
            is_full = (
                len(temporary_values.busy) >= SHARED_ROWS or temporary_values.need_new_transaction
            )
            if is_full or not stages or one is cycles[-1]:
                self._commit(transaction)
                self._unwritten -= temporary_values.busy
                temporary_values.release()
                transaction = Transaction(self._pair.database)
        return stuck

    def _is_ready(self, component: list[int]) -> bool:
        earlier = {other for id in component for other in self._waits_for.get(id, ())}
        is_due = component[0] in self._unwritten
        return is_due and self._unwritten.isdisjoint(earlier.difference(component))

    def _commit(self, transaction: Transaction) -> None:
        rows = sorted(transaction.rows, key=itemgetter(0))
        for place, (stage, action, text) in enumerate(rows, start=1):
            number = self.actions.setdefault(action, len(self.actions))
            self.steps.append((number, text, self._stage + stage, place < len(rows), place))
        self._stage += rows[-1][0] + 1 if rows else 0

    def _edges_within(self, cycles: Sequence[list[int]]) -> dict[int, list[Edge]]:
        """The edges of each cycle, under the id of its first row."""
        cycle_of = {id: one[0] for one in cycles for id in one}
        load_rows(self._pair.duck, "in_cycles", "f0::bigint as id", [(id,) for id in cycle_of])
        rows = {id: row for plan in self._plans for id, row in _cycle_rows(plan)}
        edges = defaultdict(list)
        for first, second, link in self._pair.rows(
            f"from {EDGES} semi join in_cycles on first = id order by all"
        ):
            if cycle_of[first] == cycle_of.get(second):
                edges[cycle_of[first]].append((rows[first], rows[second], self._links[link]))
        return dict(edges)


def _cycle_rows(plan: Plan) -> Iterable[tuple[int, CycleRow]]:
    pair = plan.pair
    if not plan.layout.ordering_columns:
        return

    is_kept = f"id in (select id from {pair.temp('kept')})" if plan.kept_count else "false"
    for id, change, old, new, handle, kept in pair.rows(
        f"select id, change, {pair.literal_list(pair.old_names)},"
        f" {pair.literal_list(pair.names)}, {plan.handle}, {is_kept}"
        f" from {pair.temp('pairs')} semi join in_cycles using (id)"
    ):
        yield (
            id,
            CycleRow(
                plan.layout,
                None if change is None else Change(change),
                dict(zip(pair.old_names, old, strict=True)),
                dict(zip(pair.names, new, strict=True)),
                handle,
                plan.changes.actions[-1].probe,
                kept,
            ),
        )


def _no_order(edges: Sequence[Edge], database: Database) -> TidelineError:
    """Names the columns that would have to hold a temporary value, and what would let them."""
    places, keys = set(), {}
    for first, second, link in edges:
        row, columns = (
            (second, link.second) if link.reason is Reason.PROVIDES else (first, link.first)
        )
        places.add(f"{row.layout.table.name} ({', '.join(column.name for column in columns)})")
        if (key := link.foreign_key) and key.name and not key.is_deferred:
            name = database.statements.quote(key.name)
            keys[key] = f"alter table {key.child_sql} alter constraint {name} deferrable;"
    way_on = "Let one of these columns take NULL"
    if keys:
        way_on += f", or let the foreign keys be checked at commit: {' '.join(keys.values())}"
    elif database.catalog.dialect == "mysql" and any(link.foreign_key for *_, link in edges):
        way_on += ", or write these rows yourself in a session with foreign_key_checks = 0."
    else:
        way_on += ", or change these rows in two deliveries."
    return TidelineError(
        f"Some rows wait for each other through {' and '.join(sorted(places))}, and none of them"
        f" has a value that it could hold meanwhile. Nothing was written. {way_on}"
    )
