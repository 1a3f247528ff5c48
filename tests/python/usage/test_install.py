"""The installed package, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from support.project import ROOT

from tideline.errors import TidelineError
from tideline.scaffold import create_project


def test_the_wheel_makes_a_project_that_builds(tmp_path):
    site, folder = tmp_path / "site", tmp_path / "mine"
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}

    def run(*command, cwd=tmp_path):
        environment = inherited | {"PYTHONPATH": str(site)}
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    uv, dbt = (Path(sys.executable).with_name(name) for name in ("uv", "dbt"))
    run(uv, "build", "--python", sys.executable, "--out-dir", "dist", ROOT)
    [wheel] = tmp_path.glob("dist/*.whl")
    run(uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site, wheel)
    run(site / "bin/tideline", "init", folder)
    run(site / "bin/tideline", "sample", "data", "--rows", "200", cwd=folder)
    run(dbt, "build", "--profiles-dir", "profiles", cwd=folder)

    assert (site / "tideline/project/dbt_project.yml").exists()
    assert not (folder / "tests/python").exists()
    with duckdb.connect(folder / "state/published/marts.duckdb", read_only=True) as marts:
        assert marts.execute("select min(record_count) from ip_snapshots").fetchall() == [(200,)]


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "selectors.yml").write_text("mine")
    with pytest.raises(TidelineError, match=r"selectors\.yml exists already"):
        create_project(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
