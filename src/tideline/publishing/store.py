"""The published folder: adding files, switching to a new generation, and dropping old ones."""

import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypedDict

import duckdb

from tideline.delivery.values import identifier
from tideline.publishing.marts import Mart, Part

CATALOG = "marts.duckdb"
CONTENTS = "contents.json"
# How long a replaced generation stays, for the queries that still read it.
GRACE_SECONDS = 3600

# Domains publish from dbt's threads. The warehouse's own lock keeps other processes out.
_switching = threading.Lock()


class Domain(TypedDict):
    files: list[str]
    views: dict[str, list[str]]


class Store:
    def __init__(self, folder: Path) -> None:
        self.catalog = folder / CATALOG
        self.generations = folder / "generations"
        self.files = folder / "files"

    def publish(
        self, domain: str, marts: Sequence[Mart], write: Callable[[Part, Path], object]
    ) -> str:
        """Bring a domain up to date, calling `write` for each missing file. Says what was done."""
        folder = self.files / domain
        folder.mkdir(parents=True, exist_ok=True)
        self.generations.mkdir(exist_ok=True)
        parts = {part.file_name: part for mart in marts for part in mart.parts}
        missing = [name for name in sorted(parts) if not (folder / name).exists()]
        for name in missing:
            draft = folder / "unfinished"
            try:
                write(parts[name], draft)
                _flush(draft)
                draft.replace(folder / name)
            finally:
                _remove(draft)

        stored_first = sorted(marts, key=lambda mart: mart.derivation is not None)
        wanted = Domain(
            files=sorted(parts), views={mart.name: mart.statements(folder) for mart in stored_first}
        )
        with _switching:
            is_changed = _contents(self._current).get(domain) != wanted
            if is_changed:
                self._switch(domain, wanted)
            self._drop_unused(domain)
        return f"published, {len(missing)} new files" if missing or is_changed else "unchanged"

    @property
    def _current(self) -> Path:
        return self.catalog.resolve().parent

    def _switch(self, domain: str, wanted: Domain) -> None:
        previous, contents = self._current, _contents(self._current)
        numbers = (int(path.name) for path in self.generations.glob("[0-9]*"))
        generation = self.generations / str(max(numbers, default=0) + 1)
        generation.mkdir()
        if contents:
            shutil.copyfile(previous / CATALOG, generation / CATALOG)
            os.utime(previous)  # Its grace begins now.

        old_views = contents[domain]["views"] if domain in contents else {}
        drops = [f"drop view if exists {identifier(name)}" for name in old_views | wanted["views"]]
        creations = [statement for view in wanted["views"].values() for statement in view]
        with duckdb.connect(generation / CATALOG) as catalog:
            catalog.execute(";\n".join(["begin", *drops, *creations, "commit"]))
        (generation / CONTENTS).write_text(json.dumps(contents | {domain: wanted}))
        _flush(generation / CONTENTS)

        # With external access off, DuckDB still opens what is in a database's temporary folder,
        # and it takes no other list of allowed folders while it connects. So this link lets a
        # confined reader see the Parquet files, and nothing else.
        (generation / f"{CATALOG}.tmp").symlink_to(Path("../..", self.files.name))
        link = generation / "link"
        link.symlink_to((generation / CATALOG).relative_to(self.catalog.parent))
        link.replace(self.catalog)

    def _drop_unused(self, domain: str) -> None:
        used: set[str] = set()
        for generation in list(self.generations.glob("[0-9]*")):
            is_recent = time.time() - generation.stat().st_mtime < GRACE_SECONDS
            if not is_recent and not generation.samefile(self._current):
                shutil.rmtree(generation)
            elif listed := _contents(generation).get(domain):
                used.update(listed["files"])
        for path in (self.files / domain).iterdir():
            if path.name not in used:
                _remove(path)


def _contents(generation: Path) -> dict[str, Domain]:
    """What a generation holds; nothing if it was never finished or its catalog is gone."""
    try:
        contents: dict[str, Domain] = json.loads((generation / CONTENTS).read_text())
    except FileNotFoundError, json.JSONDecodeError:
        return {}
    return contents if (generation / CATALOG).exists() else {}


def _flush(path: Path) -> None:
    for name in path.iterdir() if path.is_dir() else [path]:
        with name.open("rb") as file:
            os.fsync(file.fileno())


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
