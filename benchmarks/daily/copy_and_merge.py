"""What users of PostgreSQL would run instead: copy_and_merge.py NAME PORT DATABASE SCRATCH FILE...

As the other peers, it loads one flat table, checks nothing, and keeps no history.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import psycopg

FLATTEN = Path(__file__).with_name("flatten.sql").read_text()
TYPES = {"VARCHAR": "text", "BIGINT": "bigint", "DOUBLE": "double precision"}


def load(server, table, scratch, files, kind="", order=""):
    """Flatten the dump into a new table, through a pipe so that both ends work at once."""
    pipe = Path(scratch, "day.csv")
    os.mkfifo(pipe)
    with duckdb.connect(config={"memory_limit": "2GB", "temp_directory": scratch}) as duck:
        duck.execute("set enable_progress_bar = false; set preserve_insertion_order = false")
        duck.execute(FLATTEN)
        rows = duck.sql(
            "select *, (md5_number(json_array(*columns(*))::text) >> 65)::bigint"
            f" as record_hash from flat({files}) {order}"
        )
        columns = {n: TYPES[str(t)] for n, t in zip(rows.columns, rows.types, strict=True)}
        columns["ip"] = 'text collate "C"'
        definitions = ", ".join(f"{name} {type}" for name, type in columns.items())
        with ThreadPoolExecutor(1) as background, server.connection.transaction():
            server.execute(f"create {kind} table {table} ({definitions})")
            writing = background.submit(rows.write_csv, str(pipe), header=False, use_tmp_file=False)
            # Frozen rows need no second pass to set their hint bits.
            with (
                pipe.open("rb") as csv,
                server.copy(f"copy {table} from stdin (format csv, freeze)") as copy,
            ):
                while chunk := csv.read(1 << 20):
                    copy.write(chunk)
            writing.result()
    pipe.unlink()
    return list(columns)


def first_load(server, scratch, files):
    load(server, "ip_records", scratch, files, order="order by ip")
    server.execute("alter table ip_records add primary key (ip)")


def copy_and_merge(server, scratch, files):
    """Before PostgreSQL 17, MERGE cannot delete the rows that the source lacks."""
    columns = load(server, "incoming", scratch, files, kind="unlogged")
    server.execute("analyze incoming (ip, record_hash); set work_mem = '1GB'; set jit = off")
    with server.connection.transaction():
        server.execute(
            "delete from ip_records as live"
            " where not exists (select from incoming where ip = live.ip)"
        )
        server.execute(f"""
            merge into ip_records as live using incoming on live.ip = incoming.ip
            when matched and live.record_hash != incoming.record_hash
                then update set {", ".join(f"{name} = incoming.{name}" for name in columns[1:])}
            when not matched
                then insert values ({", ".join(f"incoming.{name}" for name in columns)})
        """)
    server.execute("drop table incoming")


if __name__ == "__main__":
    name, port, database, scratch, *files = sys.argv[1:]
    with psycopg.connect(
        host="127.0.0.1",
        port=port,
        user="root",
        dbname=database,
        autocommit=True,
        sslmode="disable",
    ) as connection:
        globals()[name](connection.cursor(), scratch, files)
