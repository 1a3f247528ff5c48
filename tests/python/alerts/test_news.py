"""Which alerts are news, build after build."""

from datetime import date, datetime, timedelta

import duckdb
import pytest

from tideline.alerts import channels, log
from tideline.alerts.news import Alert, Check, compare
from tideline.errors import TidelineError


def day(number):
    return date(2025, 1, 1) + timedelta(number)


def outage(first, last, is_open=False, country="XA"):
    return {
        "kind": "outage",
        "subject": country,
        "first_day": day(first),
        "last_day": day(last),
        "is_open": is_open,
        "announce_end": True,
        "message": f"{country} {first} to {last}",
    }


class Builds:
    def __init__(self):
        self.duck = duckdb.connect()
        log.create(self.duck)

    def __call__(self, newest, *rows, code="one"):
        check, now = Check(day(newest), code), datetime(2025, 1, 1)
        since = check.news_from(log.replace_check(self.duck, "model", None, check, now))
        found = [Alert.from_row(row, "model", None) for row in rows]
        changed, news = compare("model", found, log.known(self.duck, "model", found), since, now)
        log.store(self.duck, changed)
        return [alert.message for alert in news]

    def ids(self):
        return self.duck.execute(f"select alert_id from {log.ALERTS} order by 1").fetchall()


@pytest.fixture
def build():
    return Builds()


def test_a_first_build_announces_only_the_ongoing_and_the_last_two_days(build):
    rows = outage(1, 47), outage(5, 48, country="XB"), outage(2, 50, True, "XC")
    assert build(50, *rows) == ["XC 2 to 50", "XB 5 to 48"]
    assert build(50, *rows) == []
    assert len(build.ids()) == 3


def test_an_outage_is_announced_when_it_begins_and_when_it_ends(build):
    assert build(10) == []
    assert build(11, outage(11, 11, True)) == ["XA 11 to 11"]
    assert build(12, outage(11, 12, True)) == []
    assert build(13, outage(11, 12)) == ["XA 11 to 12"]
    assert build(14, outage(11, 12)) == []
    assert build(15, outage(11, 15, True)) == ["XA 11 to 15"]


def test_an_outage_between_two_builds_is_announced_however_far_apart_they_are(build):
    build(10)
    assert build(40, outage(12, 13)) == ["XA 12 to 13"]


def test_late_files_bring_news_but_old_history_and_a_new_detector_do_not(build):
    build(50)
    late = outage(45, 45)
    assert build(51, late, outage(3, 4)) == ["XA 45 to 45"]
    assert build(51, late, outage(47, 47, country="XB"), code="two") == []


def test_an_alert_keeps_its_id_when_a_detector_moves_splits_or_merges_it(build):
    assert len(build(50, outage(44, 50, True))) == 1
    ids = build.ids()
    assert build(50, outage(45, 50, True), code="two") == []
    assert build.ids() == ids
    assert build(50, outage(45, 46), outage(49, 50, True), code="three") == []
    assert build(50, outage(43, 50, True), code="four") == []


def test_a_condition_is_announced_again_only_after_it_had_gone(build):
    low = {"kind": "stock", "message": "Low."}
    assert [build(1, *rows) for rows in ([low, low], [low], [], [low])] == [
        ["Low."],
        [],
        [],
        ["Low."],
    ]


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ({"text": "Low."}, "has no message"),
        ({"message": "Low.", "severity": "high"}, "must be warn or error"),
        ({"message": "Low.", "last_day": "soon"}, "must be a date"),
    ],
)
def test_a_row_that_is_no_alert_is_refused(row, complaint):
    with pytest.raises(TidelineError, match=complaint):
        Alert.from_row({"kind": "stock", **row}, "model", None)


def test_a_flood_of_one_kind_is_one_notice():
    rows = [{"kind": "wiki", "message": f"Wiki {number}."} for number in range(60)]
    found = [Alert.from_row(row, "model", None) for row in [*rows, outage(1, 2), outage(5, 6)]]
    *outages, wikis = channels.notices(found)
    assert [(notice.title, notice.tone) for notice in outages] == [
        ("tideline: outage ended", "success")
    ] * 2
    assert wikis.body.endswith("Wiki 49.\nThere are 10 more. The mart alerts has them all.")
