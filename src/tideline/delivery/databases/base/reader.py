"""Reading rows, in a form that DuckDB takes in quickly: many rows as one text."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tideline.delivery import values
from tideline.delivery.schema import Column, Table

# DuckDB splits a text much more slowly once that gives more than a few thousand rows.
PIECE_CHARACTERS = 1 << 17


class Separators(NamedTuple):
    row: str
    field: str


USUAL = Separators("\x1d", "\x1f")
# For rows that contain the usual ones. These and NULL are random, so that no value contains them.
RARE = Separators(*(mark + secrets.token_hex(8) for mark in USUAL))
NULL = "\x1e" + secrets.token_urlsafe(6)


@dataclass(frozen=True)
class Pack:
    """One or more rows on their way to DuckDB. Python never looks at their values."""

    text: str
    separators: Separators
    # The number of each column's field, from 1, or 0 for a column of NULLs. None if in order.
    places: tuple[int, ...] | None = None

    @classmethod
    def of_text(cls, text: str, separators: Separators, rows: int, width: int) -> Pack | None:
        """None if a value contains a separator."""
        found = [text.count(separator) for separator in separators]
        return cls(text, separators) if found == [rows - 1, rows * (width - 1)] else None

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]]) -> Pack:
        columns = [
            [NULL if v is None else v.hex() if type(v) is bytes else str(v) for v in column]
            for column in zip(*rows, strict=True)
        ]

        def joined(separators: Separators) -> str:
            return separators.row.join(map(separators.field.join, zip(*columns, strict=True)))

        return cls.of_text(joined(USUAL), USUAL, len(rows), len(columns)) or cls(joined(RARE), RARE)

    def pieces(self) -> Iterator[str]:
        """The text, cut between rows."""
        start, separator = 0, self.separators.row
        while (end := self.text.find(separator, start + PIECE_CHARACTERS)) > 0:
            yield self.text[start:end]
            start = end + len(separator)
        yield self.text[start:]


Packs = Generator[Pack]


class Reader(ABC):
    @abstractmethod
    def read(
        self, table: Table, columns: Sequence[Column], where: str = "true", keys: str = "true"
    ) -> Packs:
        """The rows as text, with bytes in hex, in statements that each stay short.

        `keys` is a further condition: a range of the first of the table's `row_keys`.
        """

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        """As `read`, for the rows of a condition that an index answers quickly."""
        return self.read(table, columns, where)

    @abstractmethod
    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        """Let every later read see these tables as they are now."""

    def printed(self, column: Column, value: str) -> str:
        """DuckDB's SQL for the text that `read` is likely to give for the values of a column."""
        return values.printed(column, value)
