"""Whole rows for PostgreSQL: COPY for new ones, and literals of the table's row type for the rest.

The server analyses and plans each constant in a statement. With one for each row, in place of one
for each value, a wide row costs it a third of the time.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tideline.delivery.databases.base.statements import GIVEN, Statement
from tideline.delivery.schema import Column, Kind, Table
from tideline.delivery.values import identifier


@dataclass(frozen=True)
class RowLiterals:
    table: Table
    # The table as SQL names it.
    name: str
    # Gives the UPDATE for a key, columns, and `GIVEN` with their values.
    updating: Callable[[Table, Sequence[Column], Sequence[Column], bytes], bytes]

    def text(self, named: Mapping[Column, str], is_insert: str) -> str:
        fields = (_field(c, named[c]) if c in named else "''" for c in self.table.columns)
        record = "concat('(', " + ", ',', ".join(fields) + ", ')')"
        literal = f"concat('''', replace({record}, '''', ''''''), '''')"
        if self.table.may_alter:
            return literal
        line = "concat(" + ", ',', ".join(_field(*one, is_csv=True) for one in named.items()) + ")"
        return f"if({is_insert}, {line}, {literal})"

    def insert(self, columns: Sequence[Column], texts: Sequence[bytes]) -> Statement:
        names = ",".join(identifier(column.name) for column in columns)
        if not self.table.may_alter:  # COPY would pass over the table's rules.
            copy = f"copy {self.name} ({names}) from stdin (format csv)"
            return Statement(copy.encode(), data=b"\n".join([*texts, b""]))
        head = f"insert into {self.name} ({names}) overriding system value select {names} from "
        return Statement(head.encode() + self._rows(texts))

    def update(
        self, key: Sequence[Column], columns: Sequence[Column], texts: Sequence[bytes]
    ) -> Statement:
        fields = ",".join(f"{identifier(c.name)} as c{n}" for n, c in enumerate([*key, *columns]))
        given = b"(select %b from %b) as %b" % (fields.encode(), self._rows(texts), GIVEN.encode())
        return Statement(self.updating(self.table, key, columns, given), len(texts))

    def _rows(self, texts: Sequence[bytes]) -> bytes:
        return b"unnest(array[%b]::%b[])" % (b",".join(texts), self.name.encode())


def _field(column: Column, value: str, is_csv: bool = False) -> str:
    """Arguments for `concat`, which passes over NULL. An empty field is NULL."""
    backslash = "\\" if is_csv else "\\\\"
    if column.kind is Kind.BINARY:
        return f"'{backslash}x' || hex({value})"
    if column.kind is not Kind.TEXT:
        return value
    quote = f"""if({value} is null, '', '"')"""
    escaped = value if is_csv else rf"replace({value}, '\', '{backslash}')"
    return f"""{quote}, replace({escaped}, '"', '""'), {quote}"""
