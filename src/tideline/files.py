"""Finding a source's files, and checking that each arrived whole."""

import glob
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import TypedDict

import xxhash

from tideline.reading import Refusal
from tideline.reading.names import ending_of, is_companion, is_visible, without_packing
from tideline.reading.packing import explained, packing_of, unpacking

# After each chunk, a thread waits for its turn while dbt runs Python in another.
CHUNK_BYTES = 4_000_000
PARQUET_MARK = b"PAR1"
# How a JSON array, Parquet and a zip archive start.
NOT_IN_LINES = re.compile(rb"(\xef\xbb\xbf)?\s*\[|PAR1|PK\x03\x04")


class Listing(TypedDict):
    folder: str
    file_name: str
    path: str
    read_path: str
    byte_count: int
    modified_at: datetime
    signature: str
    may_be_data: bool
    is_parquet: bool
    fault: str | None


class Inspection(TypedDict):
    path: str
    checksum: str | None
    problem: str | None


def list_files(folder: Path) -> list[Listing]:
    """Every file below the folder, except hidden ones (`.DS_Store`, `_SUCCESS`, `__MACOSX/`)."""
    if not folder.exists():
        return list(filter(None, [_listing(folder, folder)]))
    listings = []
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_raise):
        folders[:] = filter(is_visible, folders)
        listings += [_listing(folder, Path(parent, name)) for name in filter(is_visible, names)]
    return list(filter(None, listings))


def listing(
    *,
    folder: str,
    file_name: str,
    path: Path,
    byte_count: int,
    modified_at: datetime,
    signature: str,
    is_parquet: bool,
    fault: str | None = None,
) -> Listing:
    return Listing(
        folder=folder,
        file_name=file_name,
        path=str(path),
        # DuckDB takes every path as a pattern, and would read b1.csv for b[1].csv.
        read_path=glob.escape(str(path)),
        byte_count=0 if fault else byte_count,
        modified_at=modified_at,
        signature=signature,
        may_be_data=_may_be_data(file_name or folder, byte_count),
        is_parquet=is_parquet,
        fault=fault,
    )


def needs_a_look(name: str, byte_count: int) -> bool:
    """Whether only the file's first bytes can tell if it is Parquet, which Hive gives no ending."""
    return _may_be_data(name, byte_count) and not ending_of(name) and without_packing(name) == name


def inspect_files(paths: list[str], longest_line: int) -> list[Inspection]:
    """Checksum each file's content. Unpacking a gzip also checks its CRC, which DuckDB does not.

    `longest_line` is in bytes, or 0 for no limit. DuckDB would drop a much longer line without a
    word. The limit does not apply to a file of one line, to a JSON array, to Parquet or to a zip.
    """
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda path: _inspect(path, longest_line), paths))


def _listing(folder: Path, path: Path) -> Listing | None:
    fault = None
    try:
        stat = path.stat()
    except OSError as error:
        if not path.is_symlink():
            if isinstance(error, FileNotFoundError):  # a download was renamed into place just now
                return None
            raise
        stat, fault = path.lstat(), f"is a link to {path.readlink()}, which leads nowhere"
    return listing(
        folder=folder.name,
        file_name="/".join(path.relative_to(folder).parts),
        path=path,
        byte_count=stat.st_size,
        modified_at=datetime.fromtimestamp(stat.st_mtime, UTC).replace(tzinfo=None),
        # The change time moves even when a copy keeps the size and modification time.
        signature=f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}",
        is_parquet=needs_a_look(path.name, stat.st_size) and _starts_as_parquet(path),
        fault=fault,
    )


def _may_be_data(name: str, byte_count: int) -> bool:
    return byte_count > 0 and not is_companion(name)


def _starts_as_parquet(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(PARQUET_MARK)) == PARQUET_MARK
    except OSError:  # it is then reported as a file that was not read
        return False


def _inspect(path: str, longest_line: int) -> Inspection:
    try:
        with explained(""):
            packing = packing_of(Path(path))
        with explained("", packing), Path(path).open("rb") as file:
            checksum = _checksum(unpacking(file, packing), longest_line)
    except Refusal as refusal:
        return Inspection(path=path, checksum=None, problem=str(refusal))
    return Inspection(path=path, checksum=checksum, problem=None)


def _checksum(file: io.BufferedReader, longest_line: int) -> str:
    digest = xxhash.xxh3_128()
    byte_count = line_start = 0
    # One buffer serves throughout: fresh memory for each chunk would cost more than hashing it.
    chunk = bytearray(min(CHUNK_BYTES, longest_line or CHUNK_BYTES))  # No long line hides in it.
    while size := file.readinto(chunk):
        del chunk[size:]
        if not byte_count and NOT_IN_LINES.match(chunk):
            longest_line = 0
        first_end, last_end = chunk.find(b"\n"), chunk.rfind(b"\n")
        line_end = byte_count + (len(chunk) if first_end < 0 else first_end)
        if 0 < longest_line < line_end - line_start and line_start:
            raise Refusal(f"has a line of over {longest_line / 1e6:g} MB, at byte {line_start:,}")
        line_start = line_start if last_end < 0 else byte_count + last_end + 1
        digest.update(chunk)
        byte_count += len(chunk)
    if not byte_count:
        raise Refusal("is empty")
    return digest.hexdigest()


def _raise(error: OSError) -> None:
    raise error
