"""The declaration that `tideline add` writes for a file's values."""

import csv
import io
import json
from itertools import zip_longest

import duckdb
import pytest

from add.conftest import Folder
from tideline.errors import TidelineError

AMOUNT = "decimal(38,9)"
CELLS = {
    "count": (["1", "-20", ""], "integer"),
    "padded": ([" 1", "20 "], "integer"),
    "agent": (["12", "007"], "text"),
    "caller": (["+4930123", "+4930124"], "text"),
    "Post Code": (["12345"], "text"),
    "unitPrice": (["10", "20"], "number"),
    "paid": (["24.50", "22.00", "3"], AMOUNT),
    "price": (["24.50", "9.9"], AMOUNT),
    "share": (["0.25", "0.3333333333333333", "1.0", "1e-05"], "number"),
    "release": (["1.10", "1.9"], "text"),
    "exact": (["12345678901234567.891", "1.5"], AMOUNT),
    "largest": ([str(2**63 - 1)], "integer"),
    "card": ([str(2**63)], "text"),
    "hex": (["12e4", "1234"], "text"),
    "rounded": (["1.23457E+15", "5"], "text"),
    "grouped": (["1,234", "5"], "integer"),
    "years": (["2020-", "(2019)", "2018"], "text"),
    "sizes": (["3,5", "1,2"], "text"),
    "day": (["2024-06-30"], "date"),
    "no_day": (["2024-06-30", "2024-02-30"], "text"),
    "moment": (["2024-06-30", "2024-06-30T13:05:00+02:00"], "timestamp"),
    "too_fine": (["2024-06-30 13:05:00.123456789"], "text"),
    "spelled": (["30 Jun 2024", "July 1, 2024"], "date"),
    "american": (["01/31/2026"], "date"),
    "also_american": (["01/02/2026 3:04 PM"], "timestamp"),
    "flag": (["true", "FALSE"], "boolean"),
    "answer": (["yes", "no"], "text"),
    "empty": ([""], "text"),
    "gaps": (["1", "NA"], "text"),
    "tags": (['["a", "b"]', ""], ["text"]),
    "brackets": (['["a"]', "[draft]"], "text"),
}
# As JSON text, since Python would round the long numbers.
VALUES = {
    "count": (["1", "null"], "integer"),
    "quoted": (['"1"'], "text"),
    "share": (["1", "0.30000000000000004"], "number"),
    "exact": (["12345678901234567.89"], AMOUNT),
    "long": ([str(2**64 + 1), "1"], "decimal(38,0)"),
    "unsigned": ([str(2**63), "1"], "decimal(38,0)"),
    "snowflake": ([str(2**62), "1"], "integer"),
    "day": (['"2024-06-30"'], "date"),
    "day_or_nothing": (['"2024-06-30"', '""'], "text"),
    "flag": (["true"], "boolean"),
    "unset": (["null"], "any"),
    "mixed": (["7", '"A7"'], "any"),
    "tags": (['["a", null]', "[]"], ["text"]),
    "steps": (['["up", "up"]'], "json"),
    "point": (["[2, 1.5]"], "json"),
    "grid": (['[["a"]]'], "json"),
    "nothing": (["[]"], "json"),
    "one_or_many": (['{"a": 1}', '[{"a": 1}]'], "json"),
    "histogram": (['{"10": 1}', '{"20": 2}'], "json"),
    "by_address": (['{"ada@example.org": 1}', '{"https://example.org/a": 2}'], "json"),
    "parts": (['[{"n": 1}, {}]', '[{"at": [2, 1]}]'], [{"at": "json", "n": "integer"}]),
}


@pytest.fixture(scope="module")
def added(tmp_path_factory):
    folder, text = Folder(tmp_path_factory.mktemp("types")), io.StringIO()
    rows = zip_longest(range(4), *(cells for cells, _ in CELLS.values()))
    csv.writer(text).writerows([["id", *CELLS], *rows])
    folder.write("data/cells/2024-06-01.csv", text.getvalue())
    lines = (
        ", ".join([f'"id": {n}', *(f'"{k}": {v[n]}' for k, (v, _) in VALUES.items() if v[n:])])
        for n in range(2)
    )
    folder.write("data/values/2024-06-01.json", "".join(f"{{{line}}}\n" for line in lines))
    return folder, {name: folder.add(name, "--key", "id") for name in ("cells", "values")}


@pytest.mark.parametrize(("name", "cases"), [("cells", CELLS), ("values", VALUES)])
def test_each_field_has_a_type_that_alters_no_value(added, name, cases):
    types = {field: type for field, (_, type) in cases.items()}
    assert added[0].declared(name)["fields"] == {"id": "integer", **types}


def test_it_says_what_it_chose(added):
    folder, said = added
    assert "Taken as unordered, in child tables: tags, parts." in said["values"]
    assert "point, parts[].at: json, since a list of numbers keeps its order" in said["values"]
    assert (
        "gaps: text, since it has NA. If that stands for no value, give --null NA" in said["cells"]
    )
    assert "grouped: integer, since its commas may group digits" in said["cells"]
    declared = folder.declared("cells")
    assert (declared["decimal"], declared["date_format"]) == (".", "%m/%d/%Y")


