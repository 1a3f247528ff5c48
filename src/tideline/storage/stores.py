"""Listing a store and downloading from it: all of it, or an error.

fsspec's own `find` and `walk` give what they have when a listing fails, so they are not used.
"""

import os
import posixpath
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from tideline.errors import TidelineError
from tideline.reading.names import is_visible
from tideline.storage import web
from tideline.storage.urls import explained, shown_url


@dataclass(frozen=True)
class StoredFile:
    path: str
    byte_count: int
    modified_at: datetime
    signature: str
    """Changes whenever the content does."""


class Store:
    """Any fsspec file system, a folder at a time."""

    threads = 1

    def __init__(self, file_system: Any) -> None:
        self._fs = file_system

    def files(self, folder: str) -> list[StoredFile]:
        """Every file below the folder but the hidden ones. A missing folder has none."""
        self._fs.invalidate_cache()
        try:
            entries = self._fs.ls(folder, detail=True)
        except FileNotFoundError:
            return []
        found = []
        while entries:
            entry = entries.pop()
            path = entry["name"].rstrip("/")
            if path == folder or not is_visible(posixpath.basename(path)):
                continue
            if entry["type"] == "directory":
                entries += [one for one in self._fs.ls(path, detail=True) if one != entry]
            else:
                found.append(self._described(entry))
        return found

    def has_folder(self, folder: str) -> bool:
        return bool(self._fs.isdir(folder))

    def describe(self, path: str) -> StoredFile:
        self._fs.invalidate_cache()
        return self._described(self._fs.info(path))

    def save_if_file(self, path: str, into: Path) -> bool:
        """Some stores, such as FTP, cannot say more of one file than what it holds."""
        if is_file := not self._fs.isdir(path):
            self.save(path, into)
        return is_file

    def head(self, path: str, byte_count: int) -> bytes:
        return bytes(self._fs.cat_file(path, start=0, end=byte_count))

    def download(self, file: StoredFile, into: Path) -> None:
        """Write the very content that was listed."""
        self.save(file.path, into)
        if self.describe(file.path).signature != file.signature:
            raise TidelineError("it changed while it was being read. Try again.")
        if (byte_count := into.stat().st_size) != file.byte_count:
            raise TidelineError(f"{byte_count:,} of its {file.byte_count:,} bytes came. Try again.")

    def save(self, path: str, into: Path, **options: Any) -> None:
        into.touch(mode=0o600)
        self._fs.get_file(path, os.fspath(into), **options)

    def _described(self, entry: Mapping[str, Any]) -> StoredFile:
        modified_at = self._fs.modified(entry["name"])
        signature = f"{entry['size']}:{modified_at.isoformat()}:{entry.get('etag', '')}"
        return StoredFile(entry["name"], entry["size"], _in_utc(modified_at), signature)


class S3Store(Store):
    """A thousand keys a request, however deep they lie. s3fs would not notice a missing page."""

    threads = 8

    def files(self, folder: str) -> list[StoredFile]:
        bucket, prefix = self._split(folder + "/")
        return [
            self._object(f"{bucket}/{entry['Key']}", entry["Size"], entry)
            for page in self._pages(Bucket=bucket, Prefix=prefix)
            for entry in page.get("Contents", ())
            if not entry["Key"].endswith("/")  # A console's stand-in for a folder.
            and all(map(is_visible, entry["Key"].removeprefix(prefix).split("/")))
        ]

    def has_folder(self, folder: str) -> bool:
        bucket, prefix = self._split(folder + "/")
        pages = self._pages(Bucket=bucket, Prefix=prefix, MaxKeys=1)
        return any(page.get("Contents") for page in pages) or not prefix

    def describe(self, path: str) -> StoredFile:
        bucket, key = self._split(path)
        answer = self._fs.call_s3("head_object", Bucket=bucket, Key=key, **self._fs.req_kw)
        return self._object(path, answer["ContentLength"], answer)

    def save_if_file(self, path: str, into: Path) -> bool:
        """Without a listing, which a user who may read one file need not be allowed."""
        with suppress(FileNotFoundError):
            if self._split(path)[1]:
                self.download(self.describe(path), into)
                return True
        return False

    def save(self, path: str, into: Path, **options: Any) -> None:
        # To read in parallel, s3fs would drop a request for the whole file and start again.
        super().save(path, into, max_concurrency=1, **options)

    def _pages(self, **request: Any) -> Iterator[Mapping[str, Any]]:
        while True:
            page = self._fs.call_s3("list_objects_v2", **request, **self._fs.req_kw)
            count, token = len(page.get("Contents", ())), page.get("NextContinuationToken")
            goes_on = bool(token) and token != request.get("ContinuationToken")
            if page.get("IsTruncated") is not goes_on or page.get("KeyCount", count) != count:
                raise TidelineError("the server's answer was cut short.")
            yield page
            if not goes_on:
                return
            request["ContinuationToken"] = token

    def _split(self, path: str) -> tuple[str, str]:
        bucket, key, _ = self._fs.split_path(path)
        return bucket, key

    def _object(self, path: str, byte_count: int, entry: Mapping[str, Any]) -> StoredFile:
        # Not the time, so that the same bytes uploaded again are no new file.
        signature = f"{byte_count}:" + entry["ETag"].strip('"')
        return StoredFile(path, byte_count, _in_utc(entry["LastModified"]), signature)


