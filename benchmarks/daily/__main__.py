"""Prints a table of costs. Each step that delivers is checked against the dump."""

import argparse
import tempfile
from functools import cache
from pathlib import Path

from support.distance import distant

from daily.check import Truth
from daily.contenders import time_diff, time_peer, time_sqlite, time_tideline
from daily.measure import HEADER
from daily.servers import MariaDb, Postgres
from tideline.sample.ip_feed import Feed

STEPS = [
    *["tideline", "nothing-new", "dry-run", "verify", "gzip", "small-memory", "month"],
    *["staging-table", "pt-table-sync", "copy-and-merge", "diff", "sqlite"],
]
# Each server, and its peers.
SERVERS = {
    "mariadb": (MariaDb, ["pt-table-sync", "staging-table"]),
    "postgresql": (Postgres, ["copy-and-merge"]),
}
OTHER_FEED = {"removed": 0.02, "inserted": 0.04, "changed": 0.45, "reordered": 0.3}


def main():
    parser = argparse.ArgumentParser(prog="make bench-feed", description=__doc__)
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
                    time_peer(name, kind, port, scratch, days, truth)
                if steps & set(STEPS[:7]):
                    time_tideline(steps, feed, kind, port, scratch, days, truth)
        if "diff" in steps:
            time_diff(scratch, days)
        if "sqlite" in steps:
            time_sqlite(scratch, days)


main()
