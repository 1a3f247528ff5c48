"""The shared reader of delimited files, through a real dbt run."""

import json

import pytest

from tideline.delimited import find_layout

JSON = '{"a, b": 1}'
QUOTED = '"{""a, b"": 1}"'
SAVED = {
    "clean.csv": f"id,body\n1,{QUOTED}\n2,\n",
    "it's [1].csv": f"id,body\n1,{QUOTED}\n2,\n",
    "packed.csv.GZ": f"id,body\n1,{QUOTED}\n2,",
    "excel.csv": f"\ufeffsep=;\r\nBody;Other; ID\r\n{QUOTED};x;1\r\n;;\r\n\r\n;y;2\r\n",
    "title.csv": f'Pages, by "id\n\nid,body\n1,{QUOTED}\n2,""\n',
    "mac.csv": f"id|body\r1|{QUOTED}\r2|\r",
    "mixed.csv": f"id,body\r\n1,{QUOTED}\n2,\r\n",
    "spaces.csv": f"id,body\n  \n1,{QUOTED}\n{chr(10) * 60}\t\n2,\n ",
    "joined.csv": f"id,body\n1,{QUOTED}\nid,body\n2,\n",
    "hive.tsv": f't.id\tt.body\tt.title\n1\t{JSON}\t"Weird_Al"_Yankovic\n2\t\\N\t"\n',
    "spaced.csv": f"id, body\n1, {QUOTED}\n2, \n",
    "excel.tsv": f'id\tbody\ttitle\n1\t{QUOTED}\t"two\nlines"\n2\t\t"a\ttab"\n',
    "quoted.tsv": f'"id"\t"body"\n"1"\t{QUOTED}\n"2"\t""\n',
}
READ = """
    {% set files = query_rows("select *, file_name as source_file from "
        ~ "(select unnest(list_source_files('saved'), recursive := true))") if execute else [] %}
    select *
    from ({{ read_delimited(files, ['id', 'body', 'weight'], ['id'], {'weight': '7'}) }})
"""


def test_files_saved_in_many_ways_read_alike(project):
    for name, content in SAVED.items():
        project.write(f"saved/{name}", content)
    shown = project.dbt("show", "--quiet", "--output=json", "--limit=-1", "--inline", READ).log
    rows = [tuple(row.values()) for row in json.loads(shown)["show"]]
    expected = [(name, *row) for name in SAVED for row in [("1", JSON, "7"), ("2", None, "7")]]
    assert sorted(rows) == sorted(expected)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"id,text\n1,2\n", "has no header with the columns body"),
        (b"1,2\n", "has no header with the columns id, body"),
        ("id,body\n".encode("utf-16"), "is not UTF-8 text"),
        (b"Title\nid,body\r\n1,2\n1,2,3\n", "has 3 cells on line 4, and 2 in its header"),
        (b"id,body,more\n \n1,2\n", "has 2 cells on line 3, and 3 in its header"),
        (b'id,body\r\n1,"open\n2,3\n', "is malformed on line 3 (unexpected end of data)"),
    ],
)
def test_a_bad_file_has_its_cause_named(tmp_path, content, problem):
    path = tmp_path / "bad.csv"
    path.write_bytes(content)
    assert find_layout(str(path), ["id", "body"])["problem"] == problem
