"""From a file as it came to files that DuckDB can scan: unpacked, and in UTF-8."""

import codecs
import glob
import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, NoReturn

from tideline.reading.names import ending_of, is_data, without_packing
from tideline.reading.options import Options
from tideline.reading.packing import explained, packing_of, unpacking
from tideline.reading.refusal import Refusal, excerpt
from tideline.reading.values import quoted

CHUNK_BYTES = 1 << 20
# The longest line, row or record.
LINE_BYTES = 16_000_000
# What unpacking leaves free on the disk.
SPARE_BYTES = 64 << 20
PARQUET_MARK, GZIP_MARK, ZIP_MARKS = b"PAR1", b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# How files of other kinds start.
FOREIGN = {
    rb"(?i)(\xef\xbb\xbf)?\s*<(!|\?xml|html|\w+[^>\n]*>\s*<)": "HTML or XML",
    rb"SQLite format 3": "a SQLite database",
    rb"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password. Save it as .xlsx with none",
    rb"(?s).{257}ustar": "a tar archive. Unpack it, or give a zip archive",
    rb"%PDF|7z\xbc\xaf|Rar!\x1a": "not CSV, TSV, JSON, Parquet, .xlsx or a zip archive of those",
}
# What describes the data in an archive, under the ending of data.
DESCRIPTION = re.compile(r"(?i)(^|/)(manifest|datapackage|metadata|schema)\.json$")


@dataclass(frozen=True)
class Part:
    """One file of a source, or one member of an archive."""

    # As messages show it.
    name: str
    path: Path
    # The format that its own name promises.
    ending: str
    is_gzip: bool = False
    # The encoding that it came in.
    encoding: str = "utf-8"
    # Whether it is Parquet or a workbook. Its content has then set its `ending`.
    is_binary: bool = False

    @property
    def glob(self) -> str:
        """DuckDB takes every path as a pattern, and would read b1.csv for b[1].csv."""
        return glob.escape(str(self.path))

    @property
    def pattern(self) -> str:
        return quoted(self.glob)

    @property
    def compression(self) -> str:
        return "gzip" if self.is_gzip else "uncompressed"

    @contextmanager
    def binary(self) -> Iterator[io.BufferedReader]:
        with explained(self.name, "gzip"), self.path.open("rb") as file:
            yield unpacking(file, "gzip" if self.is_gzip else None)

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        """Bytes that are not UTF-8 pass through, for DuckDB to notice and `check_text` to name."""
        with self.binary() as file:
            yield io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")

    def lines(self) -> Iterator[str]:
        """With their ends. One that is past the limit comes in pieces."""
        with self.text() as file:
            yield from iter(partial(file.readline, LINE_BYTES + 1), "")

    def start(self, byte_count: int = 4096) -> bytes:
        with self.binary() as file:
            return file.read(byte_count)

    def refuse(self, cause: str) -> NoReturn:
        raise Refusal(f"{self.name} {cause}") from None

    def check_text(self, options: Options) -> None:
        with self.binary() as file:
            for _ in _decoded(self, file, "utf-8", options):
                pass


