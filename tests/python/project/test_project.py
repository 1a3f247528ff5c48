"""The project as a whole, built once on the sample data."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.project import ROOT

TIDELINE = Path(sys.executable).with_name("tideline")


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project(keeps_artifacts=True)
    subprocess.run([TIDELINE, "sample", project.data, "--rows", "2000"], check=True)
    project.dbt("build", vars={"unit_tests": True})
    return project


def test_the_unit_tests_pass(built):
    results = json.loads((built.folder / "target/run_results.json").read_text())["results"]
    assert {r["status"] for r in results if r["unique_id"].startswith("unit_test")} == {"pass"}


def test_the_sample_has_the_churn_of_the_real_feed_and_is_delivered(built):
    day = built.records("select * from marts.ip_snapshots order by snapshot_date")[1]
    assert (day["removed"], day["inserted"]) == (180, 194)
    assert day["updated"] == pytest.approx(450, rel=0.15)
    with closing(sqlite3.connect(built.state / "serving.sqlite")) as serving:
        served = serving.execute("select ip, record_hash from ip_records").fetchall()
    assert sorted(served) == sorted(built.query("select ip, record_hash from marts.ip_records"))


def test_a_sample_never_joins_real_files(project):
    project.write("telemetry/pings.json", "{}")
    done = subprocess.run([TIDELINE, "sample", project.data], capture_output=True, text=True)
    assert done.returncode == 1
    assert "telemetry already has files" in done.stderr
    assert not (project.data / "ip_feed").exists()


@pytest.mark.slow
def test_make_run_leaves_a_configured_server_alone(tmp_path, mariadb):
    for entry in ROOT.iterdir():
        if entry.name not in ("demo", "target", "logs", "state", "data"):
            (tmp_path / entry.name).symlink_to(entry)
    settings = [f"TIDELINE_SERVING_URL={mariadb.url}", f"TIDELINE_STATE={tmp_path}/real"]
    done = subprocess.run(
        ["env", *settings, "make", "--old-file=.venv/.main", "run"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2024-06-04" in done.stdout.split("Done. PASS")[1]
    assert (tmp_path / "demo/state/serving.sqlite").exists()
    assert mariadb.query("show tables") == []
    assert not (tmp_path / "real").exists()
