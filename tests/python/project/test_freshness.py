import json
import os
import shutil
import time
from datetime import UTC, datetime, timedelta


def statuses(project, ok):
    project.dbt("source", "freshness", ok=ok)
    results = json.loads((project.folder / "target" / "sources.json").read_text())["results"]
    return {result["unique_id"].split(".")[-1]: result["status"] for result in results}


def days_ago(days):
    return f"{datetime.now(UTC) - timedelta(days):%Y%m%d}"


def test_freshness_before_staging_and_after_the_files_are_deleted(project):
    project.keeps_artifacts = True
    project.write(f"ip_feed/{days_ago(0)}/feed.json", [{"ip": "192.0.2.1"}])
    project.write(f"page_summaries/enwiki-{days_ago(50)}-page-summary.ndjson", [{"page_id": 1}])
    project.write("telemetry/notes.txt", "not data")
    undated = project.write("telemetry/pings.json", [{}])
    os.utime(undated, (time.time() - 5 * 86400,) * 2)
    expected = {
        "ip_feed": "pass",
        "pageviews": "pass",
        "page_summaries": "warn",
        "telemetry": "error",
    }
    assert statuses(project, ok=False) == expected

    files = [f"stg_{source}__files" for source in ("ip_feed", "page_summaries", "telemetry")]
    project.dbt("run", "-s", *files)
    for folder in project.data.iterdir():
        shutil.rmtree(folder)
    assert statuses(project, ok=False) == expected

    project.write("telemetry/new.json", [{}])
    assert statuses(project, ok=True) == expected | {"telemetry": "pass"}
