"""Notes below a table, such as `All prices without tax.`, which are passed over as titles are."""

import re
from collections.abc import Iterable, Iterator

from tideline.reading.rows import Syntax, is_blank

MOST_NOTES = 5
# The lines at a file's end that the notes and their blank rows may take.
END_LINES = 30

type Row = tuple[int, list[str]]


def may_have_footer(end: bytes, syntax: Syntax) -> bool:
    """Whether a file that ends in these bytes has a blank row just above its last ones."""
    filler = f"{syntax.separator}{syntax.quote} \r\n"
    lines = re.split(r"\r\n?|\n", end.decode(errors="replace").rstrip(filler))
    return not all(line.strip(filler) for line in lines[-END_LINES:])


def without_footer(rows: Iterable[Row], syntax: Syntax) -> Iterator[Row]:
    """A footer is a few last rows below a blank one, with text only in their first cells.

    One of them must have several words, since a lone word may be the key of a row of NULLs. Where
    blank rows part the data too, one proves nothing.
    """
    held: list[Row] = []
    notes: list[str] = []
    is_spaced = False
    for row in rows:
        first, *others = map(syntax.text, row[1])
        if is_blank(others) and (held or not first.strip()) and len(notes) <= MOST_NOTES:
            held.append(row)
            notes += [first] * bool(first.strip())
        else:
            yield from (*held, row)
            held, notes, is_spaced = [], [], bool(held)
    if is_spaced or len(notes) > MOST_NOTES or not any(note.split()[1:] for note in notes):
        yield from held
