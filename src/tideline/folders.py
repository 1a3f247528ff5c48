"""Where tideline reads its input and keeps its state."""

import os
from pathlib import Path


def data_folder() -> Path:
    """The folder that holds one subfolder of files for each source."""
    return Path(os.environ.get("TIDELINE_DATA", "data")).absolute()


def data_url() -> str | None:
    """The URL that stands in for that folder, if there is one. It may hold a password."""
    place = os.environ.get("TIDELINE_DATA", "")
    return place.strip() if "://" in place else None


def state_folder() -> Path:
    """The folder that holds the warehouse and everything else a build writes."""
    return Path(os.environ.get("TIDELINE_STATE", "state")).absolute()
