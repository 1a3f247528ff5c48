"""Planning every table of a delivery: what to compare, and how. Nothing here writes."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from duckdb import DuckDBPyConnection

from tideline.delivery.compare import spot_check
from tideline.delivery.compare.keyed import HashInDoubt, KeyedPlanner, NullsRepeat
from tideline.delivery.compare.multiset import plan_keyless
from tideline.delivery.compare.narrow import Shortcut
from tideline.delivery.compare.narrow.day_before import by_day_before, expected_day
from tideline.delivery.compare.narrow.row_texts import by_row_texts
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.row_filter import with_file_filtered
from tideline.delivery.compare.server_formats import with_server_formats
from tideline.delivery.compare.unused_sets import pointer
from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.inspect.keys import key_needed, needs_key
from tideline.delivery.inspect.last_delivery import Status
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.inspect.matching import match, naming_wider_types, relate
from tideline.delivery.inspect.other_writers import OtherWriters
from tideline.delivery.request import Request, Source
from tideline.delivery.settings import Settings
from tideline.errors import TidelineError


@dataclass(frozen=True)
class Planning:
    duck: DuckDBPyConnection
    database: Database
    connect_again: Callable[[], Database | None] | None
    request: Request
    statuses: Mapping[str, Status]
    other_writers: OtherWriters
    # Tables that this run has created, whether or not it got to note that.
    created: Collection[str]
    settings: Settings
    control: Control

    def plans(self) -> list[Plan]:
        """A plan for each of the request's sources, in their order."""
        layouts = self._related([self._layout(source) for source in self.request.sources])
        set_count = len(self.request.sets)
        for layout in layouts[:set_count]:
            pointer(layouts[set_count], layout)
        with naming_wider_types(self.duck, self.database, layouts):
            check, again = self.control.check, self.connect_again
            return [
                self._plan(TablePair(self.duck, self.database, layout, number, check, again))
                for number, layout in enumerate(layouts)
            ]

    def _layout(self, source: Source) -> Layout:
        status = self.statuses.get(source.table)
        signature = status.signature if status else None
        if signature is None and source.table in self.created:
            signature = ""
        delivered = None if signature is None else signature.split(", ")
        return match(self.duck, self.database, source, delivered)

    def _related(self, layouts: list[Layout]) -> list[Layout]:
        ids = [layout.table.id or layout.table.name for layout in layouts]
        if repeated := [id for id in ids if ids.count(id) > 1]:
            raise TidelineError(f"{repeated[0]} is named twice in one delivery.")
        if all(layout.is_new for layout in layouts):
            return layouts
        set_count = len(self.request.sets)
        sets, parent, together = ids[:set_count], ids[set_count], ids[set_count:]
        # A parent's own keys to its sets hold, since sets come first and go last.
        keys = [
            k
            for k in self.database.catalog.foreign_keys
            if not (k.child == parent and k.parent in sets)
        ]
        return [
            relate(layout, keys, [] if id in sets else together, self.settings.allow_cascade)
            for id, layout in zip(ids, layouts, strict=True)
        ]

    def _plan(self, pair: TablePair) -> Plan:
        pair = with_file_filtered(pair)
        layout = pair.layout
        is_guarded = layout.source.is_dump(self.request.as_of) or bool(layout.source.max_loss)
        counts_values = is_guarded and not self._may_remove(layout)
        if layout.key:
            try:
                return self._plan_keyed(pair, counts_values)
            except NullsRepeat:
                has_other_key = any(
                    set(layout.table.named(k.columns)) <= set(layout.columns)
                    for k in layout.table.row_keys
                )
                if has_other_key or needs_key(layout.table, layout.source):
                    names = ", ".join(column.name for column in layout.key)
                    raise key_needed(
                        layout.table, f"has several rows with NULL in ({names})"
                    ) from None
        pair = replace(pair, layout=replace(layout, is_multiset=True))
        return plan_keyless(with_server_formats(pair), counts_values)

    def _plan_keyed(self, pair: TablePair, counts_values: bool) -> Plan:
        layout, source = pair.layout, pair.layout.source
        status = self.statuses.get(source.table)
        is_set = source in self.request.sets
        is_backfill = layout.is_owned and not (status and status.signature == layout.signature)
        is_thorough = is_backfill or self.settings.verify
        ignored = () if is_thorough else layout.table.named(source.ignore)
        planner = KeyedPlanner(
            pair,
            ignored=[
                column
                for column in ignored
                if column not in (*layout.key, *layout.ordering_columns)
            ],
            counts_values=counts_values,
            is_set=is_set,
            has_sets=bool(self.request.sets),
            groups=self.request.groups if source is self.request.parent else None,
            start_key=status.resume_key if status else None,
            # A table with no status row has nowhere to note how far the last run came.
            start_anywhere=bool(self.settings.budget) and not (status or layout.is_owned),
        )
        if status and not is_thorough and self._hashes_would_do(layout, status):
            try:
                return self._plan_by_hash(planner, status)
            except HashInDoubt as doubt:
                self.control.log(f"{source.table}: {doubt}. Comparing every row.")
        pair = _narrowed(pair, partial(by_row_texts, ignored=planner.ignored))
        return replace(planner, pair=with_server_formats(pair)).plan()

    def _hashes_would_do(self, layout: Layout, status: Status) -> bool:
        return (
            layout.source in self.request.with_hashes
            and status.vouches_for(layout, self.request.code)
            # A small table is compared whole, which costs no more than a slice of it.
            and status.row_count > spot_check.SLICE_ROWS
            and layout.has_row_key
            and not (layout.is_new or layout.added)
        )

    def _plan_by_hash(self, planner: KeyedPlanner, status: Status) -> Plan:
        layout, source = planner.pair.layout, planner.pair.layout.source
        if reason := self.other_writers.reason_to_doubt(source.table):
            raise HashInDoubt(reason)
        hashes, pair = layout.table.named(source.compare), with_server_formats(planner.pair)
        # A spread is in no hurry, and may have lent out the warehouse that holds the day before.
        day = None if self.settings.spread else expected_day(source, status, self.request.as_of)
        # It cannot tell which unique values the unchanged rows hold.
        if day and hashes and set(layout.ordering_columns) <= set(layout.key):
            shortcut = partial(by_day_before, day=day, hashes=hashes, log=self.control.log)
            pair = _narrowed(pair, shortcut)
        slices = spot_check.next_slices(
            self.other_writers.slices_done(source.table), status.row_count
        )
        return replace(planner, pair=pair).plan(hashes, slices)

    def _may_remove(self, layout: Layout) -> bool:
        is_set = layout.source in self.request.sets
        table = self.request.parent.table if is_set else layout.table.name
        return table in self.settings.allow_removal


def _narrowed(pair: TablePair, shortcut: Shortcut) -> TablePair:
    return replace(pair, narrowing=shortcut(pair)) if pair.layout.can_be_narrowed else pair
