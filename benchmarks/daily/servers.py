"""The servers of the benchmark, and how to ask each what a contender did to it."""

import time

from support import mariadb, postgres


class MariaDb:
    name = "MariaDB"
    text = "json_quote({})"
    hex_number = "cast(conv({}, 16, 10) as unsigned)"

    def __init__(self, rows):
        pool = f"--innodb-buffer-pool-size={max(1024, rows // 2500)}M"
        logs = ["--innodb-log-file-size=1G", "--log-bin", "--binlog-format=row", "--userstat"]
        self.server = mariadb.Server(pool, *logs, durable=True)
        self._first_seen = {}

    def settle(self, database):
        """Let no contender pay for purging what the one before it left."""
        database.query("set global innodb_max_purge_lag_wait = 0")
        database.query("reset master")

    def written(self, database):
        """Rows, and bytes of the log."""
        [(rows,)] = database.query(
            "select coalesce(sum(rows_changed), 0) from information_schema.table_statistics"
            " where table_schema = database() and table_name like 'ip\\_%'"
        )
        return int(rows), sum(size for _, size in database.query("show binary logs"))

    def oldest_transaction(self, cursor):
        """Its age in seconds, among those that have written."""
        cursor.execute(
            "select trx_id from information_schema.innodb_trx where trx_rows_modified > 0"
        )
        now = time.monotonic()
        return max((now - self._first_seen.setdefault(id, now) for (id,) in cursor), default=0)

    def lists(self, name, member):
        """SQL for a temporary table with each set of `ip_{name}` as one JSON array."""
        return (
            f"create temporary table {name} (primary key ({name}_id)) select {name}_id,"
            f" concat('[', group_concat({member} order by position), ']')"
            f" collate utf8mb4_nopad_bin as {name} from ip_{name} group by {name}_id"
        )


class Postgres:
    name = "PostgreSQL"
    text = "to_json({})::text"
    hex_number = "('x' || {})::bit(32)::bigint"

    def __init__(self, rows):
        memory = f"shared_buffers={max(1024, rows // 4000)}MB"
        self.server = postgres.Server(memory, "max_wal_size=4GB", durable=True)

    def settle(self, database):
        database.query("vacuum analyze")
        database.query("checkpoint")

    def written(self, database):
        others = (
            "pg_stat_activity where backend_type = 'client backend' and pid != pg_backend_pid()"
        )
        while database.query(f"select from {others}"):  # A session reports its counts as it ends.
            time.sleep(0.05)
        [counts] = database.query(
            "select coalesce(sum(n_tup_ins + n_tup_upd + n_tup_del), 0),"
            " pg_current_wal_lsn() - '0/0'"
            " from pg_stat_user_tables where relname like 'ip\\_%'"
        )
        return tuple(map(int, counts))

    def oldest_transaction(self, cursor):
        """Its age in seconds, among those that read as well."""
        cursor.execute(
            "select coalesce(extract(epoch from clock_timestamp() - min(xact_start)), 0)"
            " from pg_stat_activity where backend_type = 'client backend'"
        )
        return float(cursor.fetchone()[0])

    def lists(self, name, member):
        return (
            f"create temporary table {name} as select {name}_id,"
            f" '[' || string_agg({member}, ',' order by position) || ']' as {name}"
            f" from ip_{name} group by {name}_id"
        )
