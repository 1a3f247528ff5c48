import gzip

import pytest

from ip_feed import feed

GOOD = '{"ip": "192.0.2.1"}\n'
PACKED = gzip.compress(GOOD.encode() * 1000)
DAY = "20230626.json"


def second_line(text):
    return f"{GOOD}\n{text}\n"


def with_fields(text):
    return second_line('{"ip": "192.0.2.9", ' + text + "}")


CASES = {
    "broken line": (DAY, second_line('{"ip": "192.0.2.9", "ris'), "line 3 is not valid JSON"),
    "text after a record": (DAY, second_line(GOOD.strip() * 2), "line 3 is not valid JSON"),
    "list of records": (DAY, second_line(f"[{GOOD.strip()}]"), "line 3 is not a JSON object"),
    "null line": (DAY, second_line("null"), "line 3 has no ip or network"),
    "cut-off gzip": (DAY + ".gz", PACKED[:-20], "ends in the middle of the compressed stream"),
    "wrong CRC": (DAY + ".gz", PACKED[:-8] + b"\0\0\0\0" + PACKED[-4:], "is a corrupt gzip"),
    "empty file": (DAY, "", "is empty"),
    "only blank lines": (DAY, "\n \r\n", "has no records"),
    "other packing": (DAY + ".zst", b"\x28\xb5", "is packed in a way"),
    "UTF-16": (DAY, GOOD.encode("utf-16"), "is UTF-16, not UTF-8"),
    "long line": (
        DAY,
        with_fields(f'"organization": "{"x" * 4_000_000}"'),
        "has a line of over 4 MB, at byte 21",
    ),
    "no address": (DAY, second_line('{"risks": []}'), "line 3 has no ip or network"),
    "invalid address": (DAY, second_line('{"ip": "192.0.2.256"}'), "line 3 has an invalid address"),
    "fraction": (
        DAY,
        with_fields('"client": {"count": 1.6}'),
        "line 3 has a value for client.count that",
    ),
    "overflow": (
        DAY,
        with_fields('"as": {"number": 1e30}'),
        "line 3 has a value for as.number that",
    ),
    "infinity": (DAY, with_fields('"client": {"concentration": {"skew": 1e999}}'), "line 3 has"),
    "number as text": (
        DAY,
        with_fields('"as": {"number": "5"}'),
        "gives 192.0.2.9 a value for as.number",
    ),
    "text as number": (
        DAY,
        with_fields('"organization": 5'),
        "gives 192.0.2.9 a value for organization",
    ),
    "text for a list": (DAY, with_fields('"risks": "TUNNEL"'), "gives 192.0.2.9 a value for risks"),
    "mixed list": (
        DAY,
        with_fields('"tunnels": [{"exits": ["a", 1]}]'),
        "gives 192.0.2.9 a value for tunnels[].exits[]",
    ),
    "object for text": (DAY, with_fields('"organization": {}'), "gives 192.0.2.9 a value for org"),
    "text among objects": (
        DAY,
        with_fields('"tunnels": [{}, "VPN"]'),
        "line 3 has a value for tunn",
    ),
    "deep nesting": (DAY, with_fields('"x": ' + "[" * 99999 + "]" * 99999), "line 3 nests more"),
    "no date": ("latest.json", GOOD, "has no date"),
    "future date": ("29990101.json", GOOD, "is dated 2999-01-01, in the future"),
    "two records": (
        DAY,
        '{"ip": "2001:db8::1"}\n{"ip": "2001:DB8:0::1", "risks": ["TUNNEL"]}\n',
        "has two different records for 2001:db8::1",
    ),
}


@pytest.fixture(scope="module")
def loaded(new_project):
    project = new_project()
    project.write("ip_feed/20230625.json", feed.addresses(1, 2))
    project.dbt("build", *feed.STAGING)
    return project


@pytest.mark.parametrize(("name", "content", "cause"), CASES.values(), ids=CASES)
def test_bad_input_is_named_and_leaves_nothing_behind(loaded, name, content, cause):
    path = loaded.write(f"ip_feed/{name}", content)
    try:
        log = loaded.dbt("build", *feed.STAGING, ok=False).log
    finally:
        path.unlink()
    assert f"ip_feed/{name} {cause}" in log
    assert "then run dbt build" in log
    assert feed.staged_days(loaded) == ["2023-06-25"]


def test_a_bad_correction_keeps_the_day_and_the_build_goes_on_once_it_is_mended(project):
    project.write("ip_feed/20230625.json", feed.addresses(1, 2))
    project.dbt("build", *feed.DIFFS)
    project.write("ip_feed/20230625.json", second_line("{"))
    project.write("ip_feed/20230626.json", feed.addresses(2, 3))
    project.dbt("build", *feed.DIFFS, ok=False)
    assert project.query("select count(*) from marts.ip_records") == [(2,)]
    assert feed.snapshots(project) == {"2023-06-25": (2, 2, 0, 0, 0)}

    (project.data / "ip_feed/20230625.json").unlink()
    project.dbt("build", *feed.DIFFS)
    assert feed.snapshots(project) == {"2023-06-25": (2, 2, 0, 0, 0), "2023-06-26": (2, 1, 0, 1, 1)}


def test_a_missing_data_folder_is_an_error(project):
    project.data.rmdir()
    assert (
        f"{project.data}, which does not exist" in project.dbt("build", *feed.STAGING, ok=False).log
    )


def test_a_misspelt_ignored_field_is_an_error(project):
    run = project.dbt("build", *feed.STAGING, vars={"ignored_fields": ["skew"]}, ok=False)
    assert "ignored_fields names skew, which is no field" in run.log
