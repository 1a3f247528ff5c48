"""`tideline init` and `tideline upgrade`: a copy of the dbt project, kept up to date."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tideline import release
from tideline.errors import TidelineError
from tideline.release import Files, read, write

# A repository often has its own, and keeps them.
COMMON = (".gitignore", ".python-version", "Makefile", "README.md")


@dataclass(frozen=True)
class Upgrade:
    changed: list[str]
    # For each file that needs a person, what happened to it.
    conflicts: dict[str, str]

    def __str__(self) -> str:
        if not (self.changed or self.conflicts):
            return "The project is up to date."
        lines = [f"Conflict in {name}: {what}" for name, what in sorted(self.conflicts.items())]
        lines.append(
            f"Changed {len(self.changed)} files. Read CHANGELOG.md, then run make install."
        )
        return "\n".join(lines)


def create_project(folder: Path) -> None:
    project = release.current()
    files = {
        name: content
        for name, content in sorted(project.items())
        if not (name in COMMON and (folder / name).exists())
    }
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise TidelineError(
            f"{folder / taken[0]} exists already. Nothing was written. Choose another folder, or"
            " run tideline upgrade if this is a project of tideline's."
        )
    try:
        (folder / "data").mkdir(parents=True, exist_ok=True)
        write(folder, files)
        release.write_wheel(folder, project)
    except OSError as error:
        raise TidelineError(f"{error.filename} cannot be written: {error.strerror}.") from None


def upgrade_project(folder: Path) -> Upgrade:
    """Merge what has changed since the project's release. Only tideline's own files are touched."""
    try:
        new, old = release.current(), release.of_project(folder)
        yours = read(folder, {*old, *new})
        for name in COMMON:
            if name in yours and not _stems_from(yours[name], old.get(name, b"")):
                old, new = {**old, name: yours[name]}, {**new, name: yours[name]}
        merged, conflicts = _merge(old, yours, new)
        changed = sorted(name for name in {*yours, *merged} if yours.get(name) != merged.get(name))
        write(folder, {name: merged[name] for name in changed if name in merged})
        for name in set(changed) - set(merged):
            (folder / name).unlink()
        release.write_wheel(folder, release.current())
    except OSError as error:
        raise TidelineError(
            f"{error.filename}: {error.strerror}. Mend that, then run tideline upgrade again."
        ) from None
    return Upgrade(changed, conflicts)


def _stems_from(content: bytes, original: bytes) -> bool:
    lines = set(original.splitlines())
    return 2 * len(lines & set(content.splitlines())) > len(lines)


def _merge(old: Files, yours: Files, new: Files) -> tuple[Files, dict[str, str]]:
    """By git, in a repository of its own. Git also follows an edited file that has moved."""
    if not shutil.which("git"):
        raise TidelineError("tideline upgrade merges with git. Install git, then run it again.")
    environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["user.name=tideline", "user.email=", "core.autocrlf=input", "gc.auto=0"]
    settings += ["merge.directoryRenames=false"]

    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)

        def git(*arguments: str, may_fail: bool = False) -> str:
            command = ["git", *(part for one in settings for part in ("-c", one)), *arguments]
            done = subprocess.run(command, cwd=work, env=environment, capture_output=True)
            if done.returncode > may_fail:
                raise TidelineError(f"git failed, and nothing was written: {done.stderr.decode()}")
            return done.stdout.decode()

        git("init")
        for branch, files in {"old": old, "tideline": new, "yours": yours}.items():
            git("checkout", "-b", branch, *([] if branch == "old" else ["old"]))
            git("rm", "-r", "--ignore-unmatch", ".")
            write(work, files)
            git("add", "--force", ".")
            git("commit", "--allow-empty", "--message", branch)
        git("merge", "--no-edit", "tideline", may_fail=True)

        conflicts = {}
        for entry in filter(None, git("status", "--porcelain", "--no-renames", "-z").split("\0")):
            state, name = entry[:2], entry[3:]
            if state == "DU":  # What you deleted stays deleted.
                (work / name).unlink()
            elif state == "UD":
                conflicts[name] = "tideline no longer has it. Move your edits, then delete it."
            elif "U" in state or state == "AA":
                conflicts[name] = "you both changed it. Choose between the marked lines."
        return read(work, {*yours, *new}), conflicts
