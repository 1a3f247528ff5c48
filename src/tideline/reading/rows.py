"""Cutting delimited text into rows and cells, in Python.

DuckDB reads the rows. This looks at the head of a file, finds the line behind an error, and copies
the files that DuckDB cannot take as they are. Unlike `csv`, it tells `""` from an empty cell.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tideline.reading.parts import LINE_BYTES

# What follows a backslash in the text formats of PostgreSQL and MySQL.
ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "Z": "\x1a"}


class Malformed(Exception):
    def __init__(self, line: int, cause: str, is_about_quotes: bool = True) -> None:
        super().__init__(f"line {line} {cause}")
        self.is_about_quotes = is_about_quotes


@dataclass(frozen=True)
class Syntax:
    separator: str
    # Empty where there is none.
    quote: str = '"'
    escape: str = ""

    def rows(self, lines: Iterable[str], first: int = 1) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line, and its cells as they are written."""
        held: list[str] = []
        size, is_quoted = 0, False
        for number, line in enumerate(lines, first):
            if (size := size + len(line)) > LINE_BYTES:
                cause = f"starts a row of over {LINE_BYTES / 1e6:g} MB, which is the limit"
                raise Malformed(number - len(held), cause, is_quoted)
            has_quote = bool(self.quote) and self.quote in line
            if not held and not has_quote and not (self.escape and self.escape in line):
                size = 0
                yield number, line.rstrip("\r\n").split(self.separator)
                continue
            # A line that goes on from the one before is tried alone, so that time stays linear.
            cells = self._cells((self.quote if is_quoted else "x" * bool(held)) + line, number)
            held.append(line)
            if isinstance(cells, bool):
                is_quoted = cells
                continue
            if held[1:]:
                cells = self._cells("".join(held), number)
                assert not isinstance(cells, bool)
            yield number + 1 - len(held), cells
            held, size, is_quoted = [], 0, False
        if held:
            cause = "opens a quote that is never closed" if is_quoted else "ends in an escape"
            raise Malformed(number + 1 - len(held), cause, is_quoted)

    def is_quoted(self, cell: str) -> bool:
        return bool(self.quote) and cell.removeprefix(" ").startswith(self.quote)

    def text(self, cell: str) -> str:
        """A cell without its quotes and escapes."""
        doubled = "(?!)"
        if self.is_quoted(cell):
            cell, doubled = cell.strip(" ")[1:-1], re.escape(self.quote) * 2
        if not self.escape:
            return cell if doubled == "(?!)" else cell.replace(self.quote * 2, self.quote)
        letters = ESCAPED if self.escape == "\\" else {}
        return re.sub(
            f"(?s){re.escape(self.escape)}(.)|{doubled}",
            lambda found: letters.get(found[1], found[1]) if found[1] else self.quote,
            cell,
        )

    def _cells(self, text: str, number: int) -> list[str] | bool:
        """The cells or, if the row goes on in the next line, whether it does so inside quotes."""
        cells, at = [], 0
        while found := self._cell.match(text, at):
            if found["open"] is not None:
                return True
            cells.append(found["cell"])
            if found["end"] != self.separator:
                goes_on = not found["end"] and text.endswith(("\r", "\n"))
                return False if goes_on else cells
            at = found.end()
        if self.is_quoted(text[at : at + 2]):
            raise Malformed(number, "has text after a cell's closing quote")
        raise Malformed(number, "ends in an escape", is_about_quotes=False)

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        separator, quote, escape = map(re.escape, (self.separator, self.quote, self.escape))
        escaped = f"|{escape}." if escape else ""
        first, rest = re.escape(self.separator[0]), re.escape(self.separator[1:])
        bare = rf"(?:[^{first}{escape}\r\n]++|{first}(?!{rest}){escaped})*+"
        opened = f" ?{quote}(?:[^{quote}{escape}]++|{quote}{quote}{escaped})*+" if quote else "(?!)"
        padding = "" if self.separator == " " else " *"
        cell = f"{opened}{quote}{padding}|(?!{opened}){bare}"
        end = rf"{separator}|(?:\r\n?|\n)?\Z"
        return re.compile(rf"(?P<open>{opened}\Z)|(?P<cell>{cell})(?P<end>{end})", re.DOTALL)


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()
