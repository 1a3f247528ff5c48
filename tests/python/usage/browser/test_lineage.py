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

        page.goto(f"{url}/#!/overview")
        page.locator("[ng-click='onLauncherClick()']").click()
        expect(page.locator("canvas").last).to_be_visible()
        page.wait_for_timeout(3000)
        page.screenshot(path=ROOT / "target/screenshots/lineage.png")
