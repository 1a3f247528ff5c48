"""What PostgreSQL tells about its tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tideline.delivery.databases.base.catalog import Catalog
from tideline.delivery.databases.postgres.names import RELATIONS
from tideline.delivery.databases.postgres.session import PostgresSession
from tideline.delivery.databases.postgres.types import TYPE_FACTS, typed_column
from tideline.delivery.schema import Column, ForeignKey, Index, KeyPart, Table, UniqueKey, mentioned
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError

UNWRITABLE = {"v": "is a view", "m": "is a materialized view", "f": "is a foreign table"}
RULES = {"a": "NO ACTION", "r": "RESTRICT", "c": "CASCADE", "n": "SET NULL", "d": "SET DEFAULT"}

ABOUT = f"""
    select
        pg_class.oid, relkind,
        relkind = 'r' and exists (select from pg_inherits where inhparent = pg_class.oid)
            as has_heirs,
        -- An exclusion constraint alters nothing, but it too makes the order of writes matter.
        relhasrules or exists (
            select from pg_constraint where conrelid = pg_class.oid and contype = 'x'
        ) or exists (
            select from pg_trigger
            where not tgisinternal and tgenabled != 'D' and tgrelid in (
                select pg_class.oid union all select relid from pg_partition_tree(pg_class.oid)
            )
        ) as may_alter,
        relreplident,
        (
            select string_agg(pg_get_constraintdef(oid), ' ') from pg_constraint
            where conrelid = pg_class.oid and contype = 'c'
        ) as checks
    from {RELATIONS}
    where nspname = {{schema}} and relname = {{name}} and relkind in ('r', 'p', 'v', 'm', 'f')
"""
# A domain counts as its base type.
COLUMNS = f"""
    with recursive typed (attnum, type, modifier, is_required, fallback) as (
        select attnum, atttypid, atttypmod, attnotnull, null::text collate "C"
        from pg_attribute where attrelid = {{oid}} and attnum > 0 and not attisdropped
        union all
        select attnum, typbasetype, typtypmod, is_required or typnotnull,
            coalesce(fallback, typdefault)
        from typed join pg_type on oid = type and typtype = 'd'
    )
    select
        attname, is_required, attgenerated != '' as is_generated, attidentity != '' as is_identity,
        coalesce(pg_get_expr(adbin, adrelid), fallback) as expression,
        attidentity = 'a' as is_fixed, type != atttypid as is_domain,
        exists (
            select from pg_constraint
            where conrelid = attrelid and typed.attnum = any (conkey) and confmatchtype = 'f'
                and cardinality(conkey) > 1
            union all
            select from pg_index
            where indrelid = attrelid and typed.attnum = any (indkey)
                and pg_get_indexdef(indexrelid) ~ 'NULLS NOT DISTINCT'
        ) as minds_null,
        nullif(nullif(attcollation, typcollation), 0)::regcollation::text as collation_name,
        {TYPE_FACTS}
    from typed
    join pg_type on pg_type.oid = type and typtype != 'd'
    join pg_attribute on attrelid = {{oid}} and pg_attribute.attnum = typed.attnum
    left join pg_attrdef on adrelid = attrelid and adnum = typed.attnum
    order by typed.attnum
"""
INDEXES = """
    select
        indisprimary, indisunique, pg_get_expr(indpred, indrelid) as condition,
        substring(pg_get_indexdef(indexrelid) from ' (USING .*)') as definition,
        array(
            select (select attname::text from pg_attribute
                where attrelid = indrelid and attnum = indkey[place - 1])
            from generate_series(1, indnkeyatts) as place
        ) as names,
        array(
            select pg_get_indexdef(indexrelid, place, false)
            from generate_series(1, indnkeyatts) as place
        ) as terms,
        array(
            select nullif(indcollation[place - 1], 0)::regcollation::text
            from generate_series(1, indnkeyatts) as place
        ) as collations
    from pg_index where indrelid = {oid} and indisvalid
    order by not indisprimary, indexrelid
"""
FOREIGN_KEYS = f"""
    with places as (select pg_class.oid, array[nspname, relname]::text[] as place from {RELATIONS})
    select
        child.place as child, parent.place as parent, confdeltype, confupdtype, condeferred,
        array(
            select attname::text from unnest(conkey) with ordinality as part (number, place)
            join pg_attribute on attrelid = conrelid and attnum = number order by part.place
        ) as columns,
        array(
            select attname::text from unnest(confkey) with ordinality as part (number, place)
            join pg_attribute on attrelid = confrelid and attnum = number order by part.place
        ) as referenced
    from pg_constraint
    join places as child on child.oid = conrelid
    join places as parent on parent.oid = confrelid
    -- Each partition of a child repeats its table's key.
    where contype = 'f' and not exists (
        select from pg_constraint as whole
        where whole.oid = pg_constraint.conparentid and whole.conrelid != pg_constraint.conrelid
    )
    order by pg_constraint.oid
