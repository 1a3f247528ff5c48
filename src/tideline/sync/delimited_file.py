"""Reading a CSV or TSV file's cells, all as text."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import duckdb

from tideline.delimited import (
    HEAD_LINES,
    LINE_CHARACTERS,
    SEPARATORS,
    Layout,
    find_layout,
    plain_names,
)
from tideline.delivery.values import NUMBER, quoted
from tideline.errors import TidelineError
from tideline.files import open_text
from tideline.sync.texts import ANY_TYPE, CELLS, Field

LINE_BYTES = 16 << 20


def read_delimited(
    duck: duckdb.DuckDBPyConnection, path: str, arguments: str, known: Sequence[str]
) -> list[Field]:
    """`known` are names that the header is likely to have."""
    layout = find_layout(path, (), plain_names(list(known)))
    if set(plain_names(list(known))).isdisjoint(layout["header"]):
        layout = find_layout(path, plain_names(_likely_header(path)))
    if layout["problem"]:
        raise TidelineError(layout["problem"])
    separator, line = layout["separator"], layout["head"][-1]
    names = [title.strip() for title in layout["titles"]]
    try:
        _store(duck, arguments, layout, names, quote='"')
    except duckdb.InvalidInputException:
        if separator != "\t":
            raise
        _store(duck, arguments, layout, names, quote="")  # Hive and MySQL never quote.

    for number, name in enumerate(names):
        if not name and duck.execute(f"from {CELLS} where c{number} != '' limit 1").fetchall():
            raise TidelineError(
                f"has values in column {number + 1}, but no name for it in its header"
            )
    # A header that is padded with spaces tells that those around the values are padding too.
    is_padded = separator in line and not re.search(f"[^ ]{re.escape(separator)}[^ ]", line)
    cell = "nullif(trim(c{}), '')" if is_padded and " " in line else "c{}"
    return [Field(name, cell.format(n), ANY_TYPE) for n, name in enumerate(names) if name]


def _store(
    duck: duckdb.DuckDBPyConnection,
    arguments: str,
    layout: Layout,
    names: Sequence[str],
    quote: str,
) -> None:
    cells = [f"c{number}" for number in range(len(names))]
    line_end = layout["line_end"].replace("\r", r"\r").replace("\n", r"\n")
    tidiness = f"new_line = '{line_end}'"
    if not line_end:  # `find_layout` has checked the rows.
        tidiness = "strict_mode = false, null_padding = true, parallel = false"
    # Files that were joined end to end repeat their header.
    is_header = " and ".join(
        f"trim({cell}, ' ' || chr(65279)) is not distinct from {quoted(name)}"
        for cell, name in zip(cells, names, strict=True)
        if name
    )
    duck.execute(rf"""
        create or replace temp table {CELLS} as
        from read_csv(
            {arguments},
            columns = {dict.fromkeys(cells, "text")},
            auto_detect = false,
            header = true,
            skip = {len(layout["head"]) - 1},
            delim = '{layout["separator"]}',
            quote = '{quote}',
            escape = '{quote}',
            nullstr = ['', '\N'],
            allow_quoted_nulls = false,
            max_line_size = {LINE_BYTES},
            buffer_size = {2 * LINE_BYTES},
            {tidiness}
        )
        where ({" or ".join(f"trim({cell}) != ''" for cell in cells)})
            and not ({is_header if len(names) > 1 else "false"})
    """)


def _likely_header(path: str) -> list[str]:
    """Under the separator that cuts the most lines alike, the first row that is no title."""
    with open_text(path) as file:
        lines = list(islice(iter(lambda: file.readline(LINE_CHARACTERS), ""), HEAD_LINES))

    def evenness(rows: Sequence[list[str]]) -> tuple[bool, int, int]:
        widths = Counter(map(len, rows))
        count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
        return width > 1, count, width

    rows = max((_cells(lines, separator) for separator in SEPARATORS), key=evenness)
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    width = min(max(filled, default=0), evenness(rows)[2])
    for row, count in zip(rows, filled, strict=True):
        if 2 * count > width or not row[0].strip():
            if all(re.fullmatch(NUMBER, cell) for cell in row):
                break
            return row
    raise TidelineError("has no header that names its columns")


def _cells(lines: Sequence[str], separator: str) -> list[list[str]]:
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise TidelineError(f"is malformed ({error})") from None
    return [row for row in rows if "".join(row).strip()]