def test_the_last_record_of_an_older_day_counts(folder):
    records = [{"id": n, "code": n, "inner": {"a": 1}} for n in range(30_000)]
    records[-1] |= {"code": 0.5, "late": "x", "inner": {"b": True}}
    folder.write("data/x/2024-06-01.json", records)
    folder.write("data/x/2024-06-02.csv", "ID,Other\n1,a\n")
    assert "Read 30,001 records in 2 files" in folder.add("x", "--key", "id")
    assert folder.declared("x")["fields"] == {
        **{"id": "integer", "code": "number", "inner.a": "integer", "inner.b": "boolean"},
        **{"late": "text", "Other": "text"},
    }


@pytest.mark.parametrize(
    ("options", "types", "dialect"),
    [
        ([], ["text", "text"], {}),
        (
            ["--decimal", ",", "--date-format", "dmy"],
            ["integer", "date"],
            {"decimal": ",", "date_format": "%d/%m/%Y"},
        ),
    ],
)
def test_a_value_with_two_meanings_stays_text_until_an_option_says(folder, options, types, dialect):
    folder.write("data/x/2024-06-01.csv", "id;stock;since\n1;12.000;01/02/2026\n")
    said = folder.add("x", "--key", "id", *options)
    fields = {"id": "integer", "stock": types[0], "since": types[1]}
    assert folder.declared("x") == {"key": ["id"], "fields": fields, "delimiter": ";", **dialect}
    assert ("need --decimal" in said and "need --date-format" in said) == (not options)


def test_the_options_reach_the_declaration(folder):
    folder.write("data/x/2024-06-01.txt", '1|"a|NULL|20240630\n2|b|5|20240701\n')
    options = {"quote": "none", "null": "NULL", "date_format": "%Y%m%d", "timezone": "Asia/Tokyo"}
    given = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    folder.add("x", "--key", "id", "--header", "id,name,n,day", *given)
    assert folder.declared("x") == {
        "key": ["id"],
        "fields": {"id": "integer", "name": "text", "n": "integer", "day": "date"},
        "delimiter": "|",
        "header": ["id", "name", "n", "day"],
        **options,
    }


def test_parquet_keeps_its_own_types_where_a_column_has_no_value(folder):
    types = {
        **{"smallint": "integer", "ubigint": "decimal(38,0)", "float": "number", "date": "date"},
        **{"decimal(5,3)": "decimal(38,3)", "timestamp": "timestamp", "boolean": "boolean"},
        "text": "text",
    }
    columns = ", ".join(f'null::{type} as "{type}"' for type in types)
    path = folder.write("data/x/2024-06-01/000000_0", b"")
    duckdb.sql(f"select 1 as id, {columns}").write_parquet(str(path))
    folder.add("x", "--key", "id")
    assert folder.declared("x")["fields"] == {"id": "integer", **types}


def test_a_long_name_keeps_the_end_of_its_path(folder):
    folder.write("data/x/2024-06-01.jsonl", [{"id": 1, "a" * 60: {"os": {"name": "", "is": ""}}}])
    assert "would not suit a server: os_name, os_is." in folder.add("x", "--key", "id")


def test_objects_are_kept_whole_where_a_table_has_no_room_for_their_fields(folder):
    def keys(count):
        return {f"key_{n}": n for n in range(count)}

    deep = json.loads('{"a":' * 12 + "1" + "}" * 12)
    record = {"id": 1, "wide": keys(337), "wider": keys(700), "map": keys(1100), "deep": deep}
    folder.write("data/x/2024-06-01.jsonl", [record])
    folder.add("x", "--key", "id")
    assert folder.declared("x")["fields"] == {
        **{"id": "integer", "wide": "json", "map": "json", "deep" + ".a" * 8: "json"},
        **{f"wider.{key}": "integer" for key in keys(700)},
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("2024-06-01.csv", "id,name\n1,a\n2\n", "x/2024-06-01.csv line 3 has 1 cell"),
        ("2024-06-01.csv", "id,name\n", "x/2024-06-01.csv has no records"),
        (
            "2024-06-01.csv",
            "id,,name\n1,a,b\n",
            "line 2 has a value in column 2, which has no name",
        ),
        ("2024-06-01.csv", "id,a,a\n1,2,3\n", "has two columns named a"),
        ("2024-06-01.csv", b"id,name\n1,\xe4\n", "--encoding"),
        ("2024-06-01.json", '{"id": 1}\n[2]\n', "line 2 is not a JSON object"),
        ("2024-06-01.json", '{"id": 1}\n{"id": \n', "x/2024-06-01.json line"),
        ("2024-06-01.json", '{"id": 1, "": 2}\n', "a field with no name"),
        ("2024-06-01.json.gz", b"\x1f\x8b\x08\x00", "x/2024-06-01.json.gz"),
        ("05.06.2024.csv", "id,name\n1,a\n", "has no date"),
        ("README.md", "notes", "data/x has no CSV"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(folder, name, content, message):
    folder.write(f"data/x/{name}", content)
    with pytest.raises(TidelineError, match=message):
        folder.add("x", "--key", "id")
    assert not folder.files()
