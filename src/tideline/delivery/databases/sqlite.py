"""SQLite."""

import fcntl
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from types import NoneType
from typing import Any

from tideline.delivery import values
from tideline.delivery.databases.base import Busy, Database, OutOfTouch, Pack, Packs, Statement
from tideline.delivery.schema import Column, Kind, Table, UniqueKey, kind_of
from tideline.delivery.urls import FileUrl
from tideline.errors import TidelineError

VALUES_PER_READ = 100_000
ROWID = Column("_rowid_", Kind.INTEGER, "integer")
# SQLite's own rules, in its order. Dates are text; any other type holds numbers.
AFFINITIES = {
    "int": Kind.INTEGER,
    "bool": Kind.INTEGER,
    **dict.fromkeys(["char", "clob", "text", "json", "uuid"], Kind.TEXT),
    "blob": Kind.BINARY,
    **dict.fromkeys(["date", "time"], Kind.TEXT),
}
# A column holds whatever was put in, and reading 1.5 as an integer would round it.
STORED_AS: dict[Kind, list[type]] = {
    Kind.INTEGER: [int],
    Kind.DOUBLE: [int, float],
    Kind.TEXT: [int, float, str],
    Kind.BINARY: [bytes],
}
NEW_TYPES = {Kind.INTEGER: "integer", Kind.FLOAT: "real", Kind.DOUBLE: "real", Kind.BINARY: "blob"}


class Sqlite(Database):
    max_statement_bytes = 900_000_000
    hidden_columns = (ROWID,)
    insert_verb = "insert or abort"
    keyed_table_options = " without rowid"

    def __init__(self, url: FileUrl, read_only: bool) -> None:
        self._url = url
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
            for statement in statements:
                changed = self._connection.execute(statement.sql.decode()).rowcount
                if max(changed, 0) < statement.least_rows:
                    raise OutOfTouch(f"Rows in {self._url} changed during the delivery.")

    def hold_snapshot(self) -> None:
        self.query("begin")

    def quote(self, name: str) -> str:
        return values.identifier(name)

    def try_lock(self, tables: Sequence[str], writer: int = 0) -> bool:
        with self._translating(), ExitStack() as claimed:
            path = self._url.path.resolve()
            for table in sorted(tables):
                lock = path.with_name(f".{path.name}.{table.lower().replace('/', '_')}.lock")
                try:
                    file = claimed.enter_context(lock.open("a"))
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
            self._resources.enter_context(claimed.pop_all())
        return True

    def describe(self, name: str) -> Table | None:
        table = values.quoted(name)
        rows = self.query(
            f'select name, type, "notnull", pk, hidden from pragma_table_xinfo({table})'
        )
        if not rows:
            return None
        columns = tuple(
            Column(column, _kind(declared), declared, not (required or position), hidden > 1)
            for column, declared, required, position, hidden in rows
        )
        keys = []
        for (index,) in self.query(
            f'select name from pragma_index_list({table}) where "unique" and not partial'
            " order by origin != 'pk'"
        ):
            parts = self.query(
                f"select name, coll from pragma_index_xinfo({values.quoted(index)}) where key"
            )
            is_exact = all(collation.upper() == "BINARY" for _, collation in parts)
            keys.append(UniqueKey(tuple(column or "" for column, _ in parts), is_exact))
        primary = tuple(row[0] for row in rows if row[3])
        if primary and not any(set(key.columns) == set(primary) for key in keys):
            keys.insert(0, UniqueKey(primary))  # An integer primary key has no index.
        is_view = self.query(f"select 1 from sqlite_master where type = 'view' and name = {table}")
        return Table(name, columns, tuple(keys), "is a view" if is_view else None)

    def new_column(self, name: str, duckdb_type: str, key_width: int) -> Column:
        declared = NEW_TYPES.get(kind_of(duckdb_type), "text")
        if duckdb_type in ("UBIGINT", "UHUGEINT"):
            declared = "text"
        return Column(name, _kind(declared), declared, nullable=not key_width)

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
                            f"{table.name}.{column.name} in {self._url} is declared as"
                            f" {column.declared or 'nothing'}, but holds {odd.pop().__name__}"
                            " values. Mend them or the declaration."
                        )
                yield Pack.of_rows(rows)

    def literal_parts(self, column: Column, value: str) -> list[str]:
        if column.kind is Kind.DOUBLE:
            return [f"coalesce('exact_real(''' || {value} || ''')', 'NULL')"]
        parts = super().literal_parts(column, value)
        if column.kind is Kind.TEXT:
            # A statement cannot contain a NUL character.
            in_hex = f"''' || cast(x''' || hex({value}) || ''' as text) || '''"
            parts[1] = f"if(contains({value}, chr(0)), {in_hex}, {parts[1]})"
        return parts

    def row_list(self, rows: bytes) -> bytes:
        # Only as a subquery does a list of pairs use the index.
        return b"select * from (values %b)" % rows

    def on_conflict(self, key: Sequence[str], others: Sequence[str]) -> str:
        assignments = ",".join(f"{name}=excluded.{name}" for name in others)
        return f"on conflict ({','.join(key)}) do update set {assignments}"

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
            raise (Busy if is_busy else TidelineError)(f"{self._url}: {error}.") from None


def _kind(declared: str) -> Kind:
    matches = (kind for word, kind in AFFINITIES.items() if word in declared.lower())
    return next(matches, Kind.DOUBLE if declared else Kind.TEXT)
