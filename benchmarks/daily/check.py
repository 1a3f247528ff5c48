"""Whether a serving database holds exactly a day: its row count, and a sum of every row's md5."""

import duckdb

from daily.peers import FLATTEN

MEMBERS = {
    "proxies": "json_quote(proxy)",
    "behaviors": "json_quote(behavior)",
    "client_types": "json_quote(client_type)",
    "services": "json_quote(service)",
    "risks": "json_quote(risk)",
    "ai_types": "json_quote(ai_type)",
    "tunnels": """concat(
        '{"type":', json_quote(type), ',"operator":', json_quote(operator),
        ',"anonymous":', if(anonymous, 'true', 'false'),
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

    def check(self, database):
        rows = "ip_records"
        with database.connect() as connection, connection.cursor() as cursor:
            if cursor.execute("show tables like 'ip_proxies'"):
                for name, member in MEMBERS.items():
                    cursor.execute(
                        f"create temporary table {name} (primary key ({name}_id)) select {name}_id,"
                        f" concat('[', group_concat({member} order by position), ']')"
                        f" collate utf8mb4_nopad_bin as {name}"
                        f" from ip_{name} group by {name}_id"
                    )
                    rows += f" left join {name} using ({name}_id)"
            cursor.execute(
                f"select count(*), sum(cast(conv({self._digits}, 16, 10) as unsigned)) from {rows}"
            )
            if (found := cursor.fetchone()) != self._sums:
                raise SystemExit(f"{database.name} holds {found}, but the dump gives {self._sums}.")
