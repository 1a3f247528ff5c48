"""Times the references and spinner marts against one bare DuckDB query that only stores the fields.

python benchmarks/marts.py pages --rows 10000000
python benchmarks/marts.py pings --rows 5000000
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb

from tideline.sample import page_summaries, telemetry

ROOT = Path(__file__).parents[1]
FILES = 20
POOL_ROWS = 20_000
BARE = """
import sys, duckdb
settings = {"memory_limit": "2GB", "preserve_insertion_order": False}
duckdb.connect(sys.argv[1], config=settings).execute(sys.argv[2]).close()
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_mib: float


def measure(label: str, command: list[str], **variables: str) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, stdout=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
    cost = Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )
    if label:
        print(f"{label:<22}{cost.wall:7.1f} s{cost.cpu:8.1f} CPU s{cost.peak_mib:7.0f} MiB")
    return cost


class Dump:
    """Files of any size, made by repeating a pool of sample records under new ids."""

    def __init__(self, kind: str, scratch: Path, suffix: str) -> None:
        self.is_pages = kind == "pages"
        self.source = "page_summaries" if self.is_pages else "telemetry"
        self.folder = scratch / "data" / self.source
        self.folder.mkdir(parents=True)
        self.suffix = suffix
        (page_summaries if self.is_pages else telemetry).write(scratch / "pool", POOL_ROWS, seed=1)
        self.db = duckdb.connect()
        self.db.execute("set enable_progress_bar = false; set preserve_insertion_order = false")
        self.db.execute(
            "create table pool as select row_number() over () - 1 as position, json::text as line"
            f" from read_json_objects('{scratch}/pool/{'*-20240501-*' if self.is_pages else '*'}')"
        )
        self.pool_size = len(self.db.table("pool"))

    def write(self, number: int, rows: int) -> None:
        if self.is_pages:
            name = f"x{number % 10}wiki-2024{number // 10 + 1:02}01-page-summary"
            if first := next(self.folder.iterdir(), None):
                # The name gives wiki and snapshot, so one file can stand for them all.
                (self.folder / f"{name}{self.suffix}").hardlink_to(first)
                return
            line = """regexp_replace(
                regexp_replace(line, '"page_id":\\d+', '"page_id":' || id),
                'Synthetic article \\d+', 'Page ' || left(md5(id::text), 14))"""
        else:
            name = f"main-{number}"
            client = f"md5((hash(id, {number}) % {rows})::text)::uuid"
            line = f"""regexp_replace(line, '"clientId":"[^"]+', '"clientId":"' || {client})"""
        self.db.execute(
            f"copy (select {line} from range({rows}) as ids (id) join pool"
            f" on position = (id + {number * rows}) % {self.pool_size})"
            f" to '{self.folder / name}{self.suffix}'"
            " (format csv, header false, quote '', delim '\t')"
        )

    def bare_query(self) -> str:
        if self.is_pages:
            (keys,) = self.db.sql("select json_keys(first(line)) from pool").fetchall()[0]
            columns = dict.fromkeys(keys, "bigint") | {
                "page_namespace": "text",
                "page_title": "text",
                "revision_timestamp": "timestamp",
                "potential_ref_transclusions": "map(text, bigint)",
                "potential_transclusions_with_top_level_refs": "map(text, bigint)",
                "ref_error_counts_by_type": "map(text, bigint)",
                "transclusions_inside_refs": "map(text, bigint)",
                "ref_reuse_counts": "bigint[]",
            }
        else:
            histograms = f"struct({telemetry.SHORT} json, {telemetry.LONG} json)"
            columns = {
                "clientId": "text",
                "creationDate": "timestamp",
                "application": "struct(buildId text, channel text)",
                "environment": "struct(system struct(os struct(name text)))",
                "payload": f"struct(histograms {histograms})",
            }
        return f"create table stored as from read_json('{self.folder}/*', columns = {columns})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["pages", "pings"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--plain", action="store_true", help="do not gzip the files")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        dump = Dump(options.kind, scratch, ".ndjson" if options.plain else ".ndjson.gz")

        def build(label: str) -> Cost:
            dbt = str(Path(sys.executable).with_name("dbt"))
            return measure(
                label,
                [dbt, "build", "--profiles-dir", "profiles", "-s", f"source:dumps.{dump.source}+"],
                TIDELINE_DATA=str(scratch / "data"),
                TIDELINE_STATE=str(scratch / "state"),
                DBT_TARGET_PATH=str(scratch / "target"),
            )

        build("")
        start_up = build("dbt build, no files")
        for number in range(FILES):
            dump.write(number, options.rows // FILES)
        bare = measure(
            "bare DuckDB", [sys.executable, "-c", BARE, f"{scratch}/bare.duckdb", dump.bare_query()]
        )
        full = build("dbt build")
        build("again, nothing new")
        dump.write(FILES, options.rows // FILES)
        build("again, one more file")
        print(
            f"Start-up aside: {(full.wall - start_up.wall) / bare.wall:.2f} times the bare query's"
            f" time, {(full.cpu - start_up.cpu) / bare.cpu:.2f} times its CPU."
        )


if __name__ == "__main__":
    main()
