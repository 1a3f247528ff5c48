"""The `tideline` command. Each subcommand imports what it needs, so none pays for another."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tideline.errors import TidelineError

UNFINISHED = 3


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="tideline", description="Keep a live database equal to its source."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_init(commands)
    _add_sample(commands)
    _add_sync(commands)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except TidelineError as error:
        print(f"tideline: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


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
        epilog="Each option stands for a variable: --dry-run is TIDELINE_DRY_RUN=1, and so on.",
    )
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a table or view in TIDELINE_SOURCE_URL, or a URL")
    add("target", metavar="TARGET", help="a table in TIDELINE_SERVING_URL, or a URL")
    add("--dry-run", action="store_true", help="show the counts and the SQL, and write nothing")
    add("--allow-removal", action="store_true", help="confirm removing over a quarter of TARGET")
    add("--spread", metavar="DURATION", help="spread the writes evenly over this time, such as 6h")
    add("--budget", metavar="DURATION", help=f"stop after this time, with exit code {UNFINISHED}")
    parser.set_defaults(run=_sync)


def _sync(options: argparse.Namespace) -> int:
    from tideline.delivery.control import Control
    from tideline.delivery.settings import Settings
    from tideline.delivery.sync import locate, sync
    from tideline.delivery.urls import serving_url, source_url

    source = locate(options.source, "SOURCE", source_url)
    target = locate(options.target, "TARGET", serving_url)
    given = {
        "TIDELINE_DRY_RUN": options.dry_run and "1",
        "TIDELINE_ALLOW_REMOVAL": options.allow_removal and target[1],
        "TIDELINE_SPREAD": options.spread,
        "TIDELINE_BUDGET": options.budget,
    }
    settings = Settings.from_environment(os.environ | {k: v for k, v in given.items() if v})
    control = Control(log=partial(print, flush=True))

    def stop(number: int, _: object) -> None:
        control.stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal ends the process at once.

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    return 0 if sync(source, target, settings, control) else UNFINISHED
