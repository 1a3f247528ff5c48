"""What every format comes down to: named columns of cells, in one DuckDB scan."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from tideline.reading.options import Options
from tideline.reading.parts import Part


class Table:
    part: Part
    # The part, or the copy of it that DuckDB scans.
    scanned: Part
    options: Options
    # A column that has none has the empty name.
    names: list[str]
    # A query with a column for each name: c0, c1 and so on.
    scan: str
    # Which rows of the scan are data, and neither blank nor a header.
    is_row: str = "true"
    # The columns' DuckDB types, in a format that has them. Otherwise every cell is text.
    types: list[str] | None = None
    # Whether the format itself makes `1.000` one, until a cell proves otherwise.
    has_points: bool = False
    # The last row as a query like `scan`, if the file may have been cut off in its last cell.
    open_row: str | None = None

    @property
    def sql(self) -> str:
        """The rows."""
        return f"select * from ({self.scan}) where {self.is_row}"

    def place(self, number: int) -> str:
        """Where a user finds the row that the scan gives as this one, counting from 1."""
        return f"row {number}"

    def explain(self) -> None:
        """After a scan has failed: refuse the file with the line and the cause, if it has one."""

    def check_columns(self, duck: DuckDBPyConnection, used: Collection[int]) -> None:
        """Refuse the file if the scan would alter a value in one of these columns."""

    def kinds(self) -> list[set[str]] | None:
        """For each column, which of number, boolean, text and nested its cells are, if they say."""
        return None

    def own_fractions(self) -> set[int]:
        """The columns with fractions that the file marks as numbers, and so has written with a
        point, whatever its texts have."""
        return set()

    def place_of(self, duck: DuckDBPyConnection, condition: str) -> str | None:
        """The file and the place of the first row that meets a condition."""
        numbered = f"select row_number() over () as number, * from ({self.scan})"
        query = (
            f"select min(number) from ({numbered}) as part where ({self.is_row}) and ({condition})"
        )
        [(number,)] = duck.execute(query).fetchall()
        return number and f"{self.part.name} {self.place(number)}"