class Scratch:
    """A private folder for copies. They are numbered, so no name from a file reaches the disk."""

    def __init__(self, parent: Path | None = None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tideline-", dir=parent)
        self.path = Path(self._folder.name)

    def close(self) -> None:
        self._folder.cleanup()

    def copy(self, part: Part, chunks: Iterable[bytes]) -> Part:
        """`part`, with this content. It stops before the disk is full."""
        number, name = tempfile.mkstemp(dir=self.path)
        with explained(part.name), open(number, "wb") as file:  # noqa: PTH123
            unchecked = 0
            for chunk in chunks:
                if (unchecked := unchecked + file.write(chunk)) >= CHUNK_BYTES:
                    self.need(part, unchecked)
                    unchecked = 0
        return replace(part, path=Path(name), is_gzip=False)

    def need(self, part: Part, byte_count: float) -> None:
        if byte_count > shutil.disk_usage(self.path).free - SPARE_BYTES:
            part.refuse(
                f"unpacks to more than is free in {self.path.parent}."
                " Make room there, or name another folder in TMPDIR"
            )


def open_parts(
    path: Path, name: str, options: Options, scratch: Scratch, is_checked: bool = False
) -> list[Part]:
    """A gzip whose CRC `is_checked` already is left for DuckDB to unpack as it scans."""
    return list(_opened(Part(name, path, ending_of(name)), options, scratch, is_checked, depth=0))


def data_among(names: Sequence[str], holder: str, options: Options) -> list[str]:
    """Which files of a folder or an archive are data. None that might be is left out unasked."""
    names = list(filter(is_data, names))
    asked = [n for n in names if ending_of(n).replace("ndjson", "jsonl") == options.format]
    if options.format in ("csv", "tsv"):
        asked = asked and [n for n in names if n in asked or ending_of(n) == "txt"]
    data = [n for n in names if ending_of(n) != "txt" and not DESCRIPTION.search(n)]
    # Hive and Spark give their parts no ending.
    odd = [n for n in data if not ending_of(n) and "." in without_packing(n).rpartition("/")[2]]
    if odd and not asked and len(odd) < len(data):
        raise Refusal(
            f"{holder} holds {excerpt(odd[0])}, which may or may not be data."
            f" To read only the files of one format, give {options.named('format', 'csv')}"
        )
    if not names:
        raise Refusal(f"{holder} holds no data file")
    return sorted(asked or data or names)


def is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _opened(
    part: Part, options: Options, scratch: Scratch, is_checked: bool, depth: int
) -> Iterator[Part]:
    with explained(part.name):
        packing = packing_of(part.path)
    if packing == "gzip" and is_checked:
        start = replace(part, is_gzip=True).start()
        part = replace(part, is_gzip=not start.startswith((PARQUET_MARK, *ZIP_MARKS, GZIP_MARK)))
    if packing and not part.is_gzip:
        part = scratch.copy(part, _unpacked(part, packing, scratch))
    if not (start := part.start()):
        part.refuse("is empty")

    is_zip = start.startswith(ZIP_MARKS)
    with explained(part.name, "zip"):
        is_archive = is_zip and not is_workbook(part.path)
    # A server may compress what is compressed already.
    if is_archive or (not part.is_gzip and packing_of(part.path)):
        if depth > 2:
            part.refuse("is packed too many times over. Unpack it first")
        for inner in _members(part, options, scratch) if is_archive else [part]:
            yield from _opened(inner, options, scratch, False, depth + 1)
    elif is_zip or start.startswith(PARQUET_MARK):
        yield replace(part, ending="xlsx" if is_zip else "parquet", is_binary=True)
    else:
        yield _as_text(part, start, options, scratch)


def _unpacked(part: Part, packing: str, scratch: Scratch) -> Iterator[bytes]:
    with explained(part.name, packing), part.path.open("rb") as file:
        size, stream = part.path.stat().st_size, unpacking(file, packing)
        for count, chunk in enumerate(iter(partial(stream.read, CHUNK_BYTES), b""), 1):
            if (
                count % 256 == 0
            ):  # The rest will hardly unpack to under half of what this foretells.
                scratch.need(part, count * CHUNK_BYTES * (size / file.tell() - 1) / 2)
            yield chunk


def _members(part: Part, options: Options, scratch: Scratch) -> Iterator[Part]:
    with explained(part.name, "zip"), zipfile.ZipFile(part.path) as archive:
        files = [entry for entry in archive.infolist() if not entry.is_dir()]
        names = set(data_among([entry.filename for entry in files], part.name, options))
        data = [entry for entry in files if entry.filename in names]
        scratch.need(part, sum(entry.file_size for entry in data))
        for entry in data:
            name = f"{part.name}/{excerpt(entry.filename)}"
            member = Part(name, part.path, ending_of(entry.filename))
            if entry.flag_bits & 1:
                member.refuse("has a password. Unpack it first")
            with archive.open(entry) as file:
                yield scratch.copy(member, _chunks(member, file))


def _chunks(member: Part, file: IO[bytes]) -> Iterator[bytes]:
    with explained(member.name, "zip"):
        yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _as_text(part: Part, start: bytes, options: Options, scratch: Scratch) -> Part:
    for mark, kind in FOREIGN.items():
        if re.match(mark, start):
            part.refuse(f"is {kind}")
    promised = options.format or part.ending
    if promised in ("parquet", "xlsx", "zip"):
        kind = {"parquet": "a Parquet file", "xlsx": "a workbook", "zip": "a zip archive"}[promised]
        part.refuse(f"is not {kind}. If it is text, give {options.named('format', 'csv', 'json')}")
    marked = (name for mark, name in BYTE_ORDER_MARKS.items() if start.startswith(mark))
    encoding = codecs.lookup(next(marked, options.encoding or "utf-8")).name
    if encoding not in ("utf-8", "utf-8-sig"):
        with part.binary() as file:
            chunks = (text.encode() for text in _decoded(part, file, encoding, options))
            return replace(scratch.copy(part, chunks), encoding=encoding)
    if b"\0" in start.partition(b"\n")[0][:8]:
        part.refuse(
            f"is not UTF-8 text. Name its encoding: {options.named('encoding', 'utf-16-le')}"
        )
    return part


def _decoded(part: Part, file: IO[bytes], encoding: str, options: Options) -> Iterator[str]:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    while True:
        chunk = file.read(CHUNK_BYTES)
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].count(b"\n")
            part.refuse(
                f"line {line} is not {encoding.upper()} text."
                f" Name its encoding: {options.named('encoding', 'cp1252')}"
            )
        if not chunk:
            return
        line += text.count("\n")
        yield text
