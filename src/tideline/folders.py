"""Where tideline reads its input and keeps its state."""

import os
from pathlib import Path


def data_folder() -> Path:
    """The folder that holds one subfolder of files for each source."""
    return Path(os.environ.get("TIDELINE_DATA", "data")).absolute()


def state_folder() -> Path:
    """The folder that holds the warehouse and everything else a build writes."""
    return Path(os.environ.get("TIDELINE_STATE", "state")).absolute()
