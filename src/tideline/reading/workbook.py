"""A sheet of an .xlsx workbook, copied to CSV with its cells as the sheet shows them."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from duckdb import DuckDBPyConnection
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tideline.reading.delimited import HEAD_LINES, Delimited
from tideline.reading.names import Spellings, known_count
from tideline.reading.options import Options
from tideline.reading.packing import explained
from tideline.reading.parts import CHUNK_BYTES, Part, Scratch
from tideline.reading.refusal import excerpt

# A sheet is held in memory, with room for every cell between its first and its last.
UNPACKED_BYTES, CELL_COUNT = 1_000_000_000, 30_000_000
ROW = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d+)"')
FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
NO_RESULT = re.compile(rb' r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*</f>(<v ?/>|<v></v>)?</c>')


class Sheet(Delimited):
    has_kinds = True

    def __init__(self, part: Part, options: Options, known: Spellings, scratch: Scratch) -> None:
        # For each column, the last row that has a number in it.
        self._numbers: dict[int, int] = defaultdict(int)
        try:
            with (
                part.path.open("rb") as file,
                CalamineWorkbook.from_filelike(_checked(part, file)) as book,
            ):
                name = _choose_sheet(part, book, options, known)
                _check_sheet(part, name, refuses_formulas=True)
                copy = scratch.copy(
                    part,
                    self._lines_of(part, book.get_sheet_by_name(name, load_merged_cells=False)),
                )
        except (CalamineError, ElementTree.ParseError, KeyError) as error:
            part.refuse(f"is a workbook that cannot be read ({excerpt(str(error))})")
        syntax = replace(options, format="csv", delimiter=",", quote='"', escape="", null=None)
        super().__init__(copy, syntax, known)
        self._null = options.null

    def prepare(self, scratch: Scratch) -> None:
        super().prepare(scratch)
        if self._null:
            null = self._null.replace("'", "''")
            cells = ", ".join(f"nullif(c{n}, '{null}') as c{n}" for n in range(len(self.names)))
            self.scan = f"select {cells} from ({self.scan})"

    def place(self, number: int) -> str:
        above = self.syntax.rows(islice(self._lines(), self.header.skipped))
        return f"row {sum(1 for _ in above) + (not self.options.header) + number}"

    def kinds(self, duck: DuckDBPyConnection) -> list[set[str]]:
        first = int(self.place(1).split()[1])
        return [
            {"cell", "number"} if self._numbers[n] >= first else {"cell"}
            for n in range(len(self.names))
        ]

    def _lines_of(self, part: Part, sheet: Any) -> Iterator[bytes]:
        rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if type(cell) in (float, int):
                    self._numbers[column] = number
                    if abs(cell) >= 2**53 and float(f"{cell:.15g}") != cell:
                        part.refuse(
                            f"row {number} has a number with more digits than a workbook keeps"
                            f" ({cell:.0f}). Save that column as text"
                        )
            yield (",".join(map(_written, row)) + "\n").encode()


def _written(cell: Any) -> str:
    match cell:
        case None | "":
            return ""
        case str():
            return '"' + cell.replace('"', '""') + '"'
        case bool():
            return str(cell).lower()
        case float() if cell.is_integer() and abs(cell) < 2**53:
            return str(int(cell))
        case float():  # A sheet shows 15 digits, so 0.1 + 0.2 is 0.3.
            return f"{Decimal(f'{cell:.15g}'):f}"
        case timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return _written(cell.value)
        case _:
            return str(cell)


def _checked[File](part: Part, file: File) -> File:
    with zipfile.ZipFile(part.path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > UNPACKED_BYTES:
            limit = f"{UNPACKED_BYTES / 1e9:g} GB"
            part.refuse(
                f"unpacks to over {limit}, which is the limit for a workbook. Save it as CSV"
            )
    return file


def _choose_sheet(part: Part, book: CalamineWorkbook, options: Options, known: Spellings) -> str:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if options.sheet is not None:
        if options.sheet in (sheet.name for sheet in sheets):
            return options.sheet
        part.refuse(f"has no sheet {options.sheet}. Give {options.named('sheet', *names)}")
    if names[1:]:
        heads = {}
        for name in names:
            _check_sheet(part, name)
            heads[name] = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                nrows=HEAD_LINES
            )
        filled = [name for name in names if heads[name]] or names[:1]
        names = [
            name
            for name in filled
            if any(2 * known_count(list(map(str, row)), known) > len(known) for row in heads[name])
        ] or filled
    if len(names) != 1:
        part.refuse(f"has several sheets. Say which: {options.named('sheet', *names)}")
    return names[0]


def _check_sheet(part: Part, name: str, refuses_formulas: bool = False) -> None:
    """From its XML, since the library would run out of memory first, and hides formulas."""
    with explained(part.name, "zip"), zipfile.ZipFile(part.path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        sheet = next(one for one in book.iterfind(".//{*}sheet") if one.get("name") == name)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = {one.get("Id"): one.get("Target", "") for one in links}[link]
        height, width, end = 0, 26, b""
        with archive.open(posixpath.normpath(posixpath.join("/xl", target))[1:]) as file:
            for chunk in iter(partial(file.read, CHUNK_BYTES), b""):
                text, end = end + chunk, chunk[-1000:]
                height = max([height, *map(int, ROW.findall(text))])
                for letters in set(FAR_CELL.findall(text)):
                    width = max(width, sum((c - 64) * 26**n for n, c in enumerate(letters[::-1])))
                if refuses_formulas and b"</f>" in text and (found := NO_RESULT.search(text)):
                    part.refuse(
                        f"has a formula with no result in the cell {found[1].decode()}."
                        " Open the workbook in a spreadsheet program, and save it"
                    )
    if height * width > CELL_COUNT:
        part.refuse(
            f"has {height:,} rows of {width:,} columns in its sheet {excerpt(name)}, and"
            f" {CELL_COUNT:,} cells is the limit. Save it as CSV"
        )
