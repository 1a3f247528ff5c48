"""Finding a delimited file's header, which SQL could do only by reading the whole file."""

import csv
import re
from itertools import islice
from typing import TypedDict

from tideline.files import open_text

SEPARATORS = ",\t;|"
HEAD_LINES = 50
LINE_CHARACTERS = 1 << 16
# Lines of spaces come from editing by hand, so they are sought only this far into a file.
EDITED_CHARACTERS = 1 << 22
LINE_OF_SPACES = re.compile(r"\n[ \t]+(\r|\n|\Z)")


class Layout(TypedDict):
    """How to read a file. `head` is its title lines and its header, as they are written.

    `line_end` is empty when the file is untidy: it mixes several, or has a line of only spaces.
    """

    separator: str
    line_end: str
    head: list[str]
    header: list[str]
    problem: str | None


def find_layout(path: str, required: list[str]) -> Layout:
    """The header is the first line that names the most required columns, under any separator."""
    with open_text(path) as file:
        lines = list(islice(iter(lambda: file.readline(LINE_CHARACTERS), ""), HEAD_LINES)) or [""]
        has_spaces = LINE_OF_SPACES.search("".join([*lines, file.read(EDITED_CHARACTERS)]))
    candidates = (
        (number, separator, _names(line, separator))
        for number, line in enumerate(lines)
        for separator in SEPARATORS
    )
    best = (0, SEPARATORS[0], [""])
    missing = required
    for candidate in candidates:
        lacking = [name for name in required if name not in candidate[2]]
        if len(lacking) < len(missing):
            best, missing = candidate, lacking
        if not missing:
            break
    title_lines, separator, header = best
    line_ends = {line[len(line.rstrip("\r\n")) :] for line in lines} - {""} or {"\n"}
    is_untidy = has_spaces or len(line_ends) > 1

    problem = None
    if "\0" in lines[0]:
        problem = "is not UTF-8 text"
    elif missing:
        problem = f"has no header with the columns {', '.join(missing)}"
    elif is_untidy:
        problem = _first_malformed_row(path, separator, title_lines, len(header))
    return Layout(
        separator=separator,
        line_end="" if is_untidy else line_ends.pop(),
        head=[line.rstrip("\r\n") for line in lines[: title_lines + 1]],
        header=header,
        problem=problem,
    )


def _names(line: str, separator: str) -> list[str]:
    """`View Count` and Hive's `pageview_hourly.view_count` both name `view_count`."""
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    names = (re.sub(r"^\w+\.", "", cell.strip().lower()) for cell in cells)
    return [re.sub(r"[ -]+", "_", name) for name in names]


def _first_malformed_row(path: str, separator: str, title_lines: int, width: int) -> str | None:
    """DuckDB takes an untidy file only with its own checks off, so they are made here."""
    csv.field_size_limit(1 << 24)
    quote = None if separator == "\t" else '"'
    with open_text(path) as file:
        lines = islice(file, title_lines, None)
        rows = csv.reader(lines, delimiter=separator, quotechar=quote, strict=True)
        try:
            for row in rows:
                if any(row[width:]) or (len(row) < width and "".join(row).strip()):
                    line = title_lines + rows.line_num
                    return f"has {len(row)} cells on line {line}, and {width} in its header"
        except csv.Error as error:
            return f"is malformed on line {title_lines + rows.line_num} ({error})"
    return None
