"""Bringing a database's rows into DuckDB."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.databases.base import Database, Pack, Packs
from tideline.delivery.schema import Column, Kind
from tideline.errors import TidelineError

PACK_ROWS = 50_000
TEMPORAL_TYPES = {Kind.DATE: "date", Kind.DATETIME: "timestamp", Kind.TIME: "time"}


def field_names(columns: Sequence[Column]) -> dict[Column, str]:
    """The names under which `load` offers each column's text."""
    return {column: f"f{number}" for number, column in enumerate(columns)}


def storer(
    duck: DuckDBPyConnection, into: str, columns: Sequence[Column], selected: str
) -> Callable[[Pack], int]:
    """Create a temporary table for expressions over packs' fields. The function stores one pack."""
    names = field_names(columns).values()
    nulls = ", ".join(f"null::varchar as {name}" for name in names)
    duck.execute(
        f"create or replace temp table {into} as select {selected} from (select {nulls}) limit 0"
    )
    fields = ", ".join(f"nullif({name}, $2) as {name}" for name in names)
    splits = ", ".join(f"unnest(string_split({name}, $1)) as {name}" for name in names)
    texts = ", ".join(f"unnest(${number}) as {name}" for number, name in enumerate(names, 3))
    insert = f"""
        insert into {into}
        select {selected} from (select {fields} from (select {splits} from (select {texts})))
    """

    def store(pack: Pack) -> int:
        return int(
            duck.execute(insert, [pack.separator, pack.null, *pack.columns]).fetchall()[0][0]
        )

    return store


def load(
    duck: DuckDBPyConnection,
    into: str,
    columns: Sequence[Column],
    selected: str,
    packs: Packs,
    check: Callable[[], None] = lambda: None,
    overlap: bool = True,
) -> int:
    """Store every pack as `storer` does, and count the rows.

    Packs that use `duck` themselves cannot `overlap` with their storing.
    """
    store = storer(duck, into, columns, selected)
    if not overlap:
        return sum(map(store, packs))
    # DuckDB stores one pack while the database packs the next.
    with closing(packs), ThreadPoolExecutor(1) as background:
        count, storing = 0, background.submit(int)
        for pack in packs:
            count += storing.result()
            check()
            storing = background.submit(store, pack)
        return count + storing.result()


def load_rows(
    duck: DuckDBPyConnection, into: str, selected: str, rows: Sequence[Sequence[Any]]
) -> None:
    """As `load`, for rows that Python holds. There must be at least one."""
    columns = [Column(str(number), Kind.TEXT, "text") for number in range(len(rows[0]))]
    packs = (
        Pack.of_rows(rows[start : start + PACK_ROWS]) for start in range(0, len(rows), PACK_ROWS)
    )
    load(duck, into, columns, selected, packs)


class TableCopy:
    """A table or view on its way into the DuckDB table `into`."""

    def __init__(self, duck: DuckDBPyConnection, database: Database, name: str, into: str) -> None:
        self._duck, self._database, self.into = duck, database, into
        table = database.catalog.describe(name)
        if table is None:
            raise TidelineError(
                f"{database.url} has no table or view {name} that this user may read."
            )
        self.table, self.columns, self.where = table, table.columns, "true"
        # Whether a decimal with no fixed scale stays text, which tells 1.50 from 1.5.
        self.keeps_zeros = False
        # Whether dates and times stay text, as a target of the same family takes them.
        self.keeps_times = False

    def create_empty(self) -> bool:
        """Create the copy with no rows. False if its types may change once the rows are known."""
        self.load((pack for pack in list[Pack]()), self.columns)
        return not any(
            self._temporal_type(column) or (column.kind is Kind.DECIMAL and column.takes_infinity)
            for column in self.columns
        )

    def fill(self, check: Callable[[], None]) -> None:
        self.load(
            self._database.reader.read(self.table, self.columns, self.where), self.columns, check
        )

    def load(
        self, packs: Packs, columns: Sequence[Column], check: Callable[[], None] = lambda: None
    ) -> None:
        """Let the copy hold just these packs, which have these columns."""
        duck, fields = self._duck, field_names(columns)
        selected = ", ".join(f"{values.from_database(c, f)} as {f}" for c, f in fields.items())
        load(duck, "copied", columns, selected, packs, check)
        typed = ", ".join(
            f"{self._typed(column, field)} as {values.identifier(column.name)}"
            for column, field in fields.items()
        )
        duck.execute(f"create or replace table {self.into} as select {typed} from copied")
        duck.execute("drop table copied")

    def _typed(self, column: Column, field: str) -> str:
        """A column in its DuckDB type: text if no other holds every value, as of 0000-00-00."""
        if column.kind is Kind.FLOAT:
            return f"{field}::float"
        if column.declared == "boolean" and column.bounds == (0, 1):
            return f"{field}::boolean"
        if natural := self._temporal_type(column):
            is_altered = f"try_cast({field} as {natural})::varchar is distinct from {field}"
        elif column.kind is Kind.DECIMAL and (natural := self._decimal_type(column, field)):
            is_altered = f"try_cast({field} as {natural}) is null and {field} is not null"
        else:
            return field
        altered = self._duck.execute(f"from copied where {is_altered} limit 1").fetchall()
        return field if altered else f"{field}::{natural}"

    def _temporal_type(self, column: Column) -> str | None:
        return None if self.keeps_times else TEMPORAL_TYPES.get(column.kind)

    def _decimal_type(self, column: Column, field: str) -> str | None:
        precision, scale = column.precision, column.scale or 0
        if not (precision or self.keeps_zeros):
            longest = f"select max(strlen(split_part({field}, '.', 2))) from copied"
            precision, scale = 38, self._duck.execute(longest).fetchall()[0][0] or 0
        return f"decimal({precision}, {scale})" if 0 < precision <= 38 and scale <= 38 else None
