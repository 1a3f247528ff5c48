"""How a source meets its table: the columns to write, the key, and the foreign keys."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tideline.delivery import values
from tideline.delivery.databases.base import Database, Records
from tideline.delivery.request import Source
from tideline.delivery.schema import (
    Column,
    ForeignKey,
    Index,
    Table,
    UniqueKey,
)

# In a signature, this follows the name of the column that marks missing rows.
AS_MARK = " (mark)"


@dataclass(frozen=True, eq=False)
class Layout:
    source: Source
    # The table as it will be, once created or given its `added` columns.
    table: Table
    is_new: bool
    is_owned: bool
    added: tuple[Column, ...]
    # The columns to write, each with the expression for its comparable value in the model.
    expressions: Mapping[Column, str]
    key: tuple[Column, ...]
    # Rows compare by all their values. A key then only pairs up the rows that have one.
    is_multiset: bool
    # Indexes that the source asks for and the table lacks.
    missing_indexes: tuple[Index, ...] = ()
    # What the user should know of a table that is to be created.
    warnings: tuple[str, ...] = ()
    # Foreign keys between this table and tables that are written with it.
    links: tuple[ForeignKey, ...] = ()
    # Foreign keys of other tables that point here, and those of them that must not cascade.
    outside: tuple[ForeignKey, ...] = ()
    protected: tuple[ForeignKey, ...] = ()
    # ENUM columns in which some changed row holds '' and keeps it, though it cannot be written.
    kept_blank: tuple[Column, ...] = ()
    # The column that marks a missing row. It is among the `expressions`, as that of a present row.
    mark: Column | None = None
    # The column that gets the time of each write. It is never compared.
    stamp: Column | None = None
    # The source's condition, unless the table lacks its columns and so holds just those rows.
    where: str | None = None

    @property
    def columns(self) -> list[Column]:
        return list(self.expressions)

    @property
    def signature(self) -> str:
        names = (column.name.lower() + AS_MARK * (column == self.mark) for column in self.columns)
        return ", ".join(sorted(names))

    @cached_property
    def left_to_server(self) -> list[Column]:
        written = {*self.expressions, self.stamp}
        return [c for c in self.table.columns if c not in written and not c.generated]

    @cached_property
    def index(self) -> UniqueKey | None:
        """The table's unique key on just the key's columns."""
        keys = (key for key in self.table.unique_keys if not key.is_computed)
        return next((k for k in keys if set(self.table.named(k.columns)) == set(self.key)), None)

    @property
    def has_row_key(self) -> bool:
        """Whether the table itself sees to it that the key finds one row."""
        return self.index in self.table.row_keys

    @property
    def has_inexact_key(self) -> bool:
        """Whether a key can change its bytes and stay the same to the table, as de to DE."""
        return bool(self.index and not self.index.is_exact)

    @cached_property
    def updated(self) -> tuple[Column, ...]:
        changing = (column for column in self.columns if not column.is_fixed)
        return tuple(c for c in changing if self.has_inexact_key or c not in self.key)

    @property
    def fixed(self) -> list[Column]:
        """The columns that an update must leave as they are."""
        return [c for c in self.columns if c.is_fixed and self.key and c not in self.key]

    @property
    def may_alter(self) -> bool:
        """Where triggers are hidden, only a table that tideline made is taken to have none."""
        return not self.is_owned if self.table.may_alter is None else self.table.may_alter

    @property
    def upserts(self) -> bool:
        """Whether an upsert can find no other row than UPDATE would, and do nothing else."""
        return (
            self.has_row_key
            and self.table.takes_upserts
            and len(self.table.unique_keys) == 1
            and not (self.left_to_server or self.may_alter or self.kept_blank)
        )

    def records(self, database: Database) -> Records | None:
        """A record has no room for a key's old spelling beside its new one, or for the clock."""
        if self.has_inexact_key or self.stamp:
            return None
        return database.statements.records(self.table, self.expressions)

    @property
    def is_order_free(self) -> bool:
        """Whether no change can depend on another, even in a way that the planner cannot see."""
        is_alone = len(self.table.unique_keys) <= self.has_row_key
        return is_alone and not (self.is_multiset or self.may_alter or self.outside)

    @property
    def can_be_narrowed(self) -> bool:
        """Whether a plan can do without reading most of the unchanged rows."""
        return (
            self.has_row_key
            and set(self.ordering_columns) <= set(self.columns)
            and not (self.is_new or self.added or self.links or self.source.where)
        )

    @property
    def is_scanned(self) -> bool:
        return not self.table.indexed & {column.name for column in self.key}

    @cached_property
    def referenced(self) -> set[Column]:
        keys = (key for key in (*self.links, *self.outside) if key.parent == self.table.id)
        return {column for key in keys for column in self.table.named(key.referenced)}

    @cached_property
    def ordering_columns(self) -> list[Column]:
        """The columns whose old values decide how a row is written. Most tables have none."""
        table, found = self.table, set(self.referenced)
        for key in table.unique_keys:
            if key is not self.index or self.has_inexact_key or self.is_multiset:
                found.update(c for c in table.named(key.columns) if c in self.expressions)
        for link in self.links:
            found.update(table.named(link.columns) if link.child == table.id else ())
        for link in self.outside:
            found.update(table.named(link.partition.columns) if link.partition else ())
        found.update(filter(values.may_hold_blank, self.columns))
        found.update(self.fixed)
        return [c for c in table.columns if c in found or c in self.key] if found else []
