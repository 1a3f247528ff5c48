"""The statements of SQLite."""

from collections.abc import Mapping, Sequence

from tideline.delivery.databases.base.statements import (
    GIVEN,
    Columns,
    Rows,
    Statement,
    Statements,
    numbered,
)
from tideline.delivery.databases.base.types import Types
from tideline.delivery.databases.sqlite.session import BEGIN
from tideline.delivery.schema import Column, Kind, Table

ROWID = Column("_rowid_", Kind.INTEGER, "integer")


class SqliteStatements(Statements):
    hidden_columns = (ROWID,)
    session_sql = ("pragma foreign_keys = on",)
    begin_sql = "; ".join(BEGIN)
    _insert = "insert or abort into {table} ({columns}) values"
    _update = "update or abort"

    def __init__(self, types: Types, read_only: bool) -> None:
        self._types, self._is_read_only = types, read_only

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

    def now(self, column: Column) -> str:
        clock = "" if column.type_name == "date" else " %H:%M:%f"
        return f"strftime('%Y-%m-%d{clock}', 'now')"

    def _in_hex(self, sql: str) -> str:
        return f"iif(({sql}) is null, null, hex({sql}))"

    def _given(self, columns: Columns, rows: Rows) -> bytes:
        fields = ", ".join(f"column{n} as {self.quote(c.name)}" for n, c in enumerate(columns, 1))
        parts = fields.encode(), b",".join(rows), GIVEN.encode()
        return b"(select %b from (values %b)) as %b" % parts

    def delete_matching(
        self, table: Table, key: Columns, rows: Rows, condition: str
    ) -> list[Statement]:
        name = self.quote(table.name)
        place = table.row_keys[0].columns if table.row_keys else [ROWID.name]
        fields = ", ".join(f"{name}.{self.quote(column)}" for column in place)
        head = f"delete from {name} where ({self.listed(place)}) in (select {fields} from "
        tail = f" join {name} on {self._same_key(table, key)} where {condition})"
        given = self._given(numbered(key), rows)
        return [Statement(head.encode() + given + tail.encode(), len(rows))]

    def remember_values(
        self, table: Table, key: Columns, row: bytes, columns: Columns, slot: int
    ) -> tuple[list[Statement], list[str]]:
        name, kept = self.quote(table.name), f"temp.tideline_kept_{slot}"
        head = f"create table {kept} as select {name}.* from "
        tail = f" join {name} on {self._same_key(table, key)}"
        return [
            Statement(f"drop table if exists {kept}".encode()),
            Statement(head.encode() + self._given(numbered(key), [row]) + tail.encode()),
        ], [f"(select {self.quote(column.name)} from {kept})" for column in columns]

    def _same_key(self, table: Table, key: Columns) -> str:
        """The first comparison can use an index; the second tells 'a' from 'A'."""
        pairs = (
            f"{self.quote(table.name)}.{self.quote(column.name)} is {GIVEN}.c{number}"
            for number, column in enumerate(key)
        )
        return " and ".join(f"{pair} and {pair} collate binary" for pair in pairs)

    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        return fields[ROWID]

    def delete_rows(
        self, table: Table, columns: Columns, probe: Column | None, handles: Rows, has_copies: bool
    ) -> list[Statement]:
        head = f"delete from {self.quote(table.name)} where {ROWID.name} in"
        return [Statement(b"%b (%b)" % (head.encode(), b",".join(handles)), len(handles))]

    def change_type(self, table: Table, old: Column, new: Column) -> list[str]:
        """SQLite can only put a new column in the old one's place, and not in an index."""
        if any(old.name in index.columns for index in table.indexes):
            return []
        name, column = self.quote(table.name), self.quote(old.name)
        return [
            f"alter table {name} add column tideline_wider {new.declared}",
            f"update {name} set tideline_wider = {column}",
            f"alter table {name} drop column {column}",
            f"alter table {name} rename column tideline_wider to {column}",
        ]

    def _table_options(self, table: Table) -> str:
        has_key = any(key.is_primary for key in table.unique_keys)
        return " without rowid" * (has_key and not any(c.auto_increment for c in table.columns))
