"""A sheet of an .xlsx workbook, copied to CSV with its cells as the sheet shows them."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import time, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tideline.reading.delimited import HEAD_LINES, Delimited
from tideline.reading.evidence import EITHER
from tideline.reading.names import Spellings, known_count
from tideline.reading.options import Options
from tideline.reading.packing import explained
from tideline.reading.parts import CHUNK_BYTES, Part, Scratch
from tideline.reading.refusal import excerpt
from tideline.reading.values import MINUS, quoted

# A sheet is held in memory, with room for every cell between its first and its last.
UNPACKED_BYTES, CELL_COUNT = 1_000_000_000, 30_000_000
ROW = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d+)"')
FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
STYLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*? s="(\d+)"')
NEGATIVE_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*><v>-')
CODE_FORMAT = re.compile(r"(0[-0]*0)(;@)?")
MARKED_TEXT = re.compile(rf"(?=.*[.,])[-+{MINUS}()\d\s'.,]*?((?P<comma>,)(\d\d?|\d{{4,}})[-)\s]*)?")
NO_RESULT = re.compile(rb' r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*</f>(<v ?/>|<v></v>)?</c>')

# By column and row, each from 1, the format of a cell whose number is a code, such as `000-00`.
type Codes = dict[int, dict[int, str]]


class Sheet(Delimited):
    def __init__(self, part: Part, options: Options, known: Spellings, scratch: Scratch) -> None:
        # The columns that have fractions; and those with numbers as text, with any decimal comma.
        self._fractions: set[int] = set()
        self._texts: dict[int, set[str]] = defaultdict(set)
        try:
            _check_size(part)
            with part.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
                name = _choose_sheet(part, book, options, known)
                _check_sheet(part, name, refuses_formulas=True)
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                copy = scratch.copy(part, self._lines_of(part, sheet, options.decimal))
        except (CalamineError, ElementTree.ParseError, KeyError) as error:
            part.refuse(f"is a workbook that cannot be read ({excerpt(str(error))})")
        syntax = replace(options, format="csv", delimiter=",", quote='"', escape="", null=None)
        super().__init__(copy, syntax, known)
        self._null, self.has_points = options.null, False

    def prepare(self, scratch: Scratch) -> None:
        super().prepare(scratch)
        if self._null:
            null = quoted(self._null)
            cells = ", ".join(f"nullif(c{n}, {null}) as c{n}" for n in range(len(self.names)))
            self.scan = f"select {cells} from ({self.scan})"

    def place(self, number: int) -> str:
        above = self.syntax.rows(islice(self.part.lines(), self.header.skipped))
        return f"row {sum(1 for _ in above) + (not self.options.header) + number}"

    def own_fractions(self) -> set[int]:
        return self._fractions - self._texts.keys()

    def _lines_of(self, part: Part, sheet: Any, mark: str | None) -> Iterator[bytes]:
        rows = partial(_shown_rows, sheet, _codes_of(part, sheet.name))
        clocks = defaultdict(set)
        for number, row in enumerate(rows(), 1):
            for column, cell in enumerate(row):
                if type(cell) is str and (found := MARKED_TEXT.fullmatch(cell)):
                    self._texts[column].add(found["comma"] or "")
                elif type(cell) is time:
                    clocks[column].add(number)
                elif type(cell) is float and not cell.is_integer():
                    self._fractions.add(column)
                elif type(cell) is float and abs(cell) >= 2**53 and float(f"{cell:.15g}") != cell:
                    part.refuse(
                        f"row {number} has a number with more digits than a workbook keeps"
                        f" ({cell:.0f}). Save that column as text"
                    )
        _check_clocks(part, sheet, clocks)
        # Beside numbers that were typed as text, a fraction is written with their decimal mark,
        # and so that it cannot be taken for a thousand.
        mixed = {
            n: mark or max(self._texts[n]) or "." for n in self._fractions & self._texts.keys()
        }
        for row in rows():
            cells = list(map(_written, row))
            for n in (n for n in mixed if type(row[n]) is float):
                clear = cells[n] + "0" * bool(re.fullmatch(EITHER, cells[n]))
                cells[n] = _written(clear.replace(".", mixed[n]))
            yield (",".join(cells) + "\n").encode()


def _shown_rows(sheet: Any, codes: Codes) -> Iterator[list[Any]]:
    first = _first_column(sheet)
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        for column, formats in codes.items():
            at = column - first
            cell = row[at] if number in formats and 0 <= at < len(row) else None
            if type(cell) is float and cell.is_integer() and 0 <= cell < 1e15:
                row[at] = _as_code(int(cell), formats[number])
        yield row


def _first_column(sheet: Any) -> int:
    """From 1. The library's rows start at the first row, but at the first column with a cell."""
    return int(sheet.start[1]) + 1 if sheet.start else 1


