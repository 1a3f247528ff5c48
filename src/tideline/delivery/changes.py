"""A table's planned changes, kept in DuckDB in the order of writing, and their statements."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from tideline.delivery.databases.base import Change, Database, Statement
from tideline.delivery.layout import Layout
from tideline.delivery.schema import Column
from tideline.errors import TidelineError

PAGE_ROWS = 30_000
PAGE_BYTES = 16 << 20

Row = tuple[int, bytes]


@dataclass(frozen=True)
class Changes:
    """Each row of the table `name` holds a change, its first key value, and its SQL text."""

    duck: DuckDBPyConnection
    layout: Layout
    name: str
    counts: Counter[Change]
    byte_count: int = 0
    # The bytes of rows that one statement has room for.
    room: int = 0
    # The column that narrows a keyless delete.
    probe: Column | None = None

    @classmethod
    def store(
        cls,
        duck: DuckDBPyConnection,
        database: Database,
        layout: Layout,
        name: str,
        query: str,
        probe: Column | None = None,
    ) -> "Changes":
        duck.execute(f"create or replace temp table {name} as {query}")
        sizes = duck.execute(
            f"select change, count(*), sum(strlen(text)), max(strlen(text)) from {name} group by 1"
        ).fetchall()
        frame = sum(4 * len(column.name.encode()) + 130 for column in layout.columns) + 400
        room = database.max_statement_bytes - frame
        if (longest := max((row[3] for row in sizes), default=0)) > room:
            raise TidelineError(
                f"A row of {layout.table.name} takes {longest:,} bytes as SQL, more than"
                f" max_allowed_packet leaves ({room:,}). Nothing was written. Raise that setting."
            )
        counts = Counter({Change(row[0]): row[1] for row in sizes})
        return cls(duck, layout, name, counts, sum(row[2] for row in sizes), room, probe)

    def __len__(self) -> int:
        return self.counts.total()

    def pages(self) -> Iterator[list[Row]]:
        step = max(1, min(PAGE_ROWS, PAGE_BYTES * len(self) // max(self.byte_count, 1)))
        for start in range(0, len(self), step):
            yield self.duck.execute(
                f"select change, encode(text) from {self.name}"
                f" where rowid >= {start} and rowid < {start + step} order by rowid"
            ).fetchall()

    def first(self, change: Change, limit: int) -> list[Row]:
        return self.duck.execute(
            f"select change, encode(text) from {self.name}"
            f" where change = {change.value} order by rowid limit {limit}"
        ).fetchall()

    def first_key_at(self, position: int) -> str | None:
        found = self.duck.execute(
            f"select first_key::varchar from {self.name} where rowid = {position}"
        ).fetchall()
        return found[0][0] if found else None

    def statements(self, database: Database, rows: Sequence[Row]) -> list[Statement]:
        texts: list[list[bytes]] = [[] for _ in Change]
        for change, text in rows:
            texts[change].append(text)
        table, columns = self.layout.table, self.layout.columns
        key = [column.name for column in self.layout.key]
        statements = []
        for change, chosen in zip(Change, texts, strict=True):
            if not chosen:
                continue
            if change in (Change.INSERT, Change.UPDATE):
                # A new row is a plain insert: should its key clash, that fails and loses no row.
                update_by = key if change is Change.UPDATE else ()
                names = [column.name for column in columns]
                statements.append(database.insert(table.name, names, b",".join(chosen), update_by))
            elif key:
                statements.append(database.delete(table.name, key, b",".join(chosen)))
            else:
                has_copies = change is Change.DELETE_COPY
                statements += database.delete_rows(table, columns, self.probe, chosen, has_copies)
        return statements
