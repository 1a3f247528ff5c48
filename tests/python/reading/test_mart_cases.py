"""The table of cases, through the scans of the marts' sources, and some through a real build."""

from contextlib import closing
from datetime import datetime
from decimal import Decimal

import duckdb
import pytest

from reading.cases import CASES, JSON, PARQUET, WORKBOOKS, zipped
from tideline.files import inspect_files
from tideline.reading import Options, Refusal
from tideline.reading.formats import scanning
from tideline.reading.parts import Scratch
from tideline.reading.scans import Request, Scans

COLUMNS = {
    "id": "whole",
    "text": "text",
    "qty": "fraction",
    "whole": "whole",
    "day": "time",
    "seen": "time",
}
TYPES = {"text": str, "qty": Decimal, "whole": int, "seen": datetime.fromisoformat}
TYPES["day"] = lambda text: datetime.fromisoformat(text).date()
# No source has a truth value or takes a workbook. The models judge JSON, and refuse a bad time.
APPLY = CASES.keys() - JSON.keys() - WORKBOOKS.keys() - PARQUET.keys()
APPLY -= {"truths", "month_first_in_json", "abbreviation", "parquet_damaged", "order_given"}
APPLY -= {"rounded_id"}


def rows_of(path, options):
    if problem := inspect_files([str(path)], 0)[0]["problem"]:
        raise Refusal(problem)
    file = {"folder": "in", "file_name": path.name, "source_file": "a", "path": str(path)}
    request = Request(COLUMNS, ["id"], {}, Options.from_declaration(options))
    with closing(Scratch()) as scratch:
        scans = Scans([file], request, scratch)
        sql = " union all ".join(scan["sql"] for scan in scans.for_duckdb()["cells"])
        with scanning(scans.tables):
            rows = duckdb.execute(f"select * exclude (source_file) from ({sql}) order by id::int")
            return [dict(zip(COLUMNS, row, strict=True)) for row in rows.fetchall()]


@pytest.mark.parametrize("name", sorted(APPLY))
def test_a_file_gives_its_values_or_the_cause(name, tmp_path):
    case = CASES[name]
    path = case.save(tmp_path / name)
    if isinstance(case.expected, str):
        with pytest.raises(Refusal) as refusal:
            rows_of(path, case.options)
        assert case.expected in str(refusal.value)
        assert not case.names or f"{case.names}=" in str(refusal.value)
        return
    rows = rows_of(path, case.options)
    for column, values in case.expected.items():
        found = [row[column] and TYPES[column](row[column]) for row in rows]
        # A mart has no empty text.
        assert found == [None if value == "" else value for value in values]


def test_pageviews_are_read_as_shipped_and_a_late_bad_row_has_its_line(project):
    def stage(**options):
        return project.dbt("run", "--select", "+stg_pageviews__city_hours", **options).log

    day = "pageviews/year=2025/month=1/day={}/".format
    rows = "country_code;city;view_count\nDE;Köln;1.200\nDE;Bonn;3,0\n".encode("cp1252")
    project.write(day(1) + "it's [1].csv", rows)
    project.write(day(2) + "a.zip", zipped({"a.csv": rows, "README.txt": "Notes"}))
    windows = {"reading": {"pageviews": {"encoding": "cp1252"}}}
    stage(vars=windows)
    staged = "select day(day), city, view_count from staging.stg_pageviews__city_hours order by all"
    assert project.query(staged) == [
        (number, *row) for number in (1, 2) for row in [("Bonn", 3), ("Köln", 1200)]
    ]
    project.write(day(3) + "a.csv", "country_code,city\n" + "DE,Bonn\n" * 2000 + "DE\n")
    said = stage(vars=windows, ok=False)
    assert "day=3/a.csv line 2002 has 1 cell, and 2 in its header" in said
    assert "strict_mode" not in said
