"""Time a large first build, then one more day on top of it, then that day alone.

python benchmarks/outages/scale.py [--days 100] [--rows-per-city-hour 1]
"""

import argparse
import resource
import shutil
import tempfile
import time
from pathlib import Path

import duckdb
from building import build

COUNTRIES = 200
ROWS_PER_HOUR = 41_667


def write_day(folder, day, rows_per_city_hour):
    """A million rows in 24 Hive partitions. One row per city and hour is the hardest case."""
    folder.mkdir(parents=True, exist_ok=True)
    duckdb.execute(f"""
        copy (
            select
                year(day) as year, month(day) as month, day(day) as day, hour,
                'user' as agent_type,
                'X' || place % {COUNTRIES} as country_code,
                'City number ' || place as city,
                1 + (80 + hash(day, hour, row) % 40)::int * 50 // (1 + place // {COUNTRIES})
                    as view_count
            from (
                select date '2025-01-01' + {day} as day, *, row // {rows_per_city_hour} as place
                from range(24) as hours(hour), range({ROWS_PER_HOUR}) as rows(row)
            )
        ) to '{folder}' (format parquet, partition_by (year, month, day, hour), append)
    """)


def measure(label, data, state):
    build(data, state, ["parse"])  # a new state folder makes dbt parse the whole project again
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    log = build(data, state)
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label}: {wall:.1f} s, {cpu:.1f} CPU s, peak so far {after.ru_maxrss / 2**20:.1f} GiB")
    return log


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=100)
    parser.add_argument("--rows-per-city-hour", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="show each model's time")
    arguments = parser.parse_args()

    def run(*options):
        log = measure(*options)
        if arguments.verbose:
            print(log, flush=True)

    with tempfile.TemporaryDirectory() as name:
        history, alone = Path(name, "history"), Path(name, "alone")
        write_day(alone / "pageviews", arguments.days, arguments.rows_per_city_hour)
        for day in range(arguments.days):
            write_day(history / "pageviews", day, arguments.rows_per_city_hour)
        run("one day alone", alone, alone / "state")
        run(f"{arguments.days} days", history, history / "state")
        shutil.copytree(alone / "pageviews", history / "pageviews", dirs_exist_ok=True)
        run("one more day", history, history / "state")
        run("nothing new", history, history / "state")


if __name__ == "__main__":
    main()
