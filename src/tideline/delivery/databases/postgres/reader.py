"""Reading a table of PostgreSQL in statements that each stay short and small."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any

from tideline.delivery.databases.base import Pack, Packs, Reader, TooSlow
from tideline.delivery.databases.base.reader import NULL, RARE, USUAL
from tideline.delivery.databases.postgres.session import PostgresSession, TooLarge
from tideline.delivery.schema import Column, Kind, Table
from tideline.delivery.values import identifier, quoted

FIRST_ROWS, FIRST_PAGES = 2000, 16
SECONDS_PER_READ, BYTES_PER_READ = 0.25, 8 << 20
PLAIN_TEXT = re.compile(r"text|(var)?char(\(\d+\))?")
# A function takes 100 arguments at most.
FIELDS_PER_CALL = 99
# Where a row lies. A place can be reused, and each partition has its own, so it comes with the
# row's hash and its partition.
PLACE = Column("tideline_place", Kind.TEXT, "text")


def row_hash(table: str) -> str:
    return f"hashtextextended(row({table}.*)::text, 0)"


class PostgresReader(Reader):
    def __init__(self, session: PostgresSession) -> None:
        self._session, self._quote_table = session, session.names.quote_table

    def read(
        self, table: Table, columns: Sequence[Column], where: str = "true", keys: str = "true"
    ) -> Packs:
        return self._scan(table, columns, where).read(table, keys)

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        return self._scan(table, columns, where).read_at_once()

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        self._session.hold_snapshot([self._quote_table(table.name) for table in tables])

    def _scan(self, table: Table, columns: Sequence[Column], where: str) -> _Scan:
        bracketed = where if where == "true" else f"({where})"
        return _Scan(
            self._session,
            self._quote_table(table.name),
            columns,
            bracketed,
            self._session.names.rows_of(table),
        )


@dataclass
class _Step:
    """The size of the next piece, in rows or in pages, from the time and the bytes of the last."""

    size: int
    seconds: float
    _started: float = 0.0

    def start(self) -> int:
        self._started = time.monotonic()
        return self.size

    def end(self, packs: Sequence[Pack]) -> None:
        took = max(time.monotonic() - self._started, 1e-6)
        length = sum(len(pack.text) for pack in packs)
        self.size = max(
            1, int(self.size * min(4, self.seconds / took, BYTES_PER_READ / (length + 1)))
        )

    def shrinks(self) -> bool:
        self.size //= 4
        return bool(self.size)


@dataclass(frozen=True)
class _Scan:
    session: PostgresSession
    # The table as SQL names it.
    name: str
    columns: Sequence[Column]
    where: str
    rows: str

    def read(self, table: Table, keys: str) -> Packs:
        seconds = min(SECONDS_PER_READ, self.session.max_statement_seconds / 5)
        key = next((key for key in table.row_keys if key.is_exact and key.is_sorted), None)
        step = _Step(FIRST_ROWS, seconds)
        scan = self if keys == "true" else replace(self, where=f"({keys} and {self.where})")
        if self.where != "true" and self._has_index():
            yield from scan._by_cursor(step)
        elif key and not (table.has_cursor and self.session.has_snapshot):
            yield from self._by_key(key.columns, keys, step)
        elif table.has_cursor:
            yield from scan._by_page(_Step(FIRST_PAGES, seconds))
        else:
            yield from scan._by_cursor(step)

    def read_at_once(self) -> Packs:
        yield from self._piece(f"from {self.rows} where {self.where}")[0]

    def _has_index(self) -> bool:
        plan = self.session.query(f"explain select from {self.rows} where {self.where}")
        return not any("Seq Scan" in line for (line,) in plan)

    def _by_key(self, key: Sequence[str], within: str, step: _Step) -> Packs:
        """A row keeps its key while others write, so these pieces need no common snapshot."""
        order = ", ".join(f"{self.name}.{identifier(name)}" for name in key)
        kept = ", ".join(f"{self.name}.{identifier(name)} as k{n}" for n, name in enumerate(key))
        last = [f"concat((array_agg(k{n}))[count(*)])" for n in range(len(key))]
        lower = "true"
        while True:
            size = step.start()
            rows = (
                f", {kept}, {self.where} as is_chosen from {self.rows}"
                f" where {within} and {lower} order by {order} limit {size}"
            )
            try:
                packs, (count, *bound) = self._piece(
                    rows, ["count(*)", *last], self.where != "true"
                )
            except TooSlow, TooLarge:
                if not step.shrinks():
                    raise
                continue
            step.end(packs)
            yield from packs
            if count < size:
                return
            lower = f"({order}) > ({', '.join(map(quoted, bound))})"

    def _by_page(self, step: _Step) -> Packs:
        """The fastest way, but an update moves its row, so it takes one snapshot."""
        with self.session.snapshot(self.name):
            [(page_count,)] = self.session.query(
                f"select pg_relation_size({quoted(self.name)}) / current_setting('block_size')::int"
                f" from (select count(*) from {self.rows} where false) as locked"
            )
            start = 0
            while start < page_count:
                end = min(start + step.start(), page_count)
                try:
                    packs, _ = self._piece(
                        f"from {self.rows}"
                        f" where ctid >= '({start},0)' and ctid < '({end},0)' and {self.where}"
                    )
                except TooSlow, TooLarge:
                    if not step.shrinks():
                        raise
                    continue
                step.end(packs)
                yield from packs
                start = end

    def _by_cursor(self, step: _Step) -> Packs:
        """For views, partitions, and the few rows that an index finds."""
        with self.session.snapshot(self.name):
            fields = ", ".join(map(self._field, self.columns))
            self.session.query(
                "declare tideline_rows no scroll cursor for"
                f" select {fields} from {self.rows} where {self.where}"
            )
            while rows := self.session.query(f"fetch {step.start()} from tideline_rows"):
                pack = Pack.of_rows(rows)
                step.end([pack])
                yield pack
            self.session.query("close tideline_rows")

    def _piece(
        self, rows: str, more: Sequence[str] = (), is_filtered: bool = False
    ) -> tuple[list[Pack], Sequence[Any]]:
        """The rows as joined by the server, and `more` aggregates of them.

        `rows` is what follows the row's text in a query.
        """
        fields = [f"""coalesce({self._field(c)} collate "C", '{NULL}')""" for c in self.columns]
        chosen = " filter (where is_chosen)" * is_filtered
        for separators in USUAL, RARE:
            joined = fields
            while len(joined) > 1:
                groups = batched(joined, FIELDS_PER_CALL, strict=False)
                joined = [f"concat_ws('{separators.field}', {', '.join(one)})" for one in groups]
            parts = [f"count(*){chosen}", f"string_agg(tideline_text, '{separators.row}'){chosen}"]
            [(count, text, *others)] = self.session.attempt(
                f"select {', '.join([*parts, *more])}"
                f" from (select {joined[0]} as tideline_text {rows}) as piece"
            )
            if not count:
                return [], others
            if pack := Pack.of_text(text, separators, count, len(fields)):
                return [pack], others
        raise AssertionError("A value contains a random separator.")

    def _field(self, column: Column) -> str:
        value = identifier(column.name)
        if column == PLACE:
            return f"format('(%s,%L,%s)', tableoid, ctid, {row_hash(self.name)})"
        if column.kind is Kind.BINARY:
            return f"encode({value}, 'hex')"
        if column.declared == "boolean":
            return f"{value}::int::text"
        if column.kind is Kind.DATETIME:
            return f"{value}::timestamp::text"
        if column.kind is Kind.TEXT and not PLAIN_TEXT.fullmatch(column.declared):
            # For some types a cast to text is not how they print.
            return f"(case num_nulls({value}) when 0 then concat({value}) end)"
        return f"{value}::text"
