"""Planning for a table with a key: read it back, and diff it against its source in DuckDB."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tideline.delivery import values
from tideline.delivery.compare.changed_columns import mark_patches
from tideline.delivery.compare.collation import add_index_values
from tideline.delivery.compare.kept_rows import keep_missing_rows
from tideline.delivery.compare.pair import DELETE, INSERT, UPDATE, TablePair
from tideline.delivery.compare.plan import (
    Plan,
    count_filled,
    filled_marks,
    with_blanks_kept,
    with_equal_rows,
)
from tideline.delivery.compare.rendering import render_keyed
from tideline.delivery.compare.row_filter import add_rows_that_move_in
from tideline.delivery.compare.spot_check import reason_to_doubt
from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.mark_and_stamp import is_marked
from tideline.delivery.request import DoesNotFit
from tideline.delivery.schema import Column
from tideline.errors import TidelineError


class NullsRepeat(TidelineError):
    """Several rows have a NULL in the key, which the table's own unique key allows."""


class HashInDoubt(Exception):
    """The rows that were compared in every column give a reason to compare them all."""


@dataclass
class KeyedPlanner:
    pair: TablePair
    # Columns that may differ without being a change.
    ignored: Sequence[Column]
    counts_values: bool
    is_set: bool
    # Whether its delivery has any table of sets.
    has_sets: bool
    groups: str | None
    # Where in the key's range the writing starts.
    start_key: str | None
    start_anywhere: bool

    def __post_init__(self) -> None:
        self._layout = self.pair.layout
        self._target, self._differences = self.pair.temp("target"), self.pair.temp("differences")
        self._first = self.pair.names[self._layout.key[0]]

    def plan(self, hashes: Sequence[Column] | None = None, slices: range = range(0)) -> Plan:
        """Diff by key and by all columns or, but for some slices of the rows, by `hashes`."""
        pair, layout = self.pair, self._layout
        counts_values = self.counts_values and hashes is None
        compared = layout.columns if hashes is None else hashes
        compared = [c for c in compared if c not in layout.key and c not in self.ignored]
        target_count = self._read(compared, counts_values)
        found = self._find_differences(compared if target_count else None)
        [(source_count,)] = pair.rows(f"select count(*) from {pair.relation}")
        self._require_unique_key(
            target_count + found[Change.INSERT] - found[Change.DELETE] == source_count
        )
        if (
            layout.has_inexact_key
            and found[Change.INSERT]
            and found[Change.DELETE]
            and self._match_like_keys()
        ):
            found = self._find_differences(compared)
        patched = mark_patches(pair, self.ignored) if found[Change.UPDATE] else ()
        if hashes is not None and (
            reason := reason_to_doubt(pair, slices, self.ignored, patched, self.counts_values)
        ):
            raise HashInDoubt(reason)
        if layout.ordering_columns:
            self._store_old_and_new(found.total())
        judged, judged_count, kept_count = self._target, target_count, 0
        if layout.source.keeps_rows:
            judged, kept_count = keep_missing_rows(pair), found[Change.DELETE]
            [(judged_count,)] = pair.rows(f"select count(*) from {judged}")
            found = self._count_differences()
        equal_count = pair.narrowing.equal_count if pair.narrowing else 0
        filled: Mapping[Column, tuple[int, int]] = {}
        if counts_values and (row_count := judged_count + equal_count):
            filled = count_filled(pair, judged, pair.source_rows)
            filled = with_equal_rows(pair, filled, row_count, self.has_sets)
        lost = self._lost_groups() if self.groups and found[Change.DELETE] else {}

        if layout.ordering_columns:
            pair = self.pair = with_blanks_kept(pair)
        else:
            pair.rows(f"drop table {self._target}")
        unused_count = self._set_aside_unused() if self.is_set and found[Change.DELETE] else 0
        start_key = self.start_key
        if self.start_anywhere and found:
            [(start_key,)] = pair.rows(
                f"select {self._first}::varchar from {self._differences} using sample 1"
            ) or [(None,)]
        return Plan(
            pair,
            render_keyed(pair, found, target_count, start_key, patched),
            judged_count + equal_count,
            source_count + equal_count,
            filled,
            lost,
            unused_count,
            slices_compared=len(slices),
            ignored=tuple(self.ignored),
            kept_count=kept_count,
        )

    def _read(self, compared: Sequence[Column], counts_values: bool) -> int:
        pair, layout = self.pair, self._layout
        counted = layout.columns if counts_values else []
        columns = list(dict.fromkeys([*layout.key, *compared, *counted, *layout.ordering_columns]))
        target = pair.names if pair.narrowing else pair.target_values(columns)
        fields = [
            pair.aliased({column: target[column] for column in layout.key}),
            f"{self._fingerprint(compared, target)} as fingerprint",
            pair.aliased(target, pair.old_names),
            filled_marks(pair, target) if counts_values else "",
            f"{is_marked(layout.mark, target[layout.mark])} as is_marked" if layout.mark else "",
        ]
        selected = ", ".join(filter(None, fields))
        if pair.narrowing:
            return pair.create(self._target, f"select {selected} from {pair.narrowing.target_rows}")
        count = pair.read_back(self._target, columns, selected)
        if layout.where:
            count += add_rows_that_move_in(pair, self._target, columns, selected)
        return count

    def _fingerprint(self, compared: Sequence[Column], named: Mapping[Column, str]) -> str:
        if len(compared) > 1:
            return f"md5_number({self.pair.literal((c, named[c]) for c in compared)})"
        return named[compared[0]] if compared else "true"

    def _find_differences(self, compared: Sequence[Column] | None) -> Counter[int]:
        """Fill `differences` with each differing row's key and change. None: an empty table."""
        pair = self.pair
        key = (pair.names[column] for column in self._layout.key)
        fingerprint = "null" if compared is None else self._fingerprint(compared, pair.names)
        pair.create(
            self._differences,
            f"""
            select
                {", ".join(f"coalesce(source.{name}, target.{name}) as {name}" for name in key)},
                case
                    when in_source is null then {DELETE}
                    when in_target is null then {INSERT}
                    else {UPDATE}
                end as change
            from (
                select {pair.key}, {fingerprint} as fingerprint, true as in_source
                from {pair.source_rows}
            ) as source
            full join (select *, true as in_target from {self._target}) as target
                on {pair.same_key("source", "target")}
            where
                in_source is null
                or in_target is null
                or source.fingerprint is distinct from target.fingerprint
                {f"or {self._key_has_changed()}" if self._layout.has_inexact_key else ""}
            """,
        )
        return self._count_differences()

    def _count_differences(self) -> Counter[int]:
        return Counter(
            dict(self.pair.rows(f"select change, count(*) from {self._differences} group by 1"))
        )

    def _key_has_changed(self) -> str:
        names, old = self.pair.names, self.pair.old_names
        return " or ".join(f"target.{names[c]} is distinct from {old[c]}" for c in self._layout.key)

    def _match_like_keys(self) -> int:
        """Give the source's key to each target row that the table would take for the same row."""
        pair, key = self.pair, self._layout.key
        assert self._layout.index
        rows = f"from {self._differences} where change != {UPDATE}"
        add_index_values(
            pair, "like_keys", rows, self._layout.index.parts, {c: pair.names[c] for c in key}
        )
        assignments = ", ".join(f"{pair.names[c]} = new.{pair.names[c]}" for c in key)
        [(count,)] = pair.rows(f"""
            update {self._target} as target set {assignments}
            from like_keys as old join like_keys as new using (index_value)
            where old.change = {DELETE} and new.change = {INSERT}
                and {pair.same_key("old", "target")}
        """)
        return int(count)

    def _store_old_and_new(self, change_count: int) -> None:
        pair, changed = self.pair, self.pair.temp("changed")
        fields = ", ".join(
            [
                *(
                    f"{'found' if column in self._layout.key else 'source'}.{name}"
                    for column, name in pair.names.items()
                ),
                *pair.old_names.values(),
            ]
        )
        with_source = f"join {pair.source_rows} as source on {pair.same_key('found', 'source')}"
        pair.create(
            changed,
            f"""
            select {pair.first_id} + found.rowid as id, change, {fields}
            from {self._differences} as found
            left {with_source}
            left join {self._target} as target on {pair.same_key("found", "target")}
            """,
        )
        passed_over = ""
        if pair.narrowing and pair.narrowing.equal_rows:
            old = pair.aliased(pair.names, pair.old_names)
            equal = pair.narrowing.equal_rows(list(pair.old_names))
            passed_over = f"union all by name select *, {old} from {equal}"
        pair.rows(f"""
            create or replace temp view {pair.temp("pairs")} as
            from {changed}
            union all
            select {pair.first_id + change_count} + found.rowid, null, {fields}
            from {self._target} as found
            anti join {self._differences} as other on {pair.same_key("found", "other")}
            {with_source}
            {passed_over}
        """)

    def _set_aside_unused(self) -> int:
        pair = self.pair
        in_source = f"select {self._first} from {pair.source_rows}"
        is_unused = f"change = {DELETE} and {self._first} not in ({in_source})"
        count = pair.create(pair.temp("unused"), f"from {self._differences} where {is_unused}")
        for table in (
            self._differences,
            *[pair.temp("changed")] * bool(self._layout.ordering_columns),
        ):
            pair.rows(f"delete from {table} where {is_unused}")
        return count

    def _require_unique_key(self, counts_add_up: bool) -> None:
        pair, layout = self.pair, self._layout
        name = layout.table.name
        # A repeat of a key that the table has upsets the counts, so only new keys need grouping.
        is_quick = counts_add_up and layout.has_row_key
        suspects = {
            f"The source of {name}": f"{self._differences} where change = {INSERT}"
            if is_quick
            else pair.source_rows
        }
        if not layout.has_row_key:
            suspects[name] = self._target
        has_null = " or ".join(f"{pair.names[column]} is null" for column in layout.key)
        for holder, rows in suspects.items():
            for repeated in pair.rows(
                f"select {pair.key} from {rows} group by {pair.key} having count(*) > 1"
                f" order by {has_null} limit 1"
            ):
                error = DoesNotFit if layout.index else TidelineError
                error = NullsRepeat if layout.index and None in repeated else error
                raise error(
                    f"{holder} has several rows for the key {', '.join(map(repr, repeated))} in"
                    f" ({', '.join(column.name for column in layout.key)}). Nothing was written."
                    " Make the key unique, or choose another."
                )

    def _lost_groups(self) -> dict[str, int]:
        lost = self._group_sizes(f"{self._differences} where change = {DELETE}")
        # Nearly always, the rows that come have every group, and spare a look at all the others.
        for pair in (self.pair, replace(self.pair, narrowing=None)):
            if lost:
                kept = self._group_sizes(pair.source_rows)
                lost = {name: size for name, size in lost.items() if name not in kept}
        return lost

    def _group_sizes(self, rows: str) -> dict[str, int]:
        names = self.pair.names
        key = ", ".join(f"{names[c]} as {values.identifier(c.name)}" for c in self._layout.key)
        query = f"select {self.groups}, count(*) from (select {key} from {rows})"
        return dict(self.pair.rows(f"{query} group by 1"))
