"""Two weeks under the cron line of docs/scheduling.md. Each event is heard once, and no more."""

import json
import os
import re
import shlex
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pytest
from support.mariadb import Server
from support.project import ROOT

CRON_LINE = re.search(r"```cron\n(?:\S+ ){5}(.*)\n", (ROOT / "docs/scheduling.md").read_text())[1]
HISTORY = 28
SPINNER = {"fx_tab_switch_spinner_visible_ms": '{"values": {"100": 1}}'}
# Country, day and the hours in which it has almost no traffic.
DARK = {("XA", -9): range(24), ("XA", 4): range(8, 16), ("XB", 12): range(24)}
DARK |= {("XB", 13): range(24)}


def day(number):
    return date(2025, 3, 1) + timedelta(number)


class Site:
    """A server with the project in a folder, the settings in a file, and a crontab."""

    def __init__(self, folder, webhook, database):
        self.folder, self.webhook, self.database = folder, webhook, database
        for path in ROOT.iterdir():
            if path.name not in (".venv", "data", "state", "target", "logs", "dbt_project.yml"):
                (folder / path.name).symlink_to(path)
        (folder / ".venv").symlink_to(sys.prefix)
        project = (ROOT / "dbt_project.yml").read_text()
        strict = project.replace("outage_severity: warn", "outage_severity: error")
        (folder / "dbt_project.yml").write_text(strict)

    def write(self, name, text):
        path = self.folder / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def dump(self, number, version=None, changed=5):
        counts = [(version or number) if n < changed else 0 for n in range(1200)]
        lines = (
            f'{{"ip": "10.0.{n // 256}.{n % 256}", "client": {{"count": {count}}}}}\n'
            for n, count in enumerate(counts)
        )
        self.write(f"ip_feed/{day(number):%Y%m%d}/feed.json", "".join(lines))

    def pageviews(self, numbers):
        lines = (
            f"{day(number):%Y,%m,%d},{hour},{country},City {city},{views * kept:.0f}\n"
            for number in numbers
            for country in ("XA", "XB", "XC", "XD", "XE")
            for hour in range(24)
            for kept in [0.03 if hour in DARK.get((country, number), ()) else 1]
            for city in range(3)
            for views in [(100 + (number * 7 + hour * 3 + city) % 11) * (4 - city)]
        )
        header = "year,month,day,hour,country_code,city,view_count\n"
        self.write(f"pageviews/from{numbers[0]}.csv", header + "".join(lines))

    def pings(self, number, affected):
        lines = (
            json.dumps(
                {
                    "client_id": f"client {client}",
                    "submission_timestamp": f"{day(number)} 12:00:00",
                    "application": {
                        "build_id": f"{day(number):%Y%m%d}000000",
                        "channel": "nightly",
                    },
                    "normalized_os": "Windows",
                    "payload": {"histograms": SPINNER if client < affected else {}},
                }
            )
            for client in range(100)
        )
        self.write(f"telemetry/{day(number)}.json", "\n".join(lines))

    def days_pass(self, *numbers):
        for number in numbers:
            self.dump(number)
            self.pings(number, affected=60 if number in (6, 7) else 10)
        self.pageviews(numbers)

    def cron(self, code=0, **settings):
        """What cron would mail, and what the webhook got."""
        settings |= {"TIDELINE_SERVING_URL": self.database.url, "TIDELINE_NOTIFY": self.webhook.url}
        exports = (f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
        (self.folder / "env").write_text("".join(exports))
        line = f"{CRON_LINE} --profiles-dir profiles".replace("/srv/tideline", str(self.folder))
        done = subprocess.run(
            ["/bin/sh", "-c", line.replace("/etc/tideline.env", "./env")],
            env={"PATH": os.defpath, "HOME": str(Path.home())},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == code, done.stdout
        return done.stdout, self.webhook.take()

    def published(self, sql):
        with duckdb.connect(self.folder / "state/published/marts.duckdb", read_only=True) as marts:
            return marts.execute(sql).fetchall()


@pytest.fixture
def site(tmp_path, webhook):
    with Server() as server:
        yield Site(tmp_path, webhook, server.new_database())


def assert_heard(heard, *events):
    mail, notices = heard
    assert [mail.count(event) for event in events] == [1] * len(events), mail
    assert [sum(event in notice for notice in notices) for event in events] == [1] * len(events)
    assert len(notices) == len(events), notices
    assert mail.count("[WARNING]") <= len(events), mail


@pytest.mark.slow
def test_a_fortnight(site):
    # The history has an outage that is long over.
    site.pageviews(range(-HISTORY, 1))
    site.days_pass(1, 2)
    assert site.cron() == ("", [])

    # Eight dark hours between two runs, a regression, and yesterday's dump under today's date.
    site.days_pass(3, 4, 5, 6, 7)
    site.dump(7, version=6)
    assert_heard(
        site.cron(),
        f"Internet outage in XA from {day(4)} to {day(4)}, which has ended.",
        f"Tab spinners regressed in the builds of {day(6)}: clients affected rose from 10.0% to 60",
        f"The ip_feed dump of {day(7)} repeats that of {day(6)}",
    )
    assert site.published("select max(as_of)::date from deliveries") == [(day(7),)]

    site.days_pass(8)
    site.write(f"ip_feed/{day(8):%Y%m%d}/feed.json", '{"ip": "10.0.0.1"}\n{"ip": \n')
    assert_heard(site.cron(code=1), f"ip_feed/{day(8):%Y%m%d}/feed.json")

    # The bad dump is thrown away, which is no second event. The webhook goes down with the server.
    (site.folder / f"data/ip_feed/{day(8):%Y%m%d}/feed.json").unlink()
    site.days_pass(9)
    site.database.server.kill()
    site.webhook.is_up = False
    mail, notices = site.cron(code=1)
    assert (mail.count("Connection refused"), mail.count("[WARNING]"), notices) == (1, 1, [])
    assert "An alert was not sent" in mail
    assert site.published("select kind from alerts where is_open") == [("failed_delivery",)]

    site.database.server.start()
    site.webhook.is_up = True
    site.days_pass(10)
    site.dump(10, changed=1200)
    mail, [down, unfinished] = site.cron(TIDELINE_BUDGET="0.1s")
    assert "Connection refused" in down
    assert "The delivery of ip_records is unfinished" in unfinished
    assert mail == f"[WARNING]: {unfinished}\n"

    # A severity that fails the build holds nothing back. No dump came on day 11.
    site.pageviews([11])
    site.days_pass(12, 13)
    assert_heard(
        site.cron(code=1),
        f"Internet outage in XB since {day(12)}.",
        f"ip_feed has no dump between {day(10)} and {day(12)}",
    )
    assert site.published("select max(day) from outage_signals") == [(day(13),)]

    site.days_pass(14, 15)
    assert_heard(site.cron(), f"Internet outage in XB from {day(12)} to {day(13)}, which has ended")

    site.days_pass(16)
    assert site.cron() == ("", [])
    assert site.published("from alerts where is_open") == []
    assert site.database.query("select max(client_count) from ip_records") == [(16,)]
    assert site.published("select source_name, newest_day from source_freshness order by 1") == [
        ("ip_feed", day(16)),
        ("page_summaries", None),
        ("pageviews", day(16)),
        ("telemetry", day(16)),
    ]
