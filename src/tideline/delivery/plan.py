"""Planning: read a table back, and diff it against its source in DuckDB. Nothing here writes."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.changes import Changes
from tideline.delivery.databases.base import Change, Database, Packs
from tideline.delivery.extract import field_names, load
from tideline.delivery.layout import Layout
from tideline.delivery.schema import Column, Kind
from tideline.errors import TidelineError

DELETE, UPDATE, INSERT, DELETE_COPY = (f"{change.value}::tinyint" for change in Change)
SUSPECT_KEYS = 500


@dataclass(frozen=True)
class Plan:
    layout: Layout
    changes: Changes
    held_count: int
    wanted_count: int
    # Groups of rows that the table has and the source lacks entirely, with their sizes.
    lost_groups: Mapping[str, int]
    # Rows of sets that the source no longer has. They wait until no parent points to them.
    unwanted_count: int = 0


class Planner:
    """Plans one table. Its temporary tables start with `prefix`."""

    def __init__(
        self,
        duck: DuckDBPyConnection,
        database: Database,
        layout: Layout,
        prefix: str,
        check: Callable[[], None],
    ) -> None:
        self.layout = layout
        self.unwanted = f"{prefix}_unwanted"
        self._duck, self._database, self._prefix, self._check = duck, database, prefix, check
        self._names = {column: f"c{number}" for number, column in enumerate(layout.columns)}
        self._key = ", ".join(self._names[column] for column in layout.key)
        selected = ", ".join(f"{layout.expressions[c]} as {n}" for c, n in self._names.items())
        self._wanted = f"(select {selected} from {layout.source.relation})"

    def keyed(
        self,
        compared: Sequence[Column] | None,
        *,
        is_set: bool = False,
        groups: str | None = None,
        start_key: str | None = None,
        start_anywhere: bool = False,
    ) -> Plan:
        """Diff by key and by the `compared` columns, or by all of them for None."""
        held_count = self._find_differences(compared)
        wanted_groups = self._group_sizes(self._wanted, groups)
        wanted_count = sum(wanted_groups.values())
        found = Counter(dict(self._rows("select change, count(*) from differences group by 1")))
        self._require_unique_key(
            held_count + found[Change.INSERT] - found[Change.DELETE] == wanted_count
        )
        if self.layout.can_clash and found[Change.INSERT]:
            self._require_distinct_to_table()
        removed = self._group_sizes(f"(from differences where change = {DELETE})", groups)
        lost = {name: size for name, size in removed.items() if name not in wanted_groups}

        unwanted_count = self._set_aside_unwanted() if is_set and found[Change.DELETE] else 0
        first = self._names[self.layout.key[0]]
        if start_anywhere and found:
            [(start_key,)] = self._rows(f"select {first}::varchar from differences using sample 1")
        changes = self._render(found, held_count, start_key)
        self._duck.execute("drop table differences")
        return Plan(
            self.layout, changes, held_count, wanted_count, lost if groups else {}, unwanted_count
        )

    def keyless(self) -> Plan:
        """Diff as multisets. Every insert comes first, so that a changed row is never missing."""
        columns = [*self.layout.columns, *self._database.hidden_columns]
        fields = field_names(columns)
        held_count = self._read_back(columns, "*")
        names = self._names.values()
        row = ", ".join(names)
        held_row = ", ".join(
            f"{value} as {self._names[c]}" for c, value in self._held_values(columns).items()
        )
        self._duck.execute(f"""
            create or replace temp table differences as
            select {row}, count(is_held) as copies, count(*) - 2 * count(is_held) as missing
            from (
                select {held_row}, true as is_held from held
                union all
                select *, null from {self._wanted}
            )
            group by {row}
            having missing != 0
        """)
        [(gain,)] = self._rows("select coalesce(sum(missing), 0) from differences")
        probe = self._most_telling()
        is_same = " and ".join(f"held.{n} is not distinct from surplus.{n}" for n in names)
        query = f"""
            select {INSERT} as change, null as first_key, {self._literal(self._names)} as text
            from (select *, unnest(range(missing)) from differences where missing > 0)
            union all
            select
                if(copies > 1, {DELETE_COPY}, {DELETE}),
                null,
                {self._database.row_handle(fields, probe)}
            from (
                select held.*, copies
                from (select *, {held_row} from held) as held
                join (select *, rowid as id from differences where missing < 0) as surplus
                    on {is_same}
                qualify row_number() over (partition by id) <= -missing
            )
        """
        changes = self._store("changes", query, f"change != {INSERT}, change, text", probe)
        self._duck.execute("drop table held; drop table differences")
        return Plan(self.layout, changes, held_count, held_count + gain, {})

    def unwanted_ids(self, limit: int) -> list[str]:
        """Literals for the ids of the sets that `prunable` may delete."""
        column = self.layout.key[0]
        literal = self._literal({column: self._names[column]})
        return [
            row[0]
            for row in self._rows(f"select distinct {literal} from {self.unwanted} limit {limit}")
        ]

    def prunable(self, ids_in_use: str) -> Changes:
        """Deletes for the unwanted sets whose id the query `ids_in_use` does not give."""
        first = self._names[self.layout.key[0]]
        rows = f"{self.unwanted} anti join ({ids_in_use}) as used (id) on {first} = used.id"
        return self._store("pruned", self._deletes(rows), order=self._key)

    def _find_differences(self, compared: Sequence[Column] | None) -> int:
        """Fill `differences` with the key and change of each row that differs; count the table."""
        key = self.layout.key
        others = [
            c for c in (self.layout.columns if compared is None else compared) if c not in key
        ]
        held = self._held_values([*key, *others])

        def fingerprint(named: Mapping[Column, str]) -> str:
            if len(others) > 1:
                return self._digest({column: named[column] for column in others})
            return named[others[0]] if others else "true"

        held_key = ", ".join(f"{held[column]} as {self._names[column]}" for column in key)
        count = self._read_back([*key, *others], f"{held_key}, {fingerprint(held)} as fingerprint")
        first = self._names[key[0]]
        self._duck.execute(f"""
            create or replace temp table differences as
            select
                {self._key},
                case
                    when wanted.{first} is null then {DELETE}
                    when held.{first} is null then {INSERT}
                    else {UPDATE}
                end as change
            from (
                select {self._key}, {fingerprint(self._names)} as fingerprint from {self._wanted}
            ) as wanted
            full join held using ({self._key})
            where
                wanted.{first} is null
                or held.{first} is null
                or wanted.fingerprint is distinct from held.fingerprint;

            drop table held
        """)
        return count

    def _render(self, found: Counter[int], held_count: int, start_key: str | None) -> Changes:
        if not found:
            return Changes(self._duck, self.layout, "", Counter())
        first = self._names[self.layout.key[0]]
        query = self._deletes(f"differences where change = {DELETE}")
        if found[Change.INSERT] or found[Change.UPDATE]:
            changed = f"(from differences where change != {DELETE})"
            rows = f"{self._wanted} join {changed} using ({self._key})"
            if not held_count:
                rows = f"(select *, {INSERT} as change from {self._wanted})"
            query += f"""
                union all
                select change, {first}, {self._literal(self._names)}, {self._key} from {rows}
            """
        order = ["change"] if self.layout.can_clash else []
        if start_key is not None:
            # Go on where the last run ran out of time, and wrap around.
            key_type = values.comparable_type(self.layout.key[0])
            order.append(f"{first} < try_cast({values.quoted(start_key)} as {key_type})")
        return self._store("changes", query, order=", ".join([*order, self._key]))

    def _deletes(self, rows: str) -> str:
        key = {column: self._names[column] for column in self.layout.key}
        return (
            f"select {DELETE} as change, {self._names[self.layout.key[0]]} as first_key,"
            f" {self._literal(key)} as text, {self._key} from {rows}"
        )

    def _set_aside_unwanted(self) -> int:
        first = self._names[self.layout.key[0]]
        is_unwanted = f"change = {DELETE} and {first} not in (select {first} from {self._wanted})"
        self._duck.execute(
            f"create or replace temp table {self.unwanted} as from differences where {is_unwanted}"
        )
        return int(self._rows(f"delete from differences where {is_unwanted}")[0][0])

    def _require_unique_key(self, counts_add_up: bool) -> None:
        # A repeat of a key that the table has upsets the counts, so only new keys need grouping.
        rows = f"differences where change = {INSERT}" if counts_add_up else self._wanted
        repeated = self._rows(
            f"select {self._key} from {rows} group by all having count(*) > 1 limit 1"
        )
        if repeated:
            raise TidelineError(
                f"The source of {self.layout.table.name} has several rows for the key"
                f" {', '.join(map(repr, repeated[0]))}. Nothing was written. Make the key unique."
            )

    def _require_distinct_to_table(self) -> None:
        """Ask the database about keys that look alike. Any that this misses fail their insert."""
        key = {column: self._names[column] for column in self.layout.key}
        folded = ", ".join(
            f"lower(strip_accents(rtrim({name})))" if column.kind is Kind.TEXT else name
            for column, name in key.items()
        )
        literals = ", ".join(self._literal({column: name}) for column, name in key.items())
        suspects = self._rows(
            f"select {literals} from {self._wanted}"
            f" qualify count(*) over (partition by {folded}) > 1"
            f" order by {folded} limit {SUSPECT_KEYS}"
        )
        if suspects and (clash := self._database.colliding(self.layout.key, suspects)):
            raise TidelineError(
                f"The source has several keys that collide under the collation of"
                f" {self.layout.table.name}, such as {clash}. Nothing was written. Merge them in"
                " the source, or give the column a binary collation."
            )

    def _group_sizes(self, rows: str, groups: str | None) -> dict[str, int]:
        key = ", ".join(f"{self._names[c]} as {values.identifier(c.name)}" for c in self.layout.key)
        return dict(
            self._rows(
                f"select {groups or 'null'}, count(*) from (select {key} from {rows}) group by 1"
            )
        )

    def _most_telling(self) -> Column | None:
        """The short column that varies most among the rows that differ."""
        candidates = [
            column
            for column in self.layout.columns
            if column.type_name.endswith(("int", "char")) and (column.max_characters or 0) <= 255
        ]
        if not candidates:
            return None
        counts = ", ".join(f"approx_count_distinct({self._names[column]})" for column in candidates)
        [distinct] = self._rows(f"select {counts} from differences")
        # Comparing integers costs the server less than comparing text.
        scores = [
            n * (4 if c.kind is Kind.INTEGER else 1)
            for c, n in zip(candidates, distinct, strict=True)
        ]
        return candidates[scores.index(max(scores))]

    def _read_back(self, columns: Sequence[Column], selected: str) -> int:
        count = load(self._duck, "held", columns, selected, self._packs(columns), self._check)
        self.layout.source.wait_for_rows()
        return count

    def _packs(self, columns: Sequence[Column]) -> Packs:
        present = [column for column in columns if column not in self.layout.added]
        if not self.layout.is_new:
            for pack in self._database.read(self.layout.table, present):
                yield pack.with_nulls([column in self.layout.added for column in columns])

    def _held_values(self, columns: Iterable[Column]) -> dict[Column, str]:
        fields = field_names(list(columns)).items()
        return {c: values.from_database(c, field) for c, field in fields if c in self._names}

    def _literal(self, named: Mapping[Column, str]) -> str:
        spelled = (", ".join(self._database.literal_parts(c, value)) for c, value in named.items())
        return "concat('(', " + ", ',', ".join(spelled) + ", ')')"

    def _digest(self, named: Mapping[Column, str]) -> str:
        return f"md5_number({self._literal(named)})"

    def _store(self, name: str, query: str, order: str, probe: Column | None = None) -> Changes:
        query = f"select change, first_key, text from ({query}) order by {order}"
        return Changes.store(
            self._duck, self._database, self.layout, f"{self._prefix}_{name}", query, probe
        )

    def _rows(self, sql: str) -> list[Any]:
        self._check()
        return self._duck.execute(sql).fetchall()
