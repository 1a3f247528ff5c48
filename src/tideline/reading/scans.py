"""A source of many files, as the few scans that a staging model needs to read them all."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from tideline.reading import values
from tideline.reading.delimited import Delimited
from tideline.reading.dialect import Dialect
from tideline.reading.evidence import Evidence
from tideline.reading.formats import open_text_table, scanning
from tideline.reading.json_file import JsonFile
from tideline.reading.names import as_spelled, name_columns
from tideline.reading.options import Options
from tideline.reading.parquet import check_end
from tideline.reading.parts import Part, Scratch, open_parts
from tideline.reading.refusal import Refusal
from tideline.reading.table import Table
from tideline.reading.values import quoted

# A row of a files model.
File = Mapping[str, Any]

# Only a file whose first rows are not plain pays for a look at all its numbers and dates. In any
# other, the model refuses a later cell that has two meanings.
SAMPLE_ROWS = 1000
PLAIN = {
    "whole": re.compile(r"-?\d*|\\N"),
    "fraction": re.compile(r"-?\d*(\.(\d\d?|\d{4,}))?|\\N"),
    "time": re.compile(r"(\d{4}.*)?|\\N"),
}


@dataclass(frozen=True)
class Request:
    # For each column, `whole`, `fraction`, `time`, or anything else for text.
    columns: Mapping[str, str]
    # The columns that a delimited file must have.
    required: Sequence[str]
    # The text of a column in the files that lack it, if not NULL.
    defaults: Mapping[str, str]
    options: Options


class Scans:
    """Files that are written alike share a scan. The copies in `scratch` must outlast it."""

    def __init__(self, files: Sequence[File], request: Request, scratch: Scratch) -> None:
        self._request, self._scratch = request, scratch
        self._known = as_spelled(request.columns)
        self.tables: list[Table] = []
        self._parquet: list[File] = []
        self._groups: dict[Hashable, list[tuple[File, Any]]] = defaultdict(list)
        for file in files:
            name = f"{file['folder']}/{file['file_name']}"
            for part in open_parts(Path(file["path"]), name, request.options, scratch, True):
                self._add(file, part)

    def for_duckdb(self) -> dict[str, list[Any]]:
        """`cells` and `records` have the `sql` of each scan, and `typed` the Parquet files."""
        scans: dict[str, list[Any]] = {"cells": [], "records": [], "typed": self._parquet}
        for key, group in self._groups.items():
            table = group[0][1]
            patterns = f"[{', '.join(one.scanned.pattern for _, one in group)}]"
            names = ", ".join(quoted(file["source_file"]) for file, _ in group)
            source = f", [{names}][file_index::bigint + 1] as source_file"
            if isinstance(table, JsonFile):
                scans["records"].append(
                    {"files": [file for file, _ in group], "sql": table.records(patterns, source)}
                )
                continue
            assert isinstance(key, tuple)
            header = name_columns(table.names, self._known)
            is_row = table.is_row_by([n for n, name in enumerate(header) if name in self._known])
            rows = f"({table.layout.scan(patterns, source)}) where {is_row}"
            sql = f"select source_file, {self._named_cells(table, key[-1])} from {rows}"
            scans["cells"].append(self._described(group) | {"sql": sql})
        return scans

    def for_spark(self) -> dict[str, list[Any]]:
        """Spark scans the files themselves, line by line, so it is told how they are written."""
        self._check_for_spark()
        scans: dict[str, list[Any]] = {"cells": [], "records": [], "typed": self._parquet}
        for group in self._groups.values():
            table, files = group[0][1], [file for file, _ in group]
            if isinstance(table, JsonFile):
                scans["records"].append({"files": files, "has_lines": table.layout == "lines"})
                continue
            layout = {
                "header": name_columns(table.names, self._known),
                "head": table.head_lines,
                "separator": table.syntax.separator,
                "quote": table.syntax.quote,
                "is_padded": bool(table.padding),
            }
            scans["cells"].append(self._described(group) | layout)
        return scans

    def _check_for_spark(self) -> None:
        for given in self._request.options.to_declaration().keys() - {"delimiter", "quote"}:
            if (given, self._request.options.escape) != ("escape", ""):
                raise Refusal(f"Spark does not read files by the option {given}")
        for file in self._parquet:
            if Path(file["path"]).parent == self._scratch.path:
                raise Refusal(
                    f"{file['folder']}/{file['file_name']} is packed, so Spark cannot read it"
                )
        pairs = [(file, table) for group in self._groups.values() for file, table in group]
        for file, table in pairs:
            part = table.part
            is_as_named = part.is_gzip == file["path"].lower().endswith(".gz")
            if str(part.path) != file["path"] or not is_as_named:
                part.refuse(
                    "is not UTF-8 text, plain or gzipped as its name says, so Spark cannot read it"
                )
            if isinstance(table, JsonFile) and table.is_wrapped:
                part.refuse("has its records inside an object, where Spark cannot read them")

    @cached_property
    def _duck(self) -> duckdb.DuckDBPyConnection:
        return duckdb.connect(config={"temp_directory": str(self._scratch.path)})

    def _add(self, file: File, part: Part) -> None:
        options = self._request.options
        if part.is_binary and part.ending == "parquet":
            check_end(part)
            self._parquet.append({**file, "path": str(part.path), "read_path": part.glob})
            return
        table = open_text_table(part, options, self._known, self._scratch)
        self.tables.append(table)
        key: Hashable
        if isinstance(table, JsonFile):
            if options.timezone or options.date_format:
                part.refuse("is JSON, and this source takes timezone and date_format only for CSV")
            key = table.layout, table.scanned.compression
        else:
            self._check_header(table)
            key = table.layout, table.is_row, tuple(table.head_lines), self._dialect(table)
        self._groups[key].append((file, table))

    def _check_header(self, table: Delimited) -> None:
        names = name_columns(table.names, self._known)
        if missing := [name for name in self._request.required if name not in names]:
            table.part.refuse(
                f"has no header with the columns {', '.join(missing)}."
                f" If it has none, give {table.options.named('header', 'a,b,c')}"
            )
        for name in self._known:
            if names.count(name) > 1:
                table.part.refuse(f"has two columns named {name}")

    def _dialect(self, table: Delimited) -> Dialect | None:
        """None if the cells can go to the model as they are."""
        kinds = [self._request.columns.get(name) for name in name_columns(table.names, self._known)]
        typed = [(number, PLAIN[kind]) for number, kind in enumerate(kinds) if kind in PLAIN]
        options, rows = table.options, table.first_rows(SAMPLE_ROWS)
        is_plain = all(plain.fullmatch(row[n]) for row in rows for n, plain in typed)
        if is_plain and not (options.decimal or options.date_format or options.timezone):
            return None
        groups = ([f"c{n}" for n, kind in enumerate(kinds) if kind == one] for one in PLAIN)
        with scanning([table]):
            return Evidence.of_table(self._duck, table, *groups).dialect()

    def _named_cells(self, table: Delimited, dialect: Dialect | None) -> str:
        names, cells = name_columns(table.names, self._known), []
        spell = {"whole": values.plain_whole, "fraction": values.plain_number}
        for name, kind in self._request.columns.items():
            default = self._request.defaults.get(name)
            cell = "null::text" if default is None else quoted(default)
            if name in names:
                cell = f"nullif(c{names.index(name)}, '')"
                if dialect and kind in PLAIN:
                    cell = spell.get(kind, values.plain_time)(cell, dialect)
            cells.append(f'{cell} as "{name}"')
        return ", ".join(cells)

    def _described(self, group: Sequence[tuple[File, Delimited]]) -> dict[str, Any]:
        names = name_columns(group[0][1].names, self._known)
        # `Page Size` and Hive's `pages.page_size` are `page_size`.
        unknown = [
            re.sub(r"[ -]+", "_", re.sub(r"^\w+\.", "", name.lower()))
            for name in names
            if name and name not in self._known
        ]
        return {"files": [file for file, _ in group], "unknown": unknown}
