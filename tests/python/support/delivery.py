"""Delivers DuckDB queries through the Python API, which is what the hook and `sync` call."""

import io
import json
import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from unittest import mock

from tideline.cli import main
from tideline.delivery.control import Control
from tideline.delivery.request import Request, Source
from tideline.delivery.run import Delivery
from tideline.delivery.settings import Settings
from tideline.delivery.urls import parse_url

TIDELINE = Path(sys.executable).with_name("tideline")


@dataclass
class SqliteFile:
    path: Path

    @property
    def url(self):
        return f"sqlite://{self.path}"

    def query(self, sql):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            return connection.execute(sql).fetchall()


class Harness:
    def __init__(self, duck, database):
        self.duck, self.database = duck, database
        self.url, self.query = database.url, database.query
        self.lines = []

    def pick(self, **choices):
        """The choice named for this kind of database, or else `other`."""
        scheme = self.database.url.partition(":")[0]
        kind = {"mysql": "maria", "postgresql": "pg"}.get(scheme, scheme)
        return choices[kind] if kind in choices else choices["other"]

    def sequence(self, first, last):
        series = f"generate_series({first}, {last}) as numbers (seq)"
        return self.pick(pg=series, maria=sequence(first, last))

    def tables(self):
        listing = self.pick(
            maria="show tables",
            pg="select tablename from pg_tables where schemaname = 'public'",
            sqlite="select name from sqlite_master where type = 'table'",
        )
        return sorted(row[0] for row in self.query(listing))

    def trigger(self, event, column, value):
        """Make the table t, which has an `id`, set a column. `value` may use `new`."""
        head, each = f"create trigger alters before {event} on t", "for each row"
        self.query(
            self.pick(
                maria=f"{head} {each} set new.{column} = {value}",
                pg="create function alters() returns trigger language plpgsql as"
                f" $$ begin new.{column} = {value}; return new; end $$;"
                f" {head} {each} execute function alters()",
                sqlite=f"{head.replace('before', 'after')}"
                f" begin update t set {column} = {value} where id = new.id; end",
            )
        )

    @property
    def log(self):
        return "\n".join(self.lines)

    def prepare(self, sql, *, table="t", sets=None, related=None, day=None, **options):
        """`sets` and `related` map a table's name to its query, key and more options.

        `day` is in January 2026. The other options go to the Source, the Request or the Settings.
        """

        def taken(kind):
            return {f.name: options.pop(f.name) for f in fields(kind) if f.name in options}

        def source(name, query, key=(), more=None):
            cursor.execute(f'create temp view "source_{name}" as {query}')
            return Source(f'"source_{name}"', name, tuple(key), **more or {})

        cursor = self.duck.cursor()
        request = Request(
            source(table, sql, options.pop("key", ()), taken(Source)),
            tuple(source(name, *one) for name, one in (sets or {}).items()),
            day and datetime(2026, 1, day),
            related=tuple(source(name, *one) for name, one in (related or {}).items()),
            **taken(Request),
        )
        chosen = Settings(**{"grace": 0, "patience": 30, **options})
        deadline = chosen.deadline(time.monotonic())
        self.control = Control(self.lines.append, self.lines.append, deadline)
        return Delivery(cursor, parse_url(self.url, "URL"), request, chosen, self.control)

    def deliver(self, sql, **options):
        """Deliver in full, and give the parent's inserted, updated and deleted rows."""
        delivery = self.prepare(sql, **options)
        assert delivery.run()
        self.counts = delivery.counts
        counts = delivery.counts[options.get("table", "t")]
        return counts.inserted, counts.updated, counts.deleted

    @contextmanager
    def delivering(self, sql, **options):
        """Deliver in the background. Gives the future of the run."""
        delivery, control = self.prepare(sql, **options), self.control
        with ThreadPoolExecutor(1) as background:
            try:
                yield background.submit(delivery.run)
            finally:
                control.stop.set()

    def settle(self):
        """PostgreSQL counts a session's writes when it ends, a moment after its client has gone."""
        others = "datname = current_database() and pid != pg_backend_pid()"
        if self.pick(pg=True, other=False):
            until(lambda: not self.count(others, "pg_stat_activity"))

    def count(self, where="true", table="t"):
        return self.query(f"select count(*) from {table} where {where}")[0][0]

    def status(self, columns, table="t"):
        return self.query(
            f"select {columns} from tideline_deliveries where table_name = '{table}'"
        )[0]


def numbered(count, version=0, start=0):
    """A model of `count` rows whose value and hash are `version`."""
    rows = f"range({start}, {start + count}) as r(i)"
    return f"select i as id, {version} as hash, 'v{version}' as value from {rows}"


def sequence(first, last):
    """A table of the server's with these numbers as `seq`."""
    numbers = list(range(first, last + 1))
    return f"json_table('{numbers}', '$[*]' columns (seq int path '$')) as numbers"


BY_HASH = {"key": ["id"], "compare": ["hash"]}


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)


def _environment(variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
    return inherited | {"TIDELINE_STATE": os.environ["TIDELINE_STATE"]} | variables


def start_sync(*arguments, stderr=subprocess.STDOUT, **variables):
    """`tideline sync` as a process of its own."""
    return subprocess.Popen(
        [TIDELINE, "sync", *arguments],
        env=_environment(variables),
        text=True,
        stdout=subprocess.PIPE,
        stderr=stderr,
    )


def sync(*arguments, code=0, **variables):
    """Run `tideline sync` in this process, check its exit code, and give its output.

    With --json, that is the parsed stdout alone.
    """
    output = io.StringIO()
    log = io.StringIO() if "--json" in arguments else output
    environment = mock.patch.dict(os.environ, _environment(variables), clear=True)
    with environment, redirect_stdout(output), redirect_stderr(log):
        assert main(["sync", *map(str, arguments)]) == code, log.getvalue()
    return output.getvalue() if log is output else json.loads(output.getvalue())
