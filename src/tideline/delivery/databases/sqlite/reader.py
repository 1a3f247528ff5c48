"""Reading a table of SQLite."""

from collections.abc import Sequence
from types import NoneType

from tideline.delivery.databases.base import Pack, Packs, Reader
from tideline.delivery.databases.sqlite.session import SqliteSession
from tideline.delivery.schema import Column, Kind, Table
from tideline.delivery.values import identifier
from tideline.errors import TidelineError

VALUES_PER_READ = 100_000
# A column holds whatever was put in, and reading 1.5 as an integer would round it.
STORED_AS: dict[Kind, list[type]] = {
    Kind.INTEGER: [int],
    Kind.DOUBLE: [int, float],
    Kind.TEXT: [int, float, str],
    Kind.BINARY: [bytes],
}


class SqliteReader(Reader):
    def __init__(self, session: SqliteSession) -> None:
        self._session = session

    def read(
        self, table: Table, columns: Sequence[Column], where: str = "true", keys: str = "true"
    ) -> Packs:
        names = ", ".join(identifier(column.name) for column in columns)
        sql = f"select {names} from {identifier(table.name)} where {keys} and ({where})"
        for rows in self._session.fetch(sql, VALUES_PER_READ // len(columns)):
            for column, held in zip(columns, zip(*rows, strict=True), strict=True):
                if odd := set(map(type, held)) - {NoneType, *STORED_AS[column.kind]}:
                    raise TidelineError(
                        f"{table.name}.{column.name} in {self._session.url} is declared as"
                        f" {column.declared or 'nothing'}, but holds {odd.pop().__name__}"
                        " values. Mend them or the declaration."
                    )
            yield Pack.of_rows(rows)

    def printed(self, column: Column, value: str) -> str:
        is_real = column.kind is Kind.DOUBLE
        return f"({value})::varchar" if is_real else super().printed(column, value)

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        self._session.query("begin")
