"""Prints one table: tideline's seconds, the script's, and their ratio. Each result is checked."""

import argparse
import itertools
import os
import re
import shutil
import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import duckdb
from daily import contenders
from daily.check import Truth
from daily.measure import run
from daily.servers import MariaDb, Postgres
from support.distance import distant

from ratios import project
from ratios.customers import Customers
from ratios.scripts import Mariadb, Psql
from tideline.sample.ip_feed import Feed

SERVING = """
{{ config(post_hook={'sql': '{{ tideline.deliver_dump() }}', 'transaction': false}) }}
select * exclude (snapshot_date) from {{ ref('newest') }}
"""


@dataclass
class Bench:
    """One server, with a database for tideline and one for the script."""

    kind: MariaDb | Postgres
    port: int
    customers: Customers
    checkout: Path

    def __post_init__(self):
        scripts = Psql if isinstance(self.kind, Postgres) else Mariadb
        self.script = scripts(self.customers, self.port)
        self._databases = {
            name: self.kind.server.new_database(name) for name in ("ours", "script", "source")
        }

    def first_load(self):
        file = self.customers.file(1)
        self._reset(ours=None, script=None)
        return self._timed(partial(self._sync, file), self.script.first_load(file))

    def day(self, ending):
        self._reset(ours=1, script=1)
        file, csv = self.customers.file(2, ending), self.customers.file(2)
        return self._timed(partial(self._sync, file), self.script.next_day(csv))

    def from_table(self):
        self._reset(ours=1, script=1, source=2)
        source = self._url("source") + "/customers"
        return self._timed(partial(self._sync, source), self.script.from_table())

    def build(self):
        self._reset(script=1)
        self._databases["ours"].query("drop table if exists customers")
        folder = Path(tempfile.mkdtemp(dir=self.customers.folder))
        fields = {name: one[1] for name, one in self.customers.columns.items()}
        project.declare(folder, self.checkout, "customers", "newest", "id", fields)
        (folder / "models/customers.sql").write_text(SERVING)

        def build(day):
            file = self.customers.file(day)
            (folder / "data/customers").mkdir(parents=True)
            os.link(file, folder / "data/customers" / file.name)
            return project.build(folder, self.checkout, TIDELINE_SERVING_URL=self._url("ours"))

        build(1)
        return self._timed(partial(build, 2), self.script.next_day(self.customers.file(2)))

    def _url(self, name):
        return self._databases[name].url.replace(f":{self.kind.server.port}/", f":{self.port}/")

    def _sync(self, source):
        program = self.checkout / ".venv/bin/tideline"
        return run([program, "sync", source, self._url("ours") + "/customers"])

    def _reset(self, **days):
        for name, day in days.items():
            self._databases[name].query("drop table if exists customers")
            self._databases[name].query(self.customers.create())
            if day:
                _shell(self.script.first_load(self.customers.file(day), name))

    def _timed(self, ours, script):
        costs = []
        for name, contender in {"ours": ours, "script": partial(_shell, script)}.items():
            self.kind.settle(self._databases[name])
            costs.append(contender())
        if self._checksum("ours") != self._checksum("script"):
            sys.exit("tideline and the script left different tables.")
        return costs

    def _checksum(self, name):
        groups = itertools.batched(self.customers.columns, 50, strict=False)
        row = ", ".join(f"concat_ws('|', {', '.join(group)})" for group in groups)
        number = self.kind.hex_number.format(f"left(md5(concat({row})), 8)")
        return self._databases[name].query(f"select count(*), sum({number}) from customers")


def _shell(command):
    return run(["bash", "-o", "pipefail", "-c", command])


def works(bench, options):
    """Each work's name, its script's, and a function that gives the costs of both."""
    script, into = bench.script, f"into {bench.kind.name}"
    yield f"sync, first load of a CSV {into}", script.load, bench.first_load
    for ending in options.formats:
        yield f"sync, a day as {ending} {into}", script.day, partial(bench.day, ending)
    yield f"sync, a table {into}", script.copy, bench.from_table
    yield f"dbt build, a day as csv {into}", script.day, bench.build

    @cache
    def feed():
        scratch = Path(tempfile.mkdtemp(dir=bench.customers.folder))
        dump = Feed(options.feed_rows, 1)
        days = [dump.write_day(scratch / "days", day, gzipped=False) for day in (0, 1)]
        given = bench.kind, bench.port, scratch, days, cache(lambda: Truth(days[1]))
        with redirect_stdout(sys.stderr):
            theirs = contenders.time_peer(peer, *given)
            ours = contenders.time_tideline({}, dump, *given, checkout=bench.checkout)
        shutil.rmtree(scratch)
        return list(zip(ours, theirs, strict=True))

    peer = "copy-and-merge" if isinstance(bench.kind, Postgres) else "staging-table"
    yield f"the feed, first load {into}", script.load, lambda: feed()[0]
    yield f"the feed, a day {into}", peer, lambda: feed()[1]


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    add = parser.add_argument
    add("only", nargs="?", default="", help="a pattern for the works, such as 'sync.*Maria'")
    add("--rows", type=int, default=2_000_000, help="of the ordinary dump")
    add("--percent", type=float, default=1, help="of its rows that change")
    add("--columns", type=int, default=8)
    add("--text-key", action="store_true")
    add("--formats", nargs="+", default=["csv", "jsonl"], help="also parquet, zip and xlsx")
    add("--feed-rows", type=int, default=2_580_000)
    add("--round-trip", type=float, default=0, help="milliseconds to the server")
    add("--checkout", type=Path, default=project.ROOT, help="another installed one, to time it")
    options = parser.parse_args()
    duckdb.execute("set enable_progress_bar = false")

    print("| Work | The script | tideline, s | Script, s | Ratio | tideline's peak MB |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        shape = options.rows, options.percent, options.columns, options.text_key
        customers = Customers(Path(folder), *shape)
        for kind in Postgres(options.feed_rows), MariaDb(options.feed_rows):
            with kind.server, distant(kind.server.port, options.round_trip) as port:
                bench = Bench(kind, port, customers, options.checkout.resolve())
                for work, script, costs in works(bench, options):
                    if re.search(options.only, work):
                        ours, theirs = costs()
                        print(
                            f"| {work} | {script} | {ours.seconds:.1f} | {theirs.seconds:.1f}"
                            f" | {theirs.seconds / ours.seconds:.2f}x | {ours.peak_mb:,.0f} |",
                            flush=True,
                        )


main()
