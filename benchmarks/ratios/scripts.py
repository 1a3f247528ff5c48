"""What a user would write instead, as shell commands. None checks its input or keeps history."""

import shlex


class Psql:
    load = "COPY"
    day = "COPY, delete and MERGE"
    copy = "COPY piped into a truncated table"

    def __init__(self, customers, port):
        self._customers, self._port = customers, port

    def _run(self, database, *statements):
        url = f"postgresql://root@127.0.0.1:{self._port}/{database}"
        commands = [part for statement in statements for part in ("-c", statement)]
        return shlex.join(["psql", "-Xq1", "-v", "ON_ERROR_STOP=1", url, *commands])

    def first_load(self, file, database="script"):
        return self._run(database, f"\\copy customers from '{file}' csv header")

    def next_day(self, file):
        names = list(self._customers.columns)
        old, new = (", ".join(f"{side}.{name}" for name in names) for side in ("old", "new"))
        return self._run(
            "script",
            "create temporary table new (like customers)",
            f"\\copy new from '{file}' csv header",
            "analyze new",
            "delete from customers as old where not exists (select from new where id = old.id)",
            "merge into customers as old using new on old.id = new.id"
            f" when matched and ({old}) is distinct from ({new})"
            f" then update set ({', '.join(names)}) = ({new})"
            f" when not matched then insert values ({new})",
        )

    def from_table(self):
        reading = self._run("source", "copy customers to stdout")
        writing = self._run("script", "truncate customers", "copy customers from stdin")
        return f"{reading} | {writing}"


class Mariadb:
    load = "LOAD DATA"
    day = "LOAD DATA, and swap the tables"
    copy = "mariadb-dump piped into mariadb"

    def __init__(self, customers, port):
        self._customers = customers
        self._login = f"--no-defaults -uroot -h127.0.0.1 -P{port}"

    def _run(self, *statements, database="script"):
        script = shlex.quote("; ".join(statements))
        return f"mariadb {self._login} --local-infile {database} -e {script}"

    def _load(self, file, table):
        names = self._customers.columns
        fields = ", ".join(f"@{name}" if "email" in name else name for name in names)
        nulls = ", ".join(f"{name} = nullif(@{name}, '')" for name in names if "email" in name)
        return (
            f"load data local infile '{file}' into table {table}"
            f" fields terminated by ',' ignore 1 lines ({fields}) set {nulls}"
        )

    def first_load(self, file, database="script"):
        return self._run(self._load(file, "customers"), database=database)

    def next_day(self, file):
        return self._run(
            "create table new like customers",
            self._load(file, "new"),
            "rename table customers to old, new to customers",
            "drop table old",
        )

    def from_table(self):
        dump = f"mariadb-dump {self._login} --single-transaction source customers"
        return f"{dump} | mariadb {self._login} script"
