"""Values that a row can hold for a moment, inside a transaction, while others pass it."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import NamedTuple

from tideline.delivery import values
from tideline.delivery.compare.collation import roughly
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.order.dependencies import STAYS
from tideline.delivery.schema import Column, ForeignKey, Kind

# The nth candidate, for the types that count by time. TIMESTAMP starts in 1970.
MOMENTS = {
    Kind.DATE: "(date '1971-01-01' + n::int)::varchar",
    Kind.DATETIME: "(timestamp '1971-01-01' + to_seconds(n))::varchar",
    Kind.TIME: "if(n < 86400, (time '00:00:00' + to_seconds(n))::varchar, null)",
}
ADDRESSES = {
    "uuid": "printf('00000000-0000-0000-0000-%012x', n)",
    "inet4": "printf('0.%d.%d.%d', n >> 16, n >> 8 & 255, n & 255)",
    "inet6": "printf('1::%x:%x', 1 + (n >> 16), n & 65535)",
}


class Parent(NamedTuple):
    id: int
    # The literals that children point to it with. None while it has none, or is not there.
    old: list[str] | None
    new: list[str] | None


class TemporaryValues:
    """Hands out each value once, until `release` says that the transaction is over."""

    def __init__(
        self, tables: Mapping[str, TablePair], most: int, unwritten: Container[int]
    ) -> None:
        self._tables, self._most, self._unwritten = tables, most, unwritten
        self._values: dict[tuple[str, Column], list[str]] = {}
        self._parents: dict[ForeignKey, list[Parent]] = {}
        self._given_out: Counter[object] = Counter()
        # The rows that the transaction writes.
        self.busy: set[int] = set()
        # Whether another cycle in this transaction could run out, or move a temporary parent.
        self.need_new_transaction = False

    def release(self) -> None:
        self._given_out.clear()
        self.busy.clear()
        self.need_new_transaction = False

    def unused(self, layout: Layout, column: Column) -> str | None:
        """A value that no row has in this column, before the delivery or after."""
        pool = layout.table.id, column
        if pool not in self._values:
            self._values[pool] = self._find_unused(self._tables[layout.table.id], column)
        found, place = self._values[pool], self._given_out[pool]
        self._given_out[pool] += 1
        self.need_new_transaction |= len(found) < self._most
        return found[place] if place < len(found) else None

    def parent(self, key: ForeignKey, is_unique: bool) -> list[str] | None:
        """The values of a parent that stays put meanwhile; if `is_unique`, of a childless one."""
        if key not in self._parents:
            self._parents[key] = self._find_parents(key, is_unique)
        found = self._parents[key]
        while self._given_out[key] < len(found):
            id, old, new = found[self._given_out[key]]
            values = old if id in self._unwritten else new
            is_usable = values and (old == new or id not in self.busy)
            self._given_out[key] += is_unique or not is_usable
            if is_usable:
                self.need_new_transaction |= (old != new and id in self._unwritten) or (
                    is_unique and len(found) < self._most
                )
                return values
        return None

    def _find_unused(self, pair: TablePair, column: Column) -> list[str]:
        keys = pair.layout.table.unique_keys
        prefixes = [p.prefix for key in keys for p in key.parts if p.columns == (column.name,)]
        prefix = min(filter(None, prefixes), default=None)
        both = f"unnest([{pair.old_names[column]}, {pair.names[column]}])"
        count = pair.create("used", f"select distinct {both} as value from {pair.temp('pairs')}")
        reach, candidate = count + self._most, _candidate(column, prefix)
        is_number = column.kind in (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE)
        # A value above the highest would move an auto-increment counter for good.
        is_allowed = "value < (select max(value) from used)" if column.auto_increment else "true"
        found = pair.rows(f"""
            select {pair.literal([(column, "value")], brackets="")}
            from (
                select n, try_cast({candidate} as {values.comparable_type(column)}) as value
                from range({-reach if is_number else 0}, {reach}) as numbers (n)
            ) as candidates
            anti join (select {roughly(column, "value", prefix)} as form from used)
                on form = {roughly(column, "value", prefix)}
            where value is not null and {is_allowed}
            order by n <= 0, abs(n)
            limit {self._most}
        """)
        return [row[0] for row in found]

    def _find_parents(self, key: ForeignKey, is_unique: bool) -> list[Parent]:
        parent, child = self._tables[key.parent], self._tables[key.child]
        referenced, pointers = (
            parent.layout.table.named(key.referenced),
            child.layout.table.named(key.columns),
        )
        taken = " union ".join(
            f"select {_form({c: names[c] for c in pointers})} from {child.temp('pairs')}"
            for names in (child.old_names, child.new_names)
        )

        def literals(names: Mapping[Column, str], exists: str) -> str:
            named = {column: names[column] for column in referenced}
            conditions = [exists, *(f"{name} is not null" for name in named.values())]
            conditions += [f"{_form(named)} not in ({taken})"] * is_unique
            return f"if({' and '.join(conditions)}, {parent.literal_list(named)}, null)"

        rows = parent.rows(f"""
            from (
                select
                    id,
                    {literals(parent.old_names, "true")} as old,
                    {literals(parent.new_names, f"(change is null or {STAYS})")} as new
                from {parent.temp("pairs")}
            )
            where coalesce(old, new) is not null
            order by old is distinct from new, new is null, id in (select id from in_cycles), id
            limit {self._most}
        """)
        return [Parent(*row) for row in rows]


def _form(named: Mapping[Column, str]) -> str:
    return f"concat_ws(',', {', '.join(roughly(*one) for one in named.items())})"


def _candidate(column: Column, prefix: int | None) -> str:
    """SQL for the nth value to try, or NULL where the column cannot hold it."""
    if column.server_format and column.kind is Kind.TEXT:
        return "null"
    if column.kind in MOMENTS:
        return MOMENTS[column.kind]
    if column.type_name in ADDRESSES:
        return ADDRESSES[column.type_name]
    if column.members or column.type_name in ("enum", "set"):
        return f"([{', '.join(map(values.quoted, column.members))}]::varchar[])[n + 1]"
    if column.kind in (Kind.TEXT, Kind.BINARY):
        room = min(filter(None, [column.max_characters, column.max_bytes, prefix]), default=99)
        text = "lower(to_base(n, 36))"
        if column.type_name == "binary":
            text = f"rpad({text}, greatest({column.max_bytes}, length({text}))::int, '-')"
            return f"if(length(to_base(n, 36)) <= {room}, {text}, null)"
        return f"if(length({text}) <= {room}, {text}, null)"
    low, high = column.bounds
    if column.type_name == "year":
        return f"if(n between 1 and {high - 1900}, 1900 + n, null)"
    if column.kind is not Kind.INTEGER:
        high = 2**24 if column.scale is None else 10 ** (column.precision - column.scale) - 1
        low = 0 if "unsigned" in column.declared else -high
    return f"if(n between {low} and {min(high, 2**62)}, n, null)"
