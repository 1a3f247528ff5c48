"""Planning for a table with a key."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tideline.delivery import values
from tideline.delivery.changes import Changes
from tideline.delivery.databases.base import Change
from tideline.delivery.plan import DELETE, INSERT, UPDATE, Plan, Planner
from tideline.delivery.schema import Column, Kind
from tideline.errors import TidelineError

SUSPECT_KEYS = 500


class KeyedPlanner(Planner):
    @property
    def _key(self) -> str:
        return ", ".join(self._names[column] for column in self.layout.key)

    @property
    def _first(self) -> str:
        return self._names[self.layout.key[0]]

    @property
    def _unwanted(self) -> str:
        return f"{self._prefix}_unwanted"

    def plan(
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
        if start_anywhere and found:
            [(start_key,)] = self._rows(
                f"select {self._first}::varchar from differences using sample 1"
            )
        changes = self._render(found, held_count, start_key)
        self._duck.execute("drop table differences; drop table if exists unsorted")
        return Plan(
            self.layout, changes, held_count, wanted_count, lost if groups else {}, unwanted_count
        )

    def unwanted_ids(self, limit: int) -> list[str]:
        """Literals for the ids of the sets that `prunable` may delete."""
        column = self.layout.key[0]
        literal = self._literal({column: self._names[column]})
        return [
            row[0]
            for row in self._rows(f"select distinct {literal} from {self._unwanted} limit {limit}")
        ]

    def prunable(self, ids_in_use: str) -> Changes:
        """Deletes for the unwanted sets whose id the query `ids_in_use` does not give."""
        rows = f"{self._unwanted} anti join ({ids_in_use}) as used (id) on {self._first} = used.id"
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
        self._duck.execute(f"""
            create or replace temp table differences as
            select
                {self._key},
                case
                    when wanted.{self._first} is null then {DELETE}
                    when held.{self._first} is null then {INSERT}
                    else {UPDATE}
                end as change
            from (
                select {self._key}, {fingerprint(self._names)} as fingerprint from {self._wanted}
            ) as wanted
            full join held using ({self._key})
            where
                wanted.{self._first} is null
                or held.{self._first} is null
                or wanted.fingerprint is distinct from held.fingerprint;

            drop table held
        """)
        return count

    def _render(self, found: Counter[int], held_count: int, start_key: str | None) -> Changes:
        if not found:
            return Changes(self._duck, self.layout, "", Counter())
        query = self._deletes(f"differences where change = {DELETE}")
        if found[Change.INSERT] or found[Change.UPDATE]:
            changed = f"(from differences where change != {DELETE})"
            rows = f"{self._wanted} join {changed} using ({self._key})"
            if not held_count:
                rows = f"(select *, {INSERT} as change from {self._wanted})"
            query += f"""
                union all
                select change, {self._first}, {self._literal(self._names)}, {self._key} from {rows}
            """
        if held_count:
            # Two steps, because a large join and a large sort together can exhaust the memory.
            self._duck.execute(f"create or replace temp table unsorted as {query}")
            query = "from unsorted"
        order = ["change"] if self.layout.can_clash else []
        if start_key is not None:
            # Go on where the last run ran out of time, and wrap around.
            key_type = values.comparable_type(self.layout.key[0])
            order.append(f"{self._first} < try_cast({values.quoted(start_key)} as {key_type})")
        return self._store("changes", query, order=", ".join([*order, self._key]))

    def _deletes(self, rows: str) -> str:
        key = {column: self._names[column] for column in self.layout.key}
        return (
            f"select {DELETE} as change, {self._first} as first_key,"
            f" {self._literal(key)} as text, {self._key} from {rows}"
        )

    def _set_aside_unwanted(self) -> int:
        is_unwanted = (
            f"change = {DELETE} and {self._first} not in (select {self._first} from {self._wanted})"
        )
        self._duck.execute(
            f"create or replace temp table {self._unwanted} as from differences where {is_unwanted}"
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

    def _digest(self, named: Mapping[Column, str]) -> str:
        return f"md5_number({self._literal(named)})"
