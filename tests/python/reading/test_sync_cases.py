"""The table of cases, through `tideline sync`."""

from decimal import Decimal

import pytest
from support.delivery import SqliteFile, sync

from reading.cases import CASES

TYPES = {
    "text": "text",
    "qty": "decimal(12,3)",
    "whole": "bigint",
    "day": "date",
    "seen": "datetime",
    "ok": "boolean",
}


def as_sqlite_holds(value):
    is_kept = value is None or isinstance(value, int)
    return value if is_kept else float(value) if isinstance(value, Decimal) else str(value)


@pytest.fixture
def target(tmp_path, monkeypatch):
    monkeypatch.setenv("TIDELINE_STATE", str(tmp_path / "state"))
    return SqliteFile(tmp_path / "serving.sqlite")


def run(target, file, *options, code=0):
    return sync(file, f"{target.url}?table=t", *options, code=code)


@pytest.mark.parametrize("as_if_large", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_a_file_gives_its_values_or_the_cause(name, as_if_large, target, tmp_path, monkeypatch):
    if as_if_large:
        monkeypatch.setattr("tideline.sync.files.CONVERTED_AT_ONCE", 0)
    case = CASES[name]
    file = case.save(tmp_path / name)
    options = [f"--{key.replace('_', '-')}={value}" for key, value in case.options.items()]
    columns = ", ".join(f"{name} {type}" for name, type in TYPES.items())
    target.query(f"create table t (id integer primary key, {columns})")
    if isinstance(case.expected, str):
        said = run(target, file, *options, code=1)
        assert said.startswith(f"tideline: {file}")
        assert case.expected in said
        assert not case.names or f"--{case.names.replace('_', '-')} " in said
        assert target.query("select * from t") == []
        return
    run(target, file, *options, "--columns", ",".join(["id", *case.expected]))
    for column, values in case.expected.items():
        held = [value for (value,) in target.query(f"select {column} from t order by id")]
        assert held == list(map(as_sqlite_holds, values))


@pytest.mark.parametrize("last", ['{"id": 1500} {"id": 1501}', '{\n"id": 1500\n}\r{"id": 1501}'])
def test_records_need_not_keep_to_a_line_each_after_the_first_ones(target, tmp_path, last):
    lines = "".join(f'{{"id": {id}}}\n' for id in range(1500))
    (file := tmp_path / "t.jsonl").write_text(lines + last, newline="")
    run(target, file)
    assert target.query("select count(*), max(id) from t") == [(1502, 1501)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b\n\nx,y\n\nNew York,\n", [("x", "y"), ("New York", None)]),
        ('a,b\nx,y\n"",""\n,\n', [("x", "y"), ("", "")]),
        ('"a","b"\n"x","y"\n"",""\n', [("x", "y")]),
        ("a,b\nx,y\n\\N,\\N\n", [("x", "y"), (None, None)]),
    ],
)
def test_a_row_of_empty_texts_or_of_nulls_is_a_row(content, expected, target, tmp_path):
    target.query("create table t (a text, b text)")
    (tmp_path / "a.csv").write_text(content)
    run(target, tmp_path / "a.csv")
    assert target.query("select * from t order by a desc") == expected


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ('{"id": 0, "a.b": 1.10}', ("1.10", None)),
        ('{"id": 0, "a.b": [1, {"c": "d"}]}', ('[1,{"c":"d"}]', None)),
        ('{"it\'s": "x", "id": 0}', (None, "x")),
    ],
)
def test_a_late_record_of_json_may_be_unlike_the_first_ones(late, expected, target, tmp_path):
    target.query("""create table t (id integer primary key, "a.b" text, "it's" text)""")
    usual = "".join(f'{{"id": {number}, "a.b": 0.5}}\n' for number in range(1, 1100))
    (tmp_path / "a.json").write_text(usual + late)
    run(target, tmp_path / "a.json")
    assert target.query("select * from t where id < 2 order by id") == [
        (0, *expected),
        (1, "0.5", None),
    ]


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        ("Name,Town\nAda,London\n", ["Name", "Town"]),
        ("Who,Born\nAda,1815\n", ["Who", "Born"]),
        ("who,where\nAda,London\n", ["who", "where"]),
        ("Country,2019,2020\nPeru,1,2\n", ["Country", "2019", "2020"]),
        (",a,name\nx,1,b\n", ["index", "a", "name"]),
        ("Ada,London\nBo,Oslo\n", "--header"),
        ("1,Ada,London\n2,Bo,Oslo", "--header"),
        ("id,name\n1,a,p,q\n2,b,r,s", "line 2 has 4 cells"),
        ("id,,v\n1,2,3\n", "line 2 has a value in column 2, which has no name"),
    ],
)
def test_with_no_known_names_a_header_must_differ_from_data(content, outcome, target, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    if isinstance(outcome, str):
        assert outcome in run(target, tmp_path / "a.csv", code=1)
    else:
        run(target, tmp_path / "a.csv")
        assert [row[1] for row in target.query("pragma table_info(t)")] == outcome
