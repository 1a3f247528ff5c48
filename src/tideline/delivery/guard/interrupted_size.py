"""A note that a keyless table has swollen in mid-delivery.

Its new rows all arrive before the old ones go. If the run ends in between, the table is too large,
and nothing in it tells the next run's removal guard why. Losing the note costs one confirmation.
"""

import hashlib
from contextlib import suppress

from tideline.delivery.urls import Url
from tideline.folders import state_folder


class InterruptedSize:
    def __init__(self, url: Url, table: str) -> None:
        name = hashlib.sha256(f"{url}/{table}".encode()).hexdigest()[:32]
        self._path = state_folder() / "unfinished" / name

    def true_size(self) -> int | None:
        """The row count that an unfinished delivery was heading for."""
        with suppress(OSError, ValueError):
            return int(self._path.read_text())
        return None

    def note(self, true_size: int) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(str(true_size))

    def forget(self) -> None:
        with suppress(OSError):
            self._path.unlink()
