"""Settling what a file's numbers and dates mean, from its typed columns.

`3,5` proves that `12.000` is twelve thousand, and `01/31/2026` that `01/02/2026` is in January.
A cell with two meanings and no such proof is refused, and so is a file that proves both.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from duckdb import DuckDBPyConnection

from tideline.reading.delimited import Delimited
from tideline.reading.dialect import Dialect
from tideline.reading.options import DATE_ORDERS, Options
from tideline.reading.refusal import Refusal, excerpt
from tideline.reading.table import Table
from tideline.reading.values import MINUS, SLASHED, matches, number_pattern, quoted, with_sign_first

# Either a fraction of three places or a thousand.
EITHER = rf"[-+{MINUS}(]?[1-9]\d{{0,2}}[.,]\d{{3}}[-)]?"
ABOVE_12, UP_TO_12 = r"(1[3-9]|2\d|3[01])", r"(0?[1-9]|1[0-2])"
NOTHING = Dialect()


class Unsettled(Refusal):
    """A cell has two meanings. Another file of the same source may still say which."""


@dataclass(frozen=True)
class Evidence:
    """The typed columns of a relation, as SQL for their texts."""

    duck: DuckDBPyConnection
    relation: str
    options: Options
    # As `Table.has_points`.
    has_points: bool
    # Gives the file and the line of a cell, from its column and its text.
    locate: Callable[[str, str], str]
    whole: Sequence[str] = ()
    fractional: Sequence[str] = ()
    times: Sequence[str] = ()

    @classmethod
    def of_table(cls, duck: DuckDBPyConnection, table: Table, *columns: Sequence[str]) -> Self:
        """`columns` are the whole numbers, the fractions and the times."""

        def locate(column: str, text: str) -> str:
            return table.place_of(duck, f"{column} = {quoted(text)}") or table.part.name

        return cls(duck, f"({table.sql})", table.options, table.has_points, locate, *columns)

    def dialect(self, remembered: Dialect = NOTHING) -> Dialect:
        """As the options say, or the cells prove, or the format implies, or other files proved."""
        options = self.options
        odd = [(text, _is_odd(text)) for text in self._numbers if options.decimal != "."]
        slashed = [(text, _starts(text, SLASHED)) for text in self.times if not options.date_format]
        # The usual file has neither, which one cheap pass shows.
        if not self._find([*odd, *slashed]):
            odd = slashed = []
        mark = options.decimal
        if self._numbers and mark != ".":
            mark = self._decimal_mark(bool(self._find(odd)), remembered.decimal)
        order = self._date_order(remembered.date_format) if self._find(slashed) else None
        return Dialect(mark, options.date_format or order, options.timezone)

    @property
    def _numbers(self) -> list[str]:
        return [*self.fractional, *self.whole]

    def _decimal_mark(self, has_odd: bool, remembered: str | None) -> str | None:
        given, advice = self.options.decimal, self.options.named("decimal", ".", ",")
        if self.has_points and not (has_odd or given):
            return self._find([(text, _proves(text, ".", ",")) for text in self.fractional]) and "."
        point = self._find([(text, _proves(text, ".", ",")) for text in self._numbers])
        comma = self._find([(text, _proves(text, ",", ".")) for text in self._numbers if has_odd])
        if point and (comma or given):
            other = (
                comma() if comma else f"the mark is given as {self.options.named('decimal', ',')}"
            )
            raise Refusal(
                f"{point()}, with a decimal point, but {other}."
                f" Correct the numbers, so that all agree with {advice}"
            )
        if mark := given or (point and ".") or (comma and ",") or remembered:
            return mark
        # Where points are usual, `1.000` is one, and `1,000` among whole numbers is a thousand.
        either = rf"\s*{EITHER.replace('[.,]', ',') if self.has_points else EITHER}\s*"
        columns = self.fractional if self.has_points else self._numbers
        if doubt := self._find([(text, matches(text, either)) for text in columns]):
            raise Unsettled(
                f"{doubt()}, which may be a fraction or a thousand, and no other number says which."
                f" Name the decimal mark: {advice}"
            )
        return None

    def _date_order(self, remembered: str | None) -> str | None:
        def find(first: str, second: str, also: str = "true") -> Callable[[], str] | None:
            day = rf"{first}[/-]{second}[/-]\d{{4}}"
            return self._find([(c, f"{_starts(c, day)} and {also.format(c)}") for c in self.times])

        advice = self.options.named("date_format", *DATE_ORDERS.values())
        month_first, day_first = find(UP_TO_12, ABOVE_12), find(ABOVE_12, UP_TO_12)
        if month_first and day_first:
            raise Refusal(
                f"{month_first()}, with the month first, but {day_first()}."
                f" Correct the dates, so that all agree with {advice}"
            )
        if month_first or day_first:
            return DATE_ORDERS["mdy" if month_first else "dmy"]
        numbers = (rf"try_cast(regexp_extract({{0}}, '(\d+)\D(\d+)', {n}) as int)" for n in (1, 2))
        if not remembered and (doubt := find(UP_TO_12, UP_TO_12, " != ".join(numbers))):
            raise Unsettled(
                f"{doubt()}, whose day and month may be either way round, and no other date says"
                f" which. Name the order: {advice}"
            )
        return remembered

    def _find(self, tests: Sequence[tuple[str, str]]) -> Callable[[], str] | None:
        """Scans until a cell passes its column's test. The result, if called, says which."""
        if not tests:
            return None
        cases = " ".join(f"when {test} then {number}" for number, (_, test) in enumerate(tests))
        rows = self.duck.execute(f"""
            select found, [{", ".join(column for column, _ in tests)}][found + 1]
            from (select *, case {cases} end as found from {self.relation})
            where found is not null limit 1
        """).fetchall()
        if not rows:
            return None
        [(number, text)] = rows
        return lambda: f"{self.locate(tests[number][0], text)} has {excerpt(text)}"


def advice(text: str, tables: Sequence[Table]) -> str:
    """A sentence on the option that may give a value to a refused cell, or an empty text."""
    options, has_cells = tables[0].options, any(isinstance(one, Delimited) for one in tables)
    if re.search(r"\d:\d\d(\.\d+)?( ?[AP]M)? ?(?!UTC|GMT|[AP]M\b)[A-Z]{3,5}\b", text):
        option = options.named("timezone", "Europe/London")
        return f"A zone's abbreviation has several meanings, so name the zone: {option}"
    if re.search(r"(?<![\w/.-])\d\d?[-/.](\d\d?|[A-Za-z]{3})[-/.]\d\d(?![\d.])", text):
        return f"If that is a date, give its pattern: {options.named('date_format', '%d/%m/%y')}"
    if has_cells and (found := re.search(r'(?i)(^|")\s*(#?n/?a|null|none|nan|-)\s*("|$)', text)):
        return f"If {found[2]} stands for no value, give {options.named('null', found[2])}"
    return ""


def _is_odd(text: str) -> str:
    return f"contains({text}, ',') or {text} like '%.%.%'"


def _proves(text: str, mark: str, other: str) -> str:
    fits, also_fits = (matches(with_sign_first(text), number_pattern(one)) for one in (mark, other))
    may_prove = f"contains({text}, '{mark}') or {text} like '%{other}%{other}%'"
    return f"case when {may_prove} then {fits} and not {also_fits} end"


def _starts(text: str, day: str) -> str:
    # The first test is cheap, and passes over a date that starts with its year.
    is_so = f"regexp_matches({text}, {quoted(rf'^\s*{day}(\D|$)')})"
    return f"case when {text} not like '____-__-__%' then {is_so} end"
