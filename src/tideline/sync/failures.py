"""A note of each `sync --status` that failed, since a refused run leaves its status row alone."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from tideline.delivery.guard.notes import Note
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.urls import Url
from tideline.errors import TidelineError
from tideline.folders import state_folder

FOLDER = "failed_syncs"


class Failure(NamedTuple):
    # The database's address, and the table or the patterns of --tables.
    target: str
    table: str
    started_at: datetime
    ended_at: datetime


@contextmanager
def noting_failure(target: Url, table: str) -> Iterator[None]:
    """The note stays until the same sync ends without an error."""
    note, started_at = Note(FOLDER, target, table), now()
    try:
        yield
    except TidelineError:
        note.write(json.dumps(Failure(str(target), table, started_at, now()), default=str))
        raise
    note.delete()


def failures() -> list[Failure]:
    saved = (json.loads(path.read_text()) for path in sorted(state_folder().glob(f"{FOLDER}/*")))
    return [
        Failure(target, table, *map(datetime.fromisoformat, times))
        for target, table, *times in saved
    ]
