"""The installed package, away from the checkout."""

import os
import re
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import duckdb
import pytest
from support.project import ROOT

from tideline import release
from tideline.errors import TidelineError
from tideline.scaffold import create_project, upgrade_project

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd, ok=True):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
    done = subprocess.run(command, cwd=cwd, env=inherited, capture_output=True, text=True)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.slow
def test_a_plain_install_makes_a_project_that_builds(tmp_path):
    """With INSTALLER=pip, which takes minutes, pip installs the last commit by its git URL."""
    programs, folder = tmp_path / "venv/bin", tmp_path / "mine"
    install = [UV, "pip", "install", "--python", programs / "python"]
    run(UV, "venv", "--seed", "--python", sys.executable, "venv", cwd=tmp_path)
    if os.environ.get("INSTALLER") == "pip":
        run(programs / "pip", "install", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    else:
        run(UV, "build", "--python", sys.executable, "--out-dir", "dist", ROOT, cwd=tmp_path)
        run(*install, *tmp_path.glob("dist/*.whl"), cwd=tmp_path)
    run(programs / "tideline", "init", folder, cwd=tmp_path)
    # From here on, the package is the one that the project keeps for make to install.
    run(*install, "--no-deps", "--reinstall", *folder.glob(".tideline/*.whl"), cwd=folder)
    run(programs / "tideline", "sample", "data", "--rows", "200", cwd=folder)
    run(programs / "dbt", "build", "--profiles-dir", "profiles", cwd=folder)

    assert list(tmp_path.glob("venv/lib/*/site-packages/tideline/project/dbt_project.yml"))
    assert not (folder / "tests/python").exists()
    with duckdb.connect(folder / "state/published/marts.duckdb", read_only=True) as marts:
        assert marts.execute("select min(record_count) from ip_snapshots").fetchall() == [(200,)]


def test_make_replaces_an_environment_on_an_older_python(tmp_path):
    create_project(tmp_path)
    version = (tmp_path / ".python-version").read_text().strip()
    assert metadata("tideline")["Requires-Python"] == f">={version}"
    old = {"bin/python": b"#!/bin/sh\necho Python 3.11.2", "bin/uv": b"#!/bin/sh", ".main": b""}
    release.write(tmp_path / ".venv", old | {"pyvenv.cfg": b""})

    assert "make-venv .venv" in run("make", "--dry-run", "install", cwd=tmp_path)
    run("make", f".venv/.python-{version}", cwd=tmp_path)
    assert f"Python {version}." in run(".venv/bin/python", "--version", cwd=tmp_path)
    assert "main.lock" in run("make", "--dry-run", "install", cwd=tmp_path)

    refusal = run("scripts/make-venv", "other", "3.99", cwd=tmp_path, ok=False)
    assert "other needs Python 3.99" in refusal


def test_a_new_project_has_the_targets_and_pages_that_the_docs_name(tmp_path):
    create_project(tmp_path)
    pages = [tmp_path / "README.md", tmp_path / "examples/daily.yml", *tmp_path.glob("docs/*.md")]
    text = "".join(page.read_text() for page in pages)
    named = set(re.findall(r"(?m)(?:^|`|run: |\|\| )make ([a-z][a-z0-9-]+)", text))
    targets = [name for name in named if not name.startswith(("bench", "test"))]
    assert len(targets) > 5
    planned = subprocess.check_output(["make", "--dry-run", *targets], cwd=tmp_path, text=True)
    used = re.findall(r"(?<!\S)(?:\.tideline|requirements|scripts|serving|superset)/\w\S*", planned)
    links = re.findall(r"\]\(([\w./-]+)", pages[0].read_text())
    assert any(name.endswith(".whl") for name in used)
    assert [name for name in used + links if not (tmp_path / name).exists()] == []


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "selectors.yml").write_text("mine")
    with pytest.raises(TidelineError, match=r"selectors\.yml exists already"):
        create_project(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_upgrade_keeps_edits_follows_moves_and_shows_conflicts(tmp_path, monkeypatch):
    lines = "".join(f"line {number}\n" for number in range(20))
    old = {name: f"{name}\n{lines}" for name in ("plain", "edited", "clash", "gone", "dropped")}
    old |= {"moved": "select 1\n" * 9 + "end\n", "gone_edited": "x\n", "README.md": "# tideline\n"}
    new = {name: old[name].replace("line 19", "theirs") for name in old if "gone" not in name}
    new |= {"models/moved": new.pop("moved"), "added": "new\n", "README.md": "# tideline\nMore.\n"}

    def release_is(files):
        monkeypatch.setattr(release, "current", lambda: {n: t.encode() for n, t in files.items()})

    def edit(name, before, after):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(before, after))

    (tmp_path / "README.md").write_text("# Our shop\n")
    release_is(old)
    create_project(tmp_path)
    edit("edited", "line 0", "mine")
    edit("clash", "line 19", "mine")
    edit("moved", "end", "mine")
    edit("gone_edited", "x", "mine")
    (tmp_path / "dropped").unlink()
    (tmp_path / "own").write_text("mine\n")

    release_is(new)
    assert set(upgrade_project(tmp_path).conflicts) == {"clash", "gone_edited"}
    files = (path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".whl")
    assert {str(path.relative_to(tmp_path)): path.read_text() for path in files} == {
        "plain": new["plain"],
        "added": "new\n",
        "edited": new["edited"].replace("line 0", "mine"),
        "clash": new["clash"].replace(
            "theirs", "<<<<<<< HEAD\nmine\n=======\ntheirs\n>>>>>>> tideline"
        ),
        "models/moved": old["moved"].replace("end", "mine"),
        "gone_edited": "mine\n",
        "own": "mine\n",
        "README.md": "# Our shop\n",
    }
    assert str(upgrade_project(tmp_path)) == "The project is up to date."


def test_a_project_of_the_last_release_upgrades_to_a_new_one(tmp_path):
    checkout, old, new = (tmp_path / name for name in ("checkout", "old", "new"))
    checkout.mkdir()
    subprocess.run(f"git archive 2fc3320 | tar -xC {checkout}", shell=True, cwd=ROOT, check=True)
    init = f"import tideline.scaffold as s, pathlib; s.create_project(pathlib.Path({str(old)!r}))"
    subprocess.run([sys.executable, "-c", init], cwd=checkout / "src", check=True)
    create_project(new)
    for folder in (old, new):
        settings = folder / "dbt_project.yml"
        settings.write_text(settings.read_text().replace("channel: nightly", "channel: beta"))

    assert upgrade_project(old).conflicts == {}
    old_files, new_files = (
        {
            path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*")
            if path.is_file()
        }
        for folder in (old, new)
    )
    assert [
        name for name in old_files | new_files if old_files.get(name) != new_files.get(name)
    ] == []


def test_an_upgrade_leaves_someone_elses_project_alone(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("name: shop\n")
    with pytest.raises(TidelineError, match=r"is no project that tideline init made.*2fc3320"):
        upgrade_project(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["dbt_project.yml"]
