"""An ordinary dump, synthetic: customers, in any of the formats that vendors send."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import duckdb

# For each column, its type on a server, its type in a dump's declaration, and its value.
COLUMNS = {
    "name": ("varchar(60)", "text", "'Customer ' || hash(n) % 1000000"),
    "email": ("varchar(80)", "text", "if(n % 9 = 0, null, 'user' || n || '@example.org')"),
    "city": ("varchar(40)", "text", "'City ' || n % 3000"),
    "status": ("varchar(10)", "text", "['new', 'active', 'closed'][1 + n % 3]"),
    "balance": ("decimal(10,2)", "decimal(10,2)", "(hash(n + 1) % 100000 / 100)::decimal(10, 2)"),
    "visits": ("int", "integer", "n % 500 + is_changed::int"),
    "since": ("date", "date", "date '2020-01-01' + (n % 1500)::int"),
}
KEYS = {False: ("bigint", "integer", "n"), True: ("varchar(32)", "text", "md5(n::text)")}


@dataclass(frozen=True)
class Customers:
    folder: Path
    rows: int
    # Of the rows. A tenth of them go, a tenth come, and the others get new values.
    percent: float
    width: int
    has_text_key: bool

    @property
    def columns(self):
        usual = list(COLUMNS.items())
        more = ((n // len(usual), *usual[n % len(usual)]) for n in range(self.width - 1))
        return {"id": KEYS[self.has_text_key]} | {f"{name}{n or ''}": one for n, name, one in more}

    def create(self, table="customers"):
        columns = ", ".join(f"{name} {one[0]}" for name, one in self.columns.items())
        return f"create table {table} ({columns}, primary key (id))"

    def file(self, day, ending="csv"):
        path = self.folder / f"2024060{day}.{ending}"
        if path.exists():
            return path
        if ending == "zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(self.file(day), "customers.csv")
        elif ending == "xlsx":
            self._write_workbook(day, path)
        else:
            duckdb.execute(f"copy ({self._query(day)}) to '{path}'")
        return path

    def _write_workbook(self, day, path):
        import openpyxl

        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for row in [list(self.columns), *duckdb.sql(self._query(day)).fetchall()]:
            sheet.append(row)
        workbook.save(path)

    def _query(self, day):
        first = int((day - 1) * self.rows * self.percent / 1000)
        return f"""
            select {", ".join(f"{one[2]} as {name}" for name, one in self.columns.items())}
            from (
                select n, {day} = 2 and hash(n + 2) % 10000 < {self.percent * 80} as is_changed
                from range({first}, {first + self.rows}) as numbers (n)
            )
        """
