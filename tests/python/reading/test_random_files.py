"""Random rows in random dialects come back unchanged or are refused, and damage is no crash."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
from collections import Counter
from contextlib import closing

import duckdb
import pytest

from reading.cases import workbook, zipped
from tideline.reading import Options, Refusal
from tideline.reading.cells import Cells
from tideline.reading.names import as_spelled
from tideline.reading.parts import Scratch

SEEDS = 200
NAMES = ["id", "a", "b"]
PIECES = [*"ab1 ,;|\t\"'\n\\é𝄞", "\r\n", '""', "NA", "x y"]
PACKINGS = [bytes, bytes, gzip.compress, bz2.compress, lzma.compress]


@pytest.fixture(scope="module")
def duck():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


def read(duck, path, options):
    with closing(Scratch()) as scratch:
        cells = Cells(duck, [(path, path.name)], options, as_spelled(NAMES), scratch)
        with cells.scanning():
            return cells.names, duck.execute(f"from {cells.relation}").fetchall()


def random_file(chance):
    """Its ending and bytes, the options that nothing in it could stand for, and its rows."""
    pieces = chance.sample(PIECES, chance.randint(2, 7))
    rows = [
        (str(n), *("".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in "ab"))
        for n in range(chance.randint(1, 6))
    ]
    options = {}
    if chance.random() < 0.3:
        records = [dict(zip(NAMES, row, strict=True)) for row in rows]
        style = {"indent": chance.choice([None, 2]), "ensure_ascii": chance.random() < 0.5}
        whole = json.dumps(chance.choice([records, {"count": 1, "data": records}]), **style)
        text = chance.choice([whole, "\n".join(json.dumps(one, **style) for one in records)])
        ending = "json"
    else:
        style = {
            "delimiter": chance.choice(",;|\t\t"),
            "lineterminator": chance.choice(["\n", "\r\n"]),
            "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        }
        if chance.random() < 0.2:
            style |= {"escapechar": "\\", "doublequote": False}
            options = {"escape": "\\", "quote": '"'}
        file = io.StringIO()
        csv.writer(file, **style).writerows([NAMES, *rows])
        ending, text = "csv", file.getvalue()
    content = text.encode(chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    return ending, chance.choice(PACKINGS)(content), Options(**options), rows


def test_rows_come_back_unchanged_or_are_refused(duck, tmp_path):
    outcomes = Counter()
    for seed in range(SEEDS):
        ending, content, options, rows = random_file(random.Random(seed))
        (path := tmp_path / f"{seed}.{ending}").write_bytes(content)
        try:
            assert read(duck, path, options) == (NAMES, rows), seed
            outcomes["read"] += 1
        except Refusal as refusal:
            assert "Say which" in str(refusal), seed
            outcomes["refused"] += 1
    assert outcomes["read"] > 20 * outcomes["refused"]


def test_a_cut_or_damaged_file_is_read_or_refused_by_name(duck, tmp_path):
    duckdb.sql("select range as id, 'a' as a from range(9)").write_parquet(str(tmp_path / "rows"))
    others = {
        "parquet": (tmp_path / "rows").read_bytes(),
        "xlsx": workbook(A=[NAMES, [1, "a", 2.5]]),
        "zip": zipped({"a.csv": "id,a\n1,2\n", "b.csv": "id,a\n3,4\n"}),
    }
    refusals = []
    for seed in range(SEEDS):
        chance = random.Random(seed)
        ending, content, options, _ = random_file(chance)
        if seed % 3 == 0:
            ending, content = chance.choice(list(others.items()))
        at = chance.randrange(len(content))
        rest = chance.choice([b"", content[at + 1 :], chance.randbytes(2) + content[at + 2 :]])
        (path := tmp_path / f"{seed}.{ending}").write_bytes(content[:at] + rest)
        try:
            read(duck, path, options)
        except Refusal as refusal:
            assert str(refusal).startswith(path.name)
            refusals.append(str(refusal))
    assert len(refusals) > SEEDS / 2
    assert not [said for said in refusals if "strict_mode" in said or "ignore_errors" in said]
