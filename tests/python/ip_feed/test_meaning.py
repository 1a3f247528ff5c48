"""The hash is of meaning: one build, with a pair of records for each way of writing a thing."""

import gzip
import hashlib
import json
import struct

import pytest

from ip_feed import feed, naive

SAME = {
    "key order": ('"risks": ["A"], "organization": "x"', '"organization":"x","risks":["A"]'),
    "list order and repeats": ('"risks": ["A", "B"]', '"risks": ["B", "A", "B"]'),
    "nested order": (
        '"tunnels": [{"type": "A", "exits": ["1", "2"]}, {"type": "B", "entries": []}]',
        '"tunnels": [{"type": "B"}, {"exits": ["2", "1", "1"], "type": "A"}, {"type": "B"}]',
    ),
    "whitespace": ('"as":{"number":1}', '"as" :\t{ "number" : 1 } '),
    "escapes": ('"organization": "é/😀"', r'"organization": "\u00e9\/\ud83d\ude00"'),
    "whole numbers": ('"client": {"count": 100}', '"client": {"count": 1.0e2}'),
    "fractions": (
        '"client": {"concentration": {"density": 1, "skew": 0}}',
        '"client": {"concentration": {"density": 1.0, "skew": -0.0}}',
    ),
    "nothing": (
        '"client": {}',
        '"client": {"proxies": [], "count": null}, "as": null, "risks": null',
    ),
    "unknown fields": ('"risks": []', '"carrier": {"name": "x"}, "client": {"speed": [1]}'),
}
DIFFERENT = {
    "moved list": ('"risks": ["A"]', '"services": ["A"]', "risks,services"),
    "moved text": (
        '"location": {"city": "a", "state": "b,c"}',
        '"location": {"city": "a,b", "state": "c"}',
        "location.city,location.state",
    ),
    "joined members": ('"risks": ["a", "b"]', r'"risks": ["a\",\"b"]', "risks"),
    "case": ('"risks": ["a"]', '"risks": ["a", "A"]', "risks"),
    "trailing space": ('"organization": "a"', '"organization": "a "', "organization"),
    "empty text": ('"risks": []', '"organization": ""', "organization"),
    "false": ('"tunnels": [{}]', '"tunnels": [{"anonymous": false}]', "tunnels"),
    "last digit": (
        '"client": {"concentration": {"density": 0.3}}',
        '"client": {"concentration": {"density": 0.30000000000000004}}',
        "client.concentration.density",
    ),
}
PAIRS = SAME | DIFFERENT
ADDRESS = {name: f"192.0.2.{number}" for number, name in enumerate(PAIRS)}
PADDING = [f'{{"ip": "10.0.{number // 256}.{number % 256}"}}' for number in range(25000)]


def lines(day):
    return PADDING + [f'{{"ip": "{ADDRESS[name]}", {pair[day]}}}' for name, pair in PAIRS.items()]


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.write("ip_feed/feed_2023-06-25.ndjson", "\n".join(lines(0)))
    # The second day is in parts, saved as untidily as can be, among files that are no dumps.
    day = "ip_feed/it's [new]/date=20230626"
    first, rest = lines(1)[:100], lines(1)[90:]
    project.write(f"{day}/a.JSONL", "\ufeff" + "\r\n\r\n".join(first) + "\n  \n")
    halves = ("\n".join(half).encode() + b"\n" for half in (rest[:50], rest[50:]))
    project.write(f"{day}/b.json.gz", b"".join(map(gzip.compress, halves)))
    for stray in (".DS_Store", "._a.json", "b.json.gz.md5", "c.json.gz.part", "README.txt"):
        project.write(f"{day}/{stray}", b"\0not a dump")
    project.write(f"{day}/c.json.gz", b"")
    return project, project.dbt("build", *feed.EVERYTHING).log


def test_only_a_change_of_meaning_is_a_change(built):
    assert feed.changes(built[0], "2023-06-26") == {
        ADDRESS[name]: ("updated", fields) for name, (_, _, fields) in DIFFERENT.items()
    }


def test_an_untidy_folder_gives_exactly_its_records(built):
    assert feed.records(built[0]) == naive.meaning(map(json.loads, lines(1)))


def test_fields_first_seen_late_in_a_file_are_named(built):
    assert "has the unknown field carrier," in built[1]
    assert "has the unknown field client.speed," in built[1]


def test_an_address_can_be_seen_as_it_was(built):
    assert built[0].query(
        "select risks from marts.ip_history where ip = ? order by snapshot_date", [ADDRESS["case"]]
    ) == [('["a"]',), ('["A","a"]',)]


def test_hashes_stay_what_serving_databases_hold(built):
    """A changed hash would rewrite every serving row, so the recipe is spelt out here."""

    def hashed(value):
        text = json.dumps(value, separators=(",", ":"))
        return int.from_bytes(hashlib.md5(text.encode()).digest()[:8], "little") >> 1

    risks_id = hashed(["A"])
    assert built[0].query(
        "select record_hash, risks_id from marts.ip_records where ip = ?", [ADDRESS["key order"]]
    ) == [(hashed(["x", *[None] * 20, risks_id, None, None]), risks_id)]
    [bits] = struct.unpack("q", struct.pack("d", 0.30000000000000004))
    assert built[0].query(
        "select record_hash from marts.ip_records where ip = ?", [ADDRESS["last digit"]]
    ) == [(hashed([*[None] * 13, bits, *[None] * 10]),)]
