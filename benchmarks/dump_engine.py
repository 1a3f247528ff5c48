"""What a dump's history costs, day by day, and what a user's own dump costs beside the feed."""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from daily.measure import run

from tideline.sample.ip_feed import Feed

ROOT = Path(__file__).parents[1]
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
FLAT = {"shop": "text", "sku": "integer", "name": "text", "brand": "text", "stock": "integer"}
FLAT |= {"price": "decimal(8,2)", "since": "date", "is_listed": "boolean"}
# Two days of a price list in which as many rows come, go and change as in the feed.
PRICES = """
    select
        'Shop ' || id % 40 as shop, id as sku, 'Product ' || hash(id) as name,
        'Brand ' || id % 3000 as brand, id % 500 + {day} * (hash(id) % 4 = 0)::int as stock,
        (id % 90000 / 100)::decimal(8, 2) as price, date '2020-01-01' + (id % 1500)::int as since,
        id % 9 > 0 as is_listed
    from range(({day} * {rows} * 0.09)::int, ({rows} + {day} * {rows} * 0.097)::int) as ids (id)
"""


def build(folder, project, *selection):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
    environment |= {"TIDELINE_DATA": str(folder / "data"), "TIDELINE_STATE": str(folder / "state")}
    dbt = project / ".venv/bin/dbt" if project != folder else Path(sys.executable).with_name("dbt")
    profiles = project / "profiles" if project != folder else folder
    command = [dbt, "build", "--project-dir", project, "--profiles-dir", profiles, *selection]
    cost = run([*command, "--target-path", folder / "target", "--log-path", folder], environment)
    shutil.rmtree(folder / "data")
    return cost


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


def own_dumps(scratch, options):
    def feed_lines(folder, day):
        files = Feed(options.rows, options.seed).write_day(folder, day, gzipped=False)
        files[1].unlink()  # Its key has another name.

    def prices(ending):
        def write(folder, day):
            folder.mkdir(parents=True)
            query = PRICES.format(day=day, rows=options.rows)
            duckdb.execute(f"copy ({query}) to '{folder}/2024060{day + 1}.{ending}'")

        return write

    print("| Dump | Day | Seconds | CPU s | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, write, key, fields in [
        ("The feed", feed_lines, None, None),
        ("The feed's lines as a dump of one's own", feed_lines, "ip", NESTED),
        ("A price list as CSV", prices("csv"), ["shop", "sku"], FLAT),
        ("A price list as Parquet", prices("parquet"), ["shop", "sku"], FLAT),
    ]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        if key:
            declare(folder, key, fields)
        for day in range(2):
            write(folder / "data/ip_feed", day)
            selection = ["--select", "+stg_ip_feed__records", "--indirect-selection", "empty"]
            cost = build(folder, folder if key else ROOT, *selection)
            cells = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.peak_mb:,.0f}"
            print(f"| {name} | {day + 1} | {cells} |", flush=True)
        shutil.rmtree(folder)


def declare(folder, key, fields):
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages/tideline").symlink_to(ROOT / "macros")
    (folder / "models").mkdir()
    output = {"type": "duckdb", "path": f"{folder}/state/warehouse.duckdb"}
    output["plugins"] = [{"module": f"tideline.plugins.{one}"} for one in ("files", "database")]
    for name, text in {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": json.dumps({"shop": {"outputs": {"default": output}}}),
        "models/files.sql": "{{ tideline.dump_files('ip_feed') }}",
        "models/stg_ip_feed__records.sql": (
            f"{{{{ tideline.newest_dump(ref('files'), {key!r}, {fields!r}) }}}}"
        ),
    }.items():
        (folder / name).write_text(text)


def main():
    parser = argparse.ArgumentParser(prog="make bench-dumps", description=__doc__)
    parser.add_argument("work", choices=["history", "own"])
    parser.add_argument("--rows", type=int, default=2_580_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=int, default=10)
    parser.add_argument("--project", type=Path, default=ROOT, help="another installed checkout")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (history if options.work == "history" else own_dumps)(Path(folder), options)


main()
