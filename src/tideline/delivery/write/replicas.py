"""Watching the replicas that a delivery must not outrun."""

from tideline.delivery.control import Control
from tideline.delivery.databases import connect_replica
from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.databases.base.session import Replica
from tideline.delivery.settings import Settings
from tideline.delivery.urls import ServerUrl, Url, parse_url
from tideline.errors import TidelineError

# A replica that takes longer to answer counts as out of reach.
SILENCE_SECONDS = 10


class Replicas:
    def __init__(self, target: Url, settings: Settings, control: Control) -> None:
        self._target, self._max_lag, self._control = target, settings.max_lag, control
        self._connected: dict[int, Replica] = {}
        self._urls = []
        is_postgres = isinstance(target, ServerUrl) and target.is_postgres
        for text in settings.replica_urls:
            url = parse_url(text, "TIDELINE_REPLICA_URLS")
            if not isinstance(url, ServerUrl) or url.is_postgres != is_postgres:
                scheme = "postgresql" if is_postgres else "mysql"
                raise TidelineError(f"The replicas of {target} must be {scheme}:// URLs.")
            self._urls.append(url)

    def close(self) -> None:
        while self._connected:
            self._connected.popitem()[1].close()

    def reason_to_wait(self) -> str | None:
        for number, url in enumerate(self._urls):
            try:
                if number not in self._connected:
                    self._connected[number] = connect_replica(
                        url, self._target, self._control, SILENCE_SECONDS
                    )
                trouble = self._connected[number].trouble(self._max_lag)
            except OutOfTouch:
                self.close()
                trouble = "cannot be reached"
            if trouble:
                return f"the replica {url} {trouble}"
        return None
