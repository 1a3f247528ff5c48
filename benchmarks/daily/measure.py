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
from pathlib import Path

HEADER = (
    "| Work | Seconds | Client CPU s | Peak MB | Server CPU s | Rows written | Binlog or WAL MB"
    " | Longest transaction s | Reader p99 ms |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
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
    print("| " + " | ".join([*cells, *(observed or [""] * 5)]) + " |", flush=True)


def measure(work, command, environment=None, database=None, kind=None):
    """Print one row of the table. With a database of that kind, watch its ip_records meanwhile."""
    if database is None:
        report(work, cost := run(command, environment))
        return cost
    kind.settle(database)
    before = _totals(kind, database)
    done = threading.Event()
    with ThreadPoolExecutor() as pool:
        longest = pool.submit(_longest_transaction, kind, database, done)
        p99 = pool.submit(_reader_p99, database, done)
        try:
            cost = run(command, environment)
        finally:
            done.set()
    cpu, rows, log = (now - then for now, then in zip(_totals(kind, database), before, strict=True))
    seconds = f"{longest.result():.1f}" if longest.result() >= 0.2 else "under 0.2"
    report(
        work,
        cost,
        f"{cpu:.1f}",
        f"{rows:,}",
        f"{log / 1e6:,.0f}",
        seconds,
        f"{p99.result() * 1e3:.1f}",
    )
    return cost


def _totals(kind, database):
    written = kind.written(database)
    return _cpu_seconds(kind.server.pid), *written


def _cpu_seconds(pid):
    """Of a process and its children, living or not."""
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(_cpu_seconds, children))


def _longest_transaction(kind, database, done):
    longest = 0.0
    with database.connect() as connection, connection.cursor() as cursor:
        while not done.wait(0.2):
            longest = max(longest, kind.oldest_transaction(cursor))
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