def open_store(url: str) -> tuple[Store, str]:
    """The URL's store, and its path there."""
    import fsspec  # Here, so that a run on local files does not wait for it.

    protocol = url.partition("://")[0]
    is_s3 = protocol in ("s3", "s3a")
    if is_s3 and shown_url(url) != url:
        raise TidelineError(
            "an S3 URL takes no key and no query. Set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY"
            " and AWS_ENDPOINT_URL instead."
        )
    if protocol.split("::")[0] not in fsspec.available_protocols():
        raise TidelineError("fsspec knows no such kind of URL.")
    try:
        fsspec.get_filesystem_class(protocol.split("::")[0])
    except ImportError as error:
        advice = "install tideline's extra s3 (make install-s3, in a checkout)" if is_s3 else error
        raise TidelineError(f"a package is missing: {advice}.") from None
    file_system, path = fsspec.url_to_fs(url)
    return (S3Store if is_s3 else Store)(file_system), path


@contextmanager
def downloaded(
    url: str, choose: Callable[[list[str]], Sequence[str]]
) -> Iterator[list[tuple[Path, str]]]:
    """Private copies for the length of the block, each with the name to show.

    The URL names a file, a folder or a pattern. `choose` picks among the names in a folder.
    """
    shown = shown_url(url)
    with tempfile.TemporaryDirectory(prefix="tideline-") as folder:
        with explained(f"{shown} cannot be downloaded"):
            copies = _download_all(url, Path(folder), choose)
        yield copies


def _download_all(
    url: str, into: Path, choose: Callable[[list[str]], Sequence[str]]
) -> list[tuple[Path, str]]:
    shown, only = shown_url(url), into / "0"
    if _is_web(url):
        web.download(url, only)
        return [(only, shown)]
    store, path = open_store(url)
    steps = path.rstrip("/").split("/")
    fixed = list(takewhile(lambda step: "*" not in step, steps))
    folder, pattern = "/".join(fixed), "/".join(steps[len(fixed) :])
    if not pattern and not url.endswith("/") and store.save_if_file(path, only):
        return [(only, shown)]
    files = {file.path.removeprefix(folder + "/"): file for file in store.files(folder)}
    names = [name for name in files if not pattern or PurePosixPath(name).full_match(pattern)]
    if not names:
        raise TidelineError("it does not exist.")
    above, copies = shown.rstrip("/").removesuffix(pattern).rstrip("/"), []
    for number, name in enumerate(choose(names)):
        store.download(files[name], into / str(number))
        copies.append((into / str(number), f"{above}/{name}"))
    return copies


def plain_name(name: str) -> str:
    """The end of a key, as a file name that any disk and any reader takes as it is."""
    return re.sub(r"[^A-Za-z0-9.=-]", "_", name)[-200:].lstrip(".") or "file"


def _is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def _in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
