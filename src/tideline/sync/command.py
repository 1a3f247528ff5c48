"""Carrying out `tideline sync`: from its options to a delivery, and from that to an exit code."""

import argparse
import os
import re
import signal
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

import duckdb

from tideline.delivery.control import Control, OutOfTime
from tideline.delivery.databases import connect
from tideline.delivery.destination import remember, serving_url
from tideline.delivery.equality_check import Check
from tideline.delivery.request import Request, Source
from tideline.delivery.run import Delivery
from tideline.delivery.settings import Settings
from tideline.delivery.urls import Url, parse_url, source_url
from tideline.errors import TidelineError
from tideline.folders import state_folder
from tideline.reading import Options
from tideline.sync import files, places, tables
from tideline.sync.failures import noting_failure
from tideline.sync.options import by_column, column_of, columns_of
from tideline.sync.renames import with_new_names, with_old_names
from tideline.sync.report import Report

DATABASE_URL = re.compile(r"(mysql|mariadb|postgres(ql)?|sqlite)\b[\w+]*:")


def sync(options: argparse.Namespace, report: Report) -> str:
    """Gives the outcome, and leaves the counts in `report`."""
    control = Control(report.log, report.warn, on_progress=report.on_progress)
    with ExitStack() as stack:
        stack.enter_context(_stopped_by_signals(control))
        if options.status and not _settings(options, ()).dry_run:
            stack.enter_context(noting_failure(*_target(options)))
        spill = stack.enter_context(tempfile.TemporaryDirectory(prefix="tideline-"))
        duck = stack.enter_context(_open_duckdb(spill))
        control.deadline = _settings(options, ()).deadline(report.started)
        try:
            target, (parent, *related) = _open_sources(options, duck, control, stack)
        except OutOfTime:
            control.log("Stopped at the time budget while waiting for an answer.")
            return "out_of_time"
        request = Request(
            parent, as_of=options.as_of, related=tuple(related), wants_status=options.status
        )
        settings = _settings(options, [source.table for source in request.sources])
        sql_file = stack.enter_context(_opened(options)) if options.sql else None
        kind = Check if options.check else Delivery
        delivery = kind(duck, target, request, settings, control, sql_file)
        report.counts = delivery.counts
        is_finished = delivery.run()

    # A sync has no need of a state folder, and starts none in the working folder.
    has_state = "TIDELINE_STATE" in os.environ or state_folder().is_dir()
    if has_state and not (target.table or settings.dry_run):
        remember(target)
    if not is_finished:
        return "out_of_time"
    if isinstance(delivery, Check):
        return "equal" if delivery.is_equal else "different"
    return "dry_run" if settings.dry_run else "finished"


def _open_sources(
    options: argparse.Namespace, duck: duckdb.DuckDBPyConnection, control: Control, stack: ExitStack
) -> tuple[Url, list[Source]]:
    """The target's database, and a source for each of its tables."""

    def source(name: str, table: str, every: Sequence[str]) -> Source:
        key, columns = (columns_of(table, n, every) for n in (options.key, options.columns))
        return Source(
            name,
            table,
            key,
            keyless=options.keyless,
            keep_missing=options.keep_missing,
            mark_missing=column_of(table, options.mark_missing, every),
            stamp=column_of(table, options.stamp, every),
            max_shrink=options.max_shrink,
            max_loss=by_column(table, options.max_loss, every),
            types=by_column(table, options.types, every),
            columns=columns and columns + key,
            # The line break ends a comment.
            where=options.where and f"({options.where}\n)",
            is_copy=True,
        )

    if options.tables:
        origin, target = source_url(), serving_url()
        database = stack.enter_context(connect(origin, control, read_only=True))
        names = tables.matching(database, options.tables)
        sources = [source(name, name, names) for name in names]
    elif not DATABASE_URL.match(options.source) and places.is_file(options.source):
        target, table = _locate(options.target, "TARGET", serving_url)
        with connect(target, control, read_only=True) as database:
            given = source(options.source, table, [table])
            reading = files.Reading(Options.from_arguments(options), dict(options.rename))
            loading = files.loading(duck, database, given, reading, control)
            return target, [stack.enter_context(loading)]
    else:
        origin, name = _locate(options.source, "SOURCE", source_url)
        target, table = _locate(options.target, "TARGET", serving_url)
        database = stack.enter_context(connect(origin, control, read_only=True))
        sources = [source(name, table, [table])]
    for name in Options.from_arguments(options).to_declaration():
        raise TidelineError(f"--{name.replace('_', '-')} is for a file, and SOURCE is a table.")
    every = [one.table for one in sources]
    renames = [by_column(table, options.rename, every) for table in every]
    sources = list(map(with_old_names, sources, renames, strict=True))
    sources = stack.enter_context(tables.copying(duck, database, sources, control, target))
    return target, list(map(with_new_names, sources, renames, strict=True))


def _target(options: argparse.Namespace) -> tuple[Url, str]:
    if options.tables:
        return serving_url(), ",".join(options.tables)
    return _locate(options.target, "TARGET", serving_url)


def _locate(argument: str, origin: str, default: Callable[[], Url]) -> tuple[Url, str]:
    """The database and table that a URL, or a bare table name, stands for."""
    if ":" not in argument and "@" not in argument:
        return default(), argument
    url = parse_url(argument, origin)
    if not url.table:
        raise TidelineError(
            f"{origin} names no table. End its URL with /database/table, or for SQLite with"
            " ?table=name."
        )
    return url, url.table


def _settings(options: argparse.Namespace, targets: Sequence[str]) -> Settings:
    given = {
        "TIDELINE_DRY_RUN": (options.dry_run or options.sql or options.check) and "1",
        "TIDELINE_ALLOW_REMOVAL": options.allow_removal and ",".join(targets),
        "TIDELINE_ALLOW_CASCADE": options.allow_cascade,
        "TIDELINE_SPREAD": options.spread,
        "TIDELINE_BUDGET": options.budget,
    }
    return Settings.from_environment(os.environ | {k: v for k, v in given.items() if v})


@contextmanager
def _opened(options: argparse.Namespace) -> Iterator[BinaryIO]:
    try:
        with options.sql.open("wb") as file:
            yield file
    except OSError as error:
        raise TidelineError(f"{options.sql} cannot be written: {error.strerror}.") from None


@contextmanager
def _stopped_by_signals(control: Control) -> Iterator[None]:
    def stop(number: int, _: object) -> None:
        control.stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal ends the process at once.

    with ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers.callback(signal.signal, number, signal.signal(number, stop))
        yield


def _open_duckdb(spill: str) -> duckdb.DuckDBPyConnection:
    memory = os.environ.get("TIDELINE_MEMORY") or "2GB"
    try:
        duck = duckdb.connect(
            config={
                "memory_limit": memory,
                "temp_directory": spill,
                "preserve_insertion_order": False,
                "autoinstall_known_extensions": False,
            }
        )
    except duckdb.Error:
        raise TidelineError(
            f"TIDELINE_MEMORY is {memory!r}, but must be a size such as 2GB."
        ) from None
    return duck.execute("set enable_progress_bar = false")
