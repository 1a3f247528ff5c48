"""A table and its source as DuckDB sees them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.compare import halves
from tideline.delivery.compare.download import field_names, load
from tideline.delivery.databases.base import Change, Database, Packs
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.request import Day
from tideline.delivery.schema import Column

DELETE, UPDATE, INSERT, DELETE_COPY = (f"{change.value}::tinyint" for change in Change)
# Row ids are unique across the tables of a delivery: each table has this many.
IDS_PER_TABLE = 1 << 40
# The most values that one question to the database lists.
ASKED_ROWS, ASKED_BYTES = 5000, 16 << 20

Batches = Iterable[list[bytes]]


@dataclass(frozen=True)
class Narrowing:
    """The rows of both sides that may differ, and the number of the others."""

    # With the source's columns.
    relation: str
    # With comparable values.
    target_rows: str
    equal_count: int
    # Gives some columns of the rows that were passed over, as comparable values. That is slow.
    equal_rows: Callable[[Sequence[Column]], str] | None = None
    # The day that the table holds, if that is how the others are known to be equal.
    day: Day | None = None


@dataclass(frozen=True)
class TablePair:
    """In its SQL the columns are `c0`, `c1`, …, so no user's name can clash with one of its own.

    The old values of the ordering columns are `h0`, `h1`, …. Where there are any, planning leaves
    the table `changed`, with an `id`, a `change` and both kinds of value for each row, and the
    view `pairs`, which also has the unchanged rows, with no `change`.
    """

    duck: DuckDBPyConnection
    database: Database
    layout: Layout
    # The table's place in its delivery.
    number: int
    check: Callable[[], None]
    # Where there is a hurry: gives a second connection, if the server grants it.
    connect_again: Callable[[], Database | None] | None
    narrowing: Narrowing | None = None

    @cached_property
    def names(self) -> dict[Column, str]:
        return {column: f"c{number}" for number, column in enumerate(self.layout.columns)}

    @cached_property
    def old_names(self) -> dict[Column, str]:
        return {column: f"h{number}" for number, column in enumerate(self.layout.ordering_columns)}

    @cached_property
    def new_names(self) -> dict[Column, str]:
        """A column that is left to the server keeps its old value."""
        return self.old_names | self.names

    @property
    def relation(self) -> str:
        return (self.narrowing or self.layout.source).relation

    @property
    def source_rows(self) -> str:
        return self.comparable(self.relation)

    def comparable(self, relation: str) -> str:
        return f"(select {self.aliased(self.layout.expressions)} from {relation})"

    def source_rows_for(self, keys: str) -> str:
        """The source's rows for a relation of keys. No other row has its values converted."""
        expressions = self.layout.expressions
        is_chosen = self.is_among(expressions, keys)
        return f"(select {self.aliased(expressions)} from {self.relation} where {is_chosen})"

    def is_among(self, named: Mapping[Column, str], keys: str) -> str:
        """Whether a row's key is in a relation of keys.

        Given a plain join, DuckDB may underrate a view and keep its wide rows in memory instead.
        """
        first, *others = key = self.layout.key
        ours, theirs = (
            f"struct_pack({', '.join(f'{self.names[c]} := {one[c]}' for c in key)})"
            if others or first.nullable
            else one[first]
            for one in (named, self.names)
        )
        return f"coalesce({ours} in (select {theirs} from {keys}), false)"

    @property
    def key(self) -> str:
        return ", ".join(self.names[column] for column in self.layout.key)

    @property
    def first_id(self) -> int:
        return self.number * IDS_PER_TABLE

    def temp(self, name: str) -> str:
        """The name for a temporary table that outlives the planning of this table."""
        return f"t{self.number}_{name}"

    def aliased(
        self, named: Mapping[Column, str], names: Mapping[Column, str] | None = None
    ) -> str:
        chosen = self.names if names is None else names
        return ", ".join(f"{value} as {chosen[c]}" for c, value in named.items() if c in chosen)

    def same_key(self, one: str, other: str) -> str:
        return " and ".join(
            f"{one}.{self.names[c]} {'is not distinct from' if c.nullable else '='}"
            f" {other}.{self.names[c]}"
            for c in self.layout.key
        )

    def has_moved(self, columns: Iterable[Column]) -> str:
        """The condition for rows of `changed` that come, go, or change one of these columns."""
        moves = (f"{self.old_names[c]} is distinct from {self.new_names[c]}" for c in columns)
        return f"({' or '.join([f'change != {UPDATE}', *moves])})"

    def target_values(self, columns: Sequence[Column]) -> dict[Column, str]:
        """The comparable values of these columns, for the `selected` of `read_back`."""
        return {
            column: values.held(column, field) for column, field in field_names(columns).items()
        }

    def read_back(self, into: str, columns: Sequence[Column], selected: str) -> int:
        count = load(self.duck, into, columns, selected, self.read(columns), self.check)
        self.layout.source.wait_for_rows()
        return count

    def read(
        self, columns: Sequence[Column], where: str | None = None, keys: Batches | None = None
    ) -> Packs:
        """The table's rows that the delivery is about, or those that meet `where`.

        With `keys`, only those whose key is in one of these batches.
        """
        layout, where = self.layout, where or self.layout.where or "true"
        if layout.is_new:
            return
        present = [column for column in columns if column not in layout.added]
        packs = (
            self._read_keys(present, where, keys)
            if keys is not None
            else self._read_all(present, where)
        )
        places = tuple(present.index(c) + 1 if c in present else 0 for c in columns)
        with closing(packs):
            for pack in packs:
                yield replace(pack, places=places) if layout.added else pack

    def _read_all(self, columns: Sequence[Column], where: str) -> Packs:
        table, reader = self.layout.table, self.database.reader
        is_low = self.connect_again and self._lower_half(len(columns))
        if not (is_low and self.connect_again and (other := self.connect_again())):
            yield from reader.read(table, columns, where)
            return
        with other:
            yield from halves.side_by_side(
                reader.read(table, columns, where, is_low),
                other.reader.read(table, columns, where, f"not ({is_low})"),
            )

    def _lower_half(self, width: int) -> str | None:
        """A range of the key with about half of a large table's rows, going by the source's."""
        source, column = self.layout.source, halves.column_to_halve_by(self.layout)
        # A source that is a table is still being read, over a connection of its own.
        if not column or source.original:
            return None
        [(count,)] = self.rows(f"select count(*) from {source.relation}")
        table = self.database.statements.quote_table(self.layout.table.name)
        has_rows = f"select 1 from {table} limit 1"
        if count * width < halves.LEAST_VALUES or not self.database.session.query(has_rows):
            return None
        sample = self.comparable(f"(from {source.relation} using sample 1000 rows)")
        [(middle,)] = self.rows(
            f"select {self.literal([(column, 'middle')])}"
            f" from (select quantile_disc({self.names[column]}, 0.5) as middle from {sample})"
        )
        return f"{self.database.statements.quote(column.name)} < {middle}"

    def _read_keys(self, columns: Sequence[Column], where: str, keys: Batches) -> Packs:
        database, table, key = self.database, self.layout.table, self.layout.key
        name, names = database.statements.quote_table(table.name), [column.name for column in key]
        for batch in keys:
            is_listed = database.statements.is_one_of(name, names, b",".join(batch)).decode()
            yield from database.reader.read_few(table, columns, f"{is_listed} and {where}")

    def key_batches(self, keys: str) -> Batches:
        """The keys of a DuckDB relation, for `read`. They use `duck` as they are taken."""
        literal = self.literal_of(self.layout.key)
        return self.in_batches(f"select {literal} from {keys} order by {self.key}")

    def literal(self, named: Iterable[tuple[Column, str]], brackets: str = "()") -> str:
        """SQL that spells these values for the database."""
        spelled = (
            ", ".join(self.database.statements.literal_parts(c, value)) for c, value in named
        )
        return f"concat('{brackets[:1]}', " + ", ',', ".join(spelled) + f", '{brackets[1:]}')"

    def literal_list(self, named: Mapping[Column, str]) -> str:
        return f"[{', '.join(self.literal([one], brackets='') for one in named.items())}]"

    def literal_of(self, columns: Iterable[Column]) -> str:
        return self.literal((column, self.names[column]) for column in columns)

    def in_batches(self, query: str) -> Iterator[list[bytes]]:
        """The texts that a query gives, as many at a time as suit one statement."""
        self.create("asked", f"select encode(text) as text from ({query}) as given (text)")
        [(count, longest)] = self.rows("select count(*), max(octet_length(text)) from asked")
        room = min(ASKED_BYTES, self.database.session.max_statement_bytes // 2)
        step = max(1, min(ASKED_ROWS, room // ((longest or 0) + 4)))
        for start in range(0, count, step):
            rows = f"asked where rowid >= {start} and rowid < {start + step}"
            yield [row[0] for row in self.rows(f"select text from {rows}")]

    def create(self, name: str, query: str) -> int:
        return int(self.rows(f"create or replace temp table {name} as {query}")[0][0])

    def rows(self, sql: str) -> list[Any]:
        self.check()
        return self.duck.execute(sql).fetchall()
