"""PostgreSQL."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tideline.delivery import values
from tideline.delivery.control import Control
from tideline.delivery.databases.base import (
    GIVEN,
    Database,
    OutOfTouch,
    Packs,
    Records,
    Statement,
    numbered,
)
from tideline.delivery.databases.postgres import catalog, types
from tideline.delivery.databases.postgres.reader import PLACE, Reader, row_hash
from tideline.delivery.databases.postgres.records import RowLiterals
from tideline.delivery.databases.postgres.session import LITERALS, Session
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Kind, Table
from tideline.delivery.settings import MAX_WRITERS
from tideline.delivery.urls import ServerUrl
from tideline.errors import TidelineError

# Readers queue behind an ALTER TABLE that waits for its lock, so it soon gives way.
BRIEFLY = "set local lock_timeout = '100ms'; "


class Postgres(Database):
    family = catalog.FAMILY
    max_statement_bytes = 900_000_000
    takes_parallel_writers = True
    session_sql = tuple(f"set {name} = '{value}'" for name, value in LITERALS.items())
    hidden_columns = (PLACE,)
    values_keyword = "overriding system value values"

    def __init__(self, url: ServerUrl, control: Control, read_only: bool) -> None:
        self.url, self._session = url, Session(url, control)
        self._is_read_only = read_only
        self._types: dict[str, Column] = {}
        try:
            [(limit,)] = self.query(
                "select extract(epoch from current_setting('statement_timeout')::interval)"
            )
            self.max_statement_seconds = float(limit) or self.max_statement_seconds
            if not read_only:
                # A policy that hides rows is then an error, and not a table that stays unequal.
                self.query("set row_security = off")
            self._catalog = catalog.Catalog(self._session)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._session.close()

    def query(self, sql: str) -> Sequence[Sequence[Any]]:
        return self._session.query(sql)

    def write(self, statements: Sequence[Statement]) -> None:
        self._session.write(statements)

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        self._session.hold_snapshot([self.quote_table(table.name) for table in tables])

    def quote(self, name: str) -> str:
        return values.identifier(name)

    def quote_table(self, name: str) -> str:
        return ".".join(map(self.quote, self._catalog.place(name)))

    def without_schema(self, name: str) -> str:
        return self._catalog.split(name)[1]

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        checks = []
        for table in sorted(tables):
            digest = hashlib.sha256(f"tideline:{self.quote_table(table)}".lower().encode())
            first = int(digest.hexdigest()[:15], 16)
            checks.append(f"pg_try_advisory_lock({first + writer})")
            if writer == 0:
                # These end with the statement.
                others = range(1, MAX_WRITERS)
                checks += [f"pg_try_advisory_xact_lock({first + other})" for other in others]
        if self.query(f"select {' and '.join(checks)}")[0][0]:
            return True
        self.query("select pg_advisory_unlock_all()")
        return False

    def table_names(self, pattern: str) -> list[str]:
        return self._catalog.table_names(pattern)

    def describe(self, name: str) -> Table | None:
        return self._catalog.describe(name)

    @property
    def foreign_keys(self) -> Sequence[ForeignKey]:
        return self._catalog.foreign_keys

    def compared(self, table: Table, column: Column) -> KeyPart:
        return self._catalog.key_part(column, column.collation)

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        declared = types.new_type(duckdb_type, is_key=bool(key_width))
        # Bytes sort faster than words, and in the order in which the changes are sent.
        collation = '"C"' if key_width and declared == "text" else None
        column = self.declared_column(name, declared)
        return replace(column, nullable=not key_width, collation=collation)

    def declared_column(self, name: str, declared: str) -> Column:
        if declared not in self._types:
            try:
                self._types[declared] = self._catalog.declared_column("", declared)
            except OutOfTouch:
                raise
            except TidelineError as error:
                raise TidelineError(
                    f"The type of {name} is {declared!r}. {error} Nothing was written."
                ) from None
        return replace(self._types[declared], name=types.require_short(name))

    def copied_column(self, original: Column, key_width: int) -> Column | None:
        """The source's own types, collations and functions may be missing here."""
        value = f"null::{original.declared}"
        if not self._understands(f"{value} order by 1" if key_width else value):
            return None
        has_collation = original.collation and self._understands(f"'' collate {original.collation}")
        return replace(
            self.declared_column(original.name, original.declared),
            auto_increment=original.auto_increment and original.kind is Kind.INTEGER,
            collation=original.collation if has_collation else None,
            default=original.default if self._understands(original.default or "null") else None,
        )

    def _understands(self, expression: str) -> bool:
        try:
            self.query(f"explain select {expression}")
        except OutOfTouch:
            raise
        except TidelineError:
            return False
        return True

    def nearest_types(self, original: Column, key_width: int, column_count: int) -> list[str]:
        return types.nearest_types(original, is_key=bool(key_width))

    def full_type(self, column: Column) -> str:
        counts = column.auto_increment and not column.nullable
        return super().full_type(column) + " generated by default as identity" * counts

    def create_table(self, table: Table) -> list[Statement]:
        statements = super().create_table(table)
        if not any(key.is_primary for key in table.unique_keys):
            # Without this, a publication of all tables would forbid it every delete.
            sql = f"alter table {self.quote_table(table.name)} replica identity full"
            statements.append(Statement(sql.encode()))
        return statements

    def add_column(self, table: Table, column: Column) -> Statement:
        return Statement(BRIEFLY.encode() + super().add_column(table, column).sql)

    def add_index(self, table: Table, index: Index) -> list[Statement]:
        """An attempt that failed has left an invalid index of that name."""
        schema = self.quote(self._catalog.place(table.name)[0])
        return [
            Statement(sql.encode(), is_transactional=False)
            for sql in (
                f"drop index concurrently if exists {schema}.{self.index_name(table, index)}",
                self.index_sql(table, index, "concurrently "),
            )
        ]

    def advance_counter(self, table: Table, column: Column) -> list[Statement]:
        name = self.quote_table(table.name)
        sequence = f"pg_get_serial_sequence({values.quoted(name)}, {values.quoted(column.name)})"
        sql = f"""
            select setval(seqrelid, highest)
            from pg_sequence,
                (select max({self.quote(column.name)})::bigint as highest from {name}) as written
            where case
                when seqrelid = {sequence}::regclass
                    and has_sequence_privilege(seqrelid, 'update')
                    and has_sequence_privilege(seqrelid, 'select, usage')
                then seqincrement > 0 and highest <= seqmax
                    and highest > coalesce(pg_sequence_last_value(seqrelid), seqstart - 1)
            end
        """
        return [Statement(sql.encode())]

    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        return self._reader(table, columns, where).read(table, self.max_statement_seconds)

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        return self._reader(table, columns, where).read_at_once()

    def _reader(self, table: Table, columns: Sequence[Column], where: str) -> Reader:
        bracketed = where if where == "true" else f"({where})"
        return Reader(self._session, self.quote_table(table.name), columns, bracketed)

    def literal_parts(self, column: Column, value: str) -> list[str]:
        """In quotes, a literal takes the type of its column."""
        if column.kind is Kind.BINARY:
            return [rf"coalesce('''\x' || hex({value}) || '''', 'NULL')"]
        if column.kind in (Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE) or column.declared == "boolean":
            return [f"coalesce('''' || {value} || '''', 'NULL')"]
        return super().literal_parts(column, value)

    def is_one_of(self, table: str, columns: Sequence[str], rows: bytes) -> bytes:
        if len(columns) > 1:
            # A long list of pairs overflows the stack. A first row gives VALUES its types.
            types = ",".join(f"(null::{table}).{self.quote(name)}" for name in columns)
            rows = b"values (%b),%b offset 1" % (types.encode(), rows)
        return super().is_one_of(table, columns, rows)

    def in_hex(self, sql: str) -> str:
        return f"encode(convert_to(({sql})::text, 'UTF8'), 'hex')"

    def given(self, columns: Sequence[Column], rows: Sequence[bytes]) -> bytes:
        """The first row gives the types, and no cast cuts or rounds a value."""
        types = ",".join(f"null::{Database.full_type(self, column)}" for column in columns)
        names = self.listed(column.name for column in columns)
        parts = types.encode(), b",".join(rows), GIVEN.encode(), names.encode()
        return b"(values (%b),%b offset 1) as %b (%b)" % parts

    def update(
        self,
        table: Table,
        key: Sequence[Column],
        columns: Sequence[Column],
        rows: Sequence[bytes],
        kept_blank: Sequence[Column] = (),
    ) -> list[Statement]:
        given = self.given(numbered([*key, *columns]), rows)
        return [Statement(self._updating(table, key, columns, given), len(rows))]

    def records(self, table: Table, columns: Collection[Column]) -> Records | None:
        # A dry run is for people to read. A domain may object to the NULL of a column left out.
        if self._is_read_only or any(c.is_checked and c not in columns for c in table.columns):
            return None
        return RowLiterals(table, self.quote_table(table.name), self._updating)

    def _updating(
        self, table: Table, key: Sequence[Column], columns: Sequence[Column], given: bytes
    ) -> bytes:
        pairs = (f"{self.quote(c.name)} = {GIVEN}.c{n}" for n, c in enumerate(columns, len(key)))
        head = f"update {self.quote_table(table.name)} set {', '.join(pairs)} from "
        return head.encode() + given + self._matching(table, key)

    def delete_matching(
        self, table: Table, key: Sequence[Column], rows: Sequence[bytes], condition: str
    ) -> list[Statement]:
        name, matched = self.quote_table(table.name).encode(), self._matched(table, key, rows)
        delete = b"delete from %b using %b and %b" % (name, matched, condition.encode())
        # A delete that waited for a new child's transaction would not see that child.
        lock = Statement(b"select from %b, %b for update" % (name, matched))
        return [*[lock] * (condition != "true"), Statement(delete, len(rows))]

    def set_aside(
        self, table: Table, key: Sequence[Column], row: bytes, columns: Sequence[Column], slot: int
    ) -> tuple[list[Statement], list[str]]:
        name, setting = self.quote_table(table.name), f"'tideline.kept_{slot}'"
        texts = ", ".join(f"{name}.{self.quote(column.name)}::text" for column in columns)
        head = f"select set_config({setting}, array[{texts}]::text, true) from {name}, "
        return [Statement(head.encode() + self._matched(table, key, [row]) + b" for update")], [
            f"(current_setting({setting})::text[])[{number}]::{column.declared}"
            for number, column in enumerate(columns, 1)
        ]

    def _matched(self, table: Table, key: Sequence[Column], rows: Sequence[bytes]) -> bytes:
        return self.given(numbered(key), rows) + self._matching(table, key)

    def _matching(self, table: Table, key: Sequence[Column]) -> bytes:
        """The WHERE that pairs each given row with the one whose key has the same bytes."""
        matches = []
        for number, column in enumerate(key):
            ours = f"{self.quote_table(table.name)}.{self.quote(column.name)}"
            theirs = f"{GIVEN}.c{number}"
            if not column.nullable:
                matches.append(f"{ours} = {theirs}")
            else:
                # IS NOT DISTINCT FROM can use neither an index nor a hash. These can, in turn.
                matches.append(f"({ours} = {theirs} or ({ours} is null and {theirs} is null))")
                matches.append(
                    f"array[{ours}::{column.declared}] = array[{theirs}::{column.declared}]"
                )
            if column.kind is Kind.TEXT and self.compared(table, column).sql:
                matches.append(f'{ours}::text collate "C" is not distinct from {theirs}::text')
        return f" where {' and '.join(matches)}".encode()

    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        return fields[PLACE]

    def delete_rows(
        self,
        table: Table,
        columns: Sequence[Column],
        probe: Column | None,
        handles: Sequence[bytes],
        has_copies: bool,
    ) -> list[Statement]:
        name = self.quote_table(table.name)
        sql = (
            f"with {GIVEN} (part, place, hash) as"
            f" (values (null::oid, null::tid, null::bigint),{b','.join(handles).decode()})"
            f" delete from {name} where ctid = any (array(select place from {GIVEN}))"
            f" and (tableoid, ctid, {row_hash(name)}) in (table {GIVEN})"
        )
        return [Statement(sql.encode(), len(handles))]
