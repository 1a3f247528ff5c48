"""Two days of a price list into a private MariaDB, by tideline and by a staging-table script."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import duckdb
from daily.measure import run
from daily.servers import MariaDb

from own_dump import script
from own_dump.project import build, declare

FIELDS = {"shop": "text", "sku": "integer", "name": "text", "brand": "text", "stock": "integer"}
FIELDS |= {"price": "decimal(8,2)", "since": "date", "is_listed": "boolean"}
# As many rows come, go and change as in the feed.
PRICES = """
    select
        'Shop ' || id % 40 as shop, id as sku, 'Product ' || hash(id) as name,
        'Brand ' || id % 3000 as brand, id % 500 + {day} * (hash(id) % 4 = 0)::int as stock,
        (id % 90000 / 100)::decimal(8, 2) as price, date '2020-01-01' + (id % 1500)::int as since,
        id % 9 > 0 as is_listed
    from range(({day} * {rows} * 0.09)::int, ({rows} + {day} * {rows} * 0.097)::int) as ids (id)
"""
SERVING = """
{{ config(post_hook={'sql': '{{ tideline.deliver_dump() }}', 'transaction': false}) }}
select * exclude (snapshot_date) from {{ ref('catalogue') }}
"""
# Both engines read this alike.
DIGITS = (
    "left(md5(concat_ws('|', shop, sku, name, brand, stock, price, since,"
    " case when is_listed then 1 else 0 end)), 8)"
)


def by_tideline(folder, database, file):
    if not (folder / "models").exists():
        declare(folder, "prices", "catalogue", ["shop", "sku"], FIELDS)
        (folder / "models/products.sql").write_text(SERVING)
    (folder / "data/prices").mkdir(parents=True)
    os.link(file, folder / "data/prices" / file.name)
    return build(folder, folder, TIDELINE_SERVING_URL=database.url)


def by_script(folder, database, file):
    port = str(database.server.port)
    return run([sys.executable, script.__file__, port, database.name, folder, file])


def check(kind, database, rows):
    [found] = database.query(
        f"select count(*), sum({kind.hex_number.format(DIGITS)}) from products"
    )
    [wanted] = duckdb.sql(
        f"select count(*), sum(('0x' || {DIGITS})::bigint) from ({rows})"
    ).fetchall()
    if found != wanted:
        raise SystemExit(f"{database.name} holds {found}, but the dump gives {wanted}.")


def compare(scratch, options):
    duckdb.execute("set enable_progress_bar = false")
    days = [PRICES.format(day=day, rows=options.rows) for day in range(2)]
    kind = MariaDb(options.rows)
    print("| Format | Contender | Day | Seconds | Client CPU s | Peak MB |")
    print("|---|---|--:|--:|--:|--:|")
    with kind.server:
        for ending in "csv", "parquet":
            files = [scratch / f"2024060{day}.{ending}" for day in (1, 2)]
            for rows, file in zip(days, files, strict=True):
                duckdb.execute(f"copy ({rows}) to '{file}'")
            for name, contender in {"script": by_script, "tideline": by_tideline}.items():
                folder = Path(tempfile.mkdtemp(dir=scratch))
                database = kind.server.new_database(name)
                for day, (rows, file) in enumerate(zip(days, files, strict=True), start=1):
                    kind.settle(database)
                    cost = contender(folder, database, file)
                    check(kind, database, rows)
                    cells = f"{cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.peak_mb:,.0f}"
                    print(f"| {ending} | {name} | {day} | {cells} |", flush=True)
                kind.server.query(f"drop database {name}")
                shutil.rmtree(folder)
