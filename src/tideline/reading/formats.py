"""Opening a part as the format that it is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb

from tideline.reading.delimited import Delimited
from tideline.reading.json_file import JsonFile, is_json
from tideline.reading.names import Spellings
from tideline.reading.options import Options
from tideline.reading.parquet import Parquet, check_end
from tideline.reading.parts import Part, Scratch
from tideline.reading.refusal import Refusal
from tideline.reading.table import Table

# The errors that a file's content can cause.
UNREADABLE = (duckdb.Error, UnicodeDecodeError)


def open_table(
    duck: duckdb.DuckDBPyConnection,
    part: Part,
    options: Options,
    known: Spellings,
    scratch: Scratch,
    has_text: bool = False,
) -> Table:
    """`known` are columns that it is likely to have. `has_text` is as for `Parquet`."""
    if part.is_binary and part.ending == "parquet":
        check_end(part)
        try:
            return Parquet(duck, part, options, has_text)
        except UNREADABLE as error:
            part.refuse(f"cannot be read as Parquet: {_cause(error, [part])}")
    return open_text_table(part, options, known, scratch)


def open_text_table(
    part: Part, options: Options, known: Spellings, scratch: Scratch
) -> Delimited | JsonFile:
    """As `open_table`, for any format but Parquet."""
    table: Delimited
    if part.is_binary:
        from tideline.reading.workbook import Sheet  # Here, so that no other format waits for it.

        table = Sheet(part, options, known, scratch)
    elif is_json(part, options):
        return JsonFile(part, options, known, scratch)
    else:
        table = Delimited(part, options, known)
    table.prepare(scratch)
    return table


@contextmanager
def scanning(tables: Sequence[Table]) -> Iterator[None]:
    """Turn the failure of a scan into a refusal with the file's line and the cause."""
    try:
        yield
    except duckdb.OutOfMemoryException, duckdb.InterruptException:
        raise
    except UNREADABLE as error:
        explain(tables, error)
        parts = [table.part for table in _named_first(tables, error)]
        raise Refusal(f"{parts[0].name} cannot be read: {_cause(error, parts)}") from None


def explain(tables: Sequence[Table], error: Exception) -> None:
    """Refuse the file on which a scan has failed, if one of these has a fault."""
    for table in _named_first(tables, error):
        table.explain()


def _named_first(tables: Sequence[Table], error: Exception) -> list[Table]:
    return sorted(tables, key=lambda table: str(table.scanned.path) not in str(error))


def _cause(error: Exception, parts: Sequence[Part]) -> str:
    """DuckDB goes on to advise on options that a user of tideline cannot set."""
    text = re.split(r"Possible |Try |LINE \d|\n\s*file = |Stack Trace", str(error))[0]
    for part in parts:
        text = text.replace(str(part.path), part.name)
    text = "".join(filter(str.isprintable, " ".join(text.split("Error: ", 1)[-1].split())))
    return text[:300].rstrip(".")
