"""The table of cases, through the lines that a dump reads, and what a dump remembers."""

import json
from decimal import Decimal

import duckdb
import pytest

from reading.cases import CASES, FIELDS, Case
from tideline.files import inspect_files
from tideline.reading import Dialect, Options, Refusal
from tideline.reading.formats import scanning
from tideline.reading.lines import Wanted, open_lines
from tideline.reading.names import as_spelled

WANTED = Wanted(FIELDS, as_spelled(FIELDS), {"id": ["id"]})
# The dump's own query refuses these, so dumps/test_refusals.py has them.
FOR_THE_QUERY = {"abbreviation", "rounded_id", "error_cell", "key_twice", "no_object", "deep"}


@pytest.fixture(scope="module")
def duck():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


def read(duck, paths, options=None, remembered=None):
    """The records, and the dialect."""
    for found in inspect_files(list(map(str, paths)), 0):
        if found["problem"]:
            raise Refusal(found["problem"])
    files, options = [(path, path.name) for path in paths], Options.from_declaration(options or {})
    with (
        open_lines(duck, files, WANTED, options, remembered or Dialect()) as day,
        scanning([part.table for part in day.parts]),
    ):
        duck.execute(day.macros)
        lines = " union all ".join(part.sql for part in day.parts)
        rows = duck.execute(f"""
            select line, as_midnight(line ->> 'day')::date, as_timestamp(line ->> 'seen')
            from ({lines}) where line != '' order by (line ->> 'id')::int
        """).fetchall()
    records = [
        json.loads(line, parse_float=Decimal) | {"day": day, "seen": seen}
        for line, day, seen in rows
    ]
    return records, day.dialect


@pytest.mark.parametrize("name", sorted(CASES.keys() - FOR_THE_QUERY))
def test_a_file_gives_its_values_or_the_cause(name, duck, tmp_path):
    case = CASES[name]
    path = case.save(tmp_path / name)
    if isinstance(case.expected, str):
        with pytest.raises(Refusal) as refusal:
            read(duck, [path], case.options)
        assert case.expected in str(refusal.value)
        assert not case.names or f"{case.names}=" in str(refusal.value)
        return
    records, _ = read(duck, [path], case.options)
    assert {name: [one.get(name) for one in records] for name in case.expected} == case.expected


def test_a_file_that_proves_nothing_follows_its_day_and_then_the_days_before(duck, tmp_path):
    def save(name, qty, day):
        return Case("csv", f"id;qty;day\n{ord(name)};{qty};{day}", {}).save(tmp_path / name)

    def first(paths, remembered=None):
        [record, *_], dialect = read(duck, paths, remembered=remembered)
        return record["qty"], record["day"].month, dialect

    silent = save("a", "12.000", "01/02/2026")
    german, american = save("b", "3,5", "31/01/2026"), save("c", "3.5", "01/31/2026")
    *values, remembered = first([silent, german])
    assert values == [12000, 2]
    assert first([silent], Dialect.from_json(remembered.to_json())) == (12000, 2, remembered)
    *values, other = first([silent, american], remembered)
    assert values == [12, 1]
    assert other.key != remembered.key
    with pytest.raises(Refusal, match="differ in the order of day and month"):
        first([german, american])
