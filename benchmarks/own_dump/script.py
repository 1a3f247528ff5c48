"""An expert's staging-table script for the price list: script.py PORT DATABASE SCRATCH FILE

It checks nothing and keeps no history.
"""

import sys
from pathlib import Path

import duckdb
import pymysql

VALUES = {
    "name": "text",
    "brand": "text",
    "stock": "bigint",
    "price": "decimal(8,2)",
    "since": "date",
    "is_listed": "boolean",
}


def load(server, table, scratch, file, kind=""):
    tsv = Path(scratch, "day.tsv")
    with duckdb.connect() as duck:
        duck.execute("set enable_progress_bar = false")
        rows = duck.sql(
            f"select shop, sku, name, brand, stock, price, since, if(is_listed, 1, 0)"
            f" from '{file}' order by shop, sku"
        )
        rows.write_csv(str(tsv), header=False, sep="\t", na_rep="\\N", quotechar="")
    values = ", ".join(map(" ".join, VALUES.items()))
    server.execute(
        f"create {kind} table {table} (shop varchar(100), sku bigint, {values},"
        " primary key (shop, sku)) charset utf8mb4 collate utf8mb4_nopad_bin"
    )
    # The copy is scratch, so it stays out of the binary log.
    server.execute("set sql_log_bin = 0")
    server.execute(f"load data local infile %s into table {table} charset utf8mb4", [str(tsv)])
    server.execute("set sql_log_bin = 1")
    tsv.unlink()


def bring_up_to_date(server, scratch, file):
    if not server.execute("show tables like 'products'"):
        load(server, "products", scratch, file)
        return
    load(server, "incoming", scratch, file, kind="temporary")
    is_same = " and ".join(f"live.{name} <=> incoming.{name}" for name in ["sku", *VALUES])
    server.execute("begin")
    server.execute(
        "insert into products select incoming.* from incoming left join products as live"
        f" using (shop, sku) where not ({is_same}) on duplicate key update "
        + ", ".join(f"{name} = values({name})" for name in VALUES)
    )
    server.execute(
        "delete products from products left join incoming using (shop, sku)"
        " where incoming.sku is null"
    )
    server.execute("commit")


if __name__ == "__main__":
    port, database, scratch, file = sys.argv[1:]
    account = {"host": "127.0.0.1", "port": int(port), "user": "root", "database": database}
    with pymysql.connect(**account, autocommit=True, local_infile=True, ssl_disabled=True) as link:
        bring_up_to_date(link.cursor(), scratch, file)
