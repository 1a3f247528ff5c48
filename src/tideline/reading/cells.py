"""All the rows of a source that declares no fields, under the names that its files give."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from tideline.reading.dialect import Dialect
from tideline.reading.evidence import Evidence
from tideline.reading.formats import open_table, scanning
from tideline.reading.json_columns import JsonColumns
from tideline.reading.json_file import JsonFile
from tideline.reading.names import Spellings, as_spelled, name_columns
from tideline.reading.options import Options
from tideline.reading.parts import Scratch, open_parts
from tideline.reading.refusal import Refusal, excerpt
from tideline.reading.table import Table
from tideline.reading.values import quoted

# The name of a first column that has none, as pandas and R write it.
INDEX = "index"


class Cells:
    """The parts of one source as one relation, whose columns are c0, c1 and so on."""

    def __init__(
        self,
        duck: DuckDBPyConnection,
        files: Sequence[tuple[Path, str]],
        options: Options,
        known: Spellings,
        scratch: Scratch,
    ) -> None:
        """`files` are local, each with the name to show. `known` are likely columns."""
        self.duck, self.options = duck, options
        self.names: list[str] = []
        # Each part, with the place of each of the source's columns in it.
        self._parts: list[tuple[Table, dict[int, int]]] = []
        for path, name in files:
            for part in open_parts(path, name, options, scratch):
                table = open_table(duck, part, options, known or as_spelled(self.names), scratch)
                with scanning([table]):
                    self._add(table, known)
        if not self.names:
            raise Refusal(f"{files[0][1]} has no record with a field")
        self.tables = [table for table, _ in self._parts]
        # Where the cells are read from. `store` changes it.
        self.relation = f"({self._sql()})"

    @property
    def has_points(self) -> bool:
        return all(table.has_points for table in self.tables)

    def type_of(self, number: int) -> str | None:
        """The column's DuckDB type, if every part gives it the same. None if its cells are text."""
        types = {
            table.types and table.types[places[number]]
            for table, places in self._parts
            if number in places
        }
        return types.pop() or None if len(types) == 1 else None

    def kinds_of(self, number: int) -> set[str]:
        """As `Table.kinds`. `cell` stands for text that may be of any type."""
        kinds: set[str] = set()
        for table, places in self._parts:
            if number in places:
                found = table.kinds()
                kinds |= found[places[number]] if found else {"cell"}
        return kinds

    def scanning(self) -> AbstractContextManager[None]:
        """Around any query of `relation`, this gives a bad file's line and cause."""
        return scanning(self.tables)

    def check_columns(self, used: Collection[int]) -> None:
        for table, places in self._parts:
            table.check_columns(self.duck, [places[n] for n in used if n in places])

    def store(self, name: str, used: Collection[int]) -> None:
        """Scan the files once, into a temporary table."""
        with self.scanning():
            self.check_columns(used)
            cells = ", ".join(f"c{number}" for number in used)
            self.duck.execute(f"create temp table {name} as select {cells} from {self.relation}")
        self.relation = name

    def open_rows(self, used: Collection[int]) -> Iterator[tuple[int, str]]:
        """For each part that has an `open_row`: its last column, and that row of `relation`."""
        cells = ", ".join(f"c{number}" for number in used)
        for table, places in self._parts:
            for number in used:
                if table.open_row and places.get(number) == len(table.names) - 1:
                    row = f"select {self._cells(table, places)} from ({table.open_row})"
                    both = (f"select {cells} from {one}" for one in (self.relation, f"({row})"))
                    yield number, f"({' intersect '.join(both)})"

    def locate(self, condition: str) -> str | None:
        """The file and the line of the first row that meets a condition on c0, c1 and so on."""
        for table, places in self._parts:
            row = f"(select {condition} from (select {self._cells(table, places, 'part.')}))"
            if place := table.place_of(self.duck, row):
                return place
        return None

    def dialects(
        self, whole: Collection[int], fractional: Collection[int], times: Collection[int]
    ) -> list[Dialect]:
        """Each column's dialect, from the options and from the cells of these typed columns."""

        def evidence(numbers: Collection[int], options: Options, has_points: bool) -> Evidence:
            groups = (
                [f"c{n}" for n in group if n in numbers] for group in (whole, fractional, times)
            )
            return Evidence(self.duck, self.relation, options, has_points, self._place_of, *groups)

        options, every = self.options, {*whole, *fractional, *times}
        with self.scanning():
            own = {n for n in (*whole, *fractional) if self._has_own_fractions(n)}
            # Such a column can hold texts too.
            mixed = {n for n in own if "text" in self.kinds_of(n)}
            evidence(mixed, replace(options, decimal=None), True).dialect()
            dialect = evidence(every - own, options, self.has_points).dialect()
        return [
            replace(dialect, decimal=".") if n in own else dialect for n in range(len(self.names))
        ]

    def _has_own_fractions(self, number: int) -> bool:
        return any(places.get(number) in table.own_fractions() for table, places in self._parts)

    def _place_of(self, column: str, text: str) -> str:
        return self.locate(f"{column} = {quoted(text)}") or self.tables[0].part.name

    def _add(self, table: Table, known: Spellings) -> None:
        if isinstance(table, JsonFile):
            table = JsonColumns(self.duck, table)
        titles = list(table.names)
        for number in (n for n, title in enumerate(titles) if not title):
            is_first = number == 0 and INDEX not in map(str.lower, titles)
            # Row numbers are left out, unless they are asked for.
            is_value = (
                f"not regexp_full_match(c{number}, '\\d*')" if is_first else f"c{number} != ''"
            )
            if is_first and INDEX in map(str.lower, known):
                titles[0] = INDEX
            elif place := table.place_of(self.duck, is_value):
                if not is_first:
                    raise Refusal(f"{place} has a value in column {number + 1}, which has no name")
                titles[0] = INDEX
        lowered = [title.lower() for title in titles]
        for title in filter(None, lowered):
            if (count := lowered.count(title)) > 1:
                table.part.refuse(f"has {count} columns named {excerpt(title)}")
        if not any(titles):
            return

        is_json = isinstance(table, JsonColumns)
        titles = titles if is_json else name_columns(titles, as_spelled(self.names))
        # Any record of JSON may lack a field. A table that does is another table.
        for other, _ in self._parts[:1]:
            if not (is_json and isinstance(other, JsonColumns)):
                for name in sorted({*filter(None, titles)} ^ {*self.names})[:1]:
                    table.part.refuse(
                        f"and {other.part.name} are no parts of one table: only one has the column"
                        f" {excerpt(name)}. Give the files of one table"
                    )
        self.names += [title for title in titles if title and title not in self.names]
        places = {self.names.index(title): n for n, title in enumerate(titles) if title}
        self._parts.append((table, places))

    def _cells(self, table: Table, places: dict[int, int], prefix: str = "") -> str:
        cells = []
        for number in range(len(self.names)):
            cell = f"{prefix}c{places[number]}" if number in places else "null::text"
            if table.types and number in places and not self.type_of(number):
                is_nested = table.types[places[number]].endswith(("]", ")"))
                is_decimal = table.types[places[number]].startswith("DECIMAL")
                cell = f"{f'to_json({cell})' if is_nested and not is_decimal else cell}::text"
            cells.append(f"{cell} as c{number}")
        return ", ".join(cells)

    def _sql(self) -> str:
        return " union all ".join(
            f"select {self._cells(table, places)} from ({table.sql})"
            for table, places in self._parts
        )
