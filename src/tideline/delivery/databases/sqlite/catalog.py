"""What SQLite tells about its tables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

from tideline.delivery.databases.base.catalog import Catalog
from tideline.delivery.databases.base.session import Session
from tideline.delivery.databases.base.types import Types
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Table, UniqueKey, mentioned
from tideline.delivery.values import identifier, quoted

COLLATIONS = {"NOCASE": "lower({})", "RTRIM": "rtrim({})"}
TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|.""", re.DOTALL)


class SqliteCatalog(Catalog):
    dialect = "sqlite"
    sees_case_changes = False

    def __init__(self, session: Session, types: Types) -> None:
        self._query, self._types = session.query, types

    def table_names(self, pattern: str) -> list[str]:
        tables = "select name from sqlite_master where type = 'table' and name not glob 'sqlite_*'"
        return [row[0] for row in self._query(tables)]

    def describe(self, name: str) -> Table | None:
        query, table = self._query, quoted(name)
        rows = query(
            f'select name, type, "notnull", dflt_value, pk, hidden from pragma_table_xinfo({table})'
        )
        if not rows:
            return None
        entries = query(
            f"select type, name, sql from sqlite_master where tbl_name = {table} collate nocase"
        )
        types = {entry[0] for entry in entries}
        definitions = {entry[1].lower(): entry[2] or "" for entry in entries}
        checks = " ".join(re.findall(r"(?i)\bcheck\s*\(.*", definitions.get(name.lower(), "")))
        names = [row[0] for row in rows]

        keys, indexes, indexed = [], [], set()
        for index, is_unique, origin in query(
            f'select name, "unique", origin from pragma_index_list({table})'
            " order by origin != 'pk'"
        ):
            parts = query(f"select name, coll from pragma_index_xinfo({quoted(index)}) where key")
            indexed.add(parts[0][0])
            definition = definitions.get(index.lower(), "")
            indexes.append(_index(parts, definition, names, bool(is_unique)))
            if is_unique:
                keys.append(UniqueKey(_key_parts(parts, definition, names), origin == "pk"))
        primary = [row[0] for row in rows if row[4]]
        # An integer primary key has no index: it is the row's number.
        row_number = primary[0] if primary and not any(key.is_primary for key in keys) else None
        if row_number:
            keys.insert(0, UniqueKey.on([row_number], is_primary=True))
            indexes.append(Index((row_number,), is_unique=True))
            indexed.add(row_number)

        terms = _terms_and_condition(definitions.get(name.lower(), ""))[0]
        columns = tuple(
            replace(
                self._types.declared_column(column, declared),
                nullable=not (required or position),
                generated=hidden > 1,
                auto_increment=column == row_number,
                default=default and f"({default})",
                is_checked=bool(mentioned([column], checks)),
                collation=_collation(column, terms),
            )
            for column, declared, required, default, position, hidden in rows
        )
        return Table(
            name,
            columns,
            tuple(keys),
            unwritable="is a view" if "view" in types else None,
            id=name.lower(),
            indexed=frozenset(indexed),
            may_alter="trigger" in types,
            indexes=tuple(indexes),
            dialect=self.dialect,
        )

    @cached_property
    def foreign_keys(self) -> list[ForeignKey]:
        parts = self._query("""
            select
                child.name, link.id, link."table", link.on_delete, link.on_update, link."from",
                coalesce(
                    link."to",
                    (select name from pragma_table_info(link."table") where pk = link.seq + 1)
                )
            from sqlite_master as child, pragma_foreign_key_list(child.name) as link
            where child.type = 'table'
            order by child.name, link.id, link.seq
        """)
        keys = []
        for (child, _, parent, on_delete, on_update), group in groupby(parts, itemgetter(slice(5))):
            columns, referenced = zip(*(part[5:] for part in group), strict=True)
            keys.append(
                ForeignKey(
                    child.lower(),
                    columns,
                    parent.lower(),
                    referenced,
                    on_delete,
                    on_update,
                    identifier(child),
                    is_deferred=True,
                )
            )
        return keys

    def key_part(self, table: Table, column: Column) -> KeyPart:
        parts = (part for key in table.unique_keys for part in key.parts if not part.is_computed)
        return next((p for p in parts if p.columns == (column.name,)), KeyPart((column.name,)))


def _collation(column: str, definitions: Sequence[str]) -> str | None:
    """No pragma tells it, so it is sought in the column's part of CREATE TABLE."""
    stated = rf"""(?is)\s*["`[]?{re.escape(column)}["`\]]?\s.*\bcollate\s+(nocase|rtrim)\b"""
    return next((found[1] for one in definitions if (found := re.match(stated, one))), None)


def _index(
    parts: Sequence[Sequence[Any]], definition: str, names: Sequence[str], is_unique: bool
) -> Index:
    columns = tuple(part[0] for part in parts)
    if not definition:  # A constraint of the table made it.
        return Index(columns, is_unique)
    terms, condition = _terms_and_condition(definition)
    sql = f"({','.join(terms)})" + f" where {condition.strip()}" * bool(condition)
    is_plain = all(columns) and not condition
    return Index(columns if is_plain else mentioned(names, sql), is_unique, is_plain, sql)


def _key_parts(
    parts: Sequence[Sequence[Any]], definition: str, names: Sequence[str]
) -> tuple[KeyPart, ...]:
    terms, condition = _terms_and_condition(definition)
    found = []
    for number, (column, collation) in enumerate(parts):
        folding = COLLATIONS.get(collation.upper())
        if column:
            found.append(KeyPart((column,), folding and folding.format(identifier(column))))
        else:
            sql = re.sub(r"(?i)\s(asc|desc)\s*$", "", terms[number])
            found.append(KeyPart(mentioned(names, sql), (folding or "{}").format(sql), None, True))
    if condition:
        # A row that a partial index leaves out clashes with none, as if a part were NULL.
        found.append(KeyPart(mentioned(names, condition), f"iif({condition}, 1, null)", None, True))
    return tuple(found)


def _terms_and_condition(definition: str) -> tuple[list[str], str]:
    """What stands in the brackets of a CREATE INDEX, and after its WHERE."""
    terms, depth = [""], 0
    for token in TOKEN.finditer(definition):
        depth -= token[0] == ")"
        if token[0] == ")" and not depth:
            return terms, re.sub(r"(?i)^\s*(where)?", "", definition[token.end() :])
        if token[0] == "," and depth == 1:
            terms.append("")
        elif depth:
            terms[-1] += token[0]
        depth += token[0] == "("
    return terms, ""
