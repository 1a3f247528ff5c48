"""Each source's first build on a local cluster at two sizes.

One Spark session serves every build, so only the first pays for starting it.
"""

import argparse
import os
import tempfile
import time
from dataclasses import astuple, dataclass
from pathlib import Path

import marts
import pyspark
import scale
from dbt.cli.main import dbtRunner

from tideline.sample.ip_feed import Feed

# The smaller size in rows, and the last models to build.
SOURCES = {
    "ip_feed": (200_000, "+ip_snapshots +ip_proxies +ip_tunnels"),
    "pageviews": (1_000_000, "+outage_alarms"),
    "page_summaries": (100_000, "+wiki_reference_errors"),
    "telemetry": (100_000, "+tab_spinner_regressions"),
}


@dataclass(frozen=True)
class Totals:
    seconds: float = 0
    task_seconds: float = 0
    shuffle_bytes: float = 0

    def __sub__(self, other):
        return Totals(*(a - b for a, b in zip(astuple(self), astuple(other), strict=True)))


def totals_so_far():
    found = pyspark.SparkContext.getOrCreate()._jsc.sc().statusStore().executorList(False)
    executors = [found.apply(index) for index in range(found.size())]
    executors = [executor for executor in executors if executor.id() != "driver"]
    return Totals(
        time.monotonic(),
        sum(executor.totalDuration() for executor in executors) / 1000,
        sum(executor.totalShuffleWrite() for executor in executors),
    )


def write(source, scratch, rows):
    """Gives the bytes written. The feed's rows are two days, so that there is a diff."""
    folder = scratch / "data" / source
    if source == "ip_feed":
        for day in 0, 1:
            Feed(rows // 2, 1).write_day(folder, day, gzipped=False)
    elif source == "pageviews":
        for day in range(rows // 1_000_000):
            scale.write_day(folder, day, rows_per_city_hour=1)
    else:
        dump = marts.Dump("pages" if source == "page_summaries" else "pings", scratch, ".ndjson")
        for number in range(4):
            dump.write(number, rows // 4)
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def dbt(scratch, *command):
    os.environ["TIDELINE_DATA"] = str(scratch / "data")
    options = ["--target", "spark", "--profiles-dir", "profiles", "--quiet"]
    if not dbtRunner().invoke([*command, *options]).success:
        raise SystemExit(f"dbt {' '.join(command)} failed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--factor", type=int, default=4, help="the larger size over the smaller")
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=list(SOURCES))
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "spark-defaults.conf").write_text(
            "spark.sql.shuffle.partitions 8\nspark.driver.memory 3g\nspark.executor.memory 2g\n"
        )
        os.environ |= {
            "SPARK_CONF_DIR": name,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_HOME": str(Path(pyspark.__file__).parent),
            "DBT_TARGET_PATH": f"{name}/target",
            "TIDELINE_STATE": f"{name}/state",
            "TIDELINE_SPARK_HOST": "",
            "TIDELINE_SPARK_WAREHOUSE": "",
            "TIDELINE_SPARK_MASTER": "local-cluster[2,1,2048]",
        }
        print("| Source | Rows | Input MB | Seconds | Task µs a row | Shuffle bytes a row |")
        print("|---|--:|--:|--:|--:|--:|")
        for source in options.sources:
            small, models = SOURCES[source]
            for rows in small, small * options.factor:
                scratch = Path(name, f"{source}_{rows}")
                size = write(source, scratch, rows)
                os.environ["TIDELINE_SPARK_SCHEMA_PREFIX"] = f"{scratch.name}_"
                dbt(scratch, "seed")
                before = totals_so_far()
                dbt(scratch, "run", "--select", models)
                report(source, rows, size, totals_so_far() - before)


def report(source, rows, size, cost):
    print(
        f"| {source} | {rows:,} | {size / 1e6:,.0f} | {cost.seconds:.0f}"
        f" | {cost.task_seconds * 1e6 / rows:.0f} | {cost.shuffle_bytes / rows:.0f} |",
        flush=True,
    )


if __name__ == "__main__":
    main()
