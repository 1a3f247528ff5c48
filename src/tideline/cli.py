"""The `tideline` command. Each subcommand imports what it needs, so none pays for another."""

import argparse
import difflib
import re
import signal
import sys
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NoReturn

from tideline.add import options as adding
from tideline.delivery.settings import duration
from tideline.delivery.urls import without_password
from tideline.errors import TidelineError
from tideline.sync.options import DESCRIPTION, DIFFERENT, EPILOG, UNFINISHED, add_options, misuse

NEEDS_ATTENTION = 5


class _UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(suggest_on_error=True, **options)
        self.set_defaults(parser=self)

    def refuse_unknown(self, arguments: Sequence[str]) -> NoReturn:
        """argparse suggests a command or a choice, but not an option."""
        known = set(re.findall(r"--\w[\w-]*", self.format_help()))
        close = difflib.get_close_matches(arguments[0].partition("=")[0], known, n=1)
        hint = f", maybe you meant {close[0]}?" if close else ""
        self.error(f"unrecognized arguments: {' '.join(arguments)}{hint}")

    def error(self, message: str) -> NoReturn:
        raise _UsageError(f"{self.format_usage()}{self.prog}: error: {message}")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"tideline {version('tideline')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _Parser(prog="tideline", description="Keep a live database equal to its source.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.set_defaults(arguments=arguments)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_sync(commands)
    _add_add(commands)
    _add_status(commands)
    _add_init(commands)
    _add_upgrade(commands)
    _add_sample(commands)
    try:
        options, unknown = parser.parse_known_args(arguments)
        if unknown:
            options.parser.refuse_unknown(unknown)
        return int(options.run(options))
    except _UsageError as error:
        print(_without_secrets(str(error), arguments), file=sys.stderr)
        return 2
    except TidelineError as error:
        print(_without_secrets(f"tideline: {error}", arguments), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _without_secrets(message: str, arguments: Sequence[str]) -> str:
    """Messages quote arguments, and any of those may be a URL."""
    for argument in arguments:
        for text in (argument, argument.partition("=")[2]):
            for spelled in (text, repr(text)[1:-1]):
                message = message.replace(spelled, without_password(spelled))
    return message


def _add_init(commands: Any) -> None:
    parser = commands.add_parser("init", help="copy the dbt project into a folder")
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if missing")
    parser.set_defaults(run=_init)


def _init(options: argparse.Namespace) -> int:
    from tideline.scaffold import create_project

    create_project(options.folder)
    print(f"Made the project in {options.folder}. There, put your dumps under data/ and run:")
    print("  make install && .venv/bin/dbt build --profiles-dir profiles")
    return 0


def _add_upgrade(commands: Any) -> None:
    parser = commands.add_parser("upgrade", help="bring a project made by init up to this release")
    parser.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", default=Path(), help="by default this one"
    )
    parser.set_defaults(run=_upgrade)


def _upgrade(options: argparse.Namespace) -> int:
    from tideline.scaffold import upgrade_project

    upgrade = upgrade_project(options.folder)
    print(upgrade)
    return 1 if upgrade.conflicts else 0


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
    if options.folder.parts[:1] and options.folder.parts[0].endswith(":"):
        raise TidelineError("DIR is a URL. Write the sample to a local folder, and copy it there.")
    write_sample(options.folder, options.rows, options.seed)
    print(f"Wrote synthetic data to {options.folder}.")
    return 0


def _add_sync(commands: Any) -> None:
    parser = commands.add_parser(
        "sync",
        help="make a table equal to a file or another table, writing only what differs",
        description=DESCRIPTION,
        epilog=EPILOG,
    )
    add_options(parser)
    parser.set_defaults(run=_sync)


def _sync(options: argparse.Namespace) -> int:
    started = time.monotonic()
    if problem := misuse(options):
        options.parser.error(problem)
    from tideline.delivery.control import Interrupted
    from tideline.sync.command import sync
    from tideline.sync.report import Report

    report = Report(options.json, started)
    try:
        outcome = sync(options, report)
    except TidelineError as error:
        outcome = "interrupted" if isinstance(error, Interrupted) else "failed"
        report.end(outcome, _without_secrets(str(error), options.arguments))
        raise
    report.end(outcome)
    return {"out_of_time": UNFINISHED, "different": DIFFERENT}.get(outcome, 0)


def _add_add(commands: Any) -> None:
    parser = commands.add_parser(
        "add", help=adding.HELP, description=adding.DESCRIPTION, epilog=adding.EPILOG
    )
    adding.add_options(parser)
    parser.set_defaults(run=_add)


def _add(options: argparse.Namespace) -> int:
    from tideline.add.command import add

    print(add(options))
    return 0


def _add_status(commands: Any) -> None:
    parser = commands.add_parser(
        "status",
        help="say whether all is well with the dumps, deliveries and alerts",
        description="Reads the folder TIDELINE_STATE and the database TIDELINE_SERVING_URL.",
        epilog=f"Exits with {NEEDS_ATTENTION} for a day held back, a failed or stalled delivery, an"
        " open alert or data older than --max-age; otherwise with 1 if something could not be"
        " read.",
    )
    add = parser.add_argument
    add("urls", metavar="URL", nargs="*", help="also this database, as for sync --status")
    add("--max-age", metavar="TIME", type=duration, help="how old a table's data may be, as 36h")
    add("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=_status)


def _status(options: argparse.Namespace) -> int:
    from tideline.status.facts import gather
    from tideline.status.screen import as_json, as_text

    facts = gather(options.urls, timedelta(seconds=options.max_age) if options.max_age else None)
    print(as_json(facts) if options.json else as_text(facts))
    return NEEDS_ATTENTION if facts.problems else 1 if facts.errors else 0
