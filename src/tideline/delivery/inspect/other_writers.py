"""Whether anyone else has written to a table since its last delivery, as far as its server shows.

A hash in a row cannot show an edit by hand. So the state folder keeps what the server should say
about each large table if nobody writes to it, and which rows are next to be compared in full.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.databases.base.catalog import Writes
from tideline.delivery.request import Counts
from tideline.folders import state_folder

# How long to wait for a server that counts in whole seconds, and how often to ask it.
SETTLING_SECONDS = [0.1] * 11


@dataclass(frozen=True)
class Note:
    writes: Writes | None = None
    # How many slices of the table have been compared in every column.
    slices_done: int = 0


class OtherWriters:
    """Make it before the tables are read, so that a write during the run shows in the next."""

    def __init__(
        self, database: Database, tables: Iterable[str], counts: Mapping[str, Counts]
    ) -> None:
        self._database, self._counts = database, counts
        self._before = {table: database.catalog.writes(table) for table in tables}
        self._written_before = {table: counts[table].written for table in self._before}

    def reason_to_doubt(self, table: str) -> str | None:
        now, expected = self._before[table], self._read(table).writes
        if now is None or now == expected:
            return None
        if expected is None:
            return "the state folder has no note of its last delivery"
        return "the server does not show that only tideline has written to it"

    def slices_done(self, table: str) -> int:
        return self._read(table).slices_done

    def save(self, table: str, slices_compared: int, control: Control) -> None:
        """Call it after the run's last write. If it fails, the next run compares every row."""
        if table in self._before:
            note = Note(self._expected(table, control), self.slices_done(table) + slices_compared)
            with suppress(OSError):
                self._path(table).parent.mkdir(parents=True, exist_ok=True)
                self._path(table).write_text(json.dumps(asdict(note)))

    def _expected(self, table: str, control: Control) -> Writes | None:
        before, catalog = self._before[table], self._database.catalog
        written = self._counts[table].written - self._written_before[table]
        if before and before.is_settled and not written:
            return before
        writes = catalog.writes(table)
        if writes and writes.row_count is not None:
            # The server's count lags, and may hold others' rows. Ours is known.
            earlier = before or replace(writes, row_count=0)
            return replace(earlier, row_count=(earlier.row_count or 0) + written)
        for seconds in SETTLING_SECONDS:
            if writes is None or writes.is_settled:
                return writes
            control.sleep(seconds)
            writes = catalog.writes(table)
        return None

    def _read(self, table: str) -> Note:
        try:
            stored = json.loads(self._path(table).read_text())
        except OSError, ValueError:
            return Note()
        return Note(stored["writes"] and Writes(**stored["writes"]), stored["slices_done"])

    def _path(self, table: str) -> Path:
        name = hashlib.sha256(f"{self._database.url} {table}".encode()).hexdigest()[:32]
        return state_folder() / "last_writes" / f"{name}.json"
