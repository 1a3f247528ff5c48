"""A dump's files, by the day that a build would give them, and their values as SQL."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path

from duckdb import DuckDBPyConnection

from tideline.dumps.dates import time_of
from tideline.dumps.days import File, data_files, plan_days
from tideline.dumps.declaration import declare
from tideline.errors import TidelineError
from tideline.files import inspect_files, list_files
from tideline.folders import data_folder, data_url
from tideline.reading import Options, Refusal
from tideline.reading.formats import open_table, scanning
from tideline.reading.json_file import TEXT_LINE_BYTES, JsonFile
from tideline.reading.names import Spellings, ending_of, is_data, without_packing
from tideline.reading.parts import Scratch, open_parts
from tideline.reading.refusal import excerpt
from tideline.reading.table import Table
from tideline.reading.values import quoted
from tideline.storage import copies

# The keys that lead from a record to one of its values.
type FieldPath = tuple[str, ...]


def batches_of(folder: str, options: Options, partial_files: str | None) -> list[list[File]]:
    """The files that make one whole dump together: those of one day, and of one time in it."""
    url = data_url()
    place = f"{folder}/ in TIDELINE_DATA" if url else os.path.relpath(data_folder() / folder)
    listings = (
        copies.RemoteSource(url, folder).listings() if url else list_files(data_folder() / folder)
    )
    files = [
        File(
            folder=folder,
            file_name=name,
            source_file=without_packing(name),
            checksum=name,
            file_format="parquet" if one["is_parquet"] else ending_of(name),
            path=one["path"],
            modified_at=one["modified_at"],
        )
        for one in sorted(listings, key=lambda one: one["file_name"])
        if is_data(name := one["file_name"]) and (one["is_parquet"] or ending_of(name))
    ]
    arguments = {"key": "key", "fields": {"key": "text"}, "partial_files": partial_files}
    files, _ = data_files(files, declare(folder, arguments | options.to_declaration()))
    if not files:
        raise TidelineError(
            f"{place} has no CSV, TSV, JSON, Parquet, xlsx or zip file. Nothing was written. Put a"
            f" dump there, such as {date.today()}.csv, or set TIDELINE_DATA to the folder that"
            f" holds {folder}/."
        )
    days, _ = plan_days(files, [], datetime.now(UTC).date())
    batches: dict[tuple[date, time | None], list[File]] = defaultdict(list)
    for snapshot_date, day in days.items():
        for file in day.files:
            batches[snapshot_date, time_of(file.file_name)].append(file)
    return list(batches.values())


@dataclass(frozen=True)
class Batch:
    """The open files of one whole dump."""

    duck: DuckDBPyConnection
    tables: list[Table]

    def run(self, sql: str) -> list[tuple[object, ...]]:
        with scanning(self.tables):
            return self.duck.execute(sql).fetchall()

    def values(self, paths: Sequence[FieldPath]) -> str:
        """A query with the texts at these paths, as v0, v1 and so on."""

        def of_table(table: Table) -> str:
            if not isinstance(table, JsonFile):
                texts = (f"{value_of(table, path)} as v{n}" for n, path in enumerate(paths))
                return f"select {', '.join(texts)} from ({table.sql})"
            pointers = ", ".join(map(_pointer, paths))
            found = f"select json_extract_string(record, [{pointers}]) as found"
            texts = (f"found[{n + 1}] as v{n}" for n in range(len(paths)))
            return f"select {', '.join(texts)} from ({found} from ({table.records()}))"

        return " union all ".join(map(of_table, self.tables))

    def places(self, texts: dict[FieldPath, object]) -> list[str]:
        """The file and the line of the first two records with these texts."""
        places = []
        for table in self.tables:
            same = (
                f"{value_of(table, path)} is not distinct from"
                f" {'null' if text is None else quoted(str(text))}"
                for path, text in texts.items()
            )
            numbers = self.duck.execute(f"""
                select number from (select row_number() over () as number, * from ({table.scan}))
                where ({table.is_row}) and {" and ".join(same)}
                order by number limit 2
            """).fetchall()
            places += [f"{table.part.name} {table.place(number)}" for (number,) in numbers]
        return places[:2]


@contextmanager
def opened(
    duck: DuckDBPyConnection, files: Sequence[File], options: Options, known: Spellings
) -> Iterator[Batch]:
    """`known` are likely columns. Unpacked copies last as long as the block."""
    paths = [str(file.path) for file in files]
    copies.fetch(paths, print)
    for file, inspection in zip(files, inspect_files(paths, TEXT_LINE_BYTES), strict=True):
        if inspection["problem"]:
            raise Refusal(f"{file.shown} {inspection['problem'].strip()}")
    with closing(Scratch()) as scratch:
        tables = [
            open_table(duck, part, options, known, scratch, has_text=True)
            for file in files
            for part in open_parts(Path(str(file.path)), file.shown, options, scratch, True)
        ]
        with scanning(tables):
            for table in tables:
                _check_names(duck, table)
        yield Batch(duck, tables)


def _check_names(duck: DuckDBPyConnection, table: Table) -> None:
    """A declaration can only name what has a name. Row numbers, as pandas writes, need none."""
    table.check_columns(duck, range(len(table.names)))
    for number, name in enumerate(table.names):
        if name and table.names.count(name) > 1:
            table.part.refuse(f"has two columns named {excerpt(name)}")
        is_value = f"not regexp_full_match(c{number}, '{r'\d*' * (number == 0)}')"
        if not name and (place := table.place_of(duck, is_value)):
            raise Refusal(
                f"{place} has a value in column {number + 1}, which has no name. Give it one"
            )


def value_of(table: Table, path: FieldPath) -> str:
    """SQL for the text at a path, in a row of the table."""
    if isinstance(table, JsonFile):
        return f"json_extract_string(record, {_pointer(path)})"
    if path[0] not in table.names:
        return "null::text"
    cell = f"c{table.names.index(path[0])}"
    if path[1:]:
        whole = f"to_json({cell})" if table.types else f"if(json_valid({cell}), {cell}, null)"
        return f"json_extract_string({whole}, {_pointer(path[1:])})"
    return f"{cell}::text"


def _pointer(path: FieldPath) -> str:
    return quoted("".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path))
