"""Runs the pageview models through the real dbt command."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def build(data, state, command=("build", "--select", "+outage_alarms")):
    dbt = Path(sys.executable).with_name("dbt")
    result = subprocess.run(
        [dbt, *command, "--profiles-dir", "profiles"],
        cwd=ROOT,
        env={**os.environ, "TIDELINE_DATA": str(data), "TIDELINE_STATE": str(state)},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    return result.stdout
