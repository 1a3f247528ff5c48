"""Finding a delimited file's header, which SQL could do only by reading the whole file."""

import _csv
import csv
import re
from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import TextIO, TypedDict

from tideline.files import open_text

SEPARATORS = ",\t;|"
HEAD_LINES = 50
LINE_CHARACTERS = 1 << 16
# Lines of spaces come from editing by hand, so they are sought only this far into a file.
EDITED_CHARACTERS = 1 << 22
LINE_OF_SPACES = re.compile(r"\n[ \t]+(\r|\n|\Z)")


class Layout(TypedDict):
    """How to read a file. `head` is its title lines and its header, as they are written.

    `titles` are the header's cells, and `header` the names that they stand for.
    `line_end` is empty when the file is untidy: it mixes several, or has a line of only spaces.
    """

    separator: str
    quote: str
    # Whether a space follows every separator.
    is_spaced: bool
    line_end: str
    head: list[str]
    titles: list[str]
    header: list[str]
    problem: str | None


def plain_names(titles: list[str]) -> list[str]:
    """`View Count` and Hive's `pageview_hourly.view_count` both name `view_count`."""
    names = (re.sub(r"^\w+\.", "", title.strip().lower()) for title in titles)
    return [re.sub(r"[ -]+", "_", name) for name in names]


def find_layout(
    path: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    names_of: Callable[[list[str]], list[str]] = plain_names,
) -> Layout:
    """The header is the first line that names the most of these columns, under any separator."""
    with open_text(path) as file:
        lines = list(islice(iter(lambda: file.readline(LINE_CHARACTERS), ""), HEAD_LINES)) or [""]
        start = "".join([*lines, file.read(EDITED_CHARACTERS), file.readline(LINE_CHARACTERS)])
    sought = {*required, *optional}
    best_count, title_lines, separator, titles = -1, 0, SEPARATORS[0], [""]
    for (number, line), candidate in product(enumerate(lines), SEPARATORS):
        cells = next(csv.reader([line], delimiter=candidate, skipinitialspace=True), [""])
        if (count := len(sought.intersection(names_of(cells)))) > best_count:
            best_count, title_lines, separator, titles = count, number, candidate, cells
        if best_count == len(sought):
            break
    header = names_of(titles)
    missing = [name for name in required if name not in header]
    line_ends = {line[len(line.rstrip("\r\n")) :] for line in lines} - {""} or {"\n"}
    is_untidy = LINE_OF_SPACES.search(start) or len(line_ends) > 1
    quote = '"' if separator != "\t" or _quotes_tabs(start, title_lines, len(header)) else ""
    written = lines[title_lines]

    problem = None
    if "\0" in lines[0]:
        problem = "is not UTF-8 text"
    elif missing:
        problem = f"has no header with the columns {', '.join(missing)}"
    elif is_untidy:
        problem = _first_malformed_row(path, separator, quote, title_lines, len(header))
    return Layout(
        separator=separator,
        quote=quote,
        is_spaced=written.count(f"{separator} ") >= len(titles) - 1 > 0,
        line_end="" if is_untidy else line_ends.pop(),
        head=[line.rstrip("\r\n") for line in lines[: title_lines + 1]],
        titles=titles,
        header=header,
        problem=problem,
    )


def line_of_row(path: str, separator: str, quote: str, head_lines: int, number: int) -> int:
    """The line on which a row starts. `number` counts the rows after the head that hold text."""
    with open_text(path) as file:
        rows, start = _rows(file, separator, quote, head_lines), 0
        for row in rows:
            number -= any(cell.strip(" ") not in ("", r"\N") for cell in row)
            if not number:
                break
            start = rows.line_num
    return head_lines + start + 1


def _quotes_tabs(start: str, title_lines: int, width: int) -> bool:
    """Hive never quotes, so in its files a quote is text. Excel quotes a cell with a tab or a line
    break, and then lines are no rows."""
    lines = re.split(r"\r\n?|\n", start)[title_lines:] if '"' in start else []
    return any('"' in line and line.count("\t") != width - 1 for line in lines)


def _rows(file: TextIO, separator: str, quote: str, skipped_lines: int) -> _csv.Reader:
    csv.field_size_limit(1 << 24)
    lines = islice(file, skipped_lines, None)
    return csv.reader(lines, delimiter=separator, quotechar=quote or None, strict=True)


def _first_malformed_row(
    path: str, separator: str, quote: str, title_lines: int, width: int
) -> str | None:
    """DuckDB takes an untidy file only with its own checks off, so they are made here."""
    with open_text(path) as file:
        rows = _rows(file, separator, quote, title_lines)
        try:
            for row in rows:
                if any(row[width:]) or (len(row) < width and "".join(row).strip()):
                    line = title_lines + rows.line_num
                    return f"has {len(row)} cells on line {line}, and {width} in its header"
        except csv.Error as error:
            return f"is malformed on line {title_lines + rows.line_num} ({error})"
    return None
