"""The dbt project that a release brings, and the wheel in which a copy of it keeps that release.

`make` installs that wheel, so the plugin always fits the macros. An upgrade merges from the
project that is inside it.
"""

import base64
import hashlib
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path

from tideline.errors import TidelineError

FILES = (
    *(".dbtignore", ".gitignore", ".python-version", "CHANGELOG.md", "Makefile"),
    *("dbt_project.yml", "selectors.yml", "examples/daily.yml"),
    *("scripts/install-java", "scripts/install-packages", "scripts/make-venv"),
    *(f"requirements/{name}.lock" for name in ("main", "s3", "serving", "spark", "superset")),
    "requirements/superset.in",
)
FOLDERS = (
    *("analyses", "docs", "macros", "models", "profiles", "project_macros", "seeds", "serving"),
    *("superset", "tests"),
)
# What tools leave in those folders, and the tests of the Python code.
LEFT_OUT = ("__pycache__", "dbt_packages", "logs", "python", "target")
# The Makefile goes on from here with targets that need the package's source.
DEVELOPMENT = b"\n# Development"

PACKAGE = Path(__file__).parent
IN_WHEEL = "tideline/project/"
RELEASE = ".tideline"

type Files = Mapping[str, bytes]


def project_files(root: Path) -> dict[str, Path]:
    """The files of a new project, by their names in it, and where the checkout `root` has them."""
    names = [*FILES, *(name for folder in FOLDERS for name in _names_under(root, folder))]
    return {name: root / name for name in names} | {"README.md": root / "examples/README.md"}


def current() -> Files:
    """The project that this package brings."""
    if (packaged := PACKAGE / "project").is_dir():
        files = read(packaged, [*FILES, *_names_under(packaged, ".")])
    else:  # an editable install
        files = {
            name: path.read_bytes() for name, path in project_files(PACKAGE.parents[1]).items()
        }
    return files | {"Makefile": files["Makefile"].partition(DEVELOPMENT)[0]}


def of_project(folder: Path) -> Files:
    """The project as its release had it, before anyone edited it."""
    for path in (folder / RELEASE).glob("*.whl"):
        try:
            with zipfile.ZipFile(path) as wheel:
                names = (name for name in wheel.namelist() if name.startswith(IN_WHEEL))
                return {name.removeprefix(IN_WHEEL): wheel.read(name) for name in names}
        except zipfile.BadZipFile:
            raise TidelineError(f"{path} is damaged. Restore it, then upgrade again.") from None

    if (folder / "src/tideline").exists():
        raise TidelineError(f"{folder} is a checkout of tideline. Upgrade it with git pull.")
    raise TidelineError(
        f"{folder} is no project that tideline init made, or has no folder {RELEASE}/. Nothing was"
        " written. Restore that folder. If the project never had one, first run tideline upgrade"
        " with tideline's commit 2fc3320 installed."
    )


def write_wheel(folder: Path, project: Files) -> None:
    """This package, packed again: pip keeps no wheel of what it has installed."""
    installed = metadata.distribution("tideline")
    stem = f"tideline-{installed.version}"
    code = [
        name
        for package in ("tideline", "dbt/adapters/tideline_spark")
        for name in _names_under(PACKAGE.parent, package)
        if not name.startswith(IN_WHEEL)
    ]
    about = {name: installed.read_text(name) or "" for name in ("METADATA", "entry_points.txt")}
    about["WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files = {
        **read(PACKAGE.parent, code),
        **{IN_WHEEL + name: content for name, content in project.items()},
        **{f"{stem}.dist-info/{name}": text.encode() for name, text in about.items()},
    }
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(text)},{len(text)}\n" for name, text in sorted(files.items())]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()

    (folder / RELEASE).mkdir(exist_ok=True)
    draft, path = folder / RELEASE / "unfinished", folder / RELEASE / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(draft, "w") as wheel:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # It has no date, so equal releases are equal files.
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    draft.replace(path)
    for other in set(path.parent.glob("*.whl")) - {path}:
        other.unlink()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _names_under(root: Path, folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(root / folder):
        folders[:] = [name for name in folders if name not in LEFT_OUT and name[0] != "."]
        for name in names:
            if name[0] != ".":
                yield Path(parent, name).relative_to(root).as_posix()


def read(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if content.startswith(b"#!"):
            path.chmod(path.stat().st_mode | 0o111)
