"""What one cell becomes, or how it is refused."""

import csv
import io
import json
from datetime import date, datetime

import duckdb
import pytest
from support.compiled import compiled_rows

JSON = "page_summaries/enwiki-20240501-page-summary.ndjson"
CSV = "page_summaries/pages.csv"


@pytest.fixture(scope="module")
def read(new_project):
    project = new_project()
    header = "page_id,snapshot,wiki_db,ref_count,revision_timestamp\n"
    project.write(JSON, [{"page_id": 1}])
    project.write(CSV, header)
    project.dbt("run", "-s", "+stg_page_summaries__pages")

    def read(line=None, **cells):
        text = io.StringIO()
        row = {"page_id": 1, "snapshot": "2024-05-01", "wiki_db": "enwiki"} | cells
        if cells:
            csv.DictWriter(text, header.strip().split(","), lineterminator="\n").writerow(row)
        project.write(JSON, line or "\n")
        project.write(CSV, header + text.getvalue())
        (page,) = compiled_rows(project, "stg_page_summaries__pages")
        return page

    return read


@pytest.mark.parametrize(
    ("field", "written", "value"),
    [
        ("ref_count", 12.0, 12),
        ("ref_count", "12", 12),
        ("ref_count", None, None),
        ("revision_id", 2**53 + 1, 2**53 + 1),
        ("ratio_subrefs_to_main_refs", 1e-05, 1e-05),
        ("page_namespace", 0, "0"),
        ("page_namespace", 10.0, "10"),
        ("page_title", " Web 2.0 ", "Web 2.0"),
        ("revision_timestamp", "2024-01-02T03:04:05+02:00", datetime(2024, 1, 2, 1, 4, 5)),
        ("revision_timestamp", 20240102030405, datetime(2024, 1, 2, 3, 4, 5)),
        ("snapshot", "2024-06", date(2024, 6, 1)),
        ("wiki_db", "DEwiki", "dewiki"),
        ("transclusions_inside_refs", {"a": 1, "A": 2.0, 'é"\\': 3}, {"a": 1, "A": 2, 'é"\\': 3}),
        ("transclusions_inside_refs", {}, {}),
        ("ref_reuse_counts", [], []),
    ],
)
def test_json_values(read, field, written, value):
    assert read([{"page_id": 1, field: written}])[field] == value


@pytest.mark.parametrize(
    ("field", "written"),
    [
        ("ref_count", "1.6"),
        ("ref_count", "true"),
        ("ref_count", "-1"),
        ("ratio_subrefs_to_main_refs", '"25%"'),
        ("ref_count", '"0x10"'),
        ("ref_count", "9" * 20),
        ("revision_timestamp", '"01/02/24"'),
        ("transclusions_inside_refs", '{"a":1.6}'),
        ("transclusions_inside_refs", '{"a":1,"a":2}'),
        ("transclusions_inside_refs", '["a"]'),
        ("ref_reuse_counts", "[2,true]"),
        ("ref_reuse_counts", "2"),
    ],
)
def test_json_values_that_would_be_misread(read, field, written):
    with pytest.raises(duckdb.Error, match=f"{JSON}: page 7 has the {field} "):
        read(f'{{"page_id":7,"{field}":{written}}}\n')


def test_a_repeated_field_is_refused(read):
    with pytest.raises(duckdb.Error, match=f"{JSON}: page 7 has a field twice"):
        read('{"page_id":7,"ref_count":1,"ref_count":2}\n')


@pytest.mark.parametrize(
    ("cell", "value"), [("1,234", 1234), (" 12 ", 12), ("12,0", 12), ("12.00", 12), ("NA", None)]
)
def test_counts_from_a_spreadsheet(read, cell, value):
    assert read(ref_count=cell)["ref_count"] == value


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"ref_count": "1.000"}, "ref_count 1.000"),
        ({"ref_count": "1.23E+09"}, "ref_count 1.23E"),
        ({"page_id": ""}, "no page_id"),
        ({"snapshot": ""}, "no snapshot"),
        ({"wiki_db": ""}, "no wiki_db"),
    ],
)
def test_rows_that_cannot_be_placed_or_read(read, cells, cause):
    with pytest.raises(duckdb.Error, match=f"{CSV}: .*{cause}"):
        read(**cells)


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
@pytest.mark.parametrize(("extra", "unknown"), [({"x": 1}, ["x"]), ({"ref_count": None}, None)])
def test_the_smallest_unknown_field_is_seen(read, separators, extra, unknown):
    page = {"page_id": 1, "page_title": 1984, "ref_reuse_counts": [2, 3]} | extra
    assert read(json.dumps(page, separators=separators))["unknown_fields"] == unknown
