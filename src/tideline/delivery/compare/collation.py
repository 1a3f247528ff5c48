"""Asking a database which values an index takes for the same, such as 'a' and 'A '."""

from collections.abc import Mapping, Sequence

from tideline.delivery.compare.download import load
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.databases.base import Pack
from tideline.delivery.schema import Column, KeyPart, Kind

ANSWER = [Column("number", Kind.TEXT, "text"), Column("weight", Kind.TEXT, "text")]


def add_index_values(
    pair: TablePair, into: str, rows: str, parts: Sequence[KeyPart], named: Mapping[Column, str]
) -> int:
    """Store a query's rows, each with its value as the index compares it, in `index_value`.

    `named` has SQL for each column of the parts. Rows with a NULL part equal none and are left out.
    """
    by_name = {column.name: (column, value) for column, value in named.items()}
    pieces, joins, inputs = [], [], ["*"]
    for number, part in enumerate(parts):
        if part.sql is None:
            pieces.append(f"{by_name[part.columns[0]][1]}::varchar")
        else:
            literal = pair.literal((by_name[name] for name in part.columns), brackets="")
            inputs.append(f"{literal} as input_{number}")
            pieces.append(f"weights_{number}.weight")
            joins.append(f"join weights_{number} using (input_{number})")
    rows = f"(select {', '.join(inputs)} from ({rows}))"
    for number, part in enumerate(parts):
        if part.sql:
            _weigh(pair, number, rows, part.sql, [by_name[name][0] for name in part.columns])
    return pair.create(
        into,
        f"select *, [{', '.join(pieces)}] as index_value from {rows} {' '.join(joins)}"
        f" where {' and '.join(f'{piece} is not null' for piece in pieces)}",
    )


def roughly(column: Column, value: str, prefix: int | None = None) -> str:
    """A form that is equal for the texts that most collations take for equal, and for some more."""
    value = f"{value}[:{prefix}]" if prefix else value
    return f"lower(strip_accents(rtrim({value})))" if column.kind is Kind.TEXT else value


def _weigh(pair: TablePair, number: int, rows: str, sql: str, columns: Sequence[Column]) -> None:
    pair.create("inputs", f"select distinct input_{number} as input from {rows}")
    batches = pair.in_batches("select concat('(', rowid, ',', input, ')') from inputs")
    packs = (
        Pack.of_rows(
            pair.database.session.query(pair.database.statements.evaluation(sql, columns, batch))
        )
        for batch in batches
    )
    load(pair.duck, "answers", ANSWER, "f0::bigint as number, f1 as weight", packs, overlap=False)
    pair.create(
        f"weights_{number}",
        f"select input as input_{number}, weight from inputs join answers on inputs.rowid = number",
    )
