"""`tideline init`: a copy of the dbt project, for those who installed the package."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from tideline.errors import TidelineError

FILES = (
    ".dbtignore",
    ".gitignore",
    "dbt_project.yml",
    "selectors.yml",
    "requirements/serving.lock",
    "requirements/superset.lock",
)
FOLDERS = (
    "analyses",
    "macros",
    "models",
    "profiles",
    "project_macros",
    "seeds",
    "serving",
    "superset",
    "tests",
)
# What tools leave in those folders, and the tests of the Python code.
LEFT_OUT = ("__pycache__", "dbt_packages", "logs", "python", "target")


def project_files(root: Path) -> Iterator[Path]:
    """The files that make up the dbt project in `root`, relative to it."""
    yield from map(Path, FILES)
    for folder in FOLDERS:
        for parent, folders, names in os.walk(root / folder):
            folders[:] = [name for name in folders if name not in LEFT_OUT and name[0] != "."]
            yield from (Path(parent, name).relative_to(root) for name in names if name[0] != ".")


def create_project(folder: Path) -> None:
    packaged = Path(__file__).with_name("project")
    root = packaged if packaged.is_dir() else Path(__file__).parents[2]  # an editable install
    names = sorted(project_files(root))
    # A new repository often has a .gitignore already, and keeps it.
    if (folder / ".gitignore").exists():
        names.remove(Path(".gitignore"))
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise TidelineError(
            f"{folder / taken[0]} exists already. Nothing was written. Choose another folder."
        )
    try:
        (folder / "data").mkdir(parents=True, exist_ok=True)
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(root / name, folder / name)
    except OSError as error:
        raise TidelineError(f"{error.filename} cannot be written: {error.strerror}.") from None
