"""What an alert is, and which of those that a build finds are news."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any

from tideline.errors import TidelineError

# How far back in the data a first build looks.
RECENT = timedelta(days=2)
# How long after an event the files that reveal it may come.
LATE = timedelta(days=7)
LONGEST_MESSAGE = 1500


@dataclass(frozen=True)
class Alert:
    alert_id: str
    # Who found it, and so may close it.
    scope: str
    source_name: str | None
    kind: str
    subject: str
    severity: str
    is_open: bool
    first_day: date | None
    last_day: date | None
    message: str
    announce_end: bool
    raised_at: datetime | None = None
    announced_at: datetime | None = None

    @classmethod
    def from_row(cls, row: Mapping[str, Any], scope: str, source_name: str | None) -> Alert:
        """`row` has a `kind` and a `message`. Any other column may be missing or null."""
        given = {name.lower(): value for name, value in row.items() if value is not None}
        if "message" not in given:
            raise TidelineError(f"The alert {given} has no message. Select a text as `message`.")
        severity = str(given.get("severity", "warn")).lower()
        if severity not in ("warn", "error"):
            raise TidelineError(f"An alert's severity is {severity!r}, but must be warn or error.")
        kind, message = one_line(given["kind"]), one_line(given["message"])
        subject, first_day = one_line(given.get("subject", message)), as_day(given.get("first_day"))
        digest = hashlib.sha256(f"{kind}\0{subject}\0{first_day}".encode()).hexdigest()
        return cls(
            alert_id=f"{kind}-{digest[:12]}",
            scope=scope,
            source_name=source_name,
            kind=kind,
            subject=subject,
            severity=severity,
            is_open=bool(given.get("is_open", True)),
            first_day=first_day,
            last_day=as_day(given.get("last_day")),
            message=message,
            announce_end=bool(given.get("announce_end")),
        )

    def overlaps(self, other: Alert) -> bool:
        start = max(self.first_day or date.min, other.first_day or date.min)
        return start <= min(self.last_day or date.max, other.last_day or date.max)


@dataclass(frozen=True)
class Check:
    """One build of a model of alerts: how far its data reached, and the version of its code."""

    newest_day: date | None
    code: str

    def news_from(self, previous: Check | None) -> date | None:
        """The day before which an event is history, even to someone who never heard of it."""
        if self.newest_day is None:
            return None
        if previous is None or previous.newest_day is None:
            return self.newest_day - RECENT
        # With the same detector, only late data can have brought an older event to light.
        unseen = previous.newest_day - (LATE if previous.code == self.code else timedelta())
        return min(unseen, self.newest_day - RECENT)


def compare(
    scope: str, found: Iterable[Alert], known: Sequence[Alert], since: date | None, now: datetime
) -> tuple[list[Alert], list[Alert]]:
    """The alerts to store because they changed, and those of them to announce.

    An alert is a known one if kind and subject agree and their days overlap. So it keeps its id
    when late data or a new detector moves its first day.
    """
    about = defaultdict(list)
    for old in known:
        about[old.kind, old.subject].append(old)
    by_id = {old.alert_id: old for old in known}
    found_by_id = {alert.alert_id: alert for alert in found}

    current: dict[str, Alert] = {}
    news = []
    # The known alerts that an open one carries on. Open ones go first, and so keep the ids.
    lasting: set[str] = set()
    for alert in sorted(found_by_id.values(), key=lambda alert: not alert.is_open):
        same = [
            old
            for old in about[alert.kind, alert.subject]
            if old.overlaps(alert) or old.alert_id == alert.alert_id
        ]
        free = (old for old in same if not (old.alert_id in found_by_id or old.alert_id in current))
        kept = by_id.get(alert.alert_id) or next(free, None)
        alert = replace(
            alert,
            alert_id=kept.alert_id if kept else alert.alert_id,
            raised_at=kept.raised_at if kept else now,
            announced_at=kept.announced_at if kept else None,
        )
        if alert.is_open:
            lasting.update(old.alert_id for old in same)
        if _is_news(alert, same, lasting, since):
            alert = replace(alert, announced_at=now)
            news.append(alert)
        current[alert.alert_id] = alert

    gone = [old for old in known if old.scope == scope and old.alert_id not in current]
    changed = [alert for id, alert in current.items() if alert != by_id.get(id)]
    return changed + [replace(old, is_open=False) for old in gone if old.is_open], news


def _is_news(alert: Alert, same: Sequence[Alert], lasting: set[str], since: date | None) -> bool:
    if were_open := {old.alert_id for old in same if old.is_open}:
        return alert.announce_end and not were_open & lasting
    if same and not alert.is_open:
        return False
    return alert.last_day >= since if since and alert.last_day else alert.is_open


def as_day(value: object) -> date | None:
    try:
        return None if value is None else date.fromisoformat(str(value)[:10])
    except ValueError:
        raise TidelineError(f"An alert's day is {value!r}, but must be a date.") from None


def one_line(value: object) -> str:
    """Text from the data can neither start a line of its own nor steer a terminal."""
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(value)).strip()
    return text if len(text) <= LONGEST_MESSAGE else text[: LONGEST_MESSAGE - 1] + "…"
