import json
import re

import duckdb
from playwright.sync_api import expect
from support.project import ROOT


def test_the_docs_are_made_and_served_offline_while_the_warehouse_is_locked(serve, page, tmp_path):
    with duckdb.connect(tmp_path / "warehouse.duckdb"), serve("docs", tmp_path) as url:
        page.goto(url)
        page.get_by_role("link", name="ip_records", exact=True).last.click()
        column = page.get_by_role("row").filter(has_text="record_hash").first
        expect(column).to_contain_text("BIGINT")
        expect(column).to_contain_text("63 bits")

        page.goto(f"{url}/#!/exposure/exposure.tideline.serving_database")
        expect(page.get_by_text("where services look addresses up")).to_be_visible()

        page.goto(f"{url}/#!/source/source.tideline.dumps.pageviews")
        expect(page.get_by_role("row").filter(has_text="agent_type").first).to_be_visible()

        page.goto(f"{url}/#!/overview")
        page.locator("[ng-click='onLauncherClick()']").click()
        expect(page.locator("canvas").last).to_be_visible()
        page.wait_for_timeout(3000)
        page.screenshot(path=ROOT / "target/screenshots/lineage.png")

    nodes = json.loads((ROOT / "target/docs/manifest.json").read_text())["nodes"].values()
    compiled = {
        one["name"]: one["compiled_code"] for one in nodes if one["resource_type"] == "model"
    }
    readers = {name for name, sql in compiled.items() if re.search(r"\bread_\w+\(\s*\[", sql)}
    stubs = {name for name, sql in compiled.items() if re.search(r"(where|and)\s+\(?false\b", sql)}
    assert {name.split("__")[0] for name in readers} >= {
        f"stg_{source}" for source in ("pageviews", "page_summaries", "telemetry")
    }
    assert stubs <= readers
