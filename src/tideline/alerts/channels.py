"""Sending through Apprise. The URLs are secrets: none is stored, logged or put in a message."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from tideline.alerts.log import Notice
from tideline.alerts.news import Alert

VARIABLE = "TIDELINE_NOTIFY"
# More alerts of one kind than this go out as one notice.
SINGLE_NOTICES = 10
LISTED = 50
# After so many refusals in a row, a channel may be down.
FAILURES = 3
# A notice that is too long for a channel is split, into about so many messages at most.
PARTS = 5
CUT = "… This was cut short. tideline status and the mart alerts have the rest."
# Apprise escapes markup, but a chat rings everyone that plain text names. Programs and mail do not.
MENTION = re.compile(r"(?<!\w)@(?=[\w!&])")
VERBATIM = ("json", "form", "xml", "mailto")
# These chats render Markdown in what Apprise takes for plain text.
RENDER_MARKDOWN = ("discord", "fluxer", "guilded", "mmost", "nctalk")
MARKDOWN = re.compile(r"(?m)[\\*_~`\[\]<>|#&$]|^[-+=]|(?<=\d)[.)](?= )")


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
        self._refused: set[Notice] = set()
        self._is_down = False
        self._is_verbatim = url.lower().startswith(VERBATIM)
        self._renders_markdown, self._longest = False, 0
        self._apprise = apprise.Apprise()
        if self._apprise.add(url):
            service: Any = self._apprise[0]
            self._renders_markdown = (
                service.url(privacy=True).startswith(RENDER_MARKDOWN)
                and service.resolve_format("text") == apprise.NotifyFormat.TEXT
            )
            if service.overflow_mode == apprise.OverflowMode.UPSTREAM:
                service.overflow_mode = apprise.OverflowMode.SPLIT
                self._longest = PARTS * service.body_maxlen

    def send_all(self, notices: Mapping[int, Notice]) -> Iterator[int]:
        """Send them in order, and give the number of each that the channel takes."""
        waiting = [number for number in notices if notices[number] not in self._refused]
        failures, is_up = 0, False
        while waiting and not self._is_down:
            # Those refusals may be the notices' fault. The newest one shows whether they are.
            is_last_try = failures >= FAILURES and not is_up
            number = waiting.pop(-1 if is_last_try else 0)
            if self.send(notices[number]):
                failures, is_up = 0, is_up or is_last_try
                yield number
            else:
                failures, self._is_down = failures + 1, is_last_try

    def send(self, notice: Notice) -> bool:
        body, title = self._as_text(notice.body), self._as_text(notice.title)
        if len(body) > self._longest > 0:
            body = body[: self._longest - len(CUT)] + CUT
        if self._apprise.notify(body, title, notice.tone, body_format="text"):
            return True
        if not self._refused:
            cause = "did not take it" if self._apprise else "is no URL that Apprise can use"
            self._complain(
                f"An alert was not sent: {self._name} {cause}. The next build tries again."
                " To see why, run apprise -vv -b test with that URL."
            )
        self._refused.add(notice)
        return False

    def _as_text(self, text: str) -> str:
        if not self._is_verbatim:
            text = MENTION.sub("@\N{ZERO WIDTH SPACE}", text)
        return MARKDOWN.sub(r"\\\g<0>", text) if self._renders_markdown else text


def channels(complain: Callable[[str], None]) -> list[Channel]:
    from apprise.utils.parse import parse_urls  # Importing Apprise is too slow for a quiet day.

    urls = dict.fromkeys(parse_urls(os.environ.get(VARIABLE, "")))  # type: ignore[no-untyped-call]
    return [Channel(url, position, complain) for position, url in enumerate(urls, start=1)]
