"""How far a replica of MariaDB or MySQL is behind."""

from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.errors import TidelineError


class MySqlReplica(MySqlSession):
    def trouble(self, max_lag: float) -> str | None:
        channels = self.records(f"show {'all replicas' if self.is_mariadb else 'replica'} status")
        if not channels:
            raise TidelineError(f"{self.url} is in TIDELINE_REPLICA_URLS, but is not a replica.")
        for channel in channels:
            lag = channel.get("seconds_behind_master") or channel.get("seconds_behind_source")
            if lag is None:
                return "has stopped"
            if int(lag) > max_lag:
                return f"is {lag} s behind"
        return None
