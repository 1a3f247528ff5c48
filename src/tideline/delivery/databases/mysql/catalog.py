"""What MariaDB and MySQL tell about their tables."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

from tideline.delivery.databases.base import Denied, OutOfTouch
from tideline.delivery.databases.base.catalog import Catalog, Writes
from tideline.delivery.databases.mysql import types
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Table, UniqueKey, mentioned
from tideline.delivery.values import quoted
from tideline.errors import TidelineError

TABLE_TYPES = ("BASE TABLE", "SYSTEM VERSIONED")
EXACT_COLLATION = re.compile(r".*_nopad_bin|utf8mb4_0900_bin")
COUNTS_SPACES = re.compile(r"_nopad_|_0900_")

Record = Mapping[str, Any]


def quote(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _key_part(column: Column, prefix: int | None = None) -> KeyPart:
    value = sql = quote(column.name)
    if prefix:
        sql = f"left({sql}, {prefix})"
    sql = _collated(sql, column.collation)
    return KeyPart((column.name,), None if sql == value else sql, prefix)


class MySqlCatalog(Catalog):
    dialect = "mysql"

    def __init__(self, session: MySqlSession) -> None:
        self._session, self._database = session, session.url.database

    def table_names(self, pattern: str) -> list[str]:
        tables = self._session.query("show full tables")
        return [name for name, kind in tables if kind in TABLE_TYPES]

    def key_part(self, table: Table, column: Column) -> KeyPart:
        return _key_part(column)

    def describe(self, name: str) -> Table | None:
        def catalog(view: str, fields: str = "*", of: str = "table") -> list[dict[str, Any]]:
            table = "table_name" if of == "table" else f"{of}_table"
            return self._session.records(
                f"select {fields} from information_schema.{view}"
                f" where {of}_schema = {quoted(self._database)} and {table} = {quoted(name)}"
            )

        rows = sorted(catalog("columns"), key=lambda row: int(row["ordinal_position"]))
        if not rows:
            return None
        [about] = catalog("tables", "engine, table_type, create_options")
        engine = about["engine"]
        checks = self._checks(name) if engine else ""
        columns = {
            row["column_name"]: types.described_column(row, checks, self._session.is_mariadb)
            for row in rows
        }
        parts = sorted(
            catalog("statistics"),
            key=lambda p: (p["index_name"] != "PRIMARY", p["index_name"], int(p["seq_in_index"])),
        )
        expressions = {row["column_name"]: row["generation_expression"] for row in rows}
        indexes = {name: list(index) for name, index in groupby(parts, itemgetter("index_name"))}
        keys = tuple(
            UniqueKey(_key_parts(index, columns, expressions), index_name == "PRIMARY")
            for index_name, index in indexes.items()
            if index[0]["non_unique"] == "0"
        )
        may_alter = (
            engine != "InnoDB"
            or any(column.type_name in types.REFORMATTING for column in columns.values())
            or bool(catalog("triggers", "trigger_name", of="event_object"))
        )
        return Table(
            name,
            tuple(columns.values()),
            keys,
            unwritable=self._unwritable(engine),
            id=self._id(self._database, name),
            indexed=frozenset(p["column_name"] for p in parts if p["seq_in_index"] == "1"),
            # MySQL shows triggers only to those who may create them.
            may_alter=may_alter or (False if self._session.is_mariadb else None),
            has_cursor=about["table_type"] == "BASE TABLE"
            and engine == "InnoDB"
            and "partitioned" not in (about["create_options"] or ""),
            indexes=tuple(_index(*one, columns) for one in indexes.items()),
            dialect=self.dialect,
        )

    @cached_property
    def foreign_keys(self) -> list[ForeignKey]:
        parts = self._session.records(
            "select table_schema, table_name, constraint_name, column_name,"
            " referenced_table_schema, referenced_table_name, referenced_column_name"
            " from information_schema.key_column_usage where referenced_table_name is not null"
            " order by binary table_schema, binary table_name, constraint_name, ordinal_position"
        )
        if not parts:
            return []
        rules = {
            tuple(row[:3]): row[3:]
            for row in self._session.query(
                "select constraint_schema, table_name, constraint_name, delete_rule, update_rule"
                " from information_schema.referential_constraints"
            )
        }
        keys = []
        for name, group in groupby(
            parts, itemgetter("table_schema", "table_name", "constraint_name")
        ):
            key = list(group)
            # MariaDB withholds the rules from a user whose rights are on single tables.
            on_delete, on_update = rules.get(name) or self._stated_rules(*name)
            keys.append(
                ForeignKey(
                    child=self._id(*name[:2]),
                    columns=tuple(part["column_name"] for part in key),
                    parent=self._id(
                        key[0]["referenced_table_schema"], key[0]["referenced_table_name"]
                    ),
                    referenced=tuple(part["referenced_column_name"] for part in key),
                    on_delete=on_delete,
                    on_update=on_update,
                    child_sql=".".join(map(quote, name[:2])),
                )
            )
        return keys

    @cached_property
    def hides_foreign_keys(self) -> bool:
        """Only a user with rights on the whole database is told that a table does not exist."""
        try:
            self._session.query("select 1 from `tideline asks for no table` limit 0")
        except OutOfTouch:
            raise
        except TidelineError as error:
            return isinstance(error, Denied)
        return False

    def writes(self, name: str) -> Writes | None:
        if not self._session.is_mariadb:
            self._session.query("set session information_schema_stats_expiry = 0")
        for created, updated, is_recent in self._session.query(
            "select create_time, update_time, update_time >= now() from information_schema.tables"
            f" where table_schema = database() and table_name = {quoted(name)}"
        ):
            return Writes(f"{created} {updated}", is_settled=is_recent != "1")
        return None

    def _id(self, database: str, table: str) -> str:
        spelled = str.lower if self._session.ignores_table_case else str
        is_here = spelled(database) == spelled(self._database)
        return spelled(table if is_here else f"{database}.{table}")

    def _definition(self, database: str, table: str) -> str:
        try:
            return str(
                self._session.query(f"show create table {quote(database)}.{quote(table)}")[0][1]
            )
        except Denied:  # The user's rights are on some of its columns.
            return ""

    def _checks(self, table: str) -> str:
        return " ".join(re.findall(r"\bCHECK \(.*", self._definition(self._database, table)))

    def _stated_rules(self, database: str, table: str, constraint: str) -> Sequence[str]:
        definition = self._definition(database, table)
        line = re.search(f"CONSTRAINT {re.escape(quote(constraint))} FOREIGN.*", definition)
        if not line:
            return "CASCADE", "CASCADE"  # The rule that needs the most care.
        stated = dict(re.findall(r" ON (DELETE|UPDATE) (CASCADE|SET NULL)", line[0]))
        return stated.get("DELETE", "RESTRICT"), stated.get("UPDATE", "RESTRICT")

    def _unwritable(self, engine: str | None) -> str | None:
        if engine is None:
            return "is a view"
        if engine == "InnoDB" or self._session.query(
            "select 1 from information_schema.engines"
            f" where engine = {quoted(engine)} and transactions = 'YES'"
        ):
            return None
        return f"uses {engine}, which has no transactions"


def _index(name: str, parts: Sequence[Record], columns: Mapping[str, Column]) -> Index:
    kind = parts[0]["index_type"].lower()
    is_special, is_unique = kind in ("fulltext", "spatial"), parts[0]["non_unique"] == "0"
    terms, used = [], list[str]()
    for part in parts:
        if column := part["column_name"]:
            is_cut = part["sub_part"] and not is_special
            term = quote(column) + (f"({part['sub_part']})" if is_cut else "")
        else:
            term = f"({part['expression']})".replace("\\'", "'")
        used += [column] if column else mentioned(columns, term)
        terms.append(term + " desc" * (part["collation"] == "D"))
    head = f"{kind} index" if is_special else "unique index" if is_unique else "index"
    head += "" if name == "PRIMARY" else f" {quote(name)}"
    is_plain = not is_special and all(part["column_name"] for part in parts)
    has_prefix = is_plain and any(part["sub_part"] for part in parts)
    return Index(tuple(used), is_unique, is_plain, f"{head} ({', '.join(terms)})", has_prefix)


def _key_parts(
    index: Sequence[Record], columns: Mapping[str, Column], expressions: Mapping[str, str | None]
) -> tuple[KeyPart, ...]:
    parts = []
    for part in index:
        name = part["column_name"]
        expression = expressions[name] if name else part["expression"]
        if not expression:
            parts.append(_key_part(columns[name], int(part["sub_part"] or 0) or None))
        elif expression not in types.PERIOD:  # Every current row has the same end.
            # MySQL's catalog puts a backslash before each quote.
            sql = f"({expression})".replace("\\'", "'")
            inputs = mentioned(columns, sql)
            column = columns.get(name)
            if column and column.collation:
                sql = f"convert({sql} using {column.charset}) collate {column.collation}"
                sql = _collated(sql, column.collation)
            parts.append(KeyPart(inputs, sql, is_computed=True))
    return tuple(parts)


def _collated(sql: str, collation: str | None) -> str:
    """SQL that gives equal bytes for texts that are equal under the collation."""
    if not collation or EXACT_COLLATION.fullmatch(collation):
        return sql
    return f"weight_string({sql if COUNTS_SPACES.search(collation) else f'rtrim({sql})'})"
