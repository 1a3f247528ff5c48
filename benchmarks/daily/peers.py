"""What users would run instead. Each is a program: peers.py NAME PORT DATABASE SCRATCH FILE...

They load one flat table with the lists as JSON text, check nothing, and keep no history.
"""

import subprocess
import sys
from pathlib import Path

import duckdb
import pymysql

FLATTEN = Path(__file__).with_name("flatten.sql").read_text()
TYPES = {"VARCHAR": "text", "BIGINT": "bigint", "DOUBLE": "double"}


def load(server, table, scratch, files, kind="", is_scratch=True):
    """Flatten the dump in key order and bulk-load it into a new table. Gives its columns."""
    tsv = Path(scratch, "day.tsv")
    with duckdb.connect(config={"memory_limit": "2GB", "temp_directory": scratch}) as duck:
        duck.execute("set enable_progress_bar = false; set preserve_insertion_order = false")
        duck.execute(FLATTEN)
        rows = duck.sql(
            "select *, (md5_number(json_array(*columns(*))::text) >> 65)::bigint"
            f" as record_hash from flat({files}) order by ip"
        )
        rows.write_csv(str(tsv), header=False, sep="\t", na_rep="\\N", quotechar="")
        columns = {n: TYPES[str(t)] for n, t in zip(rows.columns, rows.types, strict=True)}
    columns["ip"] = "varchar(43) charset ascii collate ascii_bin primary key"
    definitions = ", ".join(f"{name} {kind}" for name, kind in columns.items())
    server.execute(
        f"create {kind} table {table} ({definitions}) charset utf8mb4 collate utf8mb4_nopad_bin"
    )
    # Replicas need only the live table.
    server.execute(f"set sql_log_bin = {int(not is_scratch)}")
    server.execute(f"load data local infile %s into table {table} charset utf8mb4", [str(tsv)])
    server.execute("set sql_log_bin = 1")
    tsv.unlink()
    return list(columns)


def first_load(server, scratch, files):
    load(server, "ip_records", scratch, files, is_scratch=False)


def staging_table(server, scratch, files):
    columns = load(server, "incoming", scratch, files, kind="temporary")
    server.execute("begin")
    server.execute(
        "insert into ip_records select incoming.* from incoming left join ip_records as live"
        " using (ip) where not live.record_hash <=> incoming.record_hash on duplicate key update "
        + ", ".join(f"{column} = values({column})" for column in columns[1:])
    )
    server.execute(
        "delete ip_records from ip_records left join incoming using (ip) where incoming.ip is null"
    )
    server.execute("commit")


def pt_table_sync(server, scratch, files):
    load(server, "incoming", scratch, files)
    connection = server.connection
    source = (
        f"h=127.0.0.1,P={connection.port},u=root,A=utf8mb4,D={connection.db.decode()},t=incoming"
    )
    options = ["--execute", "--no-version-check", "--no-check-triggers", "--chunk-size=10000"]
    # The default, Chunk, fails when the first and the last key start with the same character.
    options.append("--algorithms=Nibble")
    done = subprocess.run(["pt-table-sync", *options, source, "t=ip_records"], check=False)
    if done.returncode not in (0, 2):  # 2 says that the tables differed
        sys.exit(done.returncode)
    server.execute("drop table incoming")


if __name__ == "__main__":
    name, port, database, scratch, *files = sys.argv[1:]
    with pymysql.connect(
        host="127.0.0.1",
        port=int(port),
        user="root",
        database=database,
        autocommit=True,
        local_infile=True,
        ssl_disabled=True,
    ) as connection:
        globals()[name](connection.cursor(), scratch, files)
