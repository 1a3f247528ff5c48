"""What to deliver, and what came of it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Source:
    """A DuckDB relation, and the table that is to equal it."""

    relation: str
    table: str
    # Without one, the table's own key is used; without that too, rows compare as a multiset.
    key: tuple[str, ...] = ()
    # Columns that change whenever the row does. Without them, every column is compared.
    compare: tuple[str, ...] = ()
    # The key to create a missing table with, where `key` leaves the choice open.
    new_key: tuple[str, ...] = ()
    # Returns once the relation has its rows; its columns must be there from the start.
    wait_for_rows: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Request:
    parent: Source
    # Content-addressed lists. The first column of each key is the id that parent rows carry.
    sets: tuple[Source, ...] = ()
    as_of: datetime | None = None
    # A DuckDB expression over the key that names groups of rows, none of which may vanish whole.
    groups: str | None = None


@dataclass
class Counts:
    table: str
    row_count: int = 0
    inserted: int = 0
    updated: int = 0
    deleted: int = 0
    remaining: int = 0

    @property
    def written(self) -> int:
        return self.inserted + self.updated + self.deleted

    def __str__(self) -> str:
        return (
            f"{self.table}: {self.inserted:,} inserted, {self.updated:,} updated,"
            f" {self.deleted:,} deleted, "
            + (f"{self.remaining:,} changes left" if self.remaining else f"{self.row_count:,} rows")
        )
