"""Runs a program, and records what it cost and what the server and a reader saw meanwhile."""

import os
import random
import statistics
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

HEADER = (
    "| Work | Seconds | Client CPU s | Peak MB | Rows written | Binlog MB"
    " | Longest transaction s | Reader p99 ms |\n|---|--:|--:|--:|--:|--:|--:|--:|"
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run(command, environment=None):
    with tempfile.TemporaryFile("w+") as log:
        started = time.monotonic()
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise SystemExit(log.read())
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(work, cost, *observed):
    cells = [work, f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}", f"{cost.peak_mb:,.0f}"]
    print("| " + " | ".join([*cells, *(observed or [""] * 4)]) + " |", flush=True)


def measure(work, command, environment=None, database=None):
    """Print one row of the table. With a database, watch its ip_records meanwhile."""
    if database is None:
        report(work, run(command, environment))
        return
    _settle(database)
    before = _written(database)
    done = threading.Event()
    with ThreadPoolExecutor() as pool:
        longest = pool.submit(_longest_transaction, database, done)
        p99 = pool.submit(_reader_p99, database, done)
        try:
            cost = run(command, environment)
        finally:
            done.set()
    rows, binlog = (now - then for now, then in zip(_written(database), before, strict=True))
    seconds = f"{longest.result():.1f}" if longest.result() else "under 0.2"
    report(work, cost, f"{rows:,}", f"{binlog / 1e6:,.0f}", seconds, f"{p99.result() * 1e3:.1f}")


def _settle(database):
    """Let no contender pay for purging what the one before it left."""
    database.query("set global innodb_max_purge_lag_wait = 0")
    database.query("reset master")


def _written(database):
    rows = database.query(
        "select coalesce(sum(rows_changed), 0) from information_schema.table_statistics"
        " where table_schema = database() and table_name like 'ip\\_%'"
    )
    return int(rows[0][0]), sum(size for _, size in database.query("show binary logs"))


def _longest_transaction(database, done):
    first_seen, longest = {}, 0.0
    with database.connect() as connection, connection.cursor() as cursor:
        while not done.wait(0.2):
            cursor.execute(
                "select trx_id from information_schema.innodb_trx where trx_rows_modified > 0"
            )
            now = time.monotonic()
            for (transaction,) in cursor:
                longest = max(longest, now - first_seen.setdefault(transaction, now))
    return longest


def _reader_p99(database, done):
    rng = random.Random(0)
    waits = []
    with database.connect() as connection, connection.cursor() as cursor:
        while not done.wait(0.02):
            near = f"{rng.randrange(240, 256)}.{rng.randrange(256)}.{rng.randrange(256)}"
            started = time.monotonic()
            cursor.execute("select * from ip_records where ip >= %s order by ip limit 1", [near])
            waits.append(time.monotonic() - started)
    return statistics.quantiles(waits, n=100)[-1]
