"""A dump's models of history, through a Thrift server."""

import shutil

from spark.test_thrift import port, project  # noqa: F401


def test_changes_and_versions_follow_a_late_day_and_outlast_pruning(project):  # noqa: F811
    def build(days):
        for day, risk in days.items():
            project.write(f"ip_feed/2023-06-{day}.json", [{"ip": "::1", "risks": [risk]}])
        models = ("+ip_snapshots", "+ip_changes", "+ip_versions")
        project.dbt("run", "-s", *models, vars={"ip_versions": True, "keep_snapshots": 1})
        shutil.rmtree(project.data / "ip_feed")

    build({21: "A", 22: "A", 24: "A"})
    build({23: "B"})
    assert project.sql("select day(snapshot_date), change from @marts.ip_changes") == [
        (21, "inserted"),
        (23, "updated"),
        (24, "updated"),
    ]
    versions = "select day(valid_from), day(valid_to), risks from @marts.ip_versions"
    assert project.sql(versions) == [(21, 23, '["A"]'), (23, 24, '["B"]'), (24, None, '["A"]')]
