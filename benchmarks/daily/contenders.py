"""Bringing a server from day one of the feed to day two, by tideline or by a peer."""

import os
import shutil
import sys
from pathlib import Path

from daily import copy_and_merge, peers
from daily.check import Truth
from daily.measure import measure, run

ROOT = Path(__file__).parents[2]
PEERS = {"pt-table-sync": peers, "staging-table": peers, "copy-and-merge": copy_and_merge}


class Job:
    """A tideline installation, to which days arrive."""

    def __init__(self, folder, kind=None, checkout=ROOT, **settings):
        self.kind = kind
        self.command = [checkout / ".venv/bin/dbt", "build", "--project-dir", checkout]
        self.command += ["--profiles-dir", checkout / "profiles", "--log-path", folder]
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
        command = [*self.command, *arguments]
        return measure(work, command, self.environment | settings, database, self.kind)


def time_tideline(steps, feed, kind, port, scratch, days, truth, checkout=ROOT):
    """Gives the costs of the first load and of day two, as `time_peer` does."""
    server = kind.server
    database = server.new_database("tideline")
    url = database.url.replace(f":{server.port}/", f":{port}/")
    job = Job(scratch / "job", kind, checkout, TIDELINE_SERVING_URL=url)
    job.receive(days[0])
    first = job.build("tideline: first load")
    job.receive(days[1])
    second = job.build("tideline: day two", database=database)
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
    return first, second


def time_peer(name, kind, port, scratch, days, truth):
    server = kind.server
    database = server.new_database("peer")

    def program(function, files):
        return [
            sys.executable,
            PEERS[name].__file__,
            function,
            str(port),
            "peer",
            scratch,
            *files,
        ]

    first = measure(f"{name}: first load", program("first_load", days[0]))
    day_two = program(name.replace("-", "_"), days[1])
    second = measure(f"{name}: day two", day_two, None, database, kind)
    truth().check(kind, database, has_sets=False)
    server.query("drop database peer")
    return first, second


def time_diff(scratch, days):
    job = Job(scratch / "diff")
    selection = ["--select", "+ip_changes", "--indirect-selection", "empty"]
    job.receive(days[0])
    run([*job.command, *selection], job.environment)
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
