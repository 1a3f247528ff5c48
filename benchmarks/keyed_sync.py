"""Times `tideline sync` beside a reload, on a synthetic keyed table that someone else made.

.venv/bin/python benchmarks/keyed_sync.py [--rows N] [--percent N] [--text-key] [--round-trip MS]
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from keyless_sync import cpu_seconds, run  # It also puts the tests' support on the path.
from support.distance import distant
from support.mariadb import Server


def fill(database, options):
    key = "varchar(32)" if options.text_key else "int"
    database.query(f"""
        create table customers (
            id {key} primary key, name varchar(60) not null, email varchar(80),
            balance decimal(10, 2), visits int, seen_at datetime
        ) charset utf8mb4
    """)
    database.query(f"""
        insert into customers
        select
            {"md5(seq)" if options.text_key else "seq"}, concat('Customer ', crc32(seq)),
            if(seq % 9, concat('user', seq, '@example.org'), null), crc32(seq + 1) % 100000 / 100,
            crc32(seq + 2) % 500, '2024-01-01' + interval crc32(seq + 3) % 30000000 second
        from seq_1_to_{options.rows} order by 1
    """)


def tideline(port):
    urls = (f"mysql://root@127.0.0.1:{port}/{name}/customers" for name in ("source", "target"))
    run([Path(sys.executable).with_name("tideline"), "sync", *urls])


def dump_and_load(port):
    login = f"--no-defaults -uroot -h127.0.0.1 -P{port}"
    dump = f"mariadb-dump {login} --single-transaction source customers"
    run(["bash", "-o", "pipefail", "-c", f"{dump} | mariadb {login} target"])


def measure(contender, server, port, percent):
    """Wall and CPU seconds for one sync."""
    changed = f"crc32(id) % 10000 < {100 * percent}"
    server.query(f"update target.customers set visits = visits + 1 where {changed}")
    server.query("set global innodb_max_purge_lag_wait = 0")
    started, cpu = time.perf_counter(), cpu_seconds(server)
    contender(port)
    figures = time.perf_counter() - started, cpu_seconds(server) - cpu
    (_, one), (_, other) = server.query("checksum table source.customers, target.customers")
    if one != other:
        sys.exit(f"{contender.__name__} left the tables different.")
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--percent", type=float, default=1, help="of the rows that differ")
    parser.add_argument("--text-key", action="store_true")
    parser.add_argument("--round-trip", type=float, default=0, help="milliseconds to the server")
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    options = parser.parse_args()

    settings = ["--log-bin=binlog", "--binlog-format=row", "--innodb-buffer-pool-size=1G"]
    with (
        Server(*settings, "--innodb-log-file-size=1G", durable=True) as server,
        distant(server.port, options.round_trip) as port,
    ):
        for name in ("source", "target"):
            fill(server.new_database(name), options)
        print(f"{options.rows:,} rows, {options.percent}% changed")
        print(f"{'':16}{'wall s':>10}{'CPU s':>10}")
        for contender in (tideline, dump_and_load):
            runs = [
                measure(contender, server, port, options.percent) for _ in range(options.repeat)
            ]
            medians = (f"{statistics.median(column):10.2f}" for column in zip(*runs, strict=True))
            print(f"{contender.__name__:16}{''.join(medians)}", flush=True)


if __name__ == "__main__":
    main()
