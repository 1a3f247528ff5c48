"""The warehouse's record of alerts, of the builds that looked for them, and of what is unsent."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from tideline.alerts.news import Alert, Check

ALERTS = "main.tideline_alert_log"
CHECKS = "main.tideline_alert_checks"
OUTBOX = "main.tideline_alert_outbox"


@dataclass(frozen=True)
class Notice:
    """One notification. It stays in the outbox until every channel has taken it."""

    title: str
    body: str
    # `warning`, `failure` or `success`, as Apprise names them.
    tone: str


def create(duck: DuckDBPyConnection) -> None:
    duck.execute(f"""
        create table if not exists {ALERTS} (
            alert_id text, scope text, source_name text, kind text, subject text, severity text,
            is_open boolean, first_day date, last_day date, message text, announce_end boolean,
            raised_at timestamp, announced_at timestamp
        );
        create table if not exists {CHECKS} (
            scope text, source_name text, newest_day date, code text, checked_at timestamp
        );
        create table if not exists {OUTBOX} (
            number bigint, title text, body text, tone text, sent_to text[]
        )
    """)


def known(duck: DuckDBPyConnection, scope: str, found: Iterable[Alert]) -> list[Alert]:
    kinds = sorted({alert.kind for alert in found})
    query = f"from {ALERTS} where scope = ? or kind in ?::text[] order by first_day, alert_id"
    return [Alert(*row) for row in duck.execute(query, [scope, kinds]).fetchall()]


def open_scopes(duck: DuckDBPyConnection) -> set[str]:
    return {row[0] for row in duck.execute(f"select scope from {ALERTS} where is_open").fetchall()}


def store(duck: DuckDBPyConnection, alerts: Sequence[Alert]) -> None:
    if not alerts:
        return
    columns = [list(column) for column in zip(*map(astuple, alerts), strict=True)]
    duck.execute(f"delete from {ALERTS} where alert_id in (select unnest(?))", columns[:1])
    duck.execute(f"insert into {ALERTS} select {', '.join(['unnest(?)'] * len(columns))}", columns)


def replace_check(
    duck: DuckDBPyConnection, scope: str, source_name: str | None, check: Check, now: datetime
) -> Check | None:
    """Gives the check before this one."""
    earlier = duck.execute(
        f"delete from {CHECKS} where scope = ? returning newest_day, code", [scope]
    ).fetchall()
    duck.execute(
        f"insert into {CHECKS} values (?, ?, ?, ?, ?)", [scope, source_name, *astuple(check), now]
    )
    return Check(*earlier[0]) if earlier else None


def queue(duck: DuckDBPyConnection, notice: Notice) -> None:
    duck.execute(
        f"insert into {OUTBOX} select coalesce(max(number), 0) + 1, ?, ?, ?, [] from {OUTBOX}",
        astuple(notice),
    )


def unsent(duck: DuckDBPyConnection) -> list[tuple[int, Notice, list[str]]]:
    """Each notice, oldest first, with its number and the channels that already have it."""
    rows = duck.execute(f"from {OUTBOX} order by number").fetchall()
    return [(number, Notice(*notice), sent_to) for number, *notice, sent_to in rows]


def mark_sent(duck: DuckDBPyConnection, number: int, channel: str) -> None:
    duck.execute(
        f"update {OUTBOX} set sent_to = sent_to || [?] where number = ?", [channel, number]
    )


def forget_sent(duck: DuckDBPyConnection, channels: Sequence[str]) -> None:
    duck.execute(f"delete from {OUTBOX} where list_has_all(sent_to, ?)", [channels])
