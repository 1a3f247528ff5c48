"""The dashboards on no data, little data, much data and a bad day."""

from datetime import UTC, datetime

import duckdb
from superset_pages import SPECS, texts

from tideline.sample.ip_feed import Feed

LONG_NAME = "Peuple d'Outre-Mer: 100% <b>{{ réuni }}</b> and its outlying islands, number "


def test_no_data_at_all(superset, page, project):
    project.dbt("build")
    superset.show(project)
    for slug in SPECS:
        dashboard = superset.open(page, slug, picture=f"{slug}-empty")
        if slug == "status":
            assert dashboard.numbers() == ["0", "0", "0"]
            states = [row[1] for row in dashboard.rows("Freshness of each source")]
            assert states == ["no data yet"] * 4
        else:
            assert page.locator(".chart-slice canvas, .chart-slice tbody tr").count() == 0


def test_one_day_only_and_a_delivery_that_failed(superset, page, project, tmp_path):
    today = datetime.now(UTC).date()
    Feed(200).write_day(project.data / "ip_feed", 0)
    header = "year,month,day,country_code,city,view_count\n"
    project.write("pageviews/a.csv", f"{header}{today:%Y,%m,%d},NA,Windhoek,70\n")
    page_summary = {"page_id": 1, "ref_count": 3, "ref_error_counts_by_type": {"no_text": 1}}
    project.write("page_summaries/enwiki-20240501.json", [page_summary])
    ping = {
        "clientId": "a",
        "application": {"buildId": "20240501000000", "channel": "nightly"},
        "environment": {"system": {"os": {"name": "Windows_NT"}}},
    }
    project.write("telemetry/a.json", [ping])
    (tmp_path / "broken.sqlite").write_text("This is no database. " * 100)
    target = {"TIDELINE_SERVING_URL": f"sqlite:///{tmp_path / 'broken.sqlite'}"}
    project.dbt("build", env=target, ok=False)
    superset.show(project)

    status = superset.open(page, "status", picture="status-failed")
    assert "0" not in status.numbers()
    assert "not a database" in str(status.rows("What is open"))
    deliveries = status.rows("Newest delivery of each table")
    assert ("ip_records", "failed", "never") in [(*row[1:3], row[-1]) for row in deliveries]
    assert ("pageviews", "fresh") in [row[:2] for row in status.rows("Freshness of each source")]

    for slug, title, cell in [
        ("ip_feed", "History of one address", "inserted"),
        ("outages", "The country shown, and its newest outage", "Namibia"),
        ("references", "Wikis in the newest snapshot", "enwiki"),
        ("spinners", "What these charts cover", "2024-05-01"),
    ]:
        [row] = superset.open(page, slug, picture=f"{slug}-one-day").rows(title)
        assert cell in row


def test_two_hundred_countries_with_long_names(superset, page, project):
    (project.data / "pageviews").mkdir()
    views = """
        select
            2025 as year, 1 as month, day, $name || country as country_code,
            'Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch ' || town as city,
            day > 27 and town < 9 and country % 10 = 0 as is_dark,
            if(is_dark, 1, 9000 + hash(day, country, town) % 300)::bigint as view_count
        from range(1, 31) days (day), range(200) countries (country), range(30) towns (town)
    """
    path = project.data / "pageviews/all.parquet"
    duckdb.sql(views, params={"name": LONG_NAME}).write_parquet(str(path))
    project.dbt("build", "--selector", "pageviews")
    superset.show(project)

    dashboard = superset.open(page, "outages", picture="outages-200")
    assert len(dashboard.rows("Outages in all countries")) == 20
    # With no entry in the seed, a country's name is its code, in capitals.
    chosen = f"{LONG_NAME}190".upper()
    dashboard.choose(chosen)
    assert dashboard.rows("The country shown, and its newest outage")[0][0].upper() == chosen
    cities = dashboard.chart("Top twelve cities against their usual views, newest 26 weeks")
    labels = [one for one in texts(cities.locator("canvas")) if "Llanfair" in one["text"]]
    assert len(labels) == 12 and sum("went dark" in one["text"] for one in labels) >= 6
    assert all(one["left"] >= 0 and one["right"] < 400 for one in labels)
    assert page.evaluate("document.documentElement.scrollWidth") <= 1024
