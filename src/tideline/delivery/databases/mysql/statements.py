"""The statements of MariaDB and MySQL."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from tideline.delivery import values
from tideline.delivery.databases.base.statements import (
    GIVEN,
    ROW_NUMBER,
    Columns,
    Rows,
    Statement,
    Statements,
    numbered,
)
from tideline.delivery.databases.mysql import catalog, types
from tideline.delivery.databases.mysql.reader import MySqlReader
from tideline.delivery.databases.mysql.session import LITERALS
from tideline.delivery.schema import Column, Index, Kind, Table

HASH_LENGTH = 32
COPIES_PER_STATEMENT = 1000


class MySqlStatements(Statements):
    session_sql = ("set names utf8mb4", f"set session {LITERALS}")
    _types: types.MySqlTypes

    def __init__(self, types: types.MySqlTypes, reader: MySqlReader) -> None:
        self._types, self._reader = types, reader

    def quote(self, name: str) -> str:
        return catalog.quote(name)

    def literal_parts(self, column: Column, value: str) -> list[str]:
        parts = super().literal_parts(column, value)
        if column.kind is Kind.BINARY:
            # Without this, MariaDB silently cuts a long value short in a list of VALUES.
            return [f"if({value} is null, '', '_binary ')", *parts]
        return parts

    def now(self, column: Column) -> str:
        return "current_date" if column.kind is Kind.DATE else f"now({column.scale or 0})"

    def _in_hex(self, sql: str) -> str:
        return f"hex(cast({sql} as binary))"

    def evaluation(self, sql: str, columns: Columns, rows: Rows) -> str:
        """In a list of values, dates and times are mere text, and would compare as such."""
        fields = [ROW_NUMBER.name]
        for column in columns:
            name = self.quote(column.name)
            type = types.CASTS.get(column.kind)
            fields.append(f"cast({name} as {type}) as {name}" if type else name)
        # A column that is yet to be created will have its table's collation.
        usual = partial(replace, charset="utf8mb4", collation=self._types.exact_collation)
        columns = [usual(c) if c.kind is Kind.TEXT and not c.collation else c for c in columns]
        given = self._given([ROW_NUMBER, *columns], rows).decode()
        typed = f"(select {', '.join(fields)} from {given}) as typed"
        return f"select {ROW_NUMBER.name}, {self._in_hex(sql)} from {typed}"

    def _given(self, columns: Columns, rows: Rows, compared: int | None = None) -> bytes:
        """Only the first `compared` columns get their collation, if that is given."""
        fields = ", ".join(
            f"convert(v{number} using {column.charset}) collate {column.collation}"
            f" as {self.quote(column.name)}"
            if column.collation and column in columns[:compared]
            else f"v{number} as {self.quote(column.name)}"
            for number, column in enumerate(columns)
        )
        names = ", ".join(f"null as v{number}" for number in range(len(columns)))
        head = f"(select {fields} from (select {names} from dual where false union all values "
        listed = b",".join(rows) if self._types.is_mariadb else b"row" + b",row".join(rows)
        # The limit makes the server store these rows, so that it can index them.
        return head.encode() + listed + f") as raw limit {len(rows)}) as {GIVEN}".encode()

    def _on_conflict(self, key: str, others: Iterable[str]) -> str:
        return "on duplicate key update " + ",".join(f"{name}=values({name})" for name in others)

    def update(
        self, table: Table, key: Columns, columns: Columns, rows: Rows, kept_blank: Columns = ()
    ) -> list[Statement]:
        joined = b"update " + self._joined(table, key, columns, rows)
        new = {c: f"{GIVEN}.c{number}" for number, c in enumerate(columns, len(key))}

        def setting(chosen: Columns) -> bytes:
            pairs = (f"{self.quote(table.name)}.{self.quote(c.name)} = {new[c]}" for c in chosen)
            return joined + f" set {', '.join(pairs)}".encode()

        others = [column for column in columns if column not in kept_blank]
        return [Statement(setting(others), len(rows))] * bool(others) + [
            Statement(setting([column]) + f" where not {new[column]} <=> ''".encode())
            for column in kept_blank
            if column in new
        ]

    def patch(self, table: Table, key: Columns, columns: Columns, rows: Rows) -> list[Statement]:
        """Use an upsert, which is twice as fast, unless a column that it leaves out is required.

        The server checks the row as an insert before it finds the existing key.
        """
        if any(
            c.is_checked or not (c.fills_itself or c in (*key, *columns)) for c in table.columns
        ):
            return self.update(table, key, columns, rows)
        names = [column.name for column in (*key, *columns)]
        upsert = self.insert(table.name, names, b",".join(rows), names[: len(key)])
        # An updated row counts twice. One that has gone counts once, which rolls the batch back.
        return [replace(upsert, least_rows=2 * len(rows))]

    def delete_matching(
        self, table: Table, key: Columns, rows: Rows, condition: str
    ) -> list[Statement]:
        head = f"delete {self.quote(table.name)} from ".encode()
        tail = f" where {condition}".encode()
        return [Statement(head + self._joined(table, key, (), rows) + tail, len(rows))]

    def remember_values(
        self, table: Table, key: Columns, row: bytes, columns: Columns, slot: int
    ) -> tuple[list[Statement], list[str]]:
        variables = [f"@kept_{slot}_{number}" for number in range(len(columns))]
        fields = ", ".join(f"{self.quote(table.name)}.{self.quote(c.name)}" for c in columns)
        head = f"select {fields} into {', '.join(variables)} from ".encode()
        return [Statement(head + self._joined(table, key, (), [row]) + b" for update")], variables

    def _joined(self, table: Table, key: Columns, columns: Columns, rows: Rows) -> bytes:
        """The given rows, each joined to the row with its key."""
        join = "straight_join" if table.indexed & {column.name for column in key} else "join"
        tail = f" {join} {self.quote(table.name)} on {self._same_key(table, key)}"
        return self._given(numbered([*key, *columns]), rows, len(key)) + tail.encode()

    def _same_key(self, table: Table, key: Columns) -> str:
        matches = []
        for number, column in enumerate(key):
            ours = f"{self.quote(table.name)}.{self.quote(column.name)}"
            theirs = f"{GIVEN}.c{number}"
            matches.append(f"{ours} {'<=>' if column.nullable else '='} {theirs}")
            if column.collation:
                matches.append(f"cast({ours} as binary) <=> cast({theirs} as binary)")
        return " and ".join(matches)

    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        hashed = []
        for column, text in fields.items():
            if column.kind is Kind.BINARY:
                text = f"unhex({text})"
            hashed.append(f"coalesce({_hash_part(column, text, _digest_in_duckdb)}, '-')")
        parts = [_digest_in_duckdb(f"concat_ws(',', {', '.join(hashed)})")]
        if probe:
            parts += self.literal_parts(probe, values.from_database(probe, fields[probe]))
        return f"concat({', '.join(parts)})"

    def delete_rows(
        self, table: Table, columns: Columns, probe: Column | None, handles: Rows, has_copies: bool
    ) -> list[Statement]:
        parts = (_hash_part(c, self._reader.field(c), _digest_on_server) for c in columns)
        fields = ", ".join(f"ifnull({part}, '-')" for part in parts)
        row_hash = _digest_on_server(f"concat_ws(',', {fields})")
        statements = []
        step = COPIES_PER_STATEMENT if has_copies else len(handles)
        for start in range(0, len(handles), step):
            chosen = [handle.decode() for handle in handles[start : start + step]]
            hashes = [handle[:HASH_LENGTH] for handle in chosen]
            matches = f"{row_hash} in ({','.join(map(values.quoted, dict.fromkeys(hashes)))})"
            if has_copies:
                # Each deleted row strikes its hash from a list once, so the right number stay.
                statements.append(Statement(f"set @surplus = '{','.join(hashes)}'".encode()))
                at = f"locate({row_hash}, @surplus)"
                strike = f"(@surplus := insert(@surplus, {at}, {HASH_LENGTH}, '')) is not null"
                matches = f"if({matches}, if({at}, {strike}, false), false)"
            if probe:
                # One cheap comparison spares most rows their hash, and can use an index.
                literals = dict.fromkeys(handle[HASH_LENGTH:] for handle in chosen)
                name = self.quote(probe.name)
                or_null = f" or {name} is null" * ("NULL" in literals)
                matches = f"({name} in ({','.join(literals)}){or_null}) and {matches}"
            sql = f"delete from {self.quote(table.name)} where {matches} limit {len(chosen)}"
            statements.append(Statement(sql.encode(), least_rows=len(chosen)))
        return statements

    def create_table(self, table: Table) -> list[Statement]:
        return [self._create(table, (self._index(table, index) for index in table.indexes))]

    def _table_options(self, table: Table) -> str:
        return f" engine = InnoDB row_format = dynamic collate = {self._types.exact_collation}"

    def add_column(self, table: Table, column: Column) -> Statement:
        return Statement(super().add_column(table, column).sql + b", algorithm = instant")

    def change_type(self, table: Table, old: Column, new: Column) -> list[str]:
        return [f"alter table {self.quote(table.name)} modify {self._column(new)}"]

    def add_index(self, table: Table, index: Index) -> list[Statement]:
        sql = f"alter table {self.quote(table.name)} add {self._index(table, index)}"
        return [Statement(f"{sql}, lock = none".encode())]

    def _index(self, table: Table, index: Index, manner: str = "") -> str:
        terms = (
            self.quote(column.name) + types.indexed_part(column, index)
            for column in table.named(index.columns)
        )
        name = self._index_name(table, index)
        return index.sql or f"{'unique ' * index.is_unique}index {name} ({', '.join(terms)})"


def _digest_in_duckdb(text: str) -> str:
    return f"left(sha256({text}), {HASH_LENGTH})"


def _digest_on_server(text: str) -> str:
    """Not MD5, which MySQL lacks from 9.6 on."""
    return f"left(sha2({text}, 256), {HASH_LENGTH})"


def _hash_part(column: Column, text: str, digest: Callable[[str], str]) -> str:
    """A value as part of its row's hash: short and free of commas, in DuckDB and on the server."""
    if column.kind is Kind.TEXT and 0 < (column.max_characters or 0) <= 255:
        return f"hex({text})"
    return digest(text) if column.kind in (Kind.TEXT, Kind.BINARY) else text
