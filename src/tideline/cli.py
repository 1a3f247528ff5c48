"""The `tideline` command. Each subcommand imports what it needs, so none pays for another."""

import argparse
import os
import signal
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from tideline.delivery.urls import without_password
from tideline.errors import TidelineError

UNFINISHED = 3


class _UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _UsageError(f"{self.format_usage()}{self.prog}: error: {message}")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _Parser(prog="tideline", description="Keep a live database equal to its source.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_init(commands)
    _add_sample(commands)
    _add_sync(commands)
    try:
        options = parser.parse_args(arguments)
        return int(options.run(options))
    except _UsageError as error:
        _complain(str(error), arguments)
        return 2
    except TidelineError as error:
        _complain(f"tideline: {error}", arguments)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _complain(message: str, arguments: Sequence[str]) -> None:
    """Messages quote arguments, and any of those may be a URL."""
    for argument in arguments:
        for text in (argument, argument.partition("=")[2]):
            for spelled in (text, repr(text)[1:-1]):
                message = message.replace(spelled, without_password(spelled))
    print(message, file=sys.stderr)


def _add_init(commands: Any) -> None:
    parser = commands.add_parser("init", help="copy the dbt project into a folder")
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if missing")
    parser.set_defaults(run=_init)


def _init(options: argparse.Namespace) -> int:
    from tideline.scaffold import create_project

    create_project(options.folder)
    print(f"Made the project in {options.folder}. There, put your dumps under data/ and run:")
    print("  dbt build --profiles-dir profiles")
    return 0


def _add_sample(commands: Any) -> None:
    parser = commands.add_parser("sample", help="write synthetic data for every source")
    add = parser.add_argument
    add("folder", metavar="DIR", type=Path, help="the folder to use as TIDELINE_DATA")
    add("--rows", metavar="N", type=int, default=5000, help="records in a day of the feed")
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same data")
    parser.set_defaults(run=_sample)


def _sample(options: argparse.Namespace) -> int:
    from tideline.sample.folder import write_sample

    if options.rows < 1 or options.seed < 0:
        raise TidelineError("--rows must be at least 1, and --seed at least 0.")
    write_sample(options.folder, options.rows, options.seed)
    print(f"Wrote synthetic data to {options.folder}.")
    return 0


def _add_sync(commands: Any) -> None:
    parser = commands.add_parser(
        "sync",
        help="make one table equal to another, writing only what differs",
        description="Make TARGET equal to SOURCE, writing only what differs. Each is a table's name"
        " or a URL: mysql://user:password@host:port/database/table, sqlite:///path?table=name.",
        epilog="--dry-run, --allow-…, --spread and --budget stand for TIDELINE_DRY_RUN and so on.",
    )
    add = parser.add_argument
    add(
        "source",
        metavar="SOURCE",
        nargs="?",
        help="a table or view in TIDELINE_SOURCE_URL, or a URL",
    )
    add("target", metavar="TARGET", nargs="?", help="a table in TIDELINE_SERVING_URL, or a URL")
    add("--tables", metavar="A,B", type=_names, help="in place of both: tables to sync together")
    add(
        "--key",
        metavar="A,B",
        type=_names,
        default=(),
        help="the columns that identify a row; with --tables, each as TABLE.COLUMN",
    )
    add("--keyless", action="store_true", help="replace changed rows if no key identifies them")
    add(
        "--as-of",
        metavar="DATE",
        type=_moment,
        help="the date of the data; an older one is refused",
    )
    add("--status", action="store_true", help="keep a row for TARGET in tideline_deliveries")
    add("--max-shrink", metavar="SHARE", type=float, help="the share of rows that TARGET may lose")
    add("--dry-run", action="store_true", help="show the counts and the SQL, and write nothing")
    add("--allow-removal", action="store_true", help="confirm a large removal from TARGET")
    add("--allow-cascade", metavar="A,B", help="other tables that a cascade may change")
    add("--spread", metavar="DURATION", help="spread the writes evenly over this time, such as 6h")
    add("--budget", metavar="DURATION", help=f"stop after this time, with exit code {UNFINISHED}")
    parser.set_defaults(run=_sync, error=parser.error)


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("must be like 2026-01-31 or 2026-01-31T06:00Z") from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _keys(names: Sequence[str], tables: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """A column's name goes for the table that it starts with, or else for all."""
    named = [name for name in names if name.rpartition(".")[0] in tables]
    shared = tuple(name for name in names if name not in named)
    return {
        table: tuple(n.rpartition(".")[2] for n in named if n.rpartition(".")[0] == table) or shared
        for table in tables
    }


def _sync(options: argparse.Namespace) -> int:
    started = time.monotonic()
    from tideline.delivery.control import Control
    from tideline.delivery.destination import remember, serving_url
    from tideline.delivery.request import Request, Source
    from tideline.delivery.settings import Settings
    from tideline.delivery.sync import locate, sync
    from tideline.delivery.urls import source_url
    from tideline.folders import state_folder

    if options.source if options.tables else not options.target:
        options.error("give either SOURCE and TARGET, or --tables")
    if options.tables:
        origin, destination = source_url(), serving_url()
        tables = {name: name for name in options.tables}
    else:
        origin, name = locate(options.source, "SOURCE", source_url)
        destination, table = locate(options.target, "TARGET", serving_url)
        tables = {table: name}
    keys = _keys(options.key, list(tables))
    parent, *related = (
        Source(name, table, keys[table], keyless=options.keyless, max_shrink=options.max_shrink)
        for table, name in tables.items()
    )
    request = Request(
        parent, as_of=options.as_of, related=tuple(related), wants_status=options.status
    )
    given = {
        "TIDELINE_DRY_RUN": options.dry_run and "1",
        "TIDELINE_ALLOW_REMOVAL": options.allow_removal and ",".join(tables),
        "TIDELINE_ALLOW_CASCADE": options.allow_cascade,
        "TIDELINE_SPREAD": options.spread,
        "TIDELINE_BUDGET": options.budget,
    }
    settings = Settings.from_environment(os.environ | {k: v for k, v in given.items() if v})
    control = Control(
        partial(print, flush=True), partial(print, file=sys.stderr), settings.deadline(started)
    )

    def stop(number: int, _: object) -> None:
        control.stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal ends the process at once.

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    is_finished = sync(origin, destination, request, settings, control)
    # A sync has no need of a state folder, and starts none in the working folder.
    has_state = "TIDELINE_STATE" in os.environ or state_folder().is_dir()
    if has_state and not (destination.table or settings.dry_run):
        remember(destination)
    return 0 if is_finished else UNFINISHED
