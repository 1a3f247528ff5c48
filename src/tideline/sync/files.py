"""A CSV, TSV, Parquet or JSON file as the source of a sync."""

import glob
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path

import duckdb

from tideline.delimited import plain_names
from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.request import Source
from tideline.delivery.schema import Kind, Table
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError
from tideline.files import PARQUET_MARK, inspect_files, open_text
from tideline.storage import downloaded, is_url, shown_url
from tideline.sync import texts
from tideline.sync.delimited_file import read_delimited
from tideline.sync.json_file import read_json
from tideline.sync.texts import CELLS, Field

NAMED_AS_FILE = re.compile(r"[/\\]|\.([ct]sv|txt|parquet|(nd)?jsonl?|gz|xlsx?)$", re.IGNORECASE)
RELATION = "source_file"
# How files of other kinds start.
FOREIGN = {
    "PK\x03\x04": "a spreadsheet or a zip archive",
    "<": "HTML or XML",
    "SQLite format 3": "a SQLite database",
}


def is_file(argument: str) -> bool:
    return bool(NAMED_AS_FILE.search(argument))


def load(
    duck: duckdb.DuckDBPyConnection, target: Database, source: Source, control: Control
) -> Source:
    """Read the file that `source.relation` names, with the names and types of its target."""
    given = source.relation
    shown = shown_url(given) if is_url(given) else given
    table = target.catalog.describe(source.table)
    with (
        downloaded(given)
        if is_url(given)
        else nullcontext(Path(given).expanduser().absolute()) as path
    ):
        control.check()
        try:
            fields = _read(duck, path, source, table)
        except (TidelineError, duckdb.Error) as error:
            cause = str(error) if isinstance(error, TidelineError) else _cause(error)
            cause = cause.replace(str(path), shown).rstrip(".")
            raise TidelineError(f"{shown} {cause}. Nothing was written.") from None

    held = [column.name for column in table.columns] if table else []
    names = [_name_in(held, field.name) for field in fields]
    for name, count in Counter(map(str.lower, names)).items():
        if count > 1:
            raise TidelineError(f"{shown} has {count} columns named {name}. Nothing was written.")
    source = replace(
        source,
        key=tuple(_name_in(names, name) for name in source.key),
        columns=tuple(_name_in(names, name) for name in source.columns),
    )
    chosen = source.chosen(names, shown)
    selected, types = [], {}
    for name, field in zip(names, fields, strict=True):
        if name not in chosen:
            continue
        value, column = field.sql, table and table.column(name)
        if field.candidates is not None:
            if not column:
                column = target.types.new_column(name, texts.fitting_type(duck, field), 0)
                is_key = name.lower() in map(str.lower, source.key)
                if column.kind is not Kind.TEXT or (column.declared == "json" and not is_key):
                    types[name] = column.declared
            value = texts.as_spelled_for(column, value)
        selected.append(f"{value} as {identifier(name)}")
    duck.execute(f"create temp table {RELATION} as select {', '.join(selected)} from {CELLS}")
    duck.execute(f"drop table {CELLS}")
    return replace(source, relation=RELATION, types=types, file_name=shown)


def _read(
    duck: duckdb.DuckDBPyConnection, path: Path, source: Source, table: Table | None
) -> list[Field]:
    """Fill `CELLS`. A file's first bytes tell its format better than its name does."""
    if problem := inspect_files([str(path)], longest_line=0)[0]["problem"]:
        raise TidelineError(problem)
    with open_text(str(path)) as file:
        start = file.read(4096).lstrip()
    # DuckDB takes every path as a pattern, and would read b1.csv for b[1].csv.
    arguments = f"{quoted(glob.escape(str(path)))}, hive_partitioning = false"
    if start.startswith(PARQUET_MARK.decode()):
        duck.execute(f"create temp table {CELLS} as from read_parquet({arguments})")
        return [Field(name, identifier(name), None) for name in duck.table(CELLS).columns]
    name = path.name.lower()
    is_delimited = bool(re.search(r"\.[ct]sv(\.gz)?$", name))
    for mark, kind in FOREIGN.items():
        if start.startswith(mark):
            raise TidelineError(f"is {kind}, and not CSV, TSV, Parquet or JSON")
    if name.endswith(".parquet"):
        raise TidelineError("is not a Parquet file")
    arguments += f", compression = '{'gzip' if name.endswith('.gz') else 'uncompressed'}'"
    if "json" in "".join(path.suffixes[-2:]).lower() or (start[:1] in "[{" and not is_delimited):
        return read_json(duck, arguments)
    known = [column.name for column in table.columns] if table else source.columns or source.key
    return read_delimited(duck, str(path), arguments, known)


def _name_in(names: Sequence[str], name: str) -> str:
    """`Unit Price` finds `unit_price`, where there is nothing closer."""
    same = (other for other in names if other.lower() == name.lower())
    alike = (other for other in names if plain_names([other]) == plain_names([name]))
    return next(chain(same, alike), name)


def _cause(error: duckdb.Error) -> str:
    """DuckDB goes on to advise on options that a user of tideline cannot set."""
    text = re.split(r"Possible |Try |LINE \d|\n\s*file = ", str(error))[0]
    return "cannot be read: " + " ".join(text.partition("Error: ")[2].split())[:500]
