"""The statements of PostgreSQL."""

from collections.abc import Collection, Mapping, Sequence

from tideline.delivery import values
from tideline.delivery.databases.base.statements import (
    GIVEN,
    Columns,
    Records,
    Rows,
    Statement,
    Statements,
    numbered,
)
from tideline.delivery.databases.base.types import Types
from tideline.delivery.databases.postgres.catalog import PostgresCatalog
from tideline.delivery.databases.postgres.names import Names
from tideline.delivery.databases.postgres.reader import PLACE, row_hash
from tideline.delivery.databases.postgres.records import RowLiterals
from tideline.delivery.databases.postgres.session import BEGIN, LITERALS
from tideline.delivery.schema import Column, Index, Kind, Table

# Readers queue behind an ALTER TABLE that waits for its lock, so it soon gives way.
BRIEFLY = "set local lock_timeout = '100ms'; "


class PostgresStatements(Statements):
    session_sql = tuple(f"set {name} = '{value}'" for name, value in LITERALS.items())
    begin_sql = BEGIN
    hidden_columns = (PLACE,)
    _insert = "insert into {table} ({columns}) overriding system value values"

    def __init__(
        self, types: Types, catalog: PostgresCatalog, names: Names, read_only: bool
    ) -> None:
        self._types, self._catalog, self._names = types, catalog, names
        self._is_read_only = read_only

    def quote_table(self, name: str) -> str:
        return self._names.quote_table(name)

    def _changed(self, name: str) -> str:
        return "only " * (name in self._catalog.inherited) + self.quote_table(name)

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

    def now(self, column: Column) -> str:
        return f"statement_timestamp()::{column.declared}"

    def _in_hex(self, sql: str) -> str:
        return f"encode(convert_to(({sql})::text, 'UTF8'), 'hex')"

    def _given(self, columns: Columns, rows: Rows) -> bytes:
        """The first row gives the types, and no cast cuts or rounds a value."""
        types = ",".join(f"null::{Types.full_type(self._types, column)}" for column in columns)
        names = self.listed(column.name for column in columns)
        parts = types.encode(), b",".join(rows), GIVEN.encode(), names.encode()
        return b"(values (%b),%b offset 1) as %b (%b)" % parts

    def records(self, table: Table, columns: Collection[Column]) -> Records | None:
        # A dry run is for people to read. A domain may object to the NULL of a column left out.
        if self._is_read_only or any(c.is_checked and c not in columns for c in table.columns):
            return None
        return RowLiterals(table, self.quote_table(table.name), self._update_from)

    def delete_matching(
        self, table: Table, key: Columns, rows: Rows, condition: str
    ) -> list[Statement]:
        name, matched = self._changed(table.name).encode(), self._matched(table, key, rows)
        delete = b"delete from %b using %b and %b" % (name, matched, condition.encode())
        # A delete that waited for a new child's transaction would not see that child.
        lock = Statement(b"select from %b, %b for update" % (name, matched))
        return [*[lock] * (condition != "true"), Statement(delete, len(rows))]

    def remember_values(
        self, table: Table, key: Columns, row: bytes, columns: Columns, slot: int
    ) -> tuple[list[Statement], list[str]]:
        name, setting = self.quote_table(table.name), f"'tideline.kept_{slot}'"
        texts = ", ".join(f"{name}.{self.quote(column.name)}::text" for column in columns)
        head = f"select set_config({setting}, array[{texts}]::text, true) from "
        head += f"{self._changed(table.name)}, "
        return [Statement(head.encode() + self._matched(table, key, [row]) + b" for update")], [
            f"(current_setting({setting})::text[])[{number}]::{column.declared}"
            for number, column in enumerate(columns, 1)
        ]

    def _matched(self, table: Table, key: Columns, rows: Rows) -> bytes:
        return self._given(numbered(key), rows) + f" where {self._same_key(table, key)}".encode()

    def _same_key(self, table: Table, key: Columns) -> str:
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
            if column.kind is Kind.TEXT and self._catalog.key_part(table, column).sql:
                matches.append(f'{ours}::text collate "C" is not distinct from {theirs}::text')
        return " and ".join(matches)

    def row_handle(self, fields: Mapping[Column, str], probe: Column | None) -> str:
        return fields[PLACE]

    def delete_rows(
        self, table: Table, columns: Columns, probe: Column | None, handles: Rows, has_copies: bool
    ) -> list[Statement]:
        name = self.quote_table(table.name)
        sql = (
            f"with {GIVEN} (part, place, hash) as"
            f" (values (null::oid, null::tid, null::bigint),{b','.join(handles).decode()})"
            f" delete from {name} where ctid = any (array(select place from {GIVEN}))"
            f" and (tableoid, ctid, {row_hash(name)}) in (table {GIVEN})"
        )
        return [Statement(sql.encode(), len(handles))]

    def create_table(self, table: Table) -> list[Statement]:
        statements = super().create_table(table)
        if not any(key.is_primary for key in table.unique_keys):
            # Without this, a publication of all tables would forbid it every delete.
            sql = f"alter table {self.quote_table(table.name)} replica identity full"
            statements.append(Statement(sql.encode()))
        return statements

    def add_column(self, table: Table, column: Column) -> Statement:
        return Statement(BRIEFLY.encode() + super().add_column(table, column).sql)

    def change_type(self, table: Table, old: Column, new: Column) -> list[str]:
        name, type = self.quote(old.name), Types.full_type(self._types, new)
        changes = [f"alter {name} drop not null"] * (new.nullable and not old.nullable)
        if old.declared == "boolean" != new.declared:  # No other type takes one unasked.
            changes.append(f"alter {name} type {type} using {name}::int")
        elif new.declared != old.declared:
            changes.append(f"alter {name} type {type}")
        return [f"alter table {self.quote_table(table.name)} {', '.join(changes)}"]

    def add_index(self, table: Table, index: Index) -> list[Statement]:
        """An attempt that failed has left an invalid index of that name."""
        schema = self.quote(self._names.place(table.name)[0])
        return [
            Statement(sql.encode(), is_transactional=False)
            for sql in (
                f"drop index concurrently if exists {schema}.{self._index_name(table, index)}",
                self._index(table, index, "concurrently "),
            )
        ]

    def advance_counter(self, table: Table, column: Column) -> list[Statement]:
        """The sequence moves only in its own direction, and only within its limits."""
        name, number = self.quote_table(table.name), self.quote(column.name)
        may_move = column.may_move_sequence or not table.id
        if column.kind not in (Kind.INTEGER, Kind.DECIMAL) or not may_move:
            return []
        if column.sequence:
            sequence, state = values.quoted(column.sequence), column.sequence
        else:  # The table is new, and so is its sequence.
            sequence = (
                f"pg_get_serial_sequence({values.quoted(name)}, {values.quoted(column.name)})"
            )
            state = "(select 1 as last_value, false as is_called) as state"
        sql = f"""
            select setval(seqrelid, furthest::bigint)
            from pg_sequence, {state},
                (select min({number}), max({number}) from {name}) as written (lowest, highest),
                lateral (select case when seqincrement > 0 then highest else lowest end)
                    as chosen (furthest)
            where seqrelid = {sequence}::regclass and furthest between seqmin and seqmax
                and sign(furthest::numeric - last_value) * sign(seqincrement) >= is_called::int
        """
        return [Statement(sql.encode())]
