"""What to deliver, and what came of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from tideline.delivery.databases.base import Change
from tideline.delivery.schema import Column, Index, Table
from tideline.errors import TidelineError


class DoesNotFit(TidelineError):
    """The table as it is defined cannot be equal to its source."""


@dataclass(frozen=True)
class Day:
    """A source as it was on an earlier day. Its rows less `gone`, and with `come`, are today's."""

    as_of: datetime
    # DuckDB relations with the source's columns.
    relation: str
    gone: str
    come: str
    # Columns that often change, and a relation with the keys of rows that changed in no other.
    restless: Sequence[str] = ()
    lightly_changed: str | None = None


@dataclass(frozen=True)
class RowTexts:
    """The rows of a source's table, each as the one text in which its server sent it."""

    columns: Sequence[Column]
    # Gives their DuckDB table, once that is full.
    table: Callable[[], str]
    # Gives a relation like the source's for a relation of some of the texts.
    rows_of: Callable[[str], str]


@dataclass(frozen=True)
class FileCells:
    """A file's rows with their cells as they were written, which cost nothing to convert."""

    # The source's relation with more columns: a number `tideline_row`, and those in `plain`.
    relation: str
    # For a column's name in lower case, the cell which means what a server would by that text.
    plain: Mapping[str, str]
    # Gives the source's relation for a query of row numbers. It converts no other rows.
    rows_of: Callable[[str], str]


@dataclass(frozen=True)
class Source:
    """A DuckDB relation, and the table that is to equal it."""

    relation: str
    table: str
    # Without one, the table's own key is used; without that too, rows compare as a multiset.
    key: tuple[str, ...] = ()
    # Columns that change whenever the row does. Without them, every column is compared.
    compare: tuple[str, ...] = ()
    # Columns whose changes alone are not worth a write.
    ignore: tuple[str, ...] = ()
    # Whether rows may compare as a multiset although the table has a primary key.
    keyless: bool = False
    # Whether a row that the source lacks stays as it is, or else the column that marks it.
    keep_missing: bool = False
    mark_missing: str | None = None
    # The column that gets the time at which a row was last written.
    stamp: str | None = None
    # The share of its rows that the table may lose, and of its values that each column may.
    max_shrink: float | None = None
    max_loss: Mapping[str, float] = field(default_factory=dict)
    # What a table gets when tideline creates it: types in the database's SQL, and more indexes.
    types: Mapping[str, str] = field(default_factory=dict)
    indexes: tuple[Index, ...] = ()
    # The only columns that were asked for, if not all. The table's others are left alone.
    columns: tuple[str, ...] = ()
    # The only rows that are meant, as a condition in brackets. A copy of a table has met it.
    where: str | None = None
    # The file that the relation was read from, as a message may name it.
    file_name: str | None = None
    # The table that the relation was copied from.
    original: Table | None = None
    # Whether the relation is a copy of a table or a file, whose values count and not its types.
    is_copy: bool = False
    # The keys of the table that the relation was copied from; only one, if that is primary.
    own_keys: tuple[tuple[str, ...], ...] = ()
    # Columns that its server filled for its own purposes. They go only where they are asked for.
    incidental: tuple[str, ...] = ()
    # Returns once the relation has its rows; its columns must be there from the start.
    wait_for_rows: Callable[[], None] = lambda: None
    day_before: Day | None = None
    # The rows of a copy of a table before they are parsed, if they can be had that way.
    row_texts: RowTexts | None = None
    cells: FileCells | None = None
    # For each file whose last line has no end: its last column, and a relation with that row.
    open_rows: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if "://" in self.table:
            raise TidelineError(
                "A table's name is a URL. Give the name alone, and the URL in TIDELINE_SERVING_URL."
            )
        for share in (self.max_shrink or 0, *self.max_loss.values()):
            if not isinstance(share, int | float) or not 0 <= share <= 1:
                raise TidelineError(
                    f"A limit for {self.table} is {share!r}, but must be from 0 to 1."
                )
        if self.keep_missing and self.mark_missing:
            raise TidelineError(
                f"The missing rows of {self.table} are to be both kept and marked. Choose one."
            )
        if self.stamp and self.stamp.lower() == (self.mark_missing or "").lower():
            raise TidelineError(f"{self.stamp} cannot be both the mark and the stamp. Name two.")

    @property
    def keeps_rows(self) -> bool:
        """Whether the table has more rows than its source, since none is ever deleted."""
        return self.keep_missing or bool(self.mark_missing)

    @property
    def filled_columns(self) -> list[str]:
        """The columns that tideline fills, and not the source."""
        return [name for name in (self.mark_missing, self.stamp) if name]

    def is_dump(self, as_of: datetime | None) -> bool:
        """Whether a dump's stricter limits apply: to a file, and to any data with a date."""
        return bool(as_of or self.file_name)

    def chosen(self, names: Sequence[str], holder: str) -> list[str]:
        """Those of the holder's columns that are asked for."""
        if unknown := [n for n in self.columns if n.lower() not in map(str.lower, names)]:
            raise self.lacking(holder, unknown, names)
        return [name for name in names if not self.leaves_out(name)]

    def lacking(self, holder: str, unknown: Sequence[str], names: Sequence[str]) -> TidelineError:
        """The error for columns that were asked for, where the holder has only `names`."""
        return TidelineError(
            f"{holder} has no column {', '.join(unknown)}, only {', '.join(names)[:200]}. Nothing"
            f" was written. {self.how_to_rename(unknown[0])}"
        )

    def how_to_rename(self, name: str) -> str:
        way = f"give --rename THAT={name}" if self.is_copy else f"select that as {name}"
        return f"If the source has another name for {name}, {way}."

    def leaves_out(self, name: str) -> bool:
        return bool(self.columns) and name.lower() not in map(str.lower, self.columns)


