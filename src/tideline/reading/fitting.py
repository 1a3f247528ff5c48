"""The type for a column that has none yet: the first that all its cells fit with every digit."""

from collections.abc import Collection

from tideline.reading import values
from tideline.reading.cells import Cells
from tideline.reading.dialect import Dialect
from tideline.reading.evidence import EITHER
from tideline.reading.options import DATE_ORDERS
from tideline.reading.values import DAY, matches, number_pattern

TEXT = "VARCHAR"
NUMBERS = ("BIGINT", "DECIMAL", "DOUBLE")
MOMENTS = ("DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE")
# What the cells of each kind may stand for.
CANDIDATES = {
    "cell": (*NUMBERS, *MOMENTS, "BOOLEAN"),
    "number": NUMBERS,
    "text": MOMENTS,
    "boolean": ("BOOLEAN",),
    "nested": ("JSON",),
}

MOMENT = rf"{DAY}[T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{{1,6}})?)?"
ZONE = r"(Z| UTC|[-+]\d\d(:?\d\d)?)"
IS_DAY = "try_cast(left(text, 10) as date) >= '0001-01-01'"
FITS = {
    "BIGINT": "try_cast(text as bigint)::varchar = text",
    "DECIMAL": r"regexp_full_match(text, '-?(0|[1-9]\d*)\.\d+') and strlen(text) <= 38",
    "DOUBLE": "isfinite(try_cast(text as double))"
    " and try_cast(text as double)::varchar in (text, text || '.0')",
    "DATE": f"regexp_full_match(text, '{DAY}') and {IS_DAY}",
    "TIMESTAMP": f"regexp_full_match(text, '{MOMENT}') and {IS_DAY}",
    "TIMESTAMP WITH TIME ZONE": f"regexp_full_match(text, '{MOMENT}{ZONE}') and {IS_DAY}",
    "BOOLEAN": "lower(text) in ('true', 'false')",
    "JSON": "true",
}
# A double holds any number of 15 digits, though it may not print it alike.
FITS_DOUBLE = (
    rf"({FITS['DOUBLE']}) or regexp_full_match(text, '-?[\d.]{{1,16}}([eE][-+]?\d\d?)?')"
    " and strlen(regexp_replace(text, '[eE].*|\\D', '', 'g')) <= 15"
)
LIKE_A_DATE = r"(\d{1,4}[-/. ]\w{1,9}[-/. ]\d{1,4}|[A-Za-z]{3,9} \d\d?, \d{4})([T ,].*)?"


def fitting_types(cells: Cells, numbers: Collection[int]) -> dict[int, str]:
    """The DuckDB type for each of these columns. `007`, and `1.10` beside `1.9`, stay text."""
    with cells.scanning():
        columns = {number: _Column(cells, number) for number in numbers}
        types = {number: column.plain_type() for number, column in columns.items()}
        has_point = any(
            columns[n].proves(".") for n, type in types.items() if type[:3] in ("DEC", "DOU")
        )
        # In a file with commas between its cells, `3,5` is as likely to be a list.
        marks = cells.options.decimal or ("." if has_point or cells.has_points else ".,")
        return {
            number: type if type != TEXT else columns[number].other_type(marks)
            for number, type in types.items()
        }


def is_plain(cells: Cells, number: int, type: str) -> bool:
    """Whether a column of this fitting type could as well be kept as the texts that it has."""
    is_moved = type == "TIMESTAMP" and cells.options.timezone
    return type == TEXT or (not is_moved and _Column(cells, number).plain_type() == type)


class _Column:
    def __init__(self, cells: Cells, number: int) -> None:
        self._duck, self._options = cells.duck, cells.options
        self._texts = f"(select c{number} as text from {cells.relation} where c{number} != '')"
        kinds = cells.kinds_of(number)
        self._kind = "cell" if "cell" in kinds else kinds.pop() if len(kinds) == 1 else None
        self._candidates = CANDIDATES[self._kind] if self._kind and self._any("true") else ()

    def plain_type(self) -> str:
        has_commas = self._kind == "cell" and self._options.decimal == ","
        fits = FITS | ({"DOUBLE": FITS_DOUBLE} if self._kind == "number" else {})
        for type in self._candidates:
            if (has_commas and type in ("DECIMAL", "DOUBLE")) or not self._all(fits[type]):
                continue
            if type != "DECIMAL":
                return type
            # With a fixed number of places these are amounts. 1.10 beside 1.9 may be a version.
            if len(places := self._places("text")) == 1:
                return f"DECIMAL(38,{places[0]})"
        return TEXT

    def other_type(self, marks: str) -> str:
        """For numbers and dates in another spelling, where the column proves their meaning."""
        for mark in marks if self._kind == "cell" else "":
            is_number = f"{matches('text', number_pattern(mark))} and strlen(text) <= 38"
            if not self._all(f"{is_number} and not regexp_matches(text, '^(\\+|-?0\\d)|[eE]')"):
                continue
            # With points, only groups set a number apart from the versions that stayed text.
            is_grouped = r"regexp_matches(text, '\d[^\d.]\d{3}')"
            shows = is_grouped if mark == "." else "true"
            if self._any(shows) and (mark == self._options.decimal or self.proves(mark)):
                places = self._places(values.plain_number("text", Dialect(mark)))
                is_short = self._all(r"strlen(regexp_replace(text, '\D', '', 'g')) <= 15")
                return "DOUBLE" if places[1:] and is_short else f"DECIMAL(38,{max(places)})"
        return self._time_type() if "DATE" in self._candidates else TEXT

    def proves(self, mark: str) -> bool:
        return self._any(_proves(mark))

    def _time_type(self) -> str:
        format, zone = self._options.date_format, self._options.timezone
        if not format and not self._all(matches("text", LIKE_A_DATE)):
            return TEXT

        def fits(format: str | None) -> bool:
            time = values.timestamp("text", Dialect(None, format, zone))
            return self._all(rf"year({time}) > 0 and not regexp_matches(text, '[.,]\d{{7}}')")

        if not (fits(format) or (not format and sum(map(fits, DATE_ORDERS.values())) == 1)):
            return TEXT
        return "TIMESTAMP" if self._any("contains(text, ':')") or "%H" in (format or "") else "DATE"

    def _places(self, number: str) -> list[int]:
        query = f"select distinct strlen(split_part({number}, '.', 2)) from {self._texts}"
        return [places for (places,) in self._duck.execute(query).fetchall()]

    def _any(self, condition: str) -> bool:
        return bool(self._duck.execute(f"from {self._texts} where {condition} limit 1").fetchall())

    def _all(self, condition: str) -> bool:
        return not self._any(f"({condition}) is not true")


def _proves(mark: str) -> str:
    return f"contains(text, '{mark}') and not {matches('text', EITHER)}"
