"""Two settings of Python's that suit a dbt build."""

import gc
import sys
from pathlib import Path


def speed_up_dbt_command() -> None:
    """They last as long as the process, so a program that calls dbt is left alone."""
    if Path(sys.argv[0]).name != "dbt":
        return
    # dbt keeps its manifest to the end, so searching it for garbage only costs time.
    gc.freeze()
    # A thread that reads files would wait 5 ms for every chunk while dbt renders SQL.
    sys.setswitchinterval(0.0005)
