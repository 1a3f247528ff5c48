"""What PostgreSQL tells about its tables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import Any

from tideline.delivery.databases.base import Denied
from tideline.delivery.databases.base.catalog import Catalog, Writes
from tideline.delivery.databases.postgres import catalog_queries as queries
from tideline.delivery.databases.postgres.names import RELATIONS
from tideline.delivery.databases.postgres.session import NotPossible, PostgresSession
from tideline.delivery.databases.postgres.types import typed_column
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Table, UniqueKey, mentioned
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError

UNWRITABLE = {"v": "is a view", "m": "is a materialized view", "f": "is a foreign table"}
HAS_HEIRS = (
    "has tables that inherit from it, so it is not clear which rows are its own. Deliver it"
    " together with them, with --tables or deliver's related"
)
RULES = {"a": "NO ACTION", "r": "RESTRICT", "c": "CASCADE", "n": "SET NULL", "d": "SET DEFAULT"}
NEXT_VALUE = re.compile(r"\(*nextval\(\(*('(?:[^']|'')+')(?:::[a-z ]+|\))+")

Record = Mapping[str, Any]


class PostgresCatalog(Catalog):
    dialect = "postgresql"

    def __init__(self, session: PostgresSession) -> None:
        self._session, self._names = session, session.names
        # The names of the described tables that others inherit from.
        self.inherited: set[str] = set()

    def without_schema(self, name: str) -> str:
        return self._names.split(name)[1]

    def table_names(self, pattern: str) -> list[str]:
        schema = self._names.split(pattern)[0]
        found = self._session.query(
            f"select relname from {RELATIONS} where relkind in ('r', 'p') and not relispartition"
            f" and nspname = {quoted(schema or self._names.path[0])}"
        )
        return [f"{schema}.{name}" if schema else name for (name,) in found]

    def describe(self, name: str) -> Table | None:
        schema, table = self._names.place(name)
        found = self._session.records(
            queries.RELATION.format(schema=quoted(schema), name=quoted(table))
        )
        if not found:
            return None
        oid, kind, is_populated = found[0].values()
        if not is_populated:
            raise TidelineError(
                f"The materialized view {name} in {self._session.url} has not been populated."
                " Nothing was written. Refresh it first."
            )
        [about] = self._session.records(queries.ABOUT.format(oid=oid))
        rows = self._session.records(queries.COLUMNS.format(oid=oid))
        columns = {row["attname"]: self._column(oid, row, about["checks"] or "") for row in rows}
        if len({column.lower() for column in columns}) < len(columns):
            raise TidelineError(
                f"{name} in {self._session.url} has columns whose names differ only in case,"
                " which tideline cannot tell apart. Rename one of them."
            )
        computed = {row["attname"]: row["expression"] for row in rows if row["is_generated"]}
        every = self._session.records(queries.INDEXES.format(oid=oid))
        indexes = [index for index in every if not index["partition"]]
        heirs = self._session.query(queries.HEIRS.format(oid=oid)) if kind == "r" else []
        if heirs:
            self.inherited.add(name)
        return Table(
            name,
            tuple(columns.values()),
            tuple(self._unique_keys(every, columns, computed)),
            unwritable=HAS_HEIRS if heirs else UNWRITABLE.get(kind),
            id=self._id(schema, table),
            indexed=frozenset(index["names"][0] for index in indexes if not index["condition"]),
            may_alter=about["may_alter"],
            has_cursor=kind in "rm" and not heirs,
            takes_upserts=False,
            indexes=tuple(_index(index, list(columns)) for index in indexes),
            dialect=self.dialect,
            heirs=frozenset(self._id(*heir) for heir in heirs),
            includes_heirs=bool(heirs),
        )

    def why_append_only(self, table: Table) -> str | None:
        """The server knows best: a publication has rules for partitions, columns and filters."""
        name, column = self._names.quote_table(table.name), identifier(table.columns[0].name)
        name = "only " * bool(table.heirs) + name
        publications = "select 1 from pg_publication where not pg_is_in_recovery()"
        if table.unwritable in UNWRITABLE.values() or not self._session.query(publications):
            return None
        for sql in (f"delete from {name}", f"update {name} set {column} = default"):
            try:
                with suppress(Denied):
                    self._session.query(f"explain {sql}")
            except NotPossible as error:
                return (
                    f"is in a publication. {error} Give it a primary key that the publication"
                    " covers, or REPLICA IDENTITY FULL"
                )
        return None

    @cached_property
    def foreign_keys(self) -> list[ForeignKey]:
        keys = []
        for row in self._session.records(queries.FOREIGN_KEYS):
            matched = slice(-1 if row["is_temporal"] else None)
            key = ForeignKey(
                child=self._id(*row["child"]),
                columns=tuple(row["columns"][matched]),
                parent=self._id(*row["parent"]),
                referenced=tuple(row["referenced"][matched]),
                on_delete=RULES[row["confdeltype"]],
                on_update=RULES[row["confupdtype"]],
                child_sql=".".join(map(identifier, row["child"])),
                is_deferred=row["condeferrable"]
                and "r" not in row["confdeltype"] + row["confupdtype"],
                name=row["conname"],
                child_ancestors=tuple(self._id(*table) for table in row["child_ancestors"]),
                is_temporal=row["is_temporal"],
            )
            keys.append(key)
            # A key that points to a partition also points to the tables that it is part of.
            for table in row["parent_ancestors"] or ():
                partition = _which_of([row["partition"]], row["parent_columns"])
                keys.append(replace(key, parent=self._id(*table), partition=partition))
        return keys

    def writes(self, name: str) -> Writes | None:
        oid = f"to_regclass({quoted(self._session.names.quote_table(name))})"
        [(files, row_count)] = self._session.query(queries.WRITES.format(oid=oid))
        return files and Writes(files, int(row_count))

    def key_part(self, table: Table, column: Column) -> KeyPart:
        return self._key_part(column, column.collation)

    def _key_part(self, column: Column, collation: str | None) -> KeyPart:
        return KeyPart((column.name,), self._folded(identifier(column.name), column, collation))

    def _folded(self, sql: str, column: Column | None, collation: str | None) -> str | None:
        """SQL that gives equal texts for values that are equal, if their own texts may differ."""
        if collation in self._loose_collations:
            # The server shows no sort key, but it hashes one.
            hashes = (f"hashtextextended({sql} collate {collation}, {seed})" for seed in (0, 1))
            return " || ' ' || ".join(hashes)
        if column and column.type_name.endswith("citext"):
            return f"lower({sql}::text)"
        return f"trim_scale({sql})" if column and column.declared == "numeric" else None

    def _unique_keys(
        self, indexes: Sequence[Record], columns: Mapping[str, Column], computed: Mapping[str, str]
    ) -> Iterator[UniqueKey]:
        partitions = defaultdict(list)
        for index in filter(itemgetter("indisunique"), indexes):
            parts = self._key_parts(index, columns, computed)
            if index["partition"]:
                partitions[parts].append(index["partition"])
            else:
                yield UniqueKey(parts, index["indisprimary"], is_sorted=not index["indisexclusion"])
            if index["indisexclusion"]:
                # WITHOUT OVERLAPS: rows that differ in nothing but their period may clash too.
                yield UniqueKey(tuple(replace(part, is_computed=True) for part in parts[:-1]))
        for parts, conditions in partitions.items():
            if (partition := _which_of(conditions, columns)) is not None:
                yield UniqueKey((*parts, partition))
            else:
                yield UniqueKey(tuple(replace(part, is_computed=True) for part in parts))

    def _key_parts(
        self, index: Record, columns: Mapping[str, Column], computed: Mapping[str, str]
    ) -> tuple[KeyPart, ...]:
        parts = []
        for name, term, collation in zip(
            index["names"], index["terms"], index["collations"], strict=True
        ):
            counts_null = "NULLS NOT DISTINCT" in index["definition"] and (
                not name or columns[name].nullable
            )
            if name and name not in computed and not counts_null:
                parts.append(self._key_part(columns[name], collation))
                continue
            value = f"({computed.get(name, term)})"
            sql = self._folded(value, columns.get(name), collation) or value
            sql = f"quote_nullable({sql})" if counts_null else sql
            parts.append(KeyPart(mentioned(columns, value), sql, is_computed=True))
        if condition := index["condition"]:
            # A row that a partial index leaves out clashes with none, as if a part were NULL.
            parts += filter(None, [_which_of([condition], columns)])
        return tuple(parts)

    @cached_property
    def _loose_collations(self) -> set[str]:
        loose = "select oid::regcollation::text from pg_collation where not collisdeterministic"
        return {row[0] for row in self._session.query(loose)}

    def _column(self, oid: int, row: Record, checks: str) -> Column:
        name, expression = row["attname"], row["expression"]
        called = NEXT_VALUE.fullmatch(expression or "")
        counts, sequence, may_move = row["is_identity"] or bool(called), None, False
        if counts:
            sql = queries.SEQUENCE.format(
                called=called[1] if called else "null", oid=oid, column=quoted(name)
            )
            [(sequence, may_move)] = self._session.query(sql) or [(None, False)]
        return replace(
            typed_column(name, row),
            nullable=not row["is_required"],
            generated=row["is_generated"],
            auto_increment=counts,
            sequence=sequence,
            may_move_sequence=may_move,
            is_fixed=row["is_fixed"],
            default=None if counts or row["is_generated"] else expression,
            is_checked=row["is_domain"] or bool(mentioned([name], checks)),
            minds_null=row["minds_null"],
            collation=row["collation_name"],
        )

    def _id(self, schema: str, table: str) -> str:
        return table if schema == self._names.path[0] else f"{schema}.{table}"


def _which_of(conditions: Sequence[str], names: Iterable[str]) -> KeyPart | None:
    """A value that tells which condition a row meets, if any. None if they use no column."""
    cases = " ".join(f"when {condition} then {n}" for n, condition in enumerate(conditions, 1))
    used = mentioned(names, " ".join(conditions))
    return KeyPart(used, f"case {cases} end", is_computed=True) if used else None


def _index(index: Record, names: Sequence[str]) -> Index:
    sql = index["definition"]
    is_plain = all(index["names"]) and sql.startswith("USING btree") and not index["condition"]
    used = tuple(index["names"]) if is_plain else mentioned(names, sql)
    # The index of an exclusion constraint cannot be made without the constraint.
    return Index(used, index["indisunique"], is_plain, None if index["indisexclusion"] else sql)
