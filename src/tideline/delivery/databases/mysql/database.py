"""MariaDB and MySQL."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from tideline.delivery import values
from tideline.delivery.control import Control
from tideline.delivery.databases.base import GIVEN, ROW_NUMBER, Database, Packs, Statement, numbered
from tideline.delivery.databases.mysql import catalog, types
from tideline.delivery.databases.mysql.reader import Reader
from tideline.delivery.databases.mysql.session import LITERALS, Session
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Kind, Table
from tideline.delivery.settings import MAX_WRITERS
from tideline.delivery.urls import ServerUrl

HASH_LENGTH = 32
TABLE_TYPES = ("BASE TABLE", "SYSTEM VERSIONED")
COPIES_PER_STATEMENT = 1000


class MySql(Database):
    url: ServerUrl
    family = catalog.FAMILY
    takes_parallel_writers = True
    session_sql = ("set names utf8mb4", f"set session {LITERALS}")
    add_column_options = ", algorithm = instant"

    def __init__(self, url: ServerUrl, control: Control) -> None:
        self.url, self._session = url, Session(url, control)
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise

    def _set_up(self) -> None:
        is_mariadb = self._session.is_mariadb
        [(packet, logs_statements, seconds, ignores_case)] = self.query(
            "select @@max_allowed_packet, @@log_bin and @@binlog_format = 'STATEMENT',"
            f" {'@@max_statement_time' if is_mariadb else '@@max_execution_time / 1000'},"
            " @@lower_case_table_names"
        )
        self.max_statement_seconds = float(seconds) or self.max_statement_seconds
        self.reader = Reader(self._session, self.max_statement_seconds)
        self._catalog = catalog.Catalog(self._session, ignores_case != "0")
        self.max_statement_bytes = int(packet) - 64
        collation = "utf8mb4_0900_bin"
        if is_mariadb:
            collation = "utf8mb4_nopad_bin"
            # A long list would become a subquery, which a DELETE answers with a full scan.
            self.query("set session in_predicate_conversion_threshold = 0")
        else:
            # Likewise when a long list of keys outgrows the optimizer's default of 8 MB.
            self.query("set session range_optimizer_max_mem_size = 67108864")
        self._exact_collation = collation
        self.table_options = f" engine = InnoDB row_format = dynamic collate = {collation}"
        # READ COMMITTED locks only the rows that change, but statement-based logging forbids it.
        level = "repeatable read" if logs_statements == "1" else "read committed"
        self.query(f"set session transaction isolation level {level}")

    def close(self) -> None:
        self._session.close()

    def query(self, sql: str) -> Sequence[Sequence[Any]]:
        return self._session.query(sql)

    def write(self, statements: Sequence[Statement]) -> None:
        self._session.write(statements)

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        self.query("set session transaction isolation level repeatable read")
        self.query("start transaction with consistent snapshot, read only")

    def quote(self, name: str) -> str:
        return catalog.quote(name)

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        checks = []
        for table in sorted(tables):
            place = f"{self._session.url.database}.{table}".lower()
            name = "tideline:" + hashlib.sha256(place.encode()).hexdigest()[:40]
            checks.append(f"get_lock('{name}:{writer}', 0)")
            if writer == 0:
                checks += [f"is_free_lock('{name}:{other}')" for other in range(1, MAX_WRITERS)]
        if all(result == "1" for result in self.query(f"select {', '.join(checks)}")[0]):
            return True
        self.query("do release_all_locks()")
        return False

    def table_names(self, pattern: str) -> list[str]:
        return [name for name, kind in self.query("show full tables") if kind in TABLE_TYPES]

    def describe(self, name: str) -> Table | None:
        return self._catalog.describe(name)

    @property
    def foreign_keys(self) -> Sequence[ForeignKey]:
        return self._catalog.foreign_keys

    @property
    def hides_foreign_keys(self) -> bool:
        return not self._catalog.sees_every_table

    def compared(self, table: Table, column: Column) -> KeyPart:
        return catalog.key_part(column)

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        return types.new_column(name, duckdb_type, key_width)

    def declared_column(self, name: str, declared: str) -> Column:
        return types.declared_column(name, declared, self._session.is_mariadb)

    def copied_column(self, original: Column, key_width: int) -> Column | None:
        is_unreadable = original.type_name in ("enum", "set") and not original.members
        is_mariadbs = original.type_name in catalog.RESPELLING
        if is_unreadable or (is_mariadbs and not self._session.is_mariadb):
            return None
        if key_width and types.is_longer(original, types.key_room(key_width)):
            return None
        copy = replace(original, declared=types.unescaped(original.declared))
        if "nextval(" in (copy.default or ""):  # That sequence is the source's.
            copy = replace(copy, default=None)
        if copy.collation and copy.collation not in self._collations:
            return replace(copy, collation=None, charset=None)
        return copy

    @cached_property
    def _collations(self) -> set[str]:
        return {row[0] for row in self.query("show collation")}

    def nearest_types(self, original: Column, key_width: int, column_count: int) -> list[str]:
        return types.nearest_types(original, key_width, column_count)

    def full_type(self, column: Column) -> str:
        # Left unsaid, a TIMESTAMP is NOT NULL on older servers.
        nullable = " null" * (column.nullable and column.type_name == "timestamp")
        return super().full_type(column) + nullable + " auto_increment" * column.auto_increment

    def create_table(self, table: Table) -> list[Statement]:
        return [self.bare_table(table, (self.index_sql(table, index) for index in table.indexes))]

    def add_index(self, table: Table, index: Index) -> list[Statement]:
        sql = f"alter table {self.quote(table.name)} add {self.index_sql(table, index)}"
        return [Statement(f"{sql}, lock = none".encode())]

    def index_sql(self, table: Table, index: Index, manner: str = "") -> str:
        terms = (
            self.quote(column.name) + types.indexed_part(column, index)
            for column in table.named(index.columns)
        )
        name = self.index_name(table, index)
        return index.sql or f"{'unique ' * index.is_unique}index {name} ({', '.join(terms)})"

    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        return self.reader.read(table, columns, where)

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        return self.reader.read_few(table, columns, where)

    def on_conflict(self, key: Sequence[str], others: Sequence[str]) -> str:
        return "on duplicate key update " + ",".join(f"{name}=values({name})" for name in others)

    def literal_parts(self, column: Column, value: str) -> list[str]:
        parts = super().literal_parts(column, value)
        if column.kind is Kind.BINARY:
            # Without this, MariaDB silently cuts a long value short in a list of VALUES.
            return [f"if({value} is null, '', '_binary ')", *parts]
        return parts

    def in_hex(self, sql: str) -> str:
        return f"hex(cast({sql} as binary))"

    def evaluate(
        self, sql: str, columns: Sequence[Column], rows: Sequence[bytes]
    ) -> Sequence[Sequence[Any]]:
        """In a list of values, dates and times are mere text, and would compare as such."""
        fields = [ROW_NUMBER.name]
        for column in columns:
            name = self.quote(column.name)
            type = types.CASTS.get(column.kind)
            fields.append(f"cast({name} as {type}) as {name}" if type else name)
        # A column that is yet to be created will have its table's collation.
        usual = partial(replace, charset="utf8mb4", collation=self._exact_collation)
        columns = [usual(c) if c.kind is Kind.TEXT and not c.collation else c for c in columns]
        given = self.given([ROW_NUMBER, *columns], rows).decode()
        typed = f"(select {', '.join(fields)} from {given}) as typed"
        return self.query(f"select {ROW_NUMBER.name}, {self.in_hex(sql)} from {typed}")

    def given(
        self, columns: Sequence[Column], rows: Sequence[bytes], compared: int | None = None
    ) -> bytes:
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
        listed = b",".join(rows) if self._session.is_mariadb else b"row" + b",row".join(rows)
        # The limit makes the server store these rows, so that it can index them.
        return head.encode() + listed + f") as raw limit {len(rows)}) as {GIVEN}".encode()

    def update(
        self,
        table: Table,
        key: Sequence[Column],
        columns: Sequence[Column],
        rows: Sequence[bytes],
        kept_blank: Sequence[Column] = (),
    ) -> list[Statement]:
        joined = b"update " + self._joined(table, key, columns, rows)
        new = {c: f"{GIVEN}.c{number}" for number, c in enumerate(columns, len(key))}

        def setting(chosen: Sequence[Column]) -> bytes:
            pairs = (f"{self.quote(table.name)}.{self.quote(c.name)} = {new[c]}" for c in chosen)
            return joined + f" set {', '.join(pairs)}".encode()

        others = [column for column in columns if column not in kept_blank]
        return [Statement(setting(others), len(rows))] * bool(others) + [
            Statement(setting([column]) + f" where not {new[column]} <=> ''".encode())
            for column in kept_blank
            if column in new
        ]

    def patch(
        self, table: Table, key: Sequence[Column], columns: Sequence[Column], rows: Sequence[bytes]
    ) -> list[Statement]:
        """An upsert costs half as much, but the server judges its half row before it looks."""
        if any(
            c.is_checked or not (c.fills_itself or c in (*key, *columns)) for c in table.columns
        ):
            return self.update(table, key, columns, rows)
        names = [column.name for column in (*key, *columns)]
        upsert = self.insert(table.name, names, b",".join(rows), names[: len(key)])
        # An updated row counts twice. One that has gone counts once, which rolls the batch back.
        return [replace(upsert, least_rows=2 * len(rows))]

    def delete_matching(
        self, table: Table, key: Sequence[Column], rows: Sequence[bytes], condition: str
    ) -> list[Statement]:
        head = f"delete {self.quote(table.name)} from ".encode()
        tail = f" where {condition}".encode()
        return [Statement(head + self._joined(table, key, (), rows) + tail, len(rows))]

    def set_aside(
        self, table: Table, key: Sequence[Column], row: bytes, columns: Sequence[Column], slot: int
    ) -> tuple[list[Statement], list[str]]:
        variables = [f"@kept_{slot}_{number}" for number in range(len(columns))]
        fields = ", ".join(f"{self.quote(table.name)}.{self.quote(c.name)}" for c in columns)
        head = f"select {fields} into {', '.join(variables)} from ".encode()
        return [Statement(head + self._joined(table, key, (), [row]) + b" for update")], variables

    def _joined(
        self, table: Table, key: Sequence[Column], columns: Sequence[Column], rows: Sequence[bytes]
    ) -> bytes:
        """The given rows, each joined to the row whose key has the same bytes."""
        matches = []
        for number, column in enumerate(key):
            ours, theirs = (
                f"{self.quote(table.name)}.{self.quote(column.name)}",
                f"{GIVEN}.c{number}",
            )
            matches.append(f"{ours} {'<=>' if column.nullable else '='} {theirs}")
            if column.collation:
                matches.append(f"cast({ours} as binary) <=> cast({theirs} as binary)")
        join = "straight_join" if table.indexed & {column.name for column in key} else "join"
        tail = f" {join} {self.quote(table.name)} on {' and '.join(matches)}"
        return self.given(numbered([*key, *columns]), rows, len(key)) + tail.encode()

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
        self,
        table: Table,
        columns: Sequence[Column],
        probe: Column | None,
        handles: Sequence[bytes],
        has_copies: bool,
    ) -> list[Statement]:
        parts = (_hash_part(c, self.reader.field(c), _digest_on_server) for c in columns)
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
