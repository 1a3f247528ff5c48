"""Walking through JSON text in Python, a value at a time, however large the file."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from tideline.reading.parts import CHUNK_BYTES, LINE_BYTES

DEEPEST = 1000
TOO_DEEP = f"nests more than {DEEPEST:,} lists and objects"
SPACE = re.compile(r"\s*")
# Numbers are left as text, since Python refuses a very long one.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str)

Path = tuple[str, ...]


class Broken(Exception):
    """Says on which line, and how."""


class Walker:
    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at = file, "", 0
        self._lines_before = 0

    @property
    def line(self) -> int:
        return self._lines_before + self._text.count("\n", 0, self._at) + 1

    def peek(self) -> str:
        """The next character that is no space, or an empty text at the end."""
        while True:
            self._at = SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self) -> tuple[Any, str]:
        """The next value, and its text."""
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise Broken(f"line {self.line} {TOO_DEEP}") from None
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - 10 or "Unterminated" in error.msg
                if is_cut and self._read_more():
                    continue
                self._at = error.pos
                rest = self._text[self._at :].strip()
                raise self._broken(is_cut and not re.search(r"[\n\]}]", rest)) from None
            # A number may go on in the text that is still to come.
            if end < len(self._text) - 2 or not self._read_more():
                text, self._at = self._text[self._at : end], end
                return value, text

    def members(self) -> Iterator[tuple[Any, str]]:
        """The values of the list that comes next."""
        for _ in self._entries("[", "]"):
            yield self.value()

    def fields(self, above: Path = ()) -> Iterator[tuple[Path, bool]]:
        """The path of each field in the object that comes next and in the objects inside it, and
        whether it is a list. The caller may take that list's `members` before it goes on."""
        if len(above) > 100:
            self.value()
            return
        for _ in self._entries("{", "}"):
            if self.peek() != '"':
                raise self._broken(not self.peek())
            path = (*above, self.value()[0])
            self._take(":")
            start = self.peek()
            yield path, start == "["
            if start == "{":
                yield from self.fields(path)
            elif start != "[":
                self.value()
            elif self.peek() == "[":
                for _ in self.members():
                    pass

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._broken(not self.peek())
        self._at += 1

    def _broken(self, is_cut: bool) -> Broken:
        return Broken(f"line {self.line} is not valid JSON" + ": the file is cut off" * is_cut)

    def _read_more(self) -> bool:
        unread = len(self._text) - self._at
        if unread > LINE_BYTES:
            limit = f"{LINE_BYTES / 1e6:g} MB, which is the limit"
            raise Broken(f"line {self.line} starts a record of over {limit}")
        if more := self._file.read(max(unread, CHUNK_BYTES // 16)):
            self._lines_before = self.line - 1
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
