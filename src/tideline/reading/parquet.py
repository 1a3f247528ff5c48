"""Parquet, which brings its own types."""

from collections.abc import Collection

import duckdb

from tideline.reading.options import Options
from tideline.reading.parts import PARQUET_MARK, Part
from tideline.reading.refusal import Refusal, excerpt
from tideline.reading.table import Table

DECIMAL_DIGITS = 38


class Parquet(Table):
    has_points = True

    def __init__(
        self, duck: duckdb.DuckDBPyConnection, part: Part, options: Options, has_text: bool = False
    ) -> None:
        """`has_text` takes bytes for text, which old versions of Hive do not mark as such."""
        self.part, self.scanned, self.options = part, part, options
        self._arguments = (
            f"{part.pattern}, hive_partitioning = false, binary_as_string = {has_text}"
        )
        columns = duck.execute(f"describe from read_parquet({self._arguments})").fetchall()
        self.names = [column[0] for column in columns]
        self.types = [column[1] for column in columns]
        self.scan = self._scan()

    def own_fractions(self) -> set[int]:
        return {number for number, type in enumerate(self.types or ()) if type != "VARCHAR"}

    def check_columns(self, duck: duckdb.DuckDBPyConnection, used: Collection[int]) -> None:
        _, *nodes = duck.execute(
            f"select num_children, type, precision from parquet_schema({self.part.pattern})"
        ).fetchall()
        number, unseen = -1, 0
        for children, type, precision in nodes:
            number += not unseen
            unseen = max(unseen - 1, 0) + (children or 0)
            if number not in used:
                continue
            name = excerpt(self.names[number])
            if (precision or 0) > DECIMAL_DIGITS:
                self.part.refuse(
                    f"has {precision} digits in the decimals of its column {name}, and"
                    f" {DECIMAL_DIGITS} is the limit. Export that column as text"
                )
            if type == "INT96" and (self.types or [])[number] == "TIMESTAMP":
                self._check_nanoseconds(duck, number, name)

    def _check_nanoseconds(self, duck: duckdb.DuckDBPyConnection, number: int, name: str) -> None:
        scan = self._scan(", int96_as = 'struct'")
        is_finer = f"nanosecond(c{number}.time) % 1000 != 0"
        query = f"select c{number}.time::text from ({scan}) where {is_finer} limit 1"
        for (time,) in duck.execute(query).fetchall():
            raise Refusal(
                f"{self.part.name} has nanoseconds in its column {name} ({time}), which would be"
                " lost. Export that column as text, or in whole microseconds"
            )

    def _scan(self, more: str = "") -> str:
        cells = ", ".join(f"c{number}" for number in range(len(self.names)))
        return f"select * from read_parquet({self._arguments}{more}) as cells ({cells})"


def check_end(part: Part) -> None:
    with part.binary() as file:
        file.seek(-len(PARQUET_MARK), 2)
        if file.read() != PARQUET_MARK:
            part.refuse("cannot be read: it is a Parquet file that is cut off")
