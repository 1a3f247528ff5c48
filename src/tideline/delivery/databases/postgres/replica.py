"""How far a standby of PostgreSQL is behind.

A standby cannot tell: one that is cut off has replayed all that it knows of. So its position is
compared with those that the primary had, and when. No two clocks have to agree.
"""

import math
import time
from collections import deque
from contextlib import ExitStack, closing
from dataclasses import replace

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Unready
from tideline.delivery.databases.postgres.session import PostgresSession
from tideline.delivery.urls import ServerUrl
from tideline.errors import TidelineError

STANDBY = """
    select
        pg_last_wal_replay_lsn() - '0/0',
        pg_is_wal_replay_paused() or not exists (select from pg_stat_wal_receiver)
    where pg_is_in_recovery()
"""
PRIMARY = "select pg_current_wal_flush_lsn() - '0/0' where not pg_is_in_recovery()"


class Standby:
    def __init__(
        self, url: ServerUrl, primary: ServerUrl, control: Control, timeout: float
    ) -> None:
        url = replace(url, database=url.database or primary.database)
        with ExitStack() as opened:
            self._standby, self._primary = (
                opened.enter_context(closing(PostgresSession(one, control, timeout)))
                for one in (url, primary)
            )
            clusters = {
                session.query("select system_identifier from pg_control_system()")[0][0]
                for session in (self._standby, self._primary)
            }
            if len(clusters) > 1:
                raise self._no_replica()
            self._opened = opened.pop_all()
        # The primary's positions that are yet to be replayed, each with when it was first seen.
        self._waiting: deque[tuple[int, float]] = deque()
        self._has_looked = False

    def close(self) -> None:
        self._opened.close()

    def trouble(self, max_lag: float) -> str | None:
        if not (found := self._primary.query(PRIMARY)):
            raise Unready(f"{self._primary.url} is a standby itself.")
        # Nothing tells how long ago the first position was reached.
        self._waiting.append((found[0][0], time.monotonic() if self._has_looked else -math.inf))
        self._has_looked = True
        if not (found := self._standby.query(STANDBY)):
            raise self._no_replica()
        [(replayed, has_stopped)] = found
        while self._waiting and self._waiting[0][0] <= replayed:
            self._waiting.popleft()
        lag = time.monotonic() - self._waiting[0][1] if self._waiting else 0
        if has_stopped:
            return "has stopped"
        if lag > max_lag:
            return "is behind" if math.isinf(lag) else f"is {math.ceil(lag)} s behind"
        return None

    def _no_replica(self) -> TidelineError:
        return TidelineError(
            f"{self._standby.url} is in TIDELINE_REPLICA_URLS, but is not a replica of"
            f" {self._primary.url}."
        )
