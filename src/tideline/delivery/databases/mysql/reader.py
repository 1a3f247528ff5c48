"""Reading a table of MariaDB or MySQL in statements that each stay short."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from tideline.delivery import values
from tideline.delivery.databases.base import Pack, Packs, Reader, TooSlow
from tideline.delivery.databases.base.reader import NULL, USUAL
from tideline.delivery.databases.mysql.catalog import quote
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.schema import Column, Kind, Table

# A read of this many values takes about a tenth of this time.
VALUES_PER_READ, SECONDS_PER_READ = 400_000, 2
# Where time is not limited, a table with no key is packed at once up to this many reads.
READS_IN_ONE = 4
BYTES_PER_STREAMED_PACK = 4 << 20
NUMBER_LENGTH = 80


class MySqlReader(Reader):
    def __init__(self, session: MySqlSession) -> None:
        max_seconds = session.max_statement_seconds
        self._session, self._is_limited = session, math.isfinite(max_seconds)
        self._value_count = VALUES_PER_READ * min(1, max_seconds / SECONDS_PER_READ)

    def read(
        self, table: Table, columns: Sequence[Column], where: str = "true", keys: str = "true"
    ) -> Packs:
        for key in table.row_keys:
            if not any(part.prefix for part in key.parts):
                return self._by_key(table, table.named(key.columns), columns, where, keys)
        where = where if keys == "true" else f"{keys} and ({where})"
        row_count = self._row_count(columns)
        few = row_count * (1 if self._is_limited else READS_IN_ONE)
        beyond = f"select 1 from {quote(table.name)} limit 1 offset {few}"
        if table.has_cursor and self._session.query(beyond):
            if where == "true" and all(map(self._prints_exactly, columns)):
                return self._by_cursor(table, columns, row_count)
            if self._is_limited:
                return self._by_offset(table, columns, where, row_count)
        return self.read_few(table, columns, where)

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        yield from self._piece(columns, f"from {quote(table.name)} where {where}")

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        self._session.query("set session transaction isolation level repeatable read")
        self._session.query("start transaction with consistent snapshot, read only")

    def printed(self, column: Column, value: str) -> str:
        if column.kind in (Kind.DATETIME, Kind.TIME):
            return values.with_places(column, value)
        if column.kind is Kind.FLOAT:  # `field` reads it as a double.
            column = replace(column, kind=Kind.DOUBLE)
        if column.kind is Kind.DOUBLE and not self._session.is_mariadb:
            return f"({value})::varchar"  # It comes through JSON, which keeps the .0 of 1.0.
        return super().printed(column, value)

    def _piece(self, columns: Sequence[Column], rows: str) -> Iterator[Pack]:
        packs = self._packed(columns, rows)
        return self._streamed(columns, rows) if packs is None else iter(packs)

    def _row_count(self, columns: Sequence[Column]) -> int:
        return max(1, int(self._value_count / len(columns)))

    def _by_key(
        self,
        table: Table,
        key: Sequence[Column],
        columns: Sequence[Column],
        where: str,
        within: str,
    ) -> Packs:
        """In ranges of the key, which shrink when the server finds one too slow."""
        row_count = self._row_count(columns)
        lower: str | None = within
        while lower:
            try:
                beyond = self._beyond(table, key, lower, row_count)
                keys = f"{lower} and not {beyond}" if beyond else lower
                packs = self._piece(columns, f"from {quote(table.name)} where {keys} and ({where})")
            except TooSlow:
                if not (row_count := row_count // 4):
                    raise
                continue
            yield from packs
            lower = beyond and f"{within} and {beyond}"

    def _beyond(
        self, table: Table, key: Sequence[Column], lower: str, row_count: int
    ) -> str | None:
        """The condition for the rows after the next `row_count`. None if there are not so many."""
        # An index orders an ENUM or a SET by its number.
        fields = [f"{quote(c.name)} + 0" if _is_listed(c) else self.field(c) for c in key]
        order = ", ".join(f"{quote(table.name)}.{quote(column.name)}" for column in key)
        found = self._session.query(
            f"select {', '.join(fields)} from {quote(table.name)} where {lower}"
            f" order by {order} limit 1 offset {row_count - 1}"
        )
        if not found:
            return None
        # Spelled out, because the optimizer finds no range in (a, b) > (1, 2).
        condition = ""
        for column, value in reversed(list(zip(key, found[0], strict=True))):
            name, bound = quote(column.name), _literal(column, value)
            further = f" or ({name} = {bound} and {condition})" if condition else ""
            condition = f"({name} > {bound}{further})"
        return condition

    def _by_cursor(self, table: Table, columns: Sequence[Column], row_count: int) -> Packs:
        """With no key to cut it by, only HANDLER can go on where the last statement stopped."""
        name = quote(table.name)
        visible = [column for column in table.columns if not column.is_invisible]
        places = [visible.index(column) for column in columns]
        self._session.query(f"handler {name} open")
        step, is_full = "first", True
        while is_full:
            rows = self._session.stream(f"handler {name} read {step} limit {row_count}")
            step, is_full = "next", False
            for pack in _packs([row[place] for place in places] for row in rows):
                is_full = True
                yield pack
        self._session.query(f"handler {name} close")

    def _by_offset(
        self, table: Table, columns: Sequence[Column], where: str, row_count: int
    ) -> Packs:
        """Each statement passes over the rows before its own, so this is for want of any other."""
        stored = f"select {', '.join(quote(c.name) for c in columns)} from {quote(table.name)}"
        for offset in count(0, row_count):
            rows = f"from ({stored} use index () where {where}"
            rows += f" limit {row_count} offset {offset}) as piece"
            packs = self._piece(columns, rows)
            if not (first := next(packs, None)):
                return
            yield first
            yield from packs

    def _prints_exactly(self, column: Column) -> bool:
        """Whether HANDLER, which takes no expressions, gives the same text as `field`."""
        is_padded = column.type_name in ("bit", "year") or "zerofill" in column.declared
        is_rounded = column.kind is Kind.FLOAT or (
            column.kind is Kind.DOUBLE and not self._session.is_mariadb
        )
        return not (column.is_invisible or is_padded or is_rounded)

    def _packed(self, columns: Sequence[Column], rows: str) -> list[Pack] | None:
        """The rows as joined by the server; None if they are too long or contain a separator."""
        fields = ", ".join(map(self._marked, columns))
        text = f"concat_ws(cast('{USUAL.field}' as binary), {fields})"
        row = self._session.row_unless_warned(
            f"select count(*), group_concat({text} separator '{USUAL.row}') {rows}"
        )
        if row is None:
            return None
        if not (row_count := int(row[0])):
            return []
        pack = Pack.of_text(row[1].decode(), USUAL, row_count, len(columns))
        return [pack] if pack else None

    def _marked(self, column: Column) -> str:
        text = self.field(column)
        text = f"lower(hex({text}))" if column.kind is Kind.BINARY else text
        return f"ifnull({text}, '{NULL}')" if column.nullable else text

    def _streamed(self, columns: Sequence[Column], rows: str) -> Iterator[Pack]:
        return _packs(self._session.stream(f"select {', '.join(map(self.field, columns))} {rows}"))

    def field(self, column: Column) -> str:
        """A column in a form that the server prints exactly, and alike in every context."""
        value = quote(column.name)
        if column.kind is Kind.BINARY or column.charset == "utf8mb4":
            return value
        if column.kind is Kind.TEXT:
            return f"convert({value} using utf8mb4)"
        if column.kind in (Kind.FLOAT, Kind.DOUBLE) and column.scale is None:
            value += " + 0e0"
            if not self._session.is_mariadb:
                # MySQL rounds a computed number to 22 characters, except on its way into JSON.
                value = f"cast({value} as json)"
        elif column.type_name == "bit":
            value = f"cast({value} as unsigned)"
        elif column.type_name == "year" or "zerofill" in column.declared:
            value += " + 0"
        elif column.kind is Kind.INTEGER:
            return value
        # Left to guess the width, GROUP_CONCAT cuts the last digit off -2.2250738585072014e-308.
        return f"cast({value} as char({NUMBER_LENGTH}))"


def _packs(rows: Iterator[Sequence[Any]]) -> Iterator[Pack]:
    held, size = [], 0
    for row in rows:
        held.append(row)
        size += sum(map(len, filter(None, row))) + 16 * len(row)
        if size > BYTES_PER_STREAMED_PACK:
            yield Pack.of_rows(held)
            held, size = [], 0
    if held:
        yield Pack.of_rows(held)


def _is_listed(column: Column) -> bool:
    return column.type_name in ("enum", "set")


def _literal(column: Column, value: str | bytes) -> str:
    if column.kind is Kind.BINARY and isinstance(value, bytes):
        return f"x'{value.hex()}'"
    text = value.decode() if isinstance(value, bytes) else value
    is_number = column.kind in (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)
    return text if is_number or _is_listed(column) else values.quoted(text)
