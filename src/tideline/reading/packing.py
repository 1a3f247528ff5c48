"""A file's bytes, however they are compressed. Its first bytes say how, since names mislead."""

import bz2
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Buffer, Callable, Iterator
from compression import zstd
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from isal import igzip, isal_zlib

from tideline.reading.refusal import Refusal

PACKED_ENDING = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)
MARKS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "bz2": bz2.BZ2Decompressor,
    "xz": lzma.LZMADecompressor,
    "zstd": zstd.ZstdDecompressor,
}
DAMAGE: tuple[Any, ...] = (
    OSError,
    *(igzip.BadGzipFile, isal_zlib.error, zlib.error),
    *(lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile),
    *(NotImplementedError, UnicodeDecodeError),  # From a zip archive's damaged index.
)


def packing_of(path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(10)
    return next((name for name, mark in MARKS.items() if re.match(mark, start)), None)


def unpacking(file: BinaryIO, packing: str | None) -> io.BufferedReader:
    if packing == "gzip":
        return cast("io.BufferedReader", igzip.open(file))  # type: ignore[no-untyped-call]
    if packing:
        return io.BufferedReader(_Streams(file, DECOMPRESSORS[packing]))
    return cast("io.BufferedReader", file)


@contextmanager
def explained(name: str, packing: str | None = None) -> Iterator[None]:
    """Turn a failure to read or unpack into a refusal. An empty `name` leaves the cause alone."""
    try:
        yield
    except EOFError:
        raise Refusal(f"{name} ends in the middle of the compressed stream".lstrip()) from None
    except DAMAGE as error:
        reason = getattr(error, "strerror", None)
        cause = f"cannot be read ({reason})" if reason else f"is a corrupt {packing} file ({error})"
        if isinstance(error, NotImplementedError):
            cause = f"cannot be unpacked ({error})"
        raise Refusal(f"{name} {cause}".lstrip()) from None


class _Streams(io.RawIOBase):
    """Compressed streams, one after another.

    `bz2.open` and `lzma.open` take a damaged later stream for the end of the file, without a word.
    """

    def __init__(self, file: BinaryIO, new_decompressor: Callable[[], Any]) -> None:
        self._file, self._new = file, new_decompressor
        self._stream = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        while True:
            packed = b""
            if self._stream.eof:
                packed = self._stream.unused_data or self._file.read(1 << 16)
                if not packed:
                    return 0
                self._stream = self._new()
            elif self._stream.needs_input and not (packed := self._file.read(1 << 16)):
                raise EOFError
            if unpacked := self._stream.decompress(packed, len(view)):
                view[: len(unpacked)] = unpacked
                return len(unpacked)
