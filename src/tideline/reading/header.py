"""Finding the separator and the header in the first lines of a delimited file."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tideline.reading.names import Spellings, known_count
from tideline.reading.options import Options
from tideline.reading.parts import Part
from tideline.reading.refusal import excerpt
from tideline.reading.rows import Malformed, Syntax, is_blank

SEPARATORS = (",", "\t", ";", "|")
# A number, a date, a time, an address or a truth value.
VALUE = re.compile(r"(?i)[-+$]?\.?\d[\d.,:/ TZe+-]*|\S+@\S+\.\S+|\w+://.*|true|false|\\N")
YEAR = re.compile(r"(19|20)\d\d")
USUAL_NAME = re.compile(
    r"(?i)(.*[_ .-])?(id|key|sku|code|name|title|label|text|type|kind|value|status|category|date"
    r"|description|notes?|comment|e-?mail|url|city|country|region|price|amount|count|number)"
)
IDENTIFIER = re.compile(r"[a-z_][a-zA-Z0-9_]*")


@dataclass(frozen=True)
class Header:
    separator: str
    # Without their padding.
    titles: list[str]
    # The lines above it.
    skipped: int


@dataclass(frozen=True)
class Row:
    index: int
    cells: list[str]


def find_header(part: Part, lines: Sequence[str], options: Options, known: Spellings) -> Header:
    """The first line that names the most known columns. If none does, the first row below any
    titles, provided that it could not be data."""
    hint = re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)  # Excel's.
    given = options.delimiter or ("\t" if options.format == "tsv" else hint and hint[1])
    separators = [given] if given else [one for one in SEPARATORS if one in "".join(lines)]
    cuts = {one: _rows(lines, one, options, bool(hint)) for one in separators or SEPARATORS[:1]}
    separator = max(cuts, key=lambda one: _evenness(cuts[one], one, part, options))
    if not cuts[separator]:
        part.refuse("has no rows, or starts with a line of over 1 MB")
    if options.header:
        return Header(separator, list(options.header), int(bool(hint)))

    count, best = 0, None
    for one in dict.fromkeys([separator, *cuts]) if known else ():
        for row in cuts[one]:
            if count < len(known) and (found := known_count(row.cells, known)) > count:
                count, best = found, Header(one, row.cells, row.index)
    # A data row may hold a column's name by chance.
    if best and not (best.skipped and count == 1 and _has_values(best.titles)):
        return best
    row = _first_row(part, cuts[separator], options)
    return Header(separator, row.cells, row.index)


def _rows(lines: Sequence[str], separator: str, options: Options, has_hint: bool) -> list[Row]:
    """A line whose quotes do not close, as a title's may not, is cut as if it had none."""
    syntax = Syntax(
        separator, '"' if options.quote is None else options.quote, options.escape or ""
    )
    rows, index = [], int(has_hint)
    while index < len(lines):
        written, cells = lines[index].rstrip("\r\n").split(separator), None
        with suppress(Malformed):
            written = next(syntax.rows(lines[index:]))[1]
            cells = [syntax.text(cell) for cell in written]
        if not is_blank(cells or written):
            rows.append(
                Row(index, [" ".join(cell.strip().splitlines()) for cell in cells or written])
            )
        index += 1 + len(re.findall(r"\r\n?|\n", separator.join(written)))
    return rows


def _evenness(rows: Sequence[Row], separator: str, part: Part, options: Options) -> tuple[int, ...]:
    """How well a separator cuts the lines alike."""
    widths = Counter(len(row.cells) for row in rows)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    fits_names = width == len(options.header or ())
    # Where both cut alike, a comma is the likelier to be inside a cell.
    return (
        fits_names,
        width > 1,
        count,
        separator == "\t" and part.ending == "tsv",
        width,
        separator != ",",
    )


def _first_row(part: Part, rows: Sequence[Row], options: Options) -> Row:
    filled = [sum(map(bool, row.cells)) for row in rows]
    width = min(max(filled), Counter(len(row.cells) for row in rows).most_common(1)[0][0])
    at = next(
        n for n, row in enumerate(rows) if 2 * filled[n] > width or (not row.cells[0] and filled[n])
    )
    if _is_header(rows[at].cells, [row.cells for row in rows[at + 1 :]]):
        return rows[at]
    # What passed for a title is the header of rows that are too wide.
    if at and filled[at - 1] > 1 and _is_header(rows[at - 1].cells, []):
        return rows[at - 1]
    part.refuse(
        f"has no header, or line {rows[at].index + 1} could as well be data:"
        f" {excerpt(', '.join(rows[at].cells))}."
        f" Name its columns, in their order: {options.named('header', 'a,b,c')}"
    )


def _has_values(cells: Sequence[str]) -> bool:
    return any(VALUE.fullmatch(cell) and not YEAR.fullmatch(cell) for cell in cells)


def _is_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether something sets this row apart from data."""
    if _has_values(cells) or all(YEAR.fullmatch(cell) for cell in cells):
        return False
    if not below or any(USUAL_NAME.fullmatch(cell) for cell in cells):
        return True
    are_identifiers = all(IDENTIFIER.fullmatch(cell) for cell in cells if cell)
    for number, title in enumerate(cells):
        column = [row[number] for row in below if row[number:] and row[number]]
        if not (column and title) or title.lower() in ("na", "n/a", "null", "none", "nan", "-"):
            continue
        if all(map(VALUE.fullmatch, column)) and not YEAR.fullmatch(title):
            return True
        if are_identifiers and not any(map(IDENTIFIER.fullmatch, column)):
            return True
    return False