"""

Record = Mapping[str, Any]


class PostgresCatalog(Catalog):
    dialect = "postgresql"

    def __init__(self, session: PostgresSession) -> None:
        self._session, self._names = session, session.names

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
        found = self._session.records(ABOUT.format(schema=quoted(schema), name=quoted(table)))
        if not found:
            return None
        [about] = found
        rows = self._session.records(COLUMNS.format(oid=about["oid"]))
        columns = {row["attname"]: _column(row, about["checks"] or "") for row in rows}
        if len({column.lower() for column in columns}) < len(columns):
            raise TidelineError(
                f"{name} in {self._session.url} has columns whose names differ only in case,"
                " which tideline cannot tell apart. Rename one of them."
            )
        computed = {row["attname"]: row["expression"] for row in rows if row["is_generated"]}
        indexes = self._session.records(INDEXES.format(oid=about["oid"]))
        has_identity = about["relreplident"] in "fi" or (
            about["relreplident"] == "d" and any(index["indisprimary"] for index in indexes)
        )
        return Table(
            name,
            tuple(columns.values()),
            tuple(
                UniqueKey(self._key_parts(index, columns, computed), index["indisprimary"])
                for index in indexes
                if index["indisunique"]
            ),
            unwritable="has tables that inherit from it"
            if about["has_heirs"]
            else UNWRITABLE.get(about["relkind"]),
            append_only=None if has_identity else self._lack_of_identity(schema, table),
            id=self._id(schema, table),
            indexed=frozenset(index["names"][0] for index in indexes if not index["condition"]),
            may_alter=about["may_alter"],
            has_cursor=about["relkind"] in "rm" and not about["has_heirs"],
            takes_upserts=False,
            indexes=tuple(_index(index, list(columns)) for index in indexes),
            dialect=self.dialect,
        )

    @cached_property
    def foreign_keys(self) -> list[ForeignKey]:
        return [
            ForeignKey(
                child=self._id(*key["child"]),
                columns=tuple(key["columns"]),
                parent=self._id(*key["parent"]),
                referenced=tuple(key["referenced"]),
                on_delete=RULES[key["confdeltype"]],
                on_update=RULES[key["confupdtype"]],
                child_sql=".".join(map(identifier, key["child"])),
                is_deferred=key["condeferred"]
                and "r" not in key["confdeltype"] + key["confupdtype"],
            )
            for key in self._session.records(FOREIGN_KEYS)
        ]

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
            sql = f"case when {condition} then 1 end"
            parts.append(KeyPart(mentioned(columns, condition), sql, is_computed=True))
        return tuple(parts)

    @cached_property
    def _loose_collations(self) -> set[str]:
        loose = "select oid::regcollation::text from pg_collation where not collisdeterministic"
        return {row[0] for row in self._session.query(loose)}

    def _lack_of_identity(self, schema: str, table: str) -> str | None:
        for (publication,) in self._session.query(
            "select pubname from pg_publication join pg_publication_tables using (pubname)"
            f" where schemaname = {quoted(schema)} and tablename = {quoted(table)}"
            " and (pubupdate or pubdelete)"
        ):
            return (
                f"is in the publication {publication} and has no replica identity. Give it a"
                " primary key, or REPLICA IDENTITY FULL"
            )
        return None

    def _id(self, schema: str, table: str) -> str:
        return table if schema == self._names.path[0] else f"{schema}.{table}"


def _column(row: Record, checks: str) -> Column:
    name, expression = row["attname"], row["expression"]
    counts = row["is_identity"] or (expression or "").startswith("nextval(")
    return replace(
        typed_column(name, row),
        nullable=not row["is_required"],
        generated=row["is_generated"],
        auto_increment=counts,
        is_fixed=row["is_fixed"],
        default=None if counts or row["is_generated"] else expression,
        is_checked=row["is_domain"] or bool(mentioned([name], checks)),
        minds_null=row["minds_null"],
        collation=row["collation_name"],
    )


def _index(index: Record, names: Sequence[str]) -> Index:
    sql = index["definition"]
    is_plain = all(index["names"]) and sql.startswith("USING btree") and not index["condition"]
    used = tuple(index["names"]) if is_plain else mentioned(names, sql)
    return Index(used, index["indisunique"], is_plain, sql)
