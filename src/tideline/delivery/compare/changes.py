"""Planned changes, kept in DuckDB in the order of writing, and the statements that make them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice, takewhile
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery.databases.base import Change, Database, Statement
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.inspect.mark_and_stamp import is_flag
from tideline.delivery.schema import Column
from tideline.errors import TidelineError

PAGE_ROWS = 30_000
PAGE_BYTES = 16 << 20
BATCH_BYTES = 4 << 20
# What a row adds to a statement besides its text: a comma, and a keyword or quotes.
ROW_OVERHEAD = 4

# The number of an action and the text for it. Where order matters, also the row's stage, and
# whether the next row must be in the same transaction.
Row = tuple[Any, ...]


@dataclass(frozen=True)
class Action:
    """One way to write rows of one table."""

    layout: Layout
    # None if each text is a whole statement.
    change: Change | None
    # The change that a row counts as. None for a row that is only moved out of the way, or back.
    counted: Change | None
    # The columns that the text has values for, where they are not the usual ones.
    columns: tuple[Column, ...] | None = None
    # The column that narrows the search for a row without a key.
    probe: Column | None = None
    # Whether it is an update of `columns` in rows whose other columns are right already.
    is_patch: bool = False

    @classmethod
    def usual(cls, layout: Layout, probe: Column | None = None) -> list[Action]:
        """An action for each change, under that change's number."""
        actions = [cls(layout, change, change, probe=probe) for change in Change]
        if layout.mark:
            actions[Change.DELETE] = cls(layout, Change.UPDATE, Change.DELETE, columns=())
        return actions

    @property
    def is_by_handle(self) -> bool:
        is_delete = self.change in (Change.DELETE, Change.DELETE_COPY)
        return is_delete and self.layout.is_multiset and self.columns is None

    @property
    def is_scan(self) -> bool:
        return self.change is not Change.INSERT and (self.is_by_handle or self.layout.is_scanned)

    def statements(self, database: Database, texts: Sequence[bytes]) -> list[Statement]:
        layout, table, sql = self.layout, self.layout.table, database.statements
        if self.change is None:
            return [Statement(text) for text in texts]
        if self.change not in (Change.INSERT, Change.UPDATE):
            return self._deletes(database, texts)
        is_whole, is_insert = self.columns is None, self.change is Change.INSERT
        if is_whole and (records := layout.records(database)):
            if is_insert:
                return [records.insert(layout.columns, texts)]
            return [records.update(layout.key, layout.updated, texts)]

        if filled := self._mark_and_stamp(database):
            ending = f",{','.join(filled.values())})".encode()
            texts = [text[:-1] + ending for text in texts]
        if is_insert or (is_whole and layout.upserts):
            names = [column.name for column in (*(self.columns or layout.columns), *filled)]
            # A plain insert, should its key clash, fails and loses no row.
            key = [] if is_insert else [column.name for column in layout.key]
            return [sql.insert(table.name, names, b",".join(texts), key, layout.has_inexact_key)]
        columns = (*(layout.updated if self.columns is None else self.columns), *filled)
        if self.is_patch and layout.upserts:
            return sql.patch(table, layout.key, columns, texts)
        return sql.update(table, layout.key, columns, texts, layout.kept_blank)

    def _mark_and_stamp(self, database: Database) -> dict[Column, str]:
        """SQL for the values that follow each row's own. The server's clock gives the times."""
        mark, stamp, filled = self.layout.mark, self.layout.stamp, {}
        if mark and self.counted is Change.DELETE:
            filled[mark] = "true" if is_flag(mark) else database.statements.now(mark)
        if stamp and self.counted is not None:
            filled[stamp] = database.statements.now(stamp)
        return filled

    def _deletes(self, database: Database, texts: Sequence[bytes]) -> list[Statement]:
        layout, table, sql = self.layout, self.layout.table, database.statements
        if self.is_by_handle:
            has_copies = self.change is Change.DELETE_COPY
            return sql.delete_rows(table, layout.columns, self.probe, texts, has_copies)
        if layout.has_row_key and not layout.protected:
            return [sql.delete(table.name, [c.name for c in layout.key], b",".join(texts))]
        return sql.delete_matching(table, layout.key, texts, self._is_childless(database))

    def _is_childless(self, database: Database) -> str:
        """Keeps a row that gained a child after the planning, which then starts again."""
        quote, conditions = database.statements.quote, []
        table = database.statements.quote_table(self.layout.table.name)
        for key in self.layout.protected:
            points_here = " and ".join(
                f"{table}.{quote(theirs)} = tideline_child.{quote(ours)}"
                for ours, theirs in zip(key.columns, key.referenced, strict=True)
            )
            is_free = (
                f"not exists (select 1 from {key.child_sql} as tideline_child where {points_here})"
            )
            conditions.append(
                f"({key.partition.sql} is null or {is_free})" if key.partition else is_free
            )
        return " and ".join(conditions) or "true"


