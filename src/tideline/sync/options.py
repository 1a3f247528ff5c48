"""The command line of `tideline sync`. It imports nothing that is slow to load."""

import argparse
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from tideline.errors import TidelineError
from tideline.reading import options as reading

UNFINISHED, DIFFERENT = 3, 4

DESCRIPTION = """Make TARGET equal to SOURCE, writing only what differs. Each is a table's name or
a URL: mysql://user:password@host:port/database/table, the same with postgresql://, or
sqlite:///path?table=name. SOURCE may also be CSV, TSV, JSON, Parquet or .xlsx, compressed or not:
a file, a folder or a pattern, local or remote, or - for standard input."""
EPILOG = """A SHARE is from 0 to 1. --dry-run, --allow-…, --spread and --budget can also be set as
variables, such as TIDELINE_SPREAD."""


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        metavar="SOURCE",
        nargs="?",
        help="a file, -, a URL, or a table in TIDELINE_SOURCE_URL",
    )
    add("target", metavar="TARGET", nargs="?", help="a URL, or a table in TIDELINE_SERVING_URL")

    add = parser.add_argument_group("what to sync").add_argument
    each = "; with --tables, TABLE.COLUMN means one table's"
    add(
        "--tables",
        metavar="A,B",
        type=_names,
        help="several tables, in place of SOURCE and TARGET: names, or patterns like 'shop_*'",
    )
    add("--key", metavar="A,B", type=_names, default=(), help=f"what identifies a row{each}")
    add("--keyless", action="store_true", help="with no key, delete and insert each changed row")
    add("--columns", metavar="A,B", type=_names, default=(), help=f"only these columns{each}")
    add(
        "--where",
        metavar="SQL",
        help="sync only the rows that meet this condition, on both sides. If TARGET lacks a column"
        " that it uses, all other rows of TARGET are deleted",
    )
    add("--as-of", metavar="DATE", type=_moment, help="the data's date; older data is refused")
    add(
        "--rename",
        metavar="OLD=NEW",
        type=_pairs,
        action="extend",
        default=[],
        help=f"TARGET's names for SOURCE's columns, which the other options then use{each}",
    )
    add(
        "--types",
        metavar="COLUMN=TYPE",
        type=_pairs,
        action="extend",
        default=[],
        help=f"types for the columns that are created, in TARGET's own SQL{each}",
    )
    reading.add_options(parser)

    add = parser.add_argument_group("rows that the source lacks, and times of change").add_argument
    add("--keep-missing", action="store_true", help="insert and update, and never delete")
    add(
        "--mark-missing",
        metavar="COLUMN",
        type=_names,
        default=(),
        help=f"keep a row that SOURCE lacks, and set this column to the time, or to true{each}",
    )
    add(
        "--stamp",
        metavar="COLUMN",
        type=_names,
        default=(),
        help=f"give each row that is written the time in this column{each}",
    )

    add = parser.add_argument_group("looking without writing").add_argument
    add("--check", action="store_true", help=f"only compare; exit with {DIFFERENT} if they differ")
    add("--dry-run", action="store_true", help="show the counts and the first SQL statements")
    add("--sql", metavar="FILE", type=Path, help="a dry run that writes all its SQL to this file")

    add = parser.add_argument_group("guards, pacing and reports").add_argument
    add("--max-shrink", metavar="SHARE", type=float, help="the share of rows that TARGET may lose")
    add(
        "--max-loss",
        metavar="COLUMN=SHARE",
        type=_shares,
        action="extend",
        default=[],
        help=f"the share of its values that a column may lose{each}",
    )
    add(
        "--allow-removal", action="store_true", help="let TARGET lose many rows or values this time"
    )
    add("--allow-cascade", metavar="A,B", help="other tables that a cascade may change")
    add("--spread", metavar="DURATION", help="spread the writes evenly over this time, such as 6h")
    add("--budget", metavar="DURATION", help=f"stop after this time, with exit code {UNFINISHED}")
    add("--status", action="store_true", help="record the run, so that tideline status shows it")
    add("--json", action="store_true", help="print the outcome and the counts; log to stderr")


def misuse(options: argparse.Namespace) -> str | None:
    if options.source if options.tables else not options.target:
        return "give either SOURCE and TARGET, or --tables"
    if options.check and options.sql:
        return "--check plans no SQL, so it does not go with --sql"
    if options.keep_missing and options.mark_missing:
        return "give either --keep-missing or --mark-missing"
    if options.where is not None and not options.where.strip():
        # An unset shell variable would otherwise widen the sync to the whole table.
        return "--where is empty"
    return None


def columns_of(table: str, names: Sequence[str], tables: Sequence[str]) -> tuple[str, ...]:
    """A column's name goes for the table that it starts with, or else for all."""
    places = {name: name.rpartition(".") for name in names}
    own = [column for owner, _, column in places.values() if owner == table]
    return tuple(own or (name for name, place in places.items() if place[0] not in tables))


def column_of(table: str, names: Sequence[str], tables: Sequence[str]) -> str | None:
    """As `columns_of`, for an option that takes one column for each table."""
    column, *more = columns_of(table, names, tables) or [None]
    if more:
        raise TidelineError(f"{', '.join(names)} names several columns of {table}. Name one.")
    return column


def by_column[Value](
    table: str, pairs: Sequence[tuple[str, Value]], tables: Sequence[str]
) -> dict[str, Value]:
    """The values that go for this table, by column. The table's own come last, and so count."""
    in_order = sorted(pairs, key=lambda one: one[0].startswith(f"{table}."))
    return {
        column: value for name, value in in_order for column in columns_of(table, [name], tables)
    }


def _pairs(text: str) -> list[tuple[str, str]]:
    # The comma in decimal(8,2) parts nothing.
    parts = (one.partition("=") for one in re.split(r",(?![^(=]*\))", text))
    pairs = [(name.strip(), value.strip()) for name, _, value in parts]
    if all(map(all, pairs)):
        return pairs
    raise argparse.ArgumentTypeError("must be like a=b, or a=b,c=d")


def _shares(text: str) -> list[tuple[str, float]]:
    with suppress(ValueError):
        pairs = (one.rsplit("=", 1) for one in _names(text))
        return [(name.strip(), float(share)) for name, share in pairs]
    raise argparse.ArgumentTypeError("must be like email=0.9, or email=0.9,phone=1")


def _names(text: str) -> tuple[str, ...]:
    if names := tuple(filter(None, map(str.strip, text.split(",")))):
        return names
    raise argparse.ArgumentTypeError("is empty")


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("must be like 2026-01-31 or 2026-01-31T06:00Z") from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
