"""Whether a serving database holds exactly a day: its row count, and a sum of every row's md5."""

import re

import duckdb

from daily.peers import FLATTEN

# <name> stands for that column as a JSON string.
MEMBERS = {
    "proxies": "<proxy>",
    "behaviors": "<behavior>",
    "client_types": "<client_type>",
    "services": "<service>",
    "risks": "<risk>",
    "ai_types": "<ai_type>",
    "tunnels": """concat(
        '{"type":', <type>, ',"operator":', <operator>,
        ',"anonymous":', case when anonymous then 'true' else 'false' end,
        ',"entries":', entries, ',"exits":', exits, '}'
    )""",
}


class Truth:
    def __init__(self, files):
        with duckdb.connect() as duck:
            duck.execute("set enable_progress_bar = false")
            duck.execute(FLATTEN)
            rows = duck.sql(f"select * from flat({list(map(str, files))})")
            # The two engines print fractions differently; the feed's have four digits.
            values = [
                f"cast(round({name} * 10000) as decimal(18))" if kind == "DOUBLE" else name
                for name, kind in zip(rows.columns, rows.types, strict=True)
            ]
            texts = ", ".join(f"coalesce(concat({value}), '')" for value in values)
            self._digits = f"left(md5(concat_ws('|', {texts})), 8)"
            self._sums = rows.aggregate(
                f"count(*), sum(('0x' || {self._digits})::bigint)"
            ).fetchall()[0]

    def check(self, kind, database, has_sets=True):
        rows = "ip_records"
        with database.connect() as connection, connection.cursor() as cursor:
            for name, member in MEMBERS.items() if has_sets else ():
                as_json = re.sub(r"<(\w+)>", kind.text.format(r"\1"), member)
                cursor.execute(kind.lists(name, as_json))
                rows += f" left join {name} using ({name}_id)"
            cursor.execute(
                f"select count(*), sum({kind.hex_number.format(self._digits)}) from {rows}"
            )
            if (found := cursor.fetchone()) != self._sums:
                raise SystemExit(f"{database.name} holds {found}, but the dump gives {self._sums}.")
