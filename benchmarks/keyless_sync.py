"""Times `tideline sync` beside its peers on a synthetic table with no key and no index.

.venv/bin/python benchmarks/keyless_sync.py [--rows N] [--pt-table-sync] [--replica]
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/python"))
from support.mariadb import Server

COLUMNS = "art_num, oxartnum, arz_id, her_id, mod_id, mer_id"
DEFINITION = (
    "(art_num varchar(32), oxartnum varchar(32), arz_id int, her_id int, mod_id int, mer_id int)"
    " charset utf8mb4"
)
ROW_HASH = (
    f"unhex(md5(concat_ws(0x1f, {', '.join(f'ifnull({c}, 0x1e)' for c in COLUMNS.split(', '))})))"
)
CHANGED_PERCENT = 7


def articles(row_count, changed_percent):
    """About ten rows an article, in no useful order."""
    return f"""
        select
            concat('A', crc32(seq div 10)), concat('OX-', seq div 10), crc32(seq) % 900,
            crc32(seq + 1) % 120, seq % 10 + 10 * (crc32(seq + 2) % 2000),
            if(crc32(seq + 5) % 100 < {changed_percent}, 100, nullif(crc32(seq + 3) % 50, 0))
        from seq_1_to_{row_count} order by crc32(seq + 4)
    """


def tideline(source, target):
    command = [Path(sys.executable).with_name("tideline"), "sync"]
    run([*command, f"{source.url}/article_view", f"{target.url}/articles"])


def memory_tables(source, target):
    """Dump, load, and join on hashes in MEMORY tables. It does not count duplicates."""
    login = ["--no-defaults", "-uroot", "-h127.0.0.1", f"-P{source.server.port}"]
    dump = run(["mariadb-dump", *login, "--no-create-info", "--compact", source.name, "incoming"])
    script = f"""
        set max_heap_table_size = 4 << 30;
        create temporary table incoming {DEFINITION} engine = memory;
        {dump}
        create temporary table wanted (hash binary(16), key (hash)) engine = memory
            select {ROW_HASH} as hash from incoming;
        create temporary table held (hash binary(16), key (hash)) engine = memory
            select {ROW_HASH} as hash from articles;
        insert into articles
            select incoming.* from incoming left join held on hash = {ROW_HASH} where hash is null;
        delete articles from articles left join wanted on hash = {ROW_HASH} where hash is null;
    """
    run(["mariadb", *login, target.name], input=script)


def pt_table_sync(source, target):
    login = f"h=127.0.0.1,P={source.server.port},u=root"
    tables = [f"{login},D={source.name},t=incoming", f"{login},D={target.name},t=articles"]
    options = ["--execute", "--no-version-check", "--no-check-slave", "--no-unique-checks"]
    run(["pt-table-sync", *options, *tables], codes=(0, 2))  # 2 says that rows differed.


def run(command, codes=(0,), input=None):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
    result = subprocess.run(command, input=input, env=environment, capture_output=True, text=True)
    if result.returncode not in codes:
        sys.exit(result.stdout + result.stderr)
    return result.stdout


def cpu_seconds(server):
    """Of the server, and of the commands that have ended."""
    ticks = Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + commands.ru_utime + commands.ru_stime


def catch_up(replica, primary):
    [(position,)] = primary.query("select @@gtid_binlog_pos")
    replica.query("select master_gtid_wait(%s)", [position])


def measure(contender, source, target, row_count, replica):
    """Wall and CPU seconds for one sync, and the CPU seconds that it then costs the replica."""
    target.query(f"create or replace table articles {DEFINITION}")
    target.query(f"insert into articles {articles(row_count, CHANGED_PERCENT)}")
    if replica:
        catch_up(replica, source.server)
        replica.query("stop slave")
    started, cpu = time.perf_counter(), cpu_seconds(source.server)
    contender(source, target)
    figures = [time.perf_counter() - started, cpu_seconds(source.server) - cpu]
    everything = f"select * from {{}} order by {COLUMNS}"
    if target.query(everything.format("articles")) != source.query(everything.format("incoming")):
        sys.exit(f"{contender.__name__} left the tables different.")
    if replica:
        cpu = cpu_seconds(replica)
        replica.query("start slave")
        catch_up(replica, source.server)
        figures.append(cpu_seconds(replica) - cpu)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--pt-table-sync", action="store_true", help="also time it, once")
    parser.add_argument("--replica", action="store_true", help="time a row-based replica too")
    options = parser.parse_args()

    with ExitStack() as servers:
        logging = ["--log-bin=binlog", "--binlog-format=row", "--server-id=1"]
        server = servers.enter_context(Server(*logging, durable=True))
        replica = None
        if options.replica:
            replica = servers.enter_context(Server("--server-id=2", durable=True))
            replica.query(
                f"change master to master_host = '127.0.0.1', master_port = {server.port},"
                " master_user = 'root', master_use_gtid = slave_pos"
            )
            replica.query("start slave")
        source, target = server.new_database(), server.new_database()
        source.query(f"create table incoming {DEFINITION}")
        source.query(f"insert into incoming {articles(options.rows, 0)}")
        source.query("create view article_view as select * from incoming")

        contenders = {tideline: options.repeat, memory_tables: options.repeat}
        if options.pt_table_sync:
            contenders[pt_table_sync] = 1
        print(f"{options.rows:,} rows, {CHANGED_PERCENT}% changed")
        print(f"{'':16}{'wall s':>10}{'CPU s':>10}{'   replica CPU s' * options.replica}")
        for contender, repeat in contenders.items():
            runs = [
                measure(contender, source, target, options.rows, replica) for _ in range(repeat)
            ]
            medians = (f"{statistics.median(column):10.2f}" for column in zip(*runs, strict=True))
            print(f"{contender.__name__:16}{''.join(medians)}", flush=True)


if __name__ == "__main__":
    main()