def _as_code(number: int, format: str) -> str:
    """Each zero takes a digit, and the first takes any that are left over."""
    count = format.count("0")
    digits = f"{number:0{count}}"
    return digits[:-count] + format.replace("0", "{}").format(*digits[-count:])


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


def _check_size(part: Part) -> None:
    with zipfile.ZipFile(part.path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > UNPACKED_BYTES:
            limit = f"{UNPACKED_BYTES / 1e9:g} GB"
            part.refuse(
                f"unpacks to over {limit}, which is the limit for a workbook. Save it as CSV"
            )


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
    height, width = 0, 26
    for text in _xml_of(part, name):
        height = max([height, *map(int, ROW.findall(text))])
        width = max([width, *map(_column_number, set(FAR_CELL.findall(text)))])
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


def _codes_of(part: Part, name: str) -> Codes:
    """From its XML, since the library hides formats. Under `00000`, 501 is the postcode 00501."""
    with explained(part.name, "zip"), zipfile.ZipFile(part.path) as archive:
        if "xl/styles.xml" not in archive.namelist():
            return {}
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    by_id = {
        format.get("numFmtId"): found[1]
        for format in styles.iterfind("{*}numFmts/{*}numFmt")
        if (found := CODE_FORMAT.fullmatch(re.sub(r'[\\"]', "", format.get("formatCode", ""))))
    }
    by_style = {
        b"%d" % number: by_id[style.get("numFmtId")]
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in by_id
    }
    codes: Codes = defaultdict(dict)
    for text in _xml_of(part, name) if by_style else ():
        for letters, row, style in STYLED_CELL.findall(text):
            if style in by_style:
                codes[_column_number(letters)][int(row)] = by_style[style]
    return codes


def _check_clocks(part: Part, sheet: Any, clocks: Mapping[int, set[int]]) -> None:
    """The library takes a date before 1900 for a time of day. `clocks` has each column's rows."""
    for text in _xml_of(part, sheet.name) if clocks else ():
        for letters, row in NEGATIVE_CELL.findall(text):
            if int(row) in clocks.get(_column_number(letters) - _first_column(sheet), ()):
                part.refuse(
                    f"has a date before 1900, or a negative time, in the cell"
                    f" {(letters + row).decode()}. Save that column as text"
                )


def _xml_of(part: Part, name: str) -> Iterator[bytes]:
    """A sheet's XML, in pieces that overlap, so that each cell is whole in one."""
    with explained(part.name, "zip"), zipfile.ZipFile(part.path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        sheet = next(one for one in book.iterfind(".//{*}sheet") if one.get("name") == name)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = {one.get("Id"): one.get("Target", "") for one in links}[link]
        with archive.open(posixpath.normpath(posixpath.join("/xl", target))[1:]) as file:
            end = b""
            for chunk in iter(partial(file.read, CHUNK_BYTES), b""):
                yield end + chunk
                end = chunk[-1000:]


def _column_number(letters: bytes) -> int:
    """A is 1."""
    return sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1]))
