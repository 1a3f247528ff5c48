"""What the feed refuses beyond any dump."""

import pytest

from ip_feed import feed

GOOD = '{"ip": "192.0.2.1"}\n'
DAY = "20230626.json"


def second_line(text):
    return f"{GOOD}\n{text}\n"


CASES = {
    "no address": (DAY, second_line('{"risks": []}'), "line 3 has no ip or network"),
    "invalid address": (DAY, second_line('{"ip": "192.0.2.256"}'), "line 3 has an invalid address"),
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
    assert "skew is to be ignored, and is no field" in run.log
