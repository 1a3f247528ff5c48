"""Watching the replicas that a delivery must not outrun."""

from tideline.delivery.control import Control
from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.databases.mysql_session import Session
from tideline.delivery.settings import Settings
from tideline.delivery.urls import ServerUrl, parse_url
from tideline.errors import TidelineError

# A replica that takes longer to answer counts as out of reach.
SILENCE_SECONDS = 10


class Replicas:
    def __init__(self, settings: Settings, control: Control) -> None:
        self._max_lag, self._control = settings.max_lag, control
        self._sessions: dict[int, Session] = {}
        self._urls = []
        for text in settings.replica_urls:
            url = parse_url(text, "TIDELINE_REPLICA_URLS")
            if not isinstance(url, ServerUrl):
                raise TidelineError("TIDELINE_REPLICA_URLS takes mysql:// URLs only.")
            self._urls.append(url)

    def close(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].close()

    def reason_to_wait(self) -> str | None:
        for number, url in enumerate(self._urls):
            try:
                if number not in self._sessions:
                    self._sessions[number] = Session(url, self._control, SILENCE_SECONDS)
                session = self._sessions[number]
                every = "all replicas" if session.is_mariadb else "replica"
                channels = session.records(f"show {every} status")
            except OutOfTouch:
                self.close()
                return f"the replica {url} cannot be reached"
            if not channels:
                raise TidelineError(f"{url} is in TIDELINE_REPLICA_URLS, but is not a replica.")
            for channel in channels:
                lag = channel.get("seconds_behind_master") or channel.get("seconds_behind_source")
                if lag is None:
                    return f"the replica {url} has stopped"
                if int(lag) > self._max_lag:
                    return f"the replica {url} is {lag} s behind"
        return None
