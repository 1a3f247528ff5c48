"""Looking an address up, on a feed of today that has every kind of key."""

from datetime import UTC, datetime, timedelta

import pytest

HISTORY = "History of one address"
LISTED = [
    *("192.0.2.1", "192.0.2.2/32", "::ffff:192.0.2.3", "198.51.100.0/24", "198.51.100.7"),
    *("2001:db8::1", "2001:db8:1217:c3c::/64", "2001:db8:0:100::/56", "::ffff:203.0.113.0/120"),
]
GONE = "192.0.2.9"


@pytest.fixture(scope="module")
def feed(new_project):
    project = new_project()
    today = datetime.now(UTC).date()
    others = [f"240.0.0.{number}" for number in range(100)]
    for day, keys in {today - timedelta(1): [*LISTED, GONE], today: LISTED}.items():
        records = [{"ip": key, "client": {"count": day.day}} for key in keys + others]
        project.write(f"ip_feed/{day:%Y%m%d}/feed.json", records)
    project.dbt("build")
    return project


def look_up(superset, *typed):
    """What was looked up, what it is listed as, and its state today."""
    rows = superset.chart_data(
        superset.ids("dataset")["ip_address_days"],
        columns=["snapshot_date", "looked_up", "listed_as", "state"],
        filters=[{"col": "address", "op": "IN", "val": typed}],
    )
    today = max(row["snapshot_date"] for row in rows)
    return sorted(tuple(row.values())[1:] for row in rows if row["snapshot_date"] == today)


def test_an_address_is_found_however_a_log_writes_it(superset, feed):
    superset.show(feed)
    written = {
        "192.0.2.1": [
            *("::ffff:192.0.2.1", "::FFFF:c000:201", "192.0.2.1/32", "192.0.2.1:8080"),
            *("192.0.2[.]1", "192[dot]0(.)2[.]1", '"192.0.2.1"', "[::ffff:192.0.2.1]:443"),
        ],
        "192.0.2.2/32": ["192.0.2.2"],
        "::ffff:192.0.2.3": ["192.0.2.3", "::ffff:192.0.2.3"],
        "198.51.100.0/24": ["198.51.100.255", "198.51.100.0/24", "198.51.100.128/25"],
        "::ffff:203.0.113.0/120": ["203.0.113.5"],
        "2001:db8::1": [
            *("2001:0DB8:0000:0000:0000:0000:0000:0001", "[2001:db8::1]:443", "[2001:db8::1]"),
            *("2001:db8::1/128", "2001:db8::1%eth0", "2001[:]db8::1"),
        ],
        "2001:db8:1217:c3c::/64": ["2001:db8:1217:c3c::1", "2001:db8:1217:c3c::1/64"],
        "2001:db8:0:100::/56": ["2001:db8:0:1ff:a:b:c:d"],
    }
    expected = sorted((form, key, "updated") for key, forms in written.items() for form in forms)
    assert look_up(superset, *(form for form, *_ in expected)) == expected


def test_not_in_the_feed_is_said_only_of_an_address_that_is_not(superset, feed):
    superset.show(feed)
    no_addresses = ["999.1.1.1", "192.0.2", "192.0.2.010", "hello world", "{{ 6 * 7 }}'s 100% :a"]
    assert look_up(superset, *no_addresses) == [
        (text, "", "not an address") for text in sorted(no_addresses)
    ]
    assert look_up(superset, f"{GONE} 192.0.2.0/24;198.51.100.7", "2001:db8:1217:c3d::") == [
        ("192.0.2.0/24", "", "not listed as a whole"),
        (GONE, GONE, "removed"),
        ("198.51.100.7", "198.51.100.0/24", "updated"),
        ("198.51.100.7", "198.51.100.7", "updated"),
        ("2001:db8:1217:c3d::", "", "not in the feed"),
    ]
    many = look_up(superset, *(f"240.0.0.{number}" for number in range(60)))
    assert len(many) == 51 and ("240.0.0.50 and after", "", "not looked up: 50 at most") in many


def test_unchanged_is_said_only_of_a_day_whose_changes_are_kept(superset, new_project):
    project = new_project()
    for day in (1, 2, 3):
        counts = {"192.0.2.1": min(day, 2), "192.0.2.2": day}
        records = [{"ip": ip, "client": {"count": count}} for ip, count in counts.items()]
        project.write(f"ip_feed/2024060{day}/feed.json", records)
    project.dbt("build", vars={"keep_changes": 1})
    superset.show(project)
    rows = superset.chart_data(
        superset.ids("dataset")["ip_address_days"],
        columns=["snapshot_date", "state"],
        filters=[{"col": "address", "op": "IN", "val": ["192.0.2.1"]}],
    )
    rows.sort(key=lambda row: row["snapshot_date"])
    assert [row["state"] for row in rows] == ["listed", "listed", "unchanged"]


def test_pasted_addresses_each_get_their_history(superset, page, feed):
    superset.show(feed)
    dashboard = superset.open(page, "ip_feed", picture="ip_feed-today")
    dashboard.paste("2001:db8:1217:c3c::1\n192.0.2[.]1\nhello world")
    assert [row[1:4] for row in dashboard.rows(HISTORY)] == [
        ("192.0.2[.]1", "192.0.2.1", "updated"),
        ("192.0.2[.]1", "192.0.2.1", "inserted"),
        ("2001:db8:1217:c3c::1", "2001:db8:1217:c3c::/64", "updated"),
        ("2001:db8:1217:c3c::1", "2001:db8:1217:c3c::/64", "inserted"),
        ("hello world", "", "not an address"),
    ]
    assert [row[1:3] for row in dashboard.rows("What changed in that address")][:2] == [
        ("192.0.2.1", "client.count"),
        ("2001:db8:1217:c3c::/64", "client.count"),
    ]


def test_the_status_is_all_clear_on_a_phone_too(superset, page, feed):
    superset.show(feed)
    page.set_viewport_size({"width": 390, "height": 3200})
    status = superset.open(page, "status", picture="status-phone")
    assert status.numbers() == ["0", "0", "0"]
    assert "What is open" in status.empty_charts()
    assert ("ip_feed", "fresh") in [row[:2] for row in status.rows("Freshness of each source")]
    deliveries = {row[:3] for row in status.rows("Newest delivery of each table")}
    assert ("serving database", "ip_records", "finished") in deliveries
    for title in status.titles[:3]:
        assert status.chart(title).bounding_box()["width"] > 250
