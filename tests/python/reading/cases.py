"""Files as vendors ship them, and what every interface must make of each. All are synthetic."""

import bz2
import gzip
import io
import lzma
import zipfile
from compression import zstd
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl

# A dump's types. Each file has `id`, and some of the others.
FIELDS = {
    "id": "integer",
    "text": "text",
    "qty": "decimal(12,3)",
    "whole": "integer",
    "day": "date",
    "seen": "timestamp",
    "ok": "boolean",
}


@dataclass
class Case:
    ending: str
    content: str | bytes
    # For each column, its values in the order of `id`. Or else what the refusal says.
    expected: dict | str
    options: dict = field(default_factory=dict)
    # The option that the refusal names.
    names: str | None = None

    def save(self, path):
        path = path.with_name(f"{path.name}.{self.ending}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.content.encode() if isinstance(self.content, str) else self.content)
        return path


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def formatted(format, *numbers):
    """A workbook whose first column and row are empty, with all but the last number in a format."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ([], [None, "id", "text"], *([None, *row] for row in enumerate(numbers, 1))):
        book.active.append(row)
    for cell in book.active["C"][:-1]:
        cell.number_format = format
    book.save(file)
    return file.getvalue()


def column(name, *cells, separator=";"):
    return f"id{separator}{name}\n" + "".join(
        f"{n}{separator}{c}\n" for n, c in enumerate(cells, 1)
    )


def texts(*cells):
    return column("text", *cells, separator="\t")


def qty(*numbers):
    return {"qty": [number and Decimal(number) for number in numbers]}


PLAIN, BOTH = b"id,text\n1,Zo\xc3\xab\n2,b\n", {"text": ["Zoë", "b"]}
RECORDS = '{"id": 1, "text": "Zoë"},\n{"id": 2, "text": "b"}'
ROWS = [["id", "text"], [1, "Zoë"], [2, "b"]]
JANUARY = {"day": [date(2026, 1, 2), date(2026, 1, 31)]}
NOON = datetime(2024, 6, 30, 12, 5)
SECOND_STREAM = bz2.compress(b"3,c\n")

PACKING = {
    "bz2": Case("csv.bz2", bz2.compress(PLAIN[:9]) + bz2.compress(PLAIN[9:]), BOTH),
    "xz": Case("csv.xz", lzma.compress(PLAIN), BOTH),
    "zstd": Case("csv.zst", zstd.compress(PLAIN), BOTH),
    "gzip_under_a_plain_name": Case("csv", gzip.compress(PLAIN), BOTH),
    "plain_under_a_gzip_name": Case("csv.gz", PLAIN, BOTH),
    "gzipped_twice": Case("csv.gz", gzip.compress(gzip.compress(PLAIN)), BOTH),
    "zip": Case(
        "zip",
        zipped(
            {
                "../../a.csv": "id,text\n1,Zoë\n",
                "/more/b.tsv.gz": gzip.compress(b"text\tid\nb\t2\n"),
                "about.txt": "Notes",
                "manifest.json": '{"files": 2}',
                "__MACOSX/._a.csv": "\0",
            }
        ),
        BOTH,
    ),
    "zip_of_txt": Case("zip", zipped({"a.txt": PLAIN, "README.txt": "Notes"}), BOTH),
    "zip_of_notes": Case("zip", zipped({"README.md": "Notes"}), "holds no data file"),
    "zip_with_odd_member": Case(
        "zip", zipped({"a.csv": PLAIN, "b.dat": ""}), "b.dat", names="format"
    ),
    "zip_cut": Case("zip", zipped({"a.csv": PLAIN})[:-30], "is a corrupt zip"),
    "gzip_cut": Case("csv.gz", gzip.compress(PLAIN)[:-9], "ends in the middle"),
    "zstd_cut": Case("csv.zst", zstd.compress(PLAIN)[:-3], "ends in the middle"),
    "bz2_damaged_later": Case("csv.bz2", bz2.compress(PLAIN) + SECOND_STREAM[1:], "corrupt bz2"),
    "empty": Case("csv", "", "is empty"),
    "login_page": Case("csv", "<!doctype html>", "is HTML"),
    "footer": Case("csv", "id;text\n1;a\n\nAll prices without tax.\n2024;\n\n", {"text": ["a"]}),
    "footer_of_a_sheet": Case(
        "xlsx", workbook(one=[["id", "text"], [1, "a"], [], ["Without tax."]]), {"text": ["a"]}
    ),
    "lone_key_is_no_footer": Case("csv", "id,text\n1,a\n\n2,\n", {"text": ["a", None]}),
    "blank_line_in_the_last_cell": Case("csv", 'id,text\n1,"a\n\nb c"\n', {"text": ["a\n\nb c"]}),
    "short_last_line": Case("csv", "id,text,qty\n1,a,2\n2,b", "so the file may be cut off"),
    "parquet_cut": Case("parquet", "PAR1 and no more", "is cut off"),
    "parquet_damaged": Case("parquet", "PAR1 and no more PAR1", "cannot be read as Parquet"),
}
TEXT = {
    "utf_16": Case("tsv", PLAIN.decode().replace(",", "\t").encode("utf-16"), BOTH),
    "windows": Case("csv", PLAIN.decode().encode("cp1252"), BOTH, {"encoding": "cp1252"}),
    "windows_unnamed": Case(
        "csv", PLAIN.decode().encode("cp1252"), "line 2 is not UTF-8", names="encoding"
    ),
    "utf_16_unmarked": Case(
        "csv", PLAIN.decode().encode("utf-16-le"), "not UTF-8", names="encoding"
    ),
}
LAYOUT = {
    "quote_across_rows": Case(
        "tsv", texts('"Wait, he said.', "No.", 'Go on."'), "line 2", names="quote"
    ),
    "quotes_across_all_rows": Case("tsv", texts('"a', 'b"', '"c', 'd"'), "line 2", names="quote"),
    "quote_is_text": Case(
        "tsv", texts('"Wait', 'on."'), {"text": ['"Wait', 'on."']}, {"quote": "none"}
    ),
    "quoted_word": Case("tsv", texts('"Hi"', "b"), {"text": ['"Hi"', "b"]}),
    "quoted_word_and_stray": Case("tsv", texts('"Hi"', '"a" b'), {"text": ['"Hi"', '"a" b']}),
    "tabs_from_excel": Case(
        "tsv", texts('"a\tb"', '"x ""y"""', '"1\n2"'), {"text": ["a\tb", 'x "y"', "1\n2"]}
    ),
    "escapes_unnamed": Case("tsv", texts(r"a\tb\\c", r"\N"), "line 2", names="escape"),
    "escapes": Case(
        "tsv",
        texts(r"a\tb\\c", r"\N", "", "x\\\ny", r"\\N", '"'),
        {"text": ["a\tb\\c", None, "", "x\ny", r"\N", '"']},
        {"escape": "\\"},
    ),
    "escaped_quotes": Case("csv", column("text", r'"a\";b"'), {"text": ['a";b']}, {"escape": "\\"}),
    "windows_paths": Case(
        "tsv", texts(r"C:\temp", r"C:\Users"), {"text": [r"C:\temp", r"C:\Users"]}
    ),
    "no_header": Case("csv", "1,Ada\n2,Bo", "has no header", names="header"),
    "header_given": Case("csv", "1,Zoë\n2,b", BOTH, {"header": "id,text"}),
    "header_given_and_there": Case("csv", PLAIN, BOTH, {"header": "id,text"}),
    "wide_rows": Case(
        "csv", "id,text\n1,a,p,q\n2,b,r,s", "line 2 has 4 cells, and 2 in its header"
    ),
    "short_row": Case("csv", 'id,text\n1,"a\nb"\n3', "line 4 has 1 cell, and 2"),
    "open_quote": Case("csv", 'id,text\n1,"a\n2,b\n', "line 2 opens a quote", names="quote"),
    "long_cell": Case("csv", column("text", "a", "x" * 17_000_000), "MB"),
    "two_columns": Case("csv", "id,Text,TEXT\n1,a,b", "columns named text"),
    "break_in_header": Case("csv", 'id,"te\nxt",text\n1,,Zoë\n2,,b', BOTH),
    "pandas_index": Case("csv", ",id,text\n0,1,Zoë\n1,2,b\n", BOTH),
    "untidy": Case("csv", 'A "title\n\nid,text\r\n1,Zoë\n  \r2,b\r\n', BOTH),
    "excel_breaks": Case("csv", 'id,text\r\n1,"a\nb"\r\n,\r\n', {"text": ["a\nb"]}),
    "padded": Case("csv", "id | text\n1  | Zoë  \n2  | b\n", BOTH),
    "own_delimiter": Case(
        "csv", "id::text\n1::'a::b'\n", {"text": ["a::b"]}, {"delimiter": "::", "quote": "'"}
    ),
    "nulls": Case(
        "csv", column("text", "", '""', r"\N", r'"\N"'), {"text": [None, "", None, r"\N"]}
    ),
    "null_given": Case(
        "csv", column("text", "NA", '"NA"', ""), {"text": [None, "NA", ""]}, {"null": "NA"}
    ),
}
VALUES = {
    "comma_proved": Case(
        "csv", column("qty", "12.000", "3,5", "1.012,00"), qty("12000", "3.5", "1012")
    ),
    "negatives": Case(
        "csv", column("qty", "(12.000)", "3,5-", "\N{MINUS SIGN}7"), qty("-12000", "-3.5", "-7")
    ),
    "negative_of_two_meanings": Case("csv", column("qty", "12.000-"), "12.000-", names="decimal"),
    "comma_proved_by_zero": Case("csv", column("qty", "1.000", "0,125"), qty("1000", "0.125")),
    "point_proved": Case(
        "csv", column("qty", "12.000", "1,234.50", "1,234"), qty("12", "1234.5", "1234")
    ),
    "points_between_commas": Case(
        "csv", column("whole", "1.000", '"1,234"', '""', separator=","), {"whole": [1, 1234, None]}
    ),
    "groups": Case(
        "csv",
        column("qty", "1\u202f234,5", "1'234", " -,5 ", "15e-1"),
        qty("1234.5", "1234", "-0.5", "1.5"),
    ),
    "mark_unproved": Case(
        "csv", column("qty", "7", "12.000"), "line 3 has 12.000", names="decimal"
    ),
    "mark_given": Case("csv", column("qty", "12.000"), qty("12000"), {"decimal": ","}),
    "both_marks": Case("csv", column("qty", "1.5", "3,5"), "line 3 has 3,5", names="decimal"),
    "text_is_no_evidence": Case("csv", "id;text;qty\n1;3,5;12.000", "line 2", names="decimal"),
    "month_first": Case("csv", column("day", "01/02/2026", "01/31/2026"), JANUARY),
    "day_first": Case("csv", column("day", "2-1-2026", "31-1-2026"), JANUARY),
    "month_first_in_json": Case(
        "json", '{"id": 1, "day": "01\\/02\\/2026"}\n{"id": 2, "day": "1/31/2026"}', JANUARY
    ),
    "order_unproved": Case(
        "csv",
        column("day", "01/01/2026", "01/02/2026"),
        "line 3 has 01/02/2026",
        names="date_format",
    ),
    "both_orders": Case(
        "csv", column("day", "01/31/2026", "31/01/2026"), "line 3", names="date_format"
    ),
    "order_given": Case(
        "csv",
        column("day", "02/01/26", "2026-01-31"),
        JANUARY,
        {"date_format": "DD/MM/YY", "timezone": "Asia/Tokyo"},
    ),
    "days": Case(
        "csv",
        column("day", "20240630", "2024-06", "30.06.2024", "June 30, 2024", '""'),
        {"day": [NOON.date(), date(2024, 6, 1), NOON.date(), NOON.date(), None]},
    ),
    "times": Case(
        "csv",
        column(
            "seen",
            "6/30/2024 12:05 PM",
            "2024-06-30T14:05+02:00",
            "30 Jun 2024 12:05:00 GMT",
            "2024-06-30 13:05:00 Europe/London",
        ),
        {"seen": [NOON] * 4},
    ),
    "abbreviation": Case(
        "csv", column("seen", "2024-06-30 13:05:00 BST"), "line 2", names="timezone"
    ),
    "zone_given": Case(
        "csv",
        column(
            "seen",
            "2024-06-30 13:05:00 BST",
            "2024-06-30 13:05",
            "2024-06-30 12:05:00Z",
            "2024-10-27 01:30 BST",
        ),
        {"seen": [NOON, NOON, NOON, datetime(2024, 10, 27, 0, 30)]},
        {"timezone": "Europe/London"},
    ),
    "rounded_id": Case("csv", column("whole", "12", "1.23457E+15"), "line 3"),
    "truths": Case(
        "csv",
        column("ok", "yes", "N", " TRUE", "0", '""'),
        {"ok": [True, False, True, False, None]},
    ),
}
JSON = {
    "array_cut": Case("json", f"[{RECORDS},", "line 2 is not valid JSON: the file is cut off"),
    "array_cut_in_a_record": Case("json.gz", gzip.compress(f"[{RECORDS}"[:-5].encode()), "cut off"),
    "wrapped": Case("json", f'{{"data": [{RECORDS}], "next": null, "errors": []}}', BOTH),
    "wrapped_in_a_columns_name": Case("json", f'{{"text": [{RECORDS}]}}', BOTH),
    "wrapped_cut": Case("json", f'{{"data": [{RECORDS},', "cut off"),
    "two_lists": Case(
        "json", '{"a": {"b": [{"id": 1}]}, "c": [{"id": 2}]}', "a.b", names="records"
    ),
    "list_given": Case(
        "json", f'{{"a": {{"b": [{RECORDS}]}}, "c": [{{"id": 3}}]}}', BOTH, {"records": "a.b"}
    ),
    "key_twice": Case(
        "json", '{"id": 1}\n\n{"id": 2, "text": "a", "text": "b"}', "line 3 gives one field twice"
    ),
    "no_object": Case("json", "[1, 2]", "record 1 is not a JSON object"),
    "deep": Case(
        "json",
        '{"id": 1}\n{"id": 2, "x": ' + "[" * 99999 + "]" * 99999 + "}",
        "line 2 nests more than",
    ),
}
WORKBOOKS = {
    "workbook": Case(
        "xlsx",
        workbook(
            Data=[
                ["Prices"],
                [],
                ["ID", "Text", "qty", "whole", "day", "seen", "ok"],
                [1, "007", 0.1 + 0.2, 123456789012345, NOON.date(), NOON, True],
                [2, 1234567890123456, 12.125, None, None, datetime(2024, 1, 2), False],
            ],
            Empty=[],
        ),
        qty("0.3", "12.125")
        | {"text": ["007", "1234567890123456"], "whole": [123456789012345, None]}
        | {"day": [NOON.date(), None], "seen": [NOON, datetime(2024, 1, 2)], "ok": [True, False]},
    ),
    "numbers_beside_texts": Case(
        "xlsx",
        workbook(A=[["id", "qty", "whole"], [1, 12.125, "1.000,0"]]),
        qty("12.125") | {"whole": [1000]},
    ),
    "numbers_among_texts": Case(
        "xlsx",
        workbook(A=[["id", "qty", "whole"], [1, 12.125, "12.000"], [2, "1.234,5", 7]]),
        qty("12.125", "1234.5") | {"whole": [12000, 7]},
    ),
    "negative_text": Case(
        "xlsx", workbook(A=[["id", "qty"], [1, 12.125], [2, "(3,5)"]]), qty("12.125", "-3.5")
    ),
    "text_of_two_meanings": Case(
        "xlsx", workbook(A=[["id", "qty"], [1, "12.000"]]), "row 2 has 12.000", names="decimal"
    ),
    "zeros_of_a_format": Case(
        "xlsx", formatted("00000", 501, 123456, None, 7), {"text": ["00501", "123456", None, "7"]}
    ),
    "dashes_of_a_format": Case(
        "xlsx", formatted(r"00000\-0000", 21341234, "x"), {"text": ["02134-1234", "x"]}
    ),
    "before_1900": Case(
        "xlsx", formatted("yyyy-mm-dd", date(1850, 1, 2), -1), "a negative time, in the cell C3"
    ),
    "two_sheets": Case("xlsx", workbook(A=ROWS, B=ROWS), "several sheets", names="sheet"),
    "sheet_given": Case("xlsx", workbook(A=ROWS[:2], B=ROWS), BOTH, {"sheet": "B"}),
    "error_cell": Case(
        "xlsx", workbook(A=[[], ["id", "qty"], [1, 2], [], [2, "#DIV/0!"]]), "row 5"
    ),
    "formula": Case("xlsx", workbook(A=[["id", "qty"], [1, "=1+1"]]), "no result in the cell B2"),
    "far_cell": Case("xlsx", workbook(A=[*ROWS, *[[]] * 5000, {"XFD": 1}]), "cells is the limit"),
}
# pyarrow wrote these, since DuckDB writes neither type.
PARQUET = {
    name: Case("parquet", (Path(__file__).parent / f"files/{name}.parquet").read_bytes(), expected)
    for name, expected in {
        "decimal256": "has 50 digits in the decimals of its column text",
        "int96": {"seen": [NOON, datetime(9999, 12, 31)]},
        "int96_nanoseconds": "has nanoseconds in its column seen",
    }.items()
}
CASES = PACKING | TEXT | LAYOUT | VALUES | JSON | WORKBOOKS | PARQUET
