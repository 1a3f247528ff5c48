"""What the next run's guards must know of a table that has no status row to say it."""

import hashlib
import os
from contextlib import suppress

from tideline.delivery.urls import Url
from tideline.folders import state_folder

# The rows that an unfinished run was heading for. It may have added its new rows and not yet
# removed the old ones, which would look like a source that has shrunk.
UNFINISHED = "unfinished"
# The date of the data last sent, where the user may not write status rows.
DATES = "delivered_dates"


class Note:
    """A small file in the state folder, on one topic and table."""

    def __init__(self, topic: str, url: Url, table: str) -> None:
        name = hashlib.sha256(f"{url}/{table}".encode()).hexdigest()[:32]
        self._path = state_folder() / topic / name

    def read(self) -> str | None:
        with suppress(OSError):
            return self._path.read_text()
        return None

    def write(self, value: object) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(str(value))

    def delete(self) -> None:
        """Empty folders go too, so that a sync leaves no state folder behind."""
        with suppress(OSError):
            self._path.unlink()
            self._path.parent.rmdir()
            if "TIDELINE_STATE" not in os.environ:
                state_folder().rmdir()
