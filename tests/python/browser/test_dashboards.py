"""Each dashboard answers its question, on the sample data."""

import csv
import re
from itertools import pairwise
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from superset_pages import SPECS, by_day, texts

COUNTRY = "The country shown, and its newest outage"
CITIES = "Top twelve cities against their usual views, newest 26 weeks"
HOURS = "Hours of the newest outages, in UTC"
EVENTS = """
    from marts.outage_alarms order by is_ongoing desc, last_day desc, first_day desc, country_name
"""


def contrast(one, other):
    """The ratio of two colours' luminances, as WCAG defines it."""

    def luminance(color):
        parts = [byte / 255 for byte in bytes.fromhex(color[1:])]
        red, green, blue = (p / 12.92 if p < 0.04 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    darker, lighter = sorted(map(luminance, (one, other)))
    return lighter / darker


@pytest.mark.parametrize("slug", SPECS)
def test_a_dashboard_is_full_explained_and_readable_in_the_dark(superset, page, slug):
    page.emulate_media(color_scheme="dark")
    dashboard = superset.open(page, slug, picture=f"{slug}-dark")
    assert dashboard.empty_charts() == set()
    for spec in (one for row in SPECS[slug]["rows"] for one in row["charts"]):
        body = dashboard.chart(spec["title"]).locator(".dashboard-chart")
        shown = body.evaluate("body => getComputedStyle(body, '::before').content")
        assert spec["description"]
        assert "number" in spec or spec["description"][:30] in shown

    for canvas in page.locator(".chart-slice canvas").all():
        dates = [one for one in texts(canvas) if re.fullmatch(r"\d{4}-\d\d-\d\d", one["text"])]
        dates.sort(key=lambda one: one["left"])
        assert all(after["left"] - before["right"] > 4 for before, after in pairwise(dates)), dates
    for color in SPECS[slug].get("colors", {}).values():
        assert contrast(color, "#141414") >= 3 and contrast(color, "#ffffff") >= 1.5, color


def test_the_status(superset, page, built):
    dashboard = superset.open(page, "status")
    alerts = {
        message for (message,) in built.query("select message from marts.alerts where is_open")
    }
    assert dashboard.numbers() == [str(len(alerts)), "4", "0"]
    assert {row[-1] for row in dashboard.rows("What is open")} == alerts
    assert ("ip_feed", "stale", "2024-06-04") in [
        row[:3] for row in dashboard.rows("Freshness of each source")
    ]
    assert ("ip_records", "finished") in [
        row[1:3] for row in dashboard.rows("Newest delivery of each table")
    ]


def test_the_feed(superset, page, built):
    dashboard = superset.open(page, "ip_feed")
    [newest] = built.records("from marts.ip_snapshots order by snapshot_date desc limit 1")
    assert dashboard.numbers() == [
        str(newest["snapshot_date"]),
        *(f"{newest[name]:,}" for name in ("record_count", "inserted", "updated", "removed")),
    ]
    assert by_day(dashboard.data("Daily churn")[0], "snapshot_date", "Updated") == dict(
        built.query("select snapshot_date, updated from marts.ip_snapshots where updated > 0")
    )
    risks = "select risk, count(*) from marts.ip_records join marts.ip_risks using (risks_id)"
    [drawn] = dashboard.data("Top ten risks, newest snapshot")
    assert {row["risk"]: row["Addresses"] for row in drawn} == dict(
        built.query(f"{risks} group by risk")
    )
    [delivery] = dashboard.rows("Deliveries to the serving database")
    assert (delivery[2], delivery[4]) == ("finished", f"{newest['record_count']:,}")

    [(address,)] = built.query("""
        select max(ip) from marts.ip_changes
        where snapshot_date = '2024-06-02' and changed_fields = 'client.count' and ip like '%:%'
    """)
    counts = "select client_count::text from marts.ip_history where ip = ? order by snapshot_date"
    (before,), (after,), *_ = built.query(counts, [address])
    dashboard.choose(address.upper())
    assert [row[:4] for row in dashboard.rows("History of one address")[-2:]] == [
        ("2024-06-02", address.upper(), address, "updated"),
        ("2024-06-01", address.upper(), address, "inserted"),
    ]
    changes = dashboard.rows("What changed in that address")
    assert [row[2:] for row in changes if row[0] == "2024-06-02"] == [
        ("client.count", before, after)
    ]


def test_outages(superset, page, built):
    dashboard = superset.open(page, "outages")
    events = built.records(EVENTS)
    assert dashboard.titles[0] == "Outages in all countries"
    assert [row[:4] for row in dashboard.rows(dashboard.titles[0])] == [
        (
            *map(str, (one["country_name"], one["first_low_day"], one["first_day"])),
            "ongoing" if one["is_ongoing"] else str(one["last_day"]),
        )
        for one in events
    ]
    assert dashboard.rows(COUNTRY)[0][1].startswith(f"Ongoing since {events[0]['first_low_day']}")

    country, dark_cities = events[0]["country_name"], events[0]["dark_cities"]
    assert dashboard.rows(COUNTRY)[0][::2] == (country, dark_cities)
    days = f"from marts.outage_signals where country_name = '{country}'"
    views, marks = dashboard.data("Daily page views")
    assert by_day(views, "day", "Views") == dict(built.query(f"select day, view_count {days}"))
    assert by_day(marks, "day", "Dark cities alarm") == dict(
        built.query(f"select day, view_count {days} and outage_kind = 'cities'")
    )
    assert by_day(dashboard.data("City entropy, in bits")[0], "day", "Entropy") == pytest.approx(
        dict(built.query(f"select day, entropy {days}"))
    )
    assert re.search(r"Expected\s+[\d.]+k", dashboard.tooltip("Daily page views"))
    dark = {row["city"] for row in dashboard.data(CITIES)[0] if row["Share of usual views"] < 0.3}
    assert {name.split(". ")[1] for name in dark} == {
        f"{name}, went dark" for name in dark_cities.split(", ")
    }

    shutdown = next(one for one in events if one["kind"] == "hours")
    dashboard.choose(shutdown["country_name"])
    [hours] = dashboard.data(HOURS)
    dark = [row for row in hours if row["Share of expected views"] < 0.4]
    assert len(dark) == shutdown["dark_hour_count"]

    download = dashboard.download("Daily page views")
    assert download.suggested_filename == f"Daily_page_views_-_{shutdown['country_name']}.zip"
    header = ZipFile(download.path()).read("query_1.csv").decode("utf-8-sig").splitlines()[0]
    assert header == 'Day,Views,Expected,"Expected range, at least","Expected range, at most"'
    assert dashboard.table_headings("Daily page views")[1:] == next(csv.reader([header]))[1:]
    assert dashboard.table_headings(HOURS) == ["hour", "day", "Share of expected views"]
    assert "rank" not in dashboard.download(HOURS).path().read_text()

    code = shutdown["country_code"]
    assert code != events[0]["country_code"]
    assert {row["country_code"] for row in dashboard.drill("Daily page views")} == {code}
    assert {row["day"][:2] for row in dashboard.drill(HOURS)} == {code}
    assert f"{code} Capital" in str(dashboard.drill(CITIES))

    dashboard.press("Clear all")
    assert dashboard.rows(COUNTRY)[0][0] == country
    assert dashboard.data("Daily page views") == [views, marks]


def test_a_chart_opened_on_its_own_shows_one_country_and_names_it(superset, page, built):
    country = built.records(EVENTS)[0]["country_name"]
    with page.expect_response("**/chart/data*") as answer:
        page.goto(f"{superset.url}/explore/?slice_id={superset.ids('chart')['Daily page views']}")
    days = "select day, view_count from marts.outage_signals where country_name = ?"
    views = answer.value.json()["result"][0]["data"]
    assert by_day(views, "day", "Views") == dict(built.query(days, [country]))
    canvas = page.locator(".chart-container canvas")
    expect(canvas).to_be_visible()
    page.wait_for_timeout(2000)
    assert f"{country}, no alarm" in [one["text"] for one in texts(canvas)]


def test_references(superset, page, built):
    dashboard = superset.open(page, "references")
    newest = "from marts.wiki_reference_totals qualify snapshot = max(snapshot) over ()"
    assert [row[:4] for row in dashboard.rows("Wikis in the newest snapshot")] == built.query(
        "select wiki_db, snapshot::text, format('{:,}', page_count), format('{:,}', ref_count)"
        f" {newest} order by page_count desc"
    )
    jumped = dashboard.rows("Errors that rose in the newest snapshot")[0]
    assert jumped[:2] == ("frwiki", "references_no_text")
    [errors] = dashboard.data("Top ten errors in the newest snapshot, by wiki")
    for wiki, rate in built.query(f"select wiki_db, 1000 * errors_per_page {newest}"):
        drawn = [row["Errors per 1,000 pages"] for row in errors if row["wiki_db"] == wiki]
        assert sum(drawn) == pytest.approx(rate)

    trend = "Pages with a reference error, top ten wikis"
    tooltip = dashboard.tooltip(trend)
    assert "Total" not in tooltip and tooltip.count("%") == tooltip.count("wiki") > 1

    assert "2024-06-01" in [one["text"] for one in texts(dashboard.chart(trend).locator("canvas"))]

    # Superset would give a wiki that is alone the first colour.
    dashboard.choose("svwiki")
    assert dashboard.line_colors(trend) == {"#d62728"}
    page.reload()
    dashboard.wait()
    assert dashboard.line_colors(trend) == {"#d62728"}


def test_spinners(superset, page, built):
    dashboard = superset.open(page, "spinners")
    assert dashboard.rows("What these charts cover")[0][:2] == ("nightly", "Windows")
    bands, marks = dashboard.data("Share of clients by their longest spinner, per build day")
    stacked = [sum(share for name, share in row.items() if name.endswith(" ms")) for row in bands]
    shares = "select affected_count / client_count from marts.tab_spinner_severity"
    assert sorted(stacked) == pytest.approx(sorted(one for (one,) in built.query(shares)))

    [(affected, clients)] = built.query("""
        select sum(hit_count), sum(client_count) from marts.tab_spinner_regressions
        where measure = 'over one second' and build_day between '2024-05-22' and '2024-05-25'
    """)
    [event] = dashboard.rows("Regressions")
    assert event[:2] == ("2024-05-22", "2024-05-25")
    assert (event[5], event[8]) == (f"{affected / clients:.1%}", f"{affected:,}")
    assert list(map(str, by_day(marks, "build_day", "Regression begins"))) == ["2024-05-22"]
    assert float(event[6].removesuffix("%")) < 100 * affected / clients / 2

    headings = dashboard.table_headings("Share of clients by their longest spinner, per build day")
    edges = [int(re.match(r"\d+", heading)[0]) for heading in headings[1:]]
    assert len(edges) == 13 and edges == sorted(edges)
