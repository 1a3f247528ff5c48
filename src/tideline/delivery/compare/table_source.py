"""A table or view of a database, copied into DuckDB to be a source."""

from collections.abc import Callable, Collection

from duckdb import DuckDBPyConnection

from tideline.delivery import values
from tideline.delivery.compare.download import field_names, fields_of, load_texts
from tideline.delivery.databases.base import Database
from tideline.delivery.inspect import money_arrays_bits
from tideline.delivery.schema import Column, Kind
from tideline.errors import TidelineError

TEMPORAL_TYPES = {Kind.DATE: "date", Kind.DATETIME: "timestamp", Kind.TIME: "time"}


class TableSource:
    """`download` fetches each row as one text, and `parse` makes the table `into` of those.

    Other cursors see the texts only if their table is named in `texts`.
    """

    def __init__(
        self,
        duck: DuckDBPyConnection,
        database: Database,
        name: str,
        into: str,
        texts: str | None = None,
    ) -> None:
        self._duck, self._database, self.into = duck, database, into
        self.texts, self._is_private = texts or "copied_texts", texts is None
        table = database.catalog.describe(name)
        if table is None:
            raise TidelineError(
                f"{database.url} has no table or view {name} that this user may read."
            )
        self.table, self.columns, self.where = table, table.columns, "true"
        # Whether money, arrays, bits and decimals with no fixed scale stay as the server gives
        # them. That tells 1.50 from 1.5, but is of little use to a model.
        self.keeps_formats = False
        # Dates, times and decimals that stay text, since their target takes them as they are.
        self.as_text: Collection[Column] = ()

    @property
    def has_fixed_types(self) -> bool:
        """False if the values decide a column's type, as 0000-00-00 does for a date."""
        return not any(
            (column.kind in (*TEMPORAL_TYPES, Kind.DECIMAL) and column not in self.as_text)
            or self._for_models(column, "null")
            for column in self.columns
        )

    def download(self, check: Callable[[], None]) -> None:
        packs = self._database.reader.read(self.table, self.columns, self.where)
        load_texts(self._duck, self.texts, packs, check, is_temporary=self._is_private)

    def parse(self) -> None:
        rows = self._values(self.texts)
        if not self.has_fixed_types:
            self._duck.execute(f"create or replace temp table copied as from {rows}")
            rows = "copied"
        self._duck.execute(f"create or replace table {self.into} as from {self._named(rows)}")
        self._duck.execute("drop table if exists copied")

    def rows_of(self, texts: str) -> str:
        """Some of the texts, as `parse` would give them. The types must be fixed."""
        return self._named(self._values(texts))

    def _values(self, texts: str) -> str:
        fields = field_names(self.columns).items()
        selected = ", ".join(f"{values.from_database(c, f)} as {f}" for c, f in fields)
        return f"(select {selected} from {fields_of(texts, self.columns)})"

    def _named(self, rows: str) -> str:
        typed = ", ".join(
            f"{self._typed(column, field)} as {values.identifier(column.name)}"
            for column, field in field_names(self.columns).items()
        )
        return f"(select {typed} from {rows})"

    def _typed(self, column: Column, field: str) -> str:
        """A column in its DuckDB type: text if no other holds every value."""
        if column.kind is Kind.FLOAT:
            return f"{field}::float"
        if column.declared == "boolean" and column.bounds == (0, 1):
            return f"{field}::boolean"
        if column in self.as_text:
            return field
        if found := self._for_models(column, field):
            typed, is_altered = found
        elif natural := TEMPORAL_TYPES.get(column.kind):
            typed = f"{field}::{natural}"
            is_altered = f"try_cast({field} as {natural})::varchar is distinct from {field}"
        elif column.kind is Kind.DECIMAL and (natural := self._decimal_type(column, field)):
            typed = f"{field}::{natural}"
            is_altered = f"try_cast({field} as {natural}) is null and {field} is not null"
        else:
            return field
        altered = self._duck.execute(f"from copied where {is_altered} limit 1").fetchall()
        return field if altered else typed

    def _for_models(self, column: Column, field: str) -> tuple[str, str] | None:
        return None if self.keeps_formats else money_arrays_bits.for_models(column, field)

    def _decimal_type(self, column: Column, field: str) -> str | None:
        precision, scale = column.precision, column.scale or 0
        if not (precision or self.keeps_formats):
            longest = f"select max(strlen(split_part({field}, '.', 2))) from copied"
            precision, scale = 38, self._duck.execute(longest).fetchall()[0][0] or 0
        return f"decimal({precision}, {scale})" if 0 < precision <= 38 and scale <= 38 else None