@dataclass(frozen=True)
class Changes:
    """Each row of the table `name` holds an `action`, a `first_key` and the `text` for its SQL."""

    duck: DuckDBPyConnection
    name: str
    actions: Sequence[Action]
    # The rows of each action, by its number.
    counts: Counter[int]
    byte_count: int = 0
    # The bytes of rows that one statement has room for.
    room: int = 0
    # Whether the rows also have a `stage`, within which their order is free, and `joins_next`.
    is_staged: bool = False

    @classmethod
    def store(
        cls,
        duck: DuckDBPyConnection,
        database: Database,
        name: str,
        actions: Sequence[Action],
        query: str,
        is_staged: bool = False,
    ) -> Changes:
        duck.execute(f"create or replace temp table {name} as {query}")
        sizes = duck.execute(
            f"select action, count(*), sum(strlen(text)), max(strlen(text)) from {name} group by 1"
        ).fetchall()
        room = database.session.max_statement_bytes - max(
            _frame(action.layout) for action in actions
        )
        for action, _, _, longest in sizes:
            if longest > room:
                raise TidelineError(
                    f"A row of {actions[action].layout.table.name} takes {longest:,} bytes as SQL,"
                    f" more than max_allowed_packet leaves ({room:,}). Nothing was written. Raise"
                    " that setting."
                )
        counts = Counter({row[0]: row[1] for row in sizes})
        return cls(duck, name, actions, counts, sum(row[2] for row in sizes), room, is_staged)

    def __len__(self) -> int:
        return self.counts.total()

    def _pages(self) -> Iterator[list[Row]]:
        step = max(1, min(PAGE_ROWS, PAGE_BYTES * len(self) // max(self.byte_count, 1)))
        for start in range(0, len(self), step):
            yield self._rows(f"where rowid >= {start} and rowid < {start + step} order by rowid")

    def batches(self, next_size: Callable[[], int], scan_size: int) -> Iterator[list[Row]]:
        """The rows of each transaction in turn."""
        rows = chain.from_iterable(self._pages())
        scans = {number for number in self.counts if self.actions[number].is_scan}
        waiting: list[Row] = []
        while waiting := waiting or list(islice(rows, 1)):
            action = waiting[0][0]
            size = scan_size if action in scans else next_size()
            waiting += islice(rows, max(0, size - len(waiting)))
            batch = waiting[:size]
            if scans:
                batch = list(takewhile(lambda row: row[0] == action, batch))  # noqa: B023
            size = fitting([*map(itemgetter(1), batch)], min(self.room, BATCH_BYTES))
            while self.is_staged and waiting[size - 1][3]:  # A cycle is never cut in two.
                size += 1
                waiting += islice(rows, max(0, size - len(waiting)))
            yield waiting[:size]
            waiting = waiting[size:]

    def first(self, limit: int) -> list[Row]:
        """The first rows of each action."""
        place = "row_number() over (partition by action order by rowid)"
        return self._rows(
            f"where rowid in (select rowid from {self.name} qualify {place} <= {limit})"
            " order by rowid"
        )

    def first_key_at(self, position: int) -> str | None:
        found = self.duck.execute(
            f"select first_key::varchar from {self.name} where rowid = {position}"
        ).fetchall()
        return found[0][0] if found else None

    def statements(self, database: Database, rows: Sequence[Row]) -> list[Statement]:
        statements = []
        stages = groupby(rows, itemgetter(2)) if self.is_staged else [(0, iter(rows))]
        for _, stage in stages:
            texts = defaultdict(list)
            for row in stage:
                texts[row[0]].append(row[1])
            for action, waiting in sorted(texts.items()):
                while waiting:
                    count = fitting(waiting, self.room)
                    statements += self.actions[action].statements(database, waiting[:count])
                    waiting = waiting[count:]
        return statements

    def _rows(self, clauses: str) -> list[Row]:
        fields = "action, encode(text)" + ", stage, joins_next" * self.is_staged
        return self.duck.execute(f"select {fields} from {self.name} {clauses}").fetchall()


def fitting(texts: Sequence[bytes], room: int) -> int:
    """How many of the first texts fit into so many bytes; at least one."""
    if sum(map(len, texts)) + ROW_OVERHEAD * len(texts) <= room:
        return len(texts)
    ends = accumulate(len(text) + ROW_OVERHEAD for text in texts)
    return max(1, sum(1 for _ in takewhile(room.__ge__, ends)))


def _frame(layout: Layout) -> int:
    """The most that a statement takes besides its rows."""
    name = len(layout.table.name.encode())
    columns = sum(4 * len(c.name.encode()) + name + 130 for c in layout.table.columns)
    return columns + 400 * (1 + len(layout.key) + len(layout.protected))
