"""Planning for a table with no key."""

from tideline.delivery.extract import field_names
from tideline.delivery.plan import DELETE, DELETE_COPY, INSERT, Plan, Planner
from tideline.delivery.schema import Column, Kind


class KeylessPlanner(Planner):
    def plan(self) -> Plan:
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
