"""The warehouse, as the bookkeeping needs it. Statements go through dbt, which logs them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from tideline.dumps.days import File
from tideline.dumps.declaration import Dump, quoted
from tideline.dumps.graph import Node
from tideline.dumps.lines import OpenDay, open_day
from tideline.reading import Dialect

# One of dbt's relations. As text it is the table's quoted name.
type Relation = Any
type Row = Mapping[str, Any]


class Macros:
    """The package's macros as attributes. They give SQL that the models and this code share."""

    def __init__(self, package: Mapping[str, Callable[..., Any]]) -> None:
        self._package = package

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return self._package[name]


class Warehouse:
    """On DuckDB. Spark's adapter has a subclass for what differs there."""

    quote = '"'
    # Whether looking a line up among the day before's costs less than parsing it.
    skips_seen_lines = True
    unknown_types: Collection[str] = ()
    # Whether a delivery, which is planned in DuckDB, can query the private tables.
    is_local = True

    def __init__(self, context: Mapping[str, Any]) -> None:
        """`context` is that of the macro which dbt is running."""
        self.context = context
        self.macros = Macros(context["tideline"])
        self._adapter = context["adapter"]

    def relation(self, node: Node, suffix: str = "") -> Relation:
        """A model's table or, with a suffix, one that stands beside it."""
        name = f"{node['alias']}__{suffix}" if suffix else node["alias"]
        return self.context["api"]["Relation"].create(
            node["database"], node["schema"], name, "table"
        )

    def find(self, relation: Relation) -> Relation | None:
        return self.context["load_relation"](relation)

    def rows(self, sql: str) -> list[Row]:
        """Dates come as text."""
        rows: list[Row] = self.macros.query_rows(sql)
        return rows

    def value(self, sql: str) -> Any:
        [row] = self.rows(sql)
        [value] = row.values()
        return value

    def column_types(self, relation: Relation) -> dict[str, str]:
        types = self.macros.column_types(f"select * from {relation}")
        return {name: normal_type(kind) for name, kind in types.items()}

    def run(self, sql: str) -> None:
        self.macros.run_statement(sql)

    def commit(self) -> None:
        self._adapter.commit()

    def replace(self, relation: Relation, sql: str, partition_by: str | None = None) -> None:
        self.macros.replace_table(relation, sql, partition_by)
        self._adapter.cache_added(relation)

    def replace_view(self, relation: Relation, sql: str) -> None:
        self.run(f"create or replace view {relation} as {sql}")

    def create_schema(self, relation: Relation) -> None:
        self._adapter.create_schema(relation.without_identifier())

    def drop(self, relation: Relation) -> None:
        if found := self.find(relation):
            self._adapter.drop_relation(found)

    def append(self, relation: Relation, sql: str) -> None:
        self.run(f"insert into {relation} by name select * from ({sql}\n) as new_rows")

    def drop_partitions(self, relation: Relation, column: str, values: Collection[Any]) -> None:
        if values:
            self.run(f"delete from {relation} where {self.is_one_of(column, values)}")

    def overwrite_partitions(
        self, relation: Relation, column: str, values: Collection[Any], rows: str
    ) -> None:
        self.drop_partitions(relation, column, values)
        self.append(relation, f"select * from {rows}")

    def replace_rows(self, relation: Relation, outdated: str, rows: str) -> None:
        """`outdated` is a condition on `stored`, which names the table."""
        self.run(f"delete from {relation} as stored where {outdated}")
        self.append(relation, rows)

    def scratch(self, beside: Node, name: str, sql: str, is_numbered: bool = False) -> str:
        """A table for one step. If `is_numbered`, its rows have a `rowid`, as DuckDB's all do."""
        # DuckDB numbers the rows from 0, and frees a dropped table, only outside a transaction.
        self.commit()
        self.context["run_query"](f"create or replace temp table {name} as {sql}")
        return name

    def drop_scratch(self, *tables: str) -> None:
        self.commit()
        for table in tables:
            self.context["run_query"](f"drop table {table}")

    def open_day(
        self, files: Sequence[File], dump: Dump, remembered: Dialect
    ) -> AbstractContextManager[OpenDay]:
        return open_day(files, dump, remembered)

    def operation(self, name: str, arguments: str) -> str:
        """The command that runs one of the package's operations in this project."""
        profiles = " --profiles-dir profiles" if self.context["project_name"] == "tideline" else ""
        return f"dbt run-operation {name}{profiles} --args '{{{arguments}}}'"

    def name(self, column: str) -> str:
        return quoted(column, self.quote)

    def text(self, value: object) -> str:
        return "'" + str(value).replace("'", "''") + "'"

    def is_one_of(self, column: str, values: Iterable[Any]) -> str:
        listed = ", ".join(self.text(value) for value in values)
        return f"{column} in ({listed})" if listed else "false"

    def values(self, types: Mapping[str, str], rows: Sequence[Row] = ()) -> str:
        """A query that gives these rows, or none, in columns of these types."""
        casts = ", ".join(f"cast({name} as {kind}) as {name}" for name, kind in types.items())
        tuples = ",\n".join(
            f"({', '.join('null' if row.get(n) is None else self.text(row[n]) for n in types)})"
            for row in rows or [{}]
        )
        query = f"select {casts} from (values {tuples}) as given ({', '.join(types)})"
        return query if rows else f"{query} where false"


def normal_type(kind: str) -> str:
    """One spelling for a type, whichever engine or declaration gave it."""
    return kind.lower().replace(" ", "").replace("varchar", "string")
