"""Watching the replicas that a delivery must not outrun."""

from typing import Protocol

from tideline.delivery.control import Control
from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.databases.mysql.replica import Replica
from tideline.delivery.settings import Settings
from tideline.delivery.urls import ServerUrl, Url, parse_url
from tideline.errors import TidelineError

# A replica that takes longer to answer counts as out of reach.
SILENCE_SECONDS = 10


class Follower(Protocol):
    def trouble(self, max_lag: float) -> str | None:
        """What is wrong with it, such as "has stopped"."""

    def close(self) -> None: ...


class Replicas:
    def __init__(self, target: Url, settings: Settings, control: Control) -> None:
        self._target, self._max_lag, self._control = target, settings.max_lag, control
        self._followers: dict[int, Follower] = {}
        self._urls = []
        is_postgres = isinstance(target, ServerUrl) and target.is_postgres
        for text in settings.replica_urls:
            url = parse_url(text, "TIDELINE_REPLICA_URLS")
            if not isinstance(url, ServerUrl) or url.is_postgres != is_postgres:
                scheme = "postgresql" if is_postgres else "mysql"
                raise TidelineError(f"The replicas of {target} must be {scheme}:// URLs.")
            self._urls.append(url)

    def close(self) -> None:
        while self._followers:
            self._followers.popitem()[1].close()

    def reason_to_wait(self) -> str | None:
        for number, url in enumerate(self._urls):
            try:
                if number not in self._followers:
                    self._followers[number] = self._follow(url)
                trouble = self._followers[number].trouble(self._max_lag)
            except OutOfTouch:
                self.close()
                trouble = "cannot be reached"
            if trouble:
                return f"the replica {url} {trouble}"
        return None

    def _follow(self, url: ServerUrl) -> Follower:
        if not url.is_postgres:
            return Replica(url, self._control, SILENCE_SECONDS)
        from tideline.delivery.databases.postgres.standby import Standby

        assert isinstance(self._target, ServerUrl)
        return Standby(url, self._target, self._control, SILENCE_SECONDS)
