"""SQLite."""

import fcntl
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from types import NoneType
from typing import Any

from tideline.delivery import values
from tideline.delivery.databases.base import (
    GIVEN,
    Busy,
    Database,
    OutOfTouch,
    Pack,
    Packs,
    Statement,
    numbered,
)
from tideline.delivery.databases.sqlite import catalog
from tideline.delivery.schema import Column, ForeignKey, KeyPart, Kind, Table, kind_of
from tideline.delivery.urls import FileUrl
from tideline.errors import TidelineError

VALUES_PER_READ = 100_000
ROWID = Column("_rowid_", Kind.INTEGER, "integer")
# A column holds whatever was put in, and reading 1.5 as an integer would round it.
STORED_AS: dict[Kind, list[type]] = {
    Kind.INTEGER: [int],
    Kind.DOUBLE: [int, float],
    Kind.TEXT: [int, float, str],
    Kind.BINARY: [bytes],
}
NEW_TYPES = {Kind.INTEGER: "integer", Kind.FLOAT: "real", Kind.DOUBLE: "real", Kind.BINARY: "blob"}


class Sqlite(Database):
    url: FileUrl
    family = catalog.FAMILY
    max_statement_bytes = 900_000_000
    hidden_columns = (ROWID,)
    minds_spelling = False
    session_sql = ("pragma foreign_keys = on",)
    begin_sql = "begin immediate; pragma defer_foreign_keys = on"
    insert_verb = "insert or abort"
    keyed_table_options = " without rowid"

    def __init__(self, url: FileUrl, read_only: bool) -> None:
        self.url, self._is_read_only = url, read_only
        self._resources = ExitStack()
        is_new = not url.path.exists()
        with self._translating():
            if is_new and not read_only:
                url.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                ":memory:" if is_new and read_only else url.path,
                timeout=2,
                isolation_level=None,
                check_same_thread=False,
                cached_statements=0,
            )
            self._resources.enter_context(closing(self._connection))
            # SQLite's own parser can miss a float's last digit.
            self._connection.create_function("exact_real", 1, float, deterministic=True)
        self.query("pragma cache_size = -65536")
        self.query("pragma foreign_keys = on")
        if is_new:
            self.query("pragma journal_mode = wal")  # Readers and the writer never wait.

    def close(self) -> None:
        self._resources.close()

    def query(self, sql: str) -> Sequence[Sequence[Any]]:
        with self._translating():
            return self._connection.execute(sql).fetchall()

    def write(self, statements: Sequence[Statement]) -> None:
        with self._translating(), self._connection:
            self._connection.execute("begin immediate")
            self._connection.execute("pragma defer_foreign_keys = on")
            for statement in statements:
                changed = self._connection.execute(statement.sql.decode()).rowcount
                if max(changed, 0) < statement.least_rows:
                    raise OutOfTouch(f"Rows in {self.url} changed during the delivery.")

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        self.query("begin")

    def quote(self, name: str) -> str:
        return values.identifier(name)

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        with self._translating(), ExitStack() as claimed:
            path = self.url.path.resolve()
            for table in sorted(tables):
                lock = path.with_name(f".{path.name}.{table.lower().replace('/', '_')}.lock")
                try:
                    file = claimed.enter_context(lock.open("a"))
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
            self._resources.enter_context(claimed.pop_all())
        return True

    def table_names(self, pattern: str) -> list[str]:
        tables = "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*'"
        return [row[0] for row in self.query(tables)]

    def describe(self, name: str) -> Table | None:
        return catalog.describe(self.query, name)

    @cached_property
    def foreign_keys(self) -> Sequence[ForeignKey]:
        return catalog.foreign_keys(self.query)

    def compared(self, table: Table, column: Column) -> KeyPart:
        parts = (part for key in table.unique_keys for part in key.parts if not part.is_computed)
        return next((p for p in parts if p.columns == (column.name,)), KeyPart((column.name,)))

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        declared = NEW_TYPES.get(kind_of(duckdb_type), "text")
        if duckdb_type in ("UBIGINT", "UHUGEINT"):
            declared = "text"
        return Column(name, catalog.kind(declared), declared, nullable=not key_width)

    def declared_column(self, name: str, declared: str) -> Column:
        return catalog.declared_column(name, declared)

    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        names = ", ".join(self.quote(column.name) for column in columns)
        with self._translating():
            cursor = self._connection.execute(
                f"select {names} from {self.quote(table.name)} where {where}"
            )
            while rows := cursor.fetchmany(VALUES_PER_READ // len(columns)):
                for column, held in zip(columns, zip(*rows, strict=True), strict=True):
                    if odd := set(map(type, held)) - {NoneType, *STORED_AS[column.kind]}:
                        raise TidelineError(
                            f"{table.name}.{column.name} in {self.url} is declared as"
                            f" {column.declared or 'nothing'}, but holds {odd.pop().__name__}"
                            " values. Mend them or the declaration."
                        )
                yield Pack.of_rows(rows)

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        return self.read(table, columns, where)

    def literal_parts(self, column: Column, value: str) -> list[str]:
        # A dry run's SQL is for other programs, which lack this function.
        if column.kind is Kind.DOUBLE and not self._is_read_only:
            return [f"coalesce('exact_real(''' || {value} || ''')', 'NULL')"]
        parts = super().literal_parts(column, value)
        if column.kind is Kind.TEXT:
            # A statement cannot contain a NUL character.
            in_hex = f"''' || cast(x''' || hex({value}) || ''' as text) || '''"
            parts[1] = f"if(contains({value}, chr(0)), {in_hex}, {parts[1]})"
        return parts

    def is_one_of(self, table: str, columns: Sequence[str], rows: bytes) -> bytes:
        # Only as a subquery does a list of pairs use the index.
        return super().is_one_of(table, columns, b"select * from (values %b)" % rows)

    def in_hex(self, sql: str) -> str:
        return f"iif(({sql}) is null, null, hex({sql}))"

    def given(self, columns: Sequence[Column], rows: Sequence[bytes]) -> bytes:
        fields = ", ".join(f"column{n} as {self.quote(c.name)}" for n, c in enumerate(columns, 1))
        parts = fields.encode(), b",".join(rows), GIVEN.encode()
        return b"(select %b from (values %b)) as %b" % parts

    def update(
        self,
        table: Table,
        key: Sequence[Column],
        columns: Sequence[Column],
        rows: Sequence[bytes],
        kept_blank: Sequence[Column] = (),
    ) -> list[Statement]:
        pairs = (f"{self.quote(c.name)} = {GIVEN}.c{n}" for n, c in enumerate(columns, len(key)))
        head = f"update or abort {self.quote(table.name)} set {', '.join(pairs)} from "
        given = self.given(numbered([*key, *columns]), rows)
        tail = f" where {self._is_given(table, key)}"
        return [Statement(head.encode() + given + tail.encode(), len(rows))]

    def delete_matching(
        self, table: Table, key: Sequence[Column], rows: Sequence[bytes], condition: str
    ) -> list[Statement]:
        name = self.quote(table.name)
        place = table.row_keys[0].columns if table.row_keys else [ROWID.name]
        fields = ", ".join(f"{name}.{self.quote(column)}" for column in place)
        head = f"delete from {name} where ({self.listed(place)}) in (select {fields} from "
        tail = f" join {name} on {self._is_given(table, key)} where {condition})"
        given = self.given(numbered(key), rows)
        return [Statement(head.encode() + given + tail.encode(), len(rows))]

    def set_aside(
        self, table: Table, key: Sequence[Column], row: bytes, columns: Sequence[Column], slot: int
    ) -> tuple[list[Statement], list[str]]:
        name, kept = self.quote(table.name), f"temp.tideline_kept_{slot}"
        head = f"create table {kept} as select {name}.* from "
        tail = f" join {name} on {self._is_given(table, key)}"
        return [
            Statement(f"drop table if exists {kept}".encode()),
            Statement(head.encode() + self.given(numbered(key), [row]) + tail.encode()),
        ], [f"(select {self.quote(column.name)} from {kept})" for column in columns]

    def _is_given(self, table: Table, key: Sequence[Column]) -> str:
        """The first comparison can use an index; the second tells 'a' from 'A'."""
        pairs = (
            f"{self.quote(table.name)}.{self.quote(column.name)} is {GIVEN}.c{number}"
            for number, column in enumerate(key)
        )
        return " and ".join(f"{pair} and {pair} collate binary" for pair in pairs)

    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        return fields[ROWID]

    def delete_rows(
        self,
        table: Table,
        columns: Sequence[Column],
        probe: Column | None,
        handles: Sequence[bytes],
        has_copies: bool,
    ) -> list[Statement]:
        head = f"delete from {self.quote(table.name)} where {ROWID.name} in"
        return [Statement(b"%b (%b)" % (head.encode(), b",".join(handles)), len(handles))]

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            is_busy = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
            raise (Busy if is_busy else TidelineError)(f"{self.url}: {error}.") from None
