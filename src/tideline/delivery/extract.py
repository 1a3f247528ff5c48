"""Bringing a database's rows into DuckDB."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.databases import connect
from tideline.delivery.databases.base import Pack, Packs
from tideline.delivery.schema import Column, Kind, Table
from tideline.delivery.urls import Url
from tideline.errors import TidelineError

TEMPORAL_TYPES = {Kind.DATE: "date", Kind.DATETIME: "timestamp", Kind.TIME: "time"}


def field_names(columns: Sequence[Column]) -> dict[Column, str]:
    """The names under which `load` offers each column's text."""
    return {column: f"f{number}" for number, column in enumerate(columns)}


def load(
    duck: DuckDBPyConnection,
    into: str,
    columns: Sequence[Column],
    selected: str,
    packs: Packs,
    check: Callable[[], None] = lambda: None,
) -> int:
    """Fill a temporary table with expressions over the packs' fields, and count its rows."""
    names = field_names(columns).values()
    nulls = ", ".join(f"null::varchar as {name}" for name in names)
    duck.execute(
        f"create or replace temp table {into} as select {selected} from (select {nulls}) limit 0"
    )
    fields = ", ".join(f"nullif({name}, $2) as {name}" for name in names)
    splits = ", ".join(
        f"unnest(string_split(${number}, $1)) as {name}" for number, name in enumerate(names, 3)
    )
    insert = f"insert into {into} select {selected} from (select {fields} from (select {splits}))"

    def store(pack: Pack) -> int:
        return int(
            duck.execute(insert, [pack.separator, pack.null, *pack.columns]).fetchall()[0][0]
        )

    # DuckDB stores one pack while the database packs the next.
    with closing(packs), ThreadPoolExecutor(1) as background:
        count, storing = 0, background.submit(int)
        for pack in packs:
            count += storing.result()
            check()
            storing = background.submit(store, pack)
        return count + storing.result()


def copy_table(
    duck: DuckDBPyConnection,
    url: Url,
    name: str,
    into: str,
    check: Callable[[], None] = lambda: None,
) -> Table:
    """Copy a table or view, as of one moment, into the DuckDB table `into`."""
    with connect(url, read_only=True) as database:
        table = database.describe(name)
        if table is None:
            raise TidelineError(f"{url} has no table or view {name} that this user may read.")
        fields = field_names(table.columns)
        selected = ", ".join(f"{values.from_database(c, f)} as {f}" for c, f in fields.items())
        database.hold_snapshot()
        load(duck, "copied", table.columns, selected, database.read(table, table.columns), check)
    typed = ", ".join(
        f"{field}::{_natural_type(duck, column, field)} as {values.identifier(column.name)}"
        for column, field in fields.items()
    )
    duck.execute(f"create or replace table {into} as select {typed} from copied; drop table copied")
    return table


def _natural_type(duck: DuckDBPyConnection, column: Column, field: str) -> str:
    """The DuckDB type for a copied column: text if no other holds every value, as of 0000-00-00."""
    if column.kind is Kind.FLOAT:
        return "float"
    if column.kind is Kind.DECIMAL and column.precision <= 38:
        return f"decimal({column.precision}, {column.scale})"
    if natural := TEMPORAL_TYPES.get(column.kind):
        altered = f"try_cast({field} as {natural})::varchar is distinct from {field}"
        if not duck.execute(f"select 1 from copied where {altered} limit 1").fetchall():
            return natural
    return values.comparable_type(column)
