"""Asking a database about its tables."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from tideline.delivery.schema import Column, ForeignKey, KeyPart, Table


@dataclass(frozen=True)
class Writes:
    """A server's cheap evidence of the writes to a table."""

    # Changes when the table is replaced and, on a server that counts no rows, with any write.
    stamp: str
    # The rows inserted, updated and deleted so far.
    row_count: int | None = None
    # False while one more write could leave the stamp as it is.
    is_settled: bool = True


class Catalog(ABC):
    # Databases of one dialect understand each other's types, defaults and indexes.
    dialect: str
    # Whether a foreign key that ignores case still sees a change when 'de' becomes 'DE'.
    sees_case_changes = True

    @abstractmethod
    def table_names(self, pattern: str) -> list[str]:
        """The tables that a pattern could mean, without the views."""

    @abstractmethod
    def describe(self, name: str) -> Table | None: ...

    @property
    @abstractmethod
    def foreign_keys(self) -> Sequence[ForeignKey]:
        """All that this user can see."""

    @property
    def hides_foreign_keys(self) -> bool:
        """Whether this database may have tables that the user cannot see."""
        return False

    @abstractmethod
    def key_part(self, table: Table, column: Column) -> KeyPart:
        """How a foreign key that points to the column compares its values."""

    def why_append_only(self, table: Table) -> str | None:
        """Why the server would refuse to update or delete its rows, and the cure."""
        return None

    def writes(self, name: str) -> Writes | None:
        """None if there is no such table, or the database keeps no evidence."""
        return None

    def without_schema(self, name: str) -> str:
        """A table's name without the schema before it, if this database has that schema."""
        return name
