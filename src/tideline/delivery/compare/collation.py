"""Asking a database which values an index takes for the same, such as 'a' and 'A '."""

from collections.abc import Mapping, Sequence

from tideline.delivery.compare.download import load
from tideline.delivery.compare.pair import Sides
from tideline.delivery.databases.base import Pack
from tideline.delivery.schema import Column, KeyPart, Kind

ANSWER = [Column("number", Kind.TEXT, "text"), Column("weight", Kind.TEXT, "text")]


def add_tokens(
    sides: Sides, into: str, rows: str, parts: Sequence[KeyPart], named: Mapping[Column, str]
) -> int:
    """Store a query's rows, each with its value as the index compares it, in `token`.

    `named` has SQL for each column of the parts. Rows with a NULL part equal none and are left out.
    """
    by_name = {column.name: (column, value) for column, value in named.items()}
    pieces, joins, inputs = [], [], ["*"]
    for number, part in enumerate(parts):
        if part.sql is None:
            pieces.append(f"{by_name[part.columns[0]][1]}::varchar")
        else:
            literal = sides.literal((by_name[name] for name in part.columns), brackets="")
            inputs.append(f"{literal} as input_{number}")
            pieces.append(f"weights_{number}.weight")
            joins.append(f"join weights_{number} using (input_{number})")
    rows = f"(select {', '.join(inputs)} from ({rows}))"
    for number, part in enumerate(parts):
        if part.sql:
            _weigh(sides, number, rows, part.sql, [by_name[name][0] for name in part.columns])
    return sides.create(
        into,
        f"select *, [{', '.join(pieces)}] as token from {rows} {' '.join(joins)}"
        f" where {' and '.join(f'{piece} is not null' for piece in pieces)}",
    )


def roughly(column: Column, value: str, prefix: int | None = None) -> str:
    """A form that is equal for the texts that most collations take for equal, and for some more."""
    value = f"{value}[:{prefix}]" if prefix else value
    return f"lower(strip_accents(rtrim({value})))" if column.kind is Kind.TEXT else value


def _weigh(sides: Sides, number: int, rows: str, sql: str, columns: Sequence[Column]) -> None:
    sides.create("inputs", f"select distinct input_{number} as input from {rows}")
    batches = sides.in_batches("select concat('(', rowid, ',', input, ')') from inputs")
    packs = (Pack.of_rows(sides.database.evaluate(sql, columns, batch)) for batch in batches)
    load(sides.duck, "answers", ANSWER, "f0::bigint as number, f1 as weight", packs, overlap=False)
    sides.create(
        f"weights_{number}",
        f"select input as input_{number}, weight from inputs join answers on inputs.rowid = number",
    )