@dataclass(frozen=True)
class Request:
    parent: Source
    # Content-addressed lists. The first column of each key is the id that parent rows carry.
    sets: tuple[Source, ...] = ()
    as_of: datetime | None = None
    # Days that the source has since given an earlier date. A table may go back from one of them.
    misdated: tuple[date, ...] = ()
    # A DuckDB expression over the key that names groups of rows, none of which may vanish whole.
    groups: str | None = None
    # More tables, written together with the parent in an order that their foreign keys allow.
    related: tuple[Source, ...] = ()
    # Whether someone else's table gets a status row even without `as_of`.
    wants_status: bool = False
    # Changes with the code that makes the relations, after which no hash vouches for a row.
    code: str = ""

    @property
    def sources(self) -> list[Source]:
        return [*self.sets, self.parent, *self.related]

    @property
    def with_hashes(self) -> list[Source]:
        """The sources in which a hash stands for the row. A set's id is one.

        A row that was kept while it was missing has missed any change of code, so its hash is no
        proof.
        """
        tables = (self.parent, *self.related)
        return [*self.sets, *(one for one in tables if one.compare and not one.keeps_rows)]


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

    def add(self, change: Change | None, count: int) -> None:
        """Note rows that were written."""
        self.inserted += count * (change is Change.INSERT)
        self.updated += count * (change is Change.UPDATE)
        self.deleted += count * (change in (Change.DELETE, Change.DELETE_COPY))
        self.remaining -= count * (change is not None)

    def __str__(self) -> str:
        return self.shown()

    def shown(self, mark: str | None = None) -> str:
        """`mark` is the column in which missing rows are marked, if they are not deleted."""
        return (
            f"{self.table}: {self.inserted:,} inserted, {self.updated:,} updated,"
            f" {self.deleted:,} {f'marked in {mark}' if mark else 'deleted'}, "
            + (f"{self.remaining:,} changes left" if self.remaining else f"{self.row_count:,} rows")
        )
