"""Times a dump's history day by day, or the feed's lines declared as a user's dump."""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

import duckdb
from ratios.project import ROOT, build, declare

from tideline.sample.ip_feed import Feed

QUERIES = {
    "an address's history": "select * from ip_history where ip = '192.0.2.1'",
    "a group-by": "select location_country, count(*), avg(client_count) from ip_records group by 1",
}
PLACE = {"city": "text", "state": "text", "country": "text"}
NESTED = {
    "ip": "text",
    "organization": "text",
    "infrastructure": "text",
    "as": {"number": "integer", "organization": "text"},
    "location": PLACE,
    "client": {
        **dict.fromkeys(["count", "countries", "spread"], "integer"),
        **{name: ["text"] for name in ("proxies", "behaviors", "types")},
        "concentration": {**PLACE, "geohash": "text", "skew": "number", "density": "number"},
    },
    "ai": {"operator": "text", "types": ["text"]},
    "services": ["text"],
    "risks": ["text"],
    "tunnels": [{"type": "text", "operator": "text", "anonymous": "boolean", "entries": ["text"]}],
}


def megabytes(folder, pattern):
    return sum(path.stat().st_size for path in folder.glob(pattern)) / 1e6


def history(folder, options):
    print("| Day | Seconds | CPU s | Peak MB | Warehouse MB | Published MB | Of which changes |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    state, feed = folder / "state", Feed(options.rows, options.seed)
    for day in range(options.days):
        feed.write_day(folder / "data/ip_feed", day, gzipped=False)
        for generation in state.glob("published/generations/*"):
            os.utime(generation, (0, 0))  # As if a day had passed.
        cost = build(folder, options.project, "--select", "+published_ip_feed")
        sizes = ["*.duckdb", "published/files/*/*", "published/files/*/ip_changes-*"]
        cells = [
            cost.seconds,
            cost.cpu_seconds,
            cost.peak_mb,
            *(megabytes(state, p) for p in sizes),
        ]
        print(f"| {day + 1} | " + " | ".join(f"{cell:,.1f}" for cell in cells) + " |", flush=True)
    with duckdb.connect(state / "published/marts.duckdb", read_only=True) as published:
        for name, query in QUERIES.items():
            started = time.monotonic()
            published.execute(query).fetchall()
            print(f"Published, {name}: {time.monotonic() - started:.2f} s")


def declared(scratch, options):
    print("| Dump | Day | Seconds | CPU s | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, is_own in {
        "The feed": False,
        "The feed's lines as a dump of one's own": True,
    }.items():
        folder = Path(tempfile.mkdtemp(dir=scratch))
        if is_own:
            declare(folder, options.project, "ip_feed", "stg_ip_feed__records", "ip", NESTED)
        for day in range(2):
            feed = Feed(options.rows, options.seed)
            files = feed.write_day(folder / "data/ip_feed", day, gzipped=False)
            files[1].unlink()  # Its key has another name.
            selection = ["--select", "+stg_ip_feed__records", "--indirect-selection", "empty"]
            cost = build(folder, options.project, *selection)
            cells = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.peak_mb:,.0f}"
            print(f"| {name} | {day + 1} | {cells} |", flush=True)
        shutil.rmtree(folder)


def main():
    parser = argparse.ArgumentParser(prog="make bench-dumps", description=__doc__)
    works = {"history": history, "declared": declared}
    parser.add_argument("work", choices=works)
    parser.add_argument("--rows", type=int, default=2_580_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=int, default=10)
    parser.add_argument("--project", type=Path, default=ROOT, help="another installed checkout")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        works[options.work](Path(folder), options)


main()
