"""Days that come late, again or in parts, and files that go away."""

import gzip
import shutil

from ip_feed import feed
from ip_feed.feed import DIFFS, addresses

KEEP_ONE = {"keep_snapshots": 1}


def withdraw(project, which, **options):
    project.dbt("run-operation", "withdraw", "--args", f"{{source: ip_feed, {which}}}", **options)


def test_unchanged_content_is_not_parsed_again_wherever_it_moves(project):
    path = project.write("ip_feed/20230625.json", addresses(1, 2))
    assert "days read: 1" in project.dbt("build", *feed.STAGING).log

    project.write("ip_feed/archive/2023-06-25.jsonl.gz", gzip.compress(path.read_bytes()))
    path.unlink()
    assert "days read: 0" in project.dbt("build", *feed.STAGING).log
    assert feed.staged_days(project) == ["2023-06-25"]


def test_a_correction_with_the_same_size_and_time_is_seen(project):
    path = project.write("ip_feed/20230625.json", addresses(1))
    project.dbt("build", *feed.STAGING)
    before = shutil.copy2(path, project.folder)
    project.write("ip_feed/20230625.json", addresses(2))
    shutil.copystat(before, path)
    project.dbt("build", *feed.STAGING)
    assert project.query("select ip from staging.stg_ip_feed__records") == [("192.0.2.2",)]


def test_history_outlives_its_files_and_every_kind_of_rebuild(project):
    project.write("ip_feed/20230625.json", addresses(1, 2))
    project.write("ip_feed/20230628.json", addresses(2, 3))
    project.dbt("build", *DIFFS)
    before = feed.snapshots(project), feed.changes(project, "2023-06-28")
    assert before[0] == {"2023-06-25": (2, 2, 0, 0, 0), "2023-06-28": (2, 1, 0, 1, 1)}

    shutil.rmtree(project.data / "ip_feed")
    project.dbt("run", *DIFFS, "--empty", "--full-refresh")
    project.dbt("run", *DIFFS, "--empty")
    project.dbt("build", *DIFFS, "--full-refresh")
    assert (feed.snapshots(project), feed.changes(project, "2023-06-28")) == before


def test_a_day_is_never_staged_from_some_of_its_parts(project):
    project.write("ip_feed/20230625/a.json", addresses(1))
    second = project.write("ip_feed/20230625/b.json", addresses(2))
    project.dbt("build", *feed.STAGING)
    second.unlink()
    project.write("ip_feed/20230625/a.json", addresses(3))
    log = project.dbt("build", *feed.STAGING, ok=False).log
    assert "ip_feed/20230625/b.json is a part of 2023-06-25 and is gone" in log
    assert project.query("select count(*) from staging.stg_ip_feed__records") == [(2,)]

    withdraw(project, "file: 20230625/b.json")
    project.dbt("build", *feed.STAGING)
    assert project.query("select ip from staging.stg_ip_feed__records") == [("192.0.2.3",)]


def test_a_withdrawn_day_stays_out_until_it_comes_corrected(project):
    project.write("ip_feed/20230625.json", addresses(1, 2))
    project.write("ip_feed/20230626.json", addresses(9))
    project.dbt("build", *DIFFS)
    withdraw(project, "day: 2023-06-27", ok=False)
    withdraw(project, "day: 2023-06-26")
    project.dbt("build", *DIFFS)
    assert feed.snapshots(project) == {"2023-06-25": (2, 2, 0, 0, 0)}
    assert project.query("select max(ip) from marts.ip_records") == [("192.0.2.2",)]

    withdraw(project, "day: 20230626, undo: true")
    project.dbt("build", *DIFFS)
    assert feed.snapshots(project)["2023-06-26"] == (1, 1, 0, 2, 0)

    withdraw(project, "day: 2023-06-26")
    project.write("ip_feed/20230626.json", addresses(2))
    project.dbt("build", *DIFFS)
    assert feed.snapshots(project)["2023-06-26"] == (1, 0, 0, 1, 1)


def test_retention_bounds_records_but_not_counts(project):
    days = {f"2023-06-{day}": (2, 1, 0, 1, 1) for day in (12, 14, 16, 18)}
    for number, day in enumerate(["2023-06-10", *days]):
        project.write(f"ip_feed/{day}.json", addresses(number, number + 1))
    expected = {"2023-06-10": (2, 2, 0, 0, 0), **days}
    project.dbt("build", *DIFFS, vars=KEEP_ONE)
    assert feed.snapshots(project) == expected
    shown = "select count(distinct snapshot_date) from marts."
    assert project.query(shown + "ip_history") == [(1,)]
    assert project.query(shown + "ip_changes") == [(5,)]
    # The next build finds that the models have been built from the older days.
    project.dbt("build", *DIFFS, vars=KEEP_ONE)
    assert feed.staged_days(project) == ["2023-06-16", "2023-06-18"]

    # A late day between two pruned ones: they are read again, as long as their files are there.
    project.write("ip_feed/2023-06-11.json", addresses(1, 2, 7))
    project.dbt("build", *DIFFS, vars=KEEP_ONE)
    expected |= {"2023-06-11": (3, 2, 0, 1, 1), "2023-06-12": (2, 0, 0, 1, 2)}
    assert feed.snapshots(project) == expected
    project.dbt("build", *DIFFS, vars=KEEP_ONE)

    # Without the files nothing can be compared, and no outdated count is shown.
    shutil.rmtree(project.data / "ip_feed")
    project.write("ip_feed/2023-06-13.json", addresses(5))
    project.dbt("build", *DIFFS, vars=KEEP_ONE)
    unknown = (None,) * 4
    assert feed.snapshots(project) == expected | {
        "2023-06-13": (1, *unknown),
        "2023-06-14": (2, *unknown),
    }
