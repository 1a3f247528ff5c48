"""Planning: read a table back, and diff it against its source in DuckDB. Nothing here writes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.changes import Changes
from tideline.delivery.databases.base import Change, Database, Packs
from tideline.delivery.extract import field_names, load
from tideline.delivery.layout import Layout
from tideline.delivery.schema import Column

DELETE, UPDATE, INSERT, DELETE_COPY = (f"{change.value}::tinyint" for change in Change)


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
    """What keyed and keyless planning share. `held` is the target's side, `wanted` the source's.

    In its SQL the columns are `c0`, `c1`, …, so no user's name can clash with one of its own.
    The temporary tables that outlive the planning start with `prefix`.
    """

    def __init__(
        self,
        duck: DuckDBPyConnection,
        database: Database,
        layout: Layout,
        prefix: str,
        check: Callable[[], None],
    ) -> None:
        self.layout = layout
        self._duck, self._database, self._prefix, self._check = duck, database, prefix, check
        self._names = {column: f"c{number}" for number, column in enumerate(layout.columns)}
        selected = ", ".join(f"{layout.expressions[c]} as {n}" for c, n in self._names.items())
        self._wanted = f"(select {selected} from {layout.source.relation})"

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

    def _store(self, name: str, query: str, order: str, probe: Column | None = None) -> Changes:
        query = f"select change, first_key, text from ({query}) order by {order}"
        return Changes.store(
            self._duck, self._database, self.layout, f"{self._prefix}_{name}", query, probe
        )

    def _rows(self, sql: str) -> list[Any]:
        self._check()
        return self._duck.execute(sql).fetchall()
