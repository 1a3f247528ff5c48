"""A source in object storage, seen as the local copies of its files.

A copy is named for the version of the file that it holds. So a listing can give its path before it
is there, one that is there is right, and one that is gone can be fetched again.
"""

import json
import os
import posixpath
import re
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

import xxhash

from tideline.errors import TidelineError
from tideline.files import PARQUET_MARK, Listing, listing, needs_a_look
from tideline.folders import data_url, state_folder
from tideline.storage.stores import StoredFile, open_store, plain_name
from tideline.storage.urls import explained, shown_url

CHAINED = re.compile(r"^\w+::|::\w+://")
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
# While it is set, no further download starts.
interrupted = threading.Event()


class RemoteSource:
    """One folder below the URL in `TIDELINE_DATA`, as it is listed now."""

    def __init__(self, url: str, source: str) -> None:
        self._source = source
        below = PurePosixPath(source)
        self._shown = "/".join([shown_url(url).rstrip("/"), *below.parts])
        with explained(f"{self._shown} (TIDELINE_DATA) cannot be listed"):
            if CHAINED.search(url):
                raise TidelineError("the URL is a chain. Name the store alone.")
            if below.is_absolute() or ".." in below.parts:
                raise TidelineError("a source's folder must lie below the URL.")
            self._store, root = open_store(url)
            self._folder = "/".join([root.rstrip("/"), *below.parts])
            files = self._store.files(self._folder)
            if not files and not self._store.has_folder(root.rstrip("/")):
                raise TidelineError(
                    f"{shown_url(url)} does not exist. Set it to the place that holds your dumps."
                )
        self._files = {self._copy_of(file): file for file in files}

    def listings(self) -> list[Listing]:
        parquet = self._unnamed_parquet()
        return [
            listing(
                folder=posixpath.basename(self._folder),
                file_name=self._name(file),
                path=copy,
                byte_count=file.byte_count,
                modified_at=file.modified_at,
                signature=file.signature,
                is_parquet=parquet.get(copy.name, False),
            )
            for copy, file in self._files.items()
        ]

    def fetch(self, copies: list[Path], say: Callable[[str], None]) -> None:
        """Make these copies, and remove those of files that have been replaced or deleted."""
        if gone := [copy for copy in copies if copy not in self._files]:
            raise TidelineError(
                f"{self._shown}/{gone[0].name.partition('-')[2]} has been changed or deleted since"
                " it was listed. Run dbt build, with the source's files model selected."
            )
        with explained(f"{_downloads()} cannot be written"):
            folder = _private(_copies_folder(self._source))
            for outdated in set(folder.iterdir()) - self._files.keys():
                outdated.unlink()
        megabytes = sum(self._files[copy].byte_count for copy in copies) / 1e6
        say(f"{self._shown}: downloading {len(copies):,} file(s), {megabytes:,.1f} MB.")
        self._each(self._download, copies)

    def _download(self, copy: Path) -> None:
        file, partial = self._files[copy], copy.with_name(copy.name + ".part")
        with explained(f"{self._shown}/{self._name(file)} cannot be downloaded"):
            if interrupted.is_set():
                raise TidelineError("the run was interrupted.")
            try:
                self._store.download(file, partial)
                with partial.open("rb") as written:
                    os.fsync(written.fileno())
                partial.replace(copy)
            finally:
                partial.unlink(missing_ok=True)

    def _unnamed_parquet(self) -> dict[str, bool]:
        """Which of the files with no known ending are Parquet. The store is asked once for each."""
        unnamed = [
            copy
            for copy, file in self._files.items()
            if needs_a_look(self._name(file), file.byte_count)
        ]
        notes = _copies_folder(self._source).with_suffix(".json")
        with _locks[self._source]:
            try:
                known = json.loads(notes.read_text())
            except FileNotFoundError, ValueError:  # A run was killed as it wrote them.
                known = {}
            new = [copy for copy in unnamed if copy.name not in known]
            found = dict(zip(new, self._each(self._is_parquet, new), strict=True))
            answers = {copy.name: found.get(copy, known.get(copy.name)) for copy in unnamed}
            if answers != known:
                with explained(f"{_downloads()} cannot be written"):
                    _private(_downloads())
                    notes.touch(mode=0o600)
                    notes.write_text(json.dumps(answers))
        return answers

    def _is_parquet(self, copy: Path) -> bool:
        file = self._files[copy]
        with explained(f"{self._shown}/{self._name(file)} cannot be read"):
            return self._store.head(file.path, len(PARQUET_MARK)) == PARQUET_MARK

    def _each[Result](self, work: Callable[[Path], Result], copies: list[Path]) -> list[Result]:
        with ThreadPoolExecutor(self._store.threads) as pool:
            return list(pool.map(work, copies))

    def _name(self, file: StoredFile) -> str:
        return file.path.removeprefix(self._folder + "/")

    def _copy_of(self, file: StoredFile) -> Path:
        name = self._name(file)
        version = xxhash.xxh3_128_hexdigest(f"{name}\0{file.signature}".encode())
        return _copies_folder(self._source) / f"{version}-{plain_name(name)}"


def by_source(paths: Iterable[str]) -> dict[str, list[Path]]:
    """The paths that name copies, by their source's folder. Any other is the user's own file."""
    downloads = _downloads()
    sources = defaultdict(list)
    for path in map(Path, dict.fromkeys(paths)):
        if path.parent.parent == downloads and path.parent.suffix == ".files":
            sources[unquote(path.parent.stem)].append(path)
    return sources


def fetch(paths: Iterable[str], say: Callable[[str], None]) -> None:
    """Download those of the copies that are not there."""
    for source, copies in by_source(paths).items():
        with _locks[source]:
            missing = [copy for copy in copies if not copy.exists()]
            if missing and (url := data_url()):
                RemoteSource(url, source).fetch(missing, say)


def remove(source: str) -> None:
    shutil.rmtree(_copies_folder(source), ignore_errors=True)


def _downloads() -> Path:
    return state_folder() / "downloads"


def _copies_folder(source: str) -> Path:
    return _downloads() / f"{quote(source, safe='')}.files"


def _private(folder: Path) -> Path:
    for level in (_downloads(), folder):
        level.mkdir(mode=0o700, parents=True, exist_ok=True)
        level.chmod(0o700)  # A state folder that was restored from a cache has lost its modes.
    return folder
