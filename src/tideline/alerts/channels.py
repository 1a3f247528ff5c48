"""Sending through Apprise. The URLs are secrets: none is stored, logged or put in a message."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Sequence
from itertools import groupby

from tideline.alerts.log import Notice
from tideline.alerts.news import Alert

VARIABLE = "TIDELINE_NOTIFY"
# More alerts of one kind than this go out as one notice.
SINGLE_NOTICES = 10
LISTED = 50
# One refusal may be the notice's fault, and must not hold up those behind it.
FAILURES = 3
# Apprise escapes markup, but a chat rings everyone that plain text names. Programs and mail do not.
MENTION = re.compile(r"(?<!\w)@(?=[\w!&])")
VERBATIM = ("json", "form", "xml", "mailto")


def is_wanted() -> bool:
    return bool(os.environ.get(VARIABLE, "").strip())


def listed(alerts: Sequence[Alert]) -> list[str]:
    more = len(alerts) - LISTED
    rest = [f"There are {more} more. The mart alerts has them all."] if more > 0 else []
    return [alert.message for alert in alerts[:LISTED]] + rest


def notice(alerts: Sequence[Alert]) -> Notice:
    first = alerts[0]
    is_over = all(alert.announce_end and not alert.is_open for alert in alerts)
    is_grave = any(alert.severity == "error" for alert in alerts)
    return Notice(
        title=f"tideline: {first.kind.replace('_', ' ')}{' ended' * is_over}",
        body="\n".join(listed(alerts)),
        tone="success" if is_over else "failure" if is_grave else "warning",
    )


def notices(alerts: Sequence[Alert]) -> list[Notice]:
    kinds = [list(same) for _, same in groupby(sorted(alerts, key=_kind), _kind)]
    return [
        notice(together)
        for same in kinds
        for together in ([same] if len(same) > SINGLE_NOTICES else [[one] for one in same])
    ]


def _kind(alert: Alert) -> str:
    return alert.kind


class Channel:
    """One of the URLs, for the length of one build."""

    def __init__(self, url: str, position: int, complain: Callable[[str], None]) -> None:
        import apprise

        # Their accounts of a failure may quote the URL.
        for name in ("apprise", "urllib3"):
            logging.getLogger(name).propagate = False

        # Short, so that it tells channels apart and is of no use for guessing a URL.
        self.key = hashlib.sha256(url.encode()).hexdigest()[:8]
        self._name = f"URL {position} of {VARIABLE}"
        self._complain = complain
        self._failures = 0
        self._is_verbatim = url.lower().startswith(VERBATIM)
        self._apprise = apprise.Apprise()
        self._apprise.add(url)

    def send(self, notice: Notice) -> bool:
        if self._failures >= FAILURES:
            return False
        body = (
            notice.body if self._is_verbatim else MENTION.sub("@\N{ZERO WIDTH SPACE}", notice.body)
        )
        if self._apprise.notify(body, notice.title, notice.tone, body_format="text"):
            return True
        self._failures += 1
        if self._failures == 1:
            cause = "did not take it" if self._apprise else "is no URL that Apprise can use"
            self._complain(
                f"An alert was not sent: {self._name} {cause}. The next build tries again."
                " To see why, run apprise -vv -b test with that URL."
            )
        return False


def channels(complain: Callable[[str], None]) -> list[Channel]:
    from apprise.utils.parse import parse_urls  # Importing Apprise is too slow for a quiet day.

    urls = dict.fromkeys(parse_urls(os.environ.get(VARIABLE, "")))  # type: ignore[no-untyped-call]
    return [Channel(url, position, complain) for position, url in enumerate(urls, start=1)]
