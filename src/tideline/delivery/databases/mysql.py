"""MariaDB and MySQL."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from tideline.delivery import values
from tideline.delivery.databases import mysql_types
from tideline.delivery.databases.base import Database, Pack, Packs, Statement
from tideline.delivery.databases.mysql_session import Session
from tideline.delivery.schema import Column, Kind, Table, UniqueKey
from tideline.delivery.settings import MAX_WRITERS
from tideline.delivery.urls import ServerUrl

SEPARATOR, NULL = "\x1f", "\x1e"
VALUES_PER_READ = 400_000
BYTES_PER_STREAMED_PACK = 4 << 20
NUMBER_LENGTH = 80
HASH_LENGTH = 32
COPIES_PER_STATEMENT = 1000


class MySql(Database):
    takes_parallel_writers = True
    add_column_options = ", algorithm = instant"

    def __init__(self, url: ServerUrl) -> None:
        self._session = Session(url)
        [(packet, logs_statements)] = self.query(
            "select @@max_allowed_packet, @@log_bin and @@binlog_format = 'STATEMENT'"
        )
        self.max_statement_bytes = int(packet) - 64
        collation = "utf8mb4_0900_bin"
        if self._session.is_mariadb:
            collation = "utf8mb4_nopad_bin"
            # A long list would become a subquery, which a DELETE answers with a full scan.
            self.query("set session in_predicate_conversion_threshold = 0")
        else:
            # Likewise when a long list of keys outgrows the optimizer's default of 8 MB.
            self.query("set session range_optimizer_max_mem_size = 67108864")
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

    def hold_snapshot(self) -> None:
        self.query("set session transaction isolation level repeatable read")
        self.query("start transaction with consistent snapshot, read only")

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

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

    def describe(self, name: str) -> Table | None:
        def catalog(view: str, fields: str = "*") -> list[dict[str, Any]]:
            return self._session.records(
                f"select {fields} from information_schema.{view} where table_schema ="
                f" {values.quoted(self._session.url.database)}"
                f" and table_name = {values.quoted(name)}"
            )

        rows = sorted(catalog("columns"), key=lambda row: int(row["ordinal_position"]))
        if not rows:
            return None
        columns = {row["column_name"]: mysql_types.described_column(row) for row in rows}
        parts = sorted(
            (part for part in catalog("statistics") if part["non_unique"] == "0"),
            key=lambda p: (p["index_name"] != "PRIMARY", p["index_name"], int(p["seq_in_index"])),
        )
        keys = []
        for _, group in groupby(parts, lambda part: part["index_name"]):
            index = {part["column_name"] or "": part["sub_part"] for part in group}
            is_exact = not any(index.values()) and all(
                mysql_types.compares_exactly(columns[name]) for name in index if name in columns
            )
            keys.append(UniqueKey(tuple(index), is_exact))
        engine = catalog("tables", "engine")[0]["engine"]
        unwritable = None
        if engine is None:
            unwritable = "is a view"
        elif engine.lower() in ("myisam", "aria", "memory", "csv", "archive", "mrg_myisam"):
            unwritable = f"uses {engine}, which locks the whole table and cannot roll back"
        return Table(name, tuple(columns.values()), tuple(keys), unwritable)

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        return mysql_types.new_column(name, duckdb_type, key_width)

    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        for key_range in self._key_ranges(table, VALUES_PER_READ // len(columns)):
            rows = f"from {self.quote(table.name)} where {key_range} and ({where})"
            packs = self._packed(columns, rows)
            yield from self._streamed(columns, rows) if packs is None else packs

    def _key_ranges(self, table: Table, row_count: int) -> Iterator[str]:
        """Conditions that cut the table into short reads along its key."""
        first = table.column(table.row_keys[0].columns[0]) if table.row_keys else None
        lower = "true"
        while first and first.type_name in ("varchar", "char", *mysql_types.INTEGER_BITS):
            name = self.quote(first.name)
            found = self.query(
                f"select {name} from {self.quote(table.name)} where {lower}"
                f" order by {name} limit 1 offset {row_count}"
            )
            if not found:
                break
            bound = values.quoted(found[0][0]) if first.kind is Kind.TEXT else found[0][0]
            yield f"{lower} and {name} <= {bound}"
            lower = f"{name} > {bound}"
        yield lower

    def _packed(self, columns: Sequence[Column], rows: str) -> list[Pack] | None:
        """The rows as packed by the server; None if they are too long or contain a marker."""
        fields = ["count(*)"]
        for column in columns:
            text = self._field(column)
            text = f"hex({text})" if column.kind is Kind.BINARY else text
            text = f"ifnull({text}, '{NULL}')" if column.nullable else text
            present = f"count({self.quote(column.name)})" if column.nullable else "count(*)"
            fields += [f"group_concat({text} separator '{SEPARATOR}')", present]
        row = self._session.row_unless_warned(f"select {', '.join(fields)} {rows}")
        if row is None:
            return None
        if not (count := int(row[0])):
            return []
        texts = [text.decode() if isinstance(text, bytes) else text for text in row[1::2]]
        for text, present in zip(texts, row[2::2], strict=True):
            if text.count(SEPARATOR) != count - 1 or text.count(NULL) != count - int(present):
                return None
        return [Pack.of_texts(texts, SEPARATOR, NULL)]

    def _streamed(self, columns: Sequence[Column], rows: str) -> Iterator[Pack]:
        held, size = [], 0
        for row in self._session.stream(f"select {', '.join(map(self._field, columns))} {rows}"):
            held.append(row)
            size += sum(map(len, filter(None, row))) + 16 * len(row)
            if size > BYTES_PER_STREAMED_PACK:
                yield Pack.of_rows(held)
                held, size = [], 0
        if held:
            yield Pack.of_rows(held)

    def _field(self, column: Column) -> str:
        """A column in a form that the server prints exactly, and alike in every context."""
        value = self.quote(column.name)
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
        elif column.kind is Kind.INTEGER and not column.nullable:
            return value
        # Left to guess the width, GROUP_CONCAT cuts the last digit off -2.2250738585072014e-308.
        return f"cast({value} as char({NUMBER_LENGTH}))"

    def on_conflict(self, key: Sequence[str], others: Sequence[str]) -> str:
        return "on duplicate key update " + ",".join(f"{name}=values({name})" for name in others)

    def colliding(self, key: Sequence[Column], rows: Sequence[Sequence[str]]) -> str | None:
        def as_stored(column: Column, literal: str) -> str:
            if not column.collation:
                return literal
            return f"convert({literal} using {column.charset}) collate {column.collation}"

        names = ", ".join(f"k{number}" for number in range(len(key)))
        selects = " union all ".join(f"select {', '.join(map(as_stored, key, r))}" for r in rows)
        found = self.query(
            f"with given ({names}) as ({selects})"
            f" select {names} from given group by {names} having count(*) > 1 limit 1"
        )
        return ", ".join(map(repr, found[0])) if found else None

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
        parts = (_hash_part(c, self._field(c), _digest_on_server) for c in columns)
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
