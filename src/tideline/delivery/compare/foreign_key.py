"""Matching the rows at the two ends of a foreign key, as the database would."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tideline.delivery.compare.collation import add_index_values
from tideline.delivery.compare.pair import INSERT, UPDATE, TablePair
from tideline.delivery.schema import Column, ForeignKey, KeyPart

# For a row of `pairs`.
EXISTS_AFTER = f"(change is null or change in ({INSERT}, {UPDATE}))"


@dataclass(frozen=True)
class KeyEnd:
    """The columns at one end of a foreign key, and how the parent compares them."""

    pair: TablePair
    columns: tuple[Column, ...]
    parts: Sequence[KeyPart]

    def store(self, into: str, table: str, where: str, is_old: bool) -> int:
        """The index values of those rows of `changed` or `pairs` that exist before, or after."""
        names = self.pair.old_names if is_old else self.pair.new_names
        named = {
            replace(column, name=part.columns[0]): names[column]
            for column, part in zip(self.columns, self.parts, strict=True)
        }
        exists = f"change is distinct from {INSERT}" if is_old else EXISTS_AFTER
        rows = (
            f"select id, change, {', '.join(named.values())} from {self.pair.temp(table)}"
            f" where {where} and {exists}"
        )
        return add_index_values(self.pair, into, rows, self.parts, named)


def key_ends(key: ForeignKey, parent: TablePair, child: TablePair) -> tuple[KeyEnd, KeyEnd]:
    """The parent's end and the child's."""
    table = parent.layout.table
    referenced = table.named(key.referenced)
    parts = [parent.database.catalog.key_part(table, column) for column in referenced]
    pointers = child.layout.table.named(key.columns)
    return KeyEnd(parent, referenced, parts), KeyEnd(child, pointers, parts)
