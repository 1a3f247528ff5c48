"""Reading rows, in a form that DuckDB takes in quickly."""

import re
import uuid
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tideline.delivery.schema import Column, Table

PIECE_ROWS = 4096
# What a server puts between the values that it packs, and in place of NULL.
SEPARATOR, NULL = "\x1f", "\x1e"


@dataclass(frozen=True)
class Pack:
    """Rows on their way to DuckDB as a few long texts for each column, so Python skips the values.

    Each text joins `PIECE_ROWS` values: DuckDB takes longer lists apart much more slowly.
    """

    columns: Sequence[list[str]]
    separator: str
    null: str

    @classmethod
    def of_aggregates(cls, row: Sequence[Any]) -> list[Pack] | None:
        """From the number of rows and, for each column, its joined values and how many are there.

        None if a value contains one of the markers.
        """
        if not (size := int(row[0])):
            return []
        texts = [text.decode() if isinstance(text, bytes) else text for text in row[1::2]]
        for text, present in zip(texts, row[2::2], strict=True):
            if text.count(SEPARATOR) != size - 1 or text.count(NULL) != size - int(present):
                return None
        piece = re.compile(f"(?:[^{SEPARATOR}]*+{SEPARATOR}){{1,{PIECE_ROWS}}}+")
        columns = [[found[:-1] for found in piece.findall(text + SEPARATOR)] for text in texts]
        return [cls(columns, SEPARATOR, NULL)]

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]]) -> Pack:
        separator, null = (f"\x1f{uuid.uuid4().hex[:15]}" for _ in range(2))
        columns = (
            [null if v is None else v.hex() if type(v) is bytes else str(v) for v in column]
            for column in zip(*rows, strict=True)
        )
        return cls.of_columns(columns, separator, null)

    @classmethod
    def of_columns(cls, columns: Iterable[Sequence[str]], separator: str, null: str) -> Pack:
        def pieces(texts: Sequence[str]) -> list[str]:
            starts = range(0, len(texts), PIECE_ROWS)
            return [separator.join(texts[start : start + PIECE_ROWS]) for start in starts]

        return cls([*map(pieces, columns)], separator, null)

    def with_nulls(self, is_missing: Sequence[bool]) -> Pack:
        """Add a column of NULLs at each marked place. DuckDB pads it to the others' length."""
        given = iter(self.columns)
        columns = [[self.null] if missing else next(given) for missing in is_missing]
        return Pack(columns, self.separator, self.null)


Packs = Generator[Pack]


class Reader(Protocol):
    def read(self, table: Table, columns: Sequence[Column], where: str = "true") -> Packs:
        """The rows as text, with bytes in hex, in statements that each stay short."""

    def read_few(self, table: Table, columns: Sequence[Column], where: str) -> Packs:
        """As `read`, for the rows of a condition that an index answers quickly."""

    def hold_snapshot(self, tables: Sequence[Table]) -> None:
        """Let every later read see these tables as they are now."""
