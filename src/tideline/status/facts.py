"""The facts, from the state folder and from the status rows of each database."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from tideline.delivery.control import Control, OutOfTime
from tideline.delivery.databases import connect
from tideline.delivery.destination import VARIABLE, serving_url
from tideline.delivery.inspect import last_delivery
from tideline.delivery.urls import Url, parse_url
from tideline.errors import TidelineError
from tideline.folders import state_folder
from tideline.status import BUILD_FILE, DUMPS_FOLDER
from tideline.sync.failures import failures

# A delivery saves its counts every ten seconds.
STALLED_AFTER = timedelta(minutes=10)
# In a status table that has no column for that, only the start is known.
TOO_LONG = timedelta(hours=8)
ANSWER_SECONDS = 2


@dataclass(frozen=True)
class Delivery:
    # The variable that names the database, or its address.
    target: str
    table: str
    # finished, running, stalled, failed, interrupted or out_of_time.
    outcome: str
    as_of: datetime | None
    started_at: datetime
    ended_at: datetime | None
    row_count: int = 0
    inserted: int = 0
    updated: int = 0
    deleted: int = 0
    remaining: int = 0

    @classmethod
    def of_build(cls, saved: dict[str, Any]) -> Self:
        times = (name for name in ("as_of", "started_at", "ended_at") if saved[name])
        parsed: dict[str, Any] = {name: datetime.fromisoformat(saved[name]) for name in times}
        return cls(**saved | parsed)

    @classmethod
    def of_row(cls, target: str, row: last_delivery.Status) -> Self:
        started_at = row.started_at or datetime.min
        due = row.moved_at + STALLED_AFTER if row.moved_at else started_at + TOO_LONG
        unfinished = "running" if last_delivery.now() < due else "stalled"
        outcome = "finished" if row.is_finished else unfinished
        counts = row.row_count, row.inserted, row.updated, row.deleted, row.remaining
        ended_at = row.finished_at if row.is_finished else None
        return cls(target, row.table_name, outcome, row.as_of, started_at, ended_at, *counts)

    @property
    def is_well(self) -> bool:
        return self.outcome in ("finished", "running")

    @property
    def dated(self) -> datetime:
        """Data with no date is as old as its last delivery."""
        return self.as_of or self.ended_at or self.started_at


@dataclass
class Facts:
    built_at: datetime | None = None
    dumps: list[dict[str, Any]] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    alerts: list[dict[str, Any]] = field(default_factory=list)
    # The tables whose data is older than the user allows.
    too_old: list[str] = field(default_factory=list)
    # The state folder, if it is not there.
    missing_state: str | None = None
    # The variables of databases that were not asked, because they are not set.
    unset_variables: list[str] = field(default_factory=list)
    # Why a database gave no answer.
    errors: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        return [
            *(
                f"{dump['source']} has a day held back: {held['day']}"
                for dump in self.dumps
                for held in dump["held_back"]
            ),
            *(
                f"the delivery of {one.table} is unfinished: {one.outcome.replace('_', ' ')}"
                for one in self.deliveries
                if not one.is_well
            ),
            *(f"an alert is open: {alert['alert_id']}" for alert in self.alerts),
            *(f"the data of {table} is too old" for table in self.too_old),
        ]

    @property
    def undelivered(self) -> dict[str, str]:
        """For a table that lacks its dump's newest day, that day. A build may be on its way."""
        held = {one.table: one.dated.date() for one in self.deliveries}
        return {
            table: day
            for dump in self.dumps
            if (day := dump["newest_day"])
            for table in dump.get("tables", ())
            if held.get(table, date.min) < date.fromisoformat(day)
        }


def gather(urls: Sequence[str], max_age: timedelta | None = None) -> Facts:
    """`urls` are databases to ask beside those that the state folder has delivered to."""
    state = state_folder()
    facts = Facts(dumps=[_read(path) for path in sorted((state / DUMPS_FOLDER).glob("*.json"))])
    latest: dict[tuple[str, str], Delivery] = {}
    if (state / BUILD_FILE).exists():
        build = _read(state / BUILD_FILE)
        facts.built_at, facts.alerts = datetime.fromisoformat(build["built_at"]), build["alerts"]
        latest = {(d.target, d.table): d for d in map(Delivery.of_build, build["deliveries"])}

    targets = {str(url): url for url in (parse_url(text, "URL") for text in urls)}
    for variable in sorted({VARIABLE, *(target for target, _ in latest)}):
        if url := _url_in(variable):
            targets.pop(str(url), None)
            targets[variable] = url
        else:
            facts.unset_variables.append(variable)

    for target, url in targets.items():
        try:
            rows = _status_rows(url)
        except TidelineError as error:
            facts.errors.append(f"{target}: {error}")
            continue
        for row in rows:
            found, known = Delivery.of_row(target, row), latest.get((target, row.table_name))
            # A build knows how its own delivery ended, so only a later one takes its place.
            if not (known and known.ended_at) or found.started_at > known.ended_at:
                latest[target, row.table_name] = found
    names = {str(url): name for name, url in targets.items()}
    for failure in failures():
        key = names.get(failure.target, failure.target), failure.table
        if key not in latest or latest[key].started_at < failure.ended_at:
            latest[key] = Delivery(*key, "failed", None, failure.started_at, failure.ended_at)
    facts.deliveries = [latest[key] for key in sorted(latest)]

    if facts == Facts():
        raise TidelineError(
            f"No build has left its status in {state}, and no database has a status row. Run this"
            f" in the project's folder after a dbt build, or set TIDELINE_STATE or {VARIABLE}."
        )
    if not state.is_dir():
        facts.missing_state = str(state.absolute())
    if max_age:
        now = last_delivery.now()
        facts.too_old = [one.table for one in facts.deliveries if now - one.dated > max_age]
    return facts


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise TidelineError(
            f"{path} cannot be read: {error}. The next dbt build writes it again."
        ) from None


def _url_in(variable: str) -> Url | None:
    if text := os.environ.get(variable):
        return parse_url(text, variable)
    try:
        return serving_url() if variable == VARIABLE else None
    except TidelineError:  # This state delivers elsewhere than to its own SQLite file.
        return None


def _status_rows(url: Url) -> list[last_delivery.Status]:
    control = Control(lambda _: None, lambda _: None, time.monotonic() + ANSWER_SECONDS)
    try:
        with connect(url, control, read_only=True) as database:
            table = database.catalog.describe(last_delivery.TABLE)
            return list(last_delivery.read_statuses(database, table).values())
    except OutOfTime:
        raise TidelineError(f"{url} did not answer in time.") from None
