"""Prints a table of costs. Each step that delivers is checked against the dump."""

import argparse
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from support.distance import distant

from daily import copy_and_merge, peers
from daily.check import Truth
from daily.measure import HEADER, measure, run
from daily.servers import MariaDb, Postgres
from tideline.sample.ip_feed import Feed

STEPS = [
    *["tideline", "nothing-new", "dry-run", "verify", "gzip", "small-memory", "month"],
    *["staging-table", "pt-table-sync", "copy-and-merge", "diff", "sqlite"],
]
# Each server, and the programs of its peers.
SERVERS = {
    "mariadb": (MariaDb, {"pt-table-sync": peers, "staging-table": peers}),
    "postgresql": (Postgres, {"copy-and-merge": copy_and_merge}),
}
DBT = [str(Path(sys.executable).with_name("dbt"))]
BUILD = [*DBT, "build", "--profiles-dir", "profiles"]
OTHER_FEED = {"removed": 0.02, "inserted": 0.04, "changed": 0.45, "reordered": 0.3}


class Job:
    """A tideline installation, to which days arrive."""

    def __init__(self, folder, kind=None, **settings):
        self.kind = kind
        self.state = folder / "state"
        self.feed = folder / "data" / "ip_feed"
        self.feed.mkdir(parents=True)
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")},
            "TIDELINE_DATA": str(self.feed.parent),
            "TIDELINE_STATE": str(self.state),
            "DBT_TARGET_PATH": str(folder / "target"),
            **settings,
        }

    def receive(self, files):
        """Yesterday's files are deleted, and today's put in their place."""
        shutil.rmtree(self.feed)
        (self.feed / files[0].parent.name).mkdir(parents=True)
        for file in files:
            os.link(file, self.feed / file.parent.name / file.name)

    def build(self, work, *arguments, database=None, **settings):
        measure(work, [*BUILD, *arguments], self.environment | settings, database, self.kind)


def time_tideline(steps, kind, port, scratch, feed, days, truth):
    server = kind.server
    database = server.new_database("tideline")
    url = database.url.replace(f":{server.port}/", f":{port}/")
    job = Job(scratch / "job", kind, TIDELINE_SERVING_URL=url)
    job.receive(days[0])
    job.build("tideline: first load")
    job.receive(days[1])
    job.build("tideline: day two", database=database)
    truth().check(kind, database)
    if "nothing-new" in steps:
        job.build("tideline: nothing new", database=database)
        job.build("dbt's start-up", "--select", "tag:none")
    if "dry-run" in steps:
        job.build("tideline: dry run, nothing new", database=database, TIDELINE_DRY_RUN="1")
    if "verify" in steps:
        job.build("tideline: verify", database=database, TIDELINE_VERIFY="1")

    # Further days, each as large a change as day two.
    later = {
        "gzip": ["gzipped"],
        "small-memory": ["TIDELINE_MEMORY=1GB"],
        "month": [""] * 28,
    }
    ways = [way for step in later if step in steps for way in later[step]]
    for day, way in enumerate(ways, start=2):
        files = feed.write_day(scratch / "later", day, gzipped=way == "gzipped")
        job.receive(files)
        size = sum(file.stat().st_size for file in job.state.glob("*.duckdb")) / 1e6
        job.build(
            f"tideline: day {day + 1}, {way or f'on a warehouse of {size:,.0f} MB'}",
            database=database,
            **({"TIDELINE_MEMORY": "1GB"} if "1GB" in way else {}),
        )
        if day == len(ways) + 1:
            Truth(files).check(kind, database)
        shutil.rmtree(scratch / "later")
    shutil.rmtree(scratch / "job")
    server.query("drop database tideline")


def time_peer(name, module, kind, port, scratch, days, truth):
    server = kind.server
    database = server.new_database("peer")

    def program(function, files):
        return [
            sys.executable,
            module.__file__,
            function,
            str(port),
            "peer",
            scratch,
            *files,
        ]

    measure(f"{name}: first load", program("first_load", days[0]))
    measure(f"{name}: day two", program(name.replace("-", "_"), days[1]), None, database, kind)
    truth().check(kind, database, has_sets=False)
    server.query("drop database peer")


def time_diff(scratch, days):
    job = Job(scratch / "diff")
    selection = ["--select", "+ip_changes", "--indirect-selection", "empty"]
    job.receive(days[0])
    run([*BUILD, *selection], job.environment)
    job.receive(days[1])
    job.build("tideline: the exact diff alone, with start-up", *selection)
    old, new = (" ".join(map(str, files)) for files in days)
    sort = f"sort --buffer-size=1G --temporary-directory={scratch}"
    script = f"comm -3 <({sort} {old}) <({sort} {new}) > {scratch}/diff/lines"
    measure("sort and comm", ["bash", "-c", script], os.environ | {"LC_ALL": "C"})
    shutil.rmtree(scratch / "diff")


def time_sqlite(scratch, days):
    job = Job(scratch / "sqlite")
    for work, files in zip(("first load", "day two"), days, strict=True):
        job.receive(files)
        job.build(f"tideline to SQLite: {work}")
    shutil.rmtree(scratch / "sqlite")


def main():
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--rows", type=int, default=2_580_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--other-feed", action="store_true", help="more churn and longer lists")
    parser.add_argument("--round-trip", type=float, default=0, help="milliseconds to the server")
    usual = ["tideline", "staging-table", "copy-and-merge"]
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=usual)
    parser.add_argument("--servers", nargs="+", choices=SERVERS, default=list(SERVERS))
    options = parser.parse_args()
    steps = set(options.steps)
    shape = {**OTHER_FEED, "longest_list": 20} if options.other_feed else {}
    feed = Feed(options.rows, options.seed, **shape)

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        days = [feed.write_day(scratch / "days", day, gzipped=False) for day in (0, 1)]
        truth = cache(lambda: Truth(days[1]))
        print(HEADER)
        for make, rivals in map(SERVERS.get, options.servers):
            if not steps & {*rivals, *STEPS[:7]}:
                continue
            kind = make(options.rows)
            print(f"| **{kind.name}** |{' |' * 8}")
            with kind.server, distant(kind.server.port, options.round_trip) as port:
                for name in filter(steps.__contains__, rivals):
                    time_peer(name, rivals[name], kind, port, scratch, days, truth)
                if steps & set(STEPS[:7]):
                    time_tideline(steps, kind, port, scratch, feed, days, truth)
        if "diff" in steps:
            time_diff(scratch, days)
        if "sqlite" in steps:
            time_sqlite(scratch, days)


main()
