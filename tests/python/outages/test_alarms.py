"""What alarms and what does not, and what the operator is told."""

import re
import shutil

import pytest
from support.project import ROOT
from traffic_files import build, calm, day, scaled, table, traffic

from tideline.sample import pageviews

DAYS = 100
GAP_DAY = 33


def leaky_block(number, hour, usual):
    leaks = [0.04, 0.5, 0.1, 0.02, 0.3, 0.1] if 40 <= number <= 42 else [1] * 6
    return {city: n * leak for (city, n), leak in zip(usual.items(), leaks, strict=True)}


def uneven_holiday(number, hour, usual):
    kept = [0.35, 0.5, 0.3, 0.6, 0.4, 0.35] if 40 <= number <= 42 else [1] * 6
    return {city: n * part for (city, n), part in zip(usual.items(), kept, strict=True)}


def from_noon(first, length, kept):
    """For `length` hours from noon, each city keeps its part of `kept`, or else everything."""

    def story(number, hour, usual):
        is_on = 0 <= (number - first) * 24 + hour - 12 < length
        return {city: n * (kept.get(city, 1) if is_on else 1) for city, n in usual.items()}

    return story


def unplaced(number, hour, usual):
    return {"Unknown": sum(scaled(44, 45, 0.05)(number, hour, usual).values())}


def relabelled(heir):
    def story(number, hour, usual):
        if number >= 45:
            usual[heir] = usual.get(heir, 0) + usual.pop("Port")
        return scaled(48, 48, 0.6, usual)(number, hour, usual)

    return story


def after_a_renaming(number, hour, usual):
    """Hill has had a new name for some days when Port goes dark."""
    usual = scaled(40, 42, 0, ["Port"])(number, hour, usual)
    if number >= 36:
        usual["New Hill"] = usual.pop("Hill")
    return usual


def throttled(number, hour, usual):
    return scaled(50, 84, 0.53)(number, hour, usual) | {"Hamlet": 0 if 59 <= number <= 84 else 2}


def tiny(number, hour, usual):
    return {"Capital": 3} if (number * 7 + hour) % 31 < 2 and number % 5 else {}


OUTAGES = {
    "XA": scaled(40, 42, 0.03, ["North", "Lake"]),
    "XB": scaled(50, 51, 0, ["Capital"]),
    "XC": leaky_block,
    "XD": scaled(60, 62, 0),
    "XE": scaled(55, 55, 0.25, hours=range(8, 12)),
    "XF": scaled(30, 85, 0.05, ["Port"]),
    "XG": scaled(66, 66, 0, ["Capital"], hours=range(2, 10)),
    "XH": scaled(35, 90, 0.1),
    "XI": from_noon(70, 24, {"Capital": 0.25}),
    "XJ": from_noon(75, 24, {"Capital": 0.6, "Port": 0.1, "North": 0.95, "Lake": 0.3}),
    "XT": throttled,
    "XU": unplaced,
    "XV": after_a_renaming,
    "NA": scaled(97, DAYS, 0.02, ["Port", "South"]),
}
LOOK_ALIKES = {
    "XL": scaled(40, 44, 0.36),
    "XM": uneven_holiday,
    "XN": relabelled("New Port"),
    "XO": relabelled("Capital"),
    "XP": scaled(40, 41, 30, ["Lake"]),
    "XQ": scaled(30, 65, 80, ["Hill"]),
    "XR": tiny,
    "XS": calm,
}
STORIES = OUTAGES | LOOK_ALIKES


@pytest.fixture(scope="module")
def world(new_project):
    """Built twice: with a late file and the newest days missing, then with everything."""
    project = new_project()
    early = [number for number in range(61) if number not in (GAP_DAY, 20, 25)]
    project.write("pageviews/early.csv", traffic(STORIES, early))
    project.write("pageviews/gap.csv", traffic(STORIES, [25], hours=range(9)))
    build(project)
    project.early_alarms = project.query("select country_code, first_day from marts.outage_alarms")
    project.write("pageviews/late.csv", traffic(STORIES, [20, *range(61, DAYS)]))
    project.write("pageviews/newest.csv", traffic(STORIES, [DAYS], hours=range(3)))
    project.log = build(project)
    return project


def test_each_outage_is_one_alarm_and_nothing_else_is(world):
    alarms = world.query(
        "select country_code, first_day, last_day, kind, is_ongoing"
        " from marts.outage_alarms order by all"
    )
    assert alarms == [
        ("NA", day(97), day(DAYS), "cities", True),
        ("XA", day(40), day(42), "cities", False),
        ("XB", day(50), day(51), "cities", False),
        ("XC", day(40), day(42), "nationwide", False),
        ("XD", day(60), day(62), "nationwide", False),
        ("XE", day(55), day(55), "hours", False),
        ("XF", day(30), day(85), "cities", False),
        ("XG", day(66), day(66), "cities", False),
        ("XH", day(35), day(90), "nationwide", False),
        ("XI", day(70), day(71), "cities", False),
        ("XJ", day(75), day(76), "cities", False),
        ("XT", day(59), day(84), "nationwide", False),
        ("XU", day(44), day(45), "nationwide", False),
        ("XV", day(40), day(42), "cities", False),
    ]


def test_an_alarm_says_what_was_lost(world):
    alarms = {row["country_code"]: row for row in world.records("from marts.outage_alarms")}
    assert alarms["XA"]["dark_cities"] == "North, Lake"
    assert alarms["XA"]["share_lost"] == pytest.approx(0.21, abs=0.05)
    assert alarms["XA"]["entropy"] < alarms["XA"]["usual_entropy"] - 0.3
    assert alarms["XD"]["share_lost"] == 1
    assert alarms["XD"]["dark_city_count"] == 6
    assert alarms["XH"]["share_lost"] == pytest.approx(0.9, abs=0.01)
    assert alarms["XE"]["reason"].startswith("Traffic collapsed for 4 hours")
    assert "longer than a holiday: 4" in alarms["XT"]["reason"]


def test_an_alarm_that_waited_gives_the_day_when_views_fell_too(world):
    assert world.query(
        "select country_code, first_low_day, first_day from marts.outage_alarms"
        " where first_low_day != first_day"
    ) == [("XT", day(50), day(59))]
    [message] = re.findall("Internet outage in XT .*", world.log)
    assert f"from {day(50)} to {day(84)}" in message and f"alarm began on {day(59)}" in message


def test_a_city_without_views_is_named_as_dark_or_as_set_aside(world):
    assert world.query("""
        select country_code, dark_cities, cities_set_aside from marts.outage_alarms
        where contains(reason, cities_set_aside) order by all
    """) == [
        ("XT", None, "Hamlet, renamed or too small to judge"),
        ("XV", "Port", f"Hill, silent since {day(36)}, before the alarm"),
    ]


def test_cities_and_hours_show_what_an_alarm_saw(world):
    world.dbt("build", "--select", "outage_cities", "outage_hours")
    low_cities = """
        select city, count(*), count(*) filter (went_dark) > 0 from marts.outage_cities
        where country_code = ? and view_count < 0.2 * usual_views and day between ? and ?
        group by city order by city
    """
    assert world.query(low_cities, ["XA", day(34), day(DAYS - 1)]) == [
        ("Lake", 3, True),
        ("North", 3, True),
    ]
    assert world.query(low_cities, ["XF", day(26), day(DAYS - 1)]) == [("Port", 55, True)]
    usual = (
        "select usual_views from marts.outage_cities where (country_code, city, day) = (?, ?, ?)"
    )
    assert world.query(usual, ["XT", "Port", day(70)]) == world.query(
        usual, ["XT", "Port", day(50)]
    )
    assert world.query("""
        select day, hour from marts.outage_hours
        where country_code = 'XE' and view_count < 0.5 * expected_views order by all
    """) == [(day(55), hour) for hour in range(8, 12)]

    days = world.query("""
        select sum(hours.expected_views), any_value(days.expected_views)
        from marts.outage_hours as hours join marts.outage_signals as days using (day, country_code)
        where days.coverage > 0
        group by day, country_code
    """)
    by_hour, by_day = zip(*days, strict=True)
    assert by_hour == pytest.approx(by_day)
    shown = "select min(day), max(day) from marts.outage_hours where country_code = 'XT'"
    assert world.query(shown) == [(day(49), day(65))]


def test_later_data_keeps_an_alarms_start(world):
    starts = world.query("select country_code, first_day from marts.outage_alarms")
    assert sorted(world.early_alarms) == sorted(row for row in starts if row[1] < day(60))


def test_the_expected_range_holds_calm_days_and_outlasts_a_long_outage(world):
    inside = dict(
        world.query("""
            select
                country_code,
                avg((view_count between expected_views_low and expected_views_high)::int)
            from marts.outage_signals
            where status = 'outage' or country_code = 'XS' and status = 'normal'
            group by all
        """)
    )
    assert inside["XS"] > 0.9
    assert inside["XH"] == 0


def test_the_build_warns_of_ongoing_outages_and_missing_data(world):
    assert f"Internet outage in Namibia (NA) since {day(97)}. Port, South went dark" in world.log
    assert re.search("Namibia .* views have been lost so far", world.log)
    # Those that were open at the first build, or began after it.
    ended = re.findall(r"Internet outage in (\w+) from .*, which has ended", world.log)
    assert ended == ["XD", "XF", "XG", "XH", "XI", "XJ", "XT"]
    assert world.log.count("Internet outage") == len(ended) + 1
    assert f"all or part of 2 days, the latest being {day(GAP_DAY)}" in world.log
    assert "blackout looks the same" not in world.log


def test_a_day_without_rows_has_zero_views(world):
    assert world.query("select count(*) from marts.city_entropy") == [(len(STORIES) * (DAYS + 1),)]
    assert world.query(
        "select view_count, entropy from marts.city_entropy where country_code = 'XD' and day = ?",
        [day(61)],
    ) == [(0, 0)]


def test_day_by_day_builds_equal_a_clean_one(world, project):
    stepwise = project
    shutil.copytree(world.data, stepwise.data, dirs_exist_ok=True)
    shutil.copytree(world.state, stepwise.state)
    stepwise.write("pageviews/newest.csv", traffic(STORIES, [DAYS, DAYS + 1]))
    build(stepwise)
    marts = ["city_entropy", "outage_signals", "outage_alarms"]
    built = [table(stepwise, name) for name in marts]
    shutil.rmtree(stepwise.state)
    build(stepwise)
    assert built == [table(stepwise, name) for name in marts]


def test_a_var_makes_an_alarm_an_error_unless_it_is_muted(world, new_project, tmp_path):
    for name in ["models", "macros", "project_macros", "seeds", "tests/generic"]:
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "dbt_project.yml", tmp_path)
    project = new_project(project_dir=tmp_path)
    shutil.copytree(world.state, project.state)
    strict = {"vars": {"outage_severity": "error"}}
    assert "Namibia" in project.dbt("run", "-s", "pageviews_alerts", ok=False, **strict).log

    with (tmp_path / "seeds/muted_outages.csv").open("a") as seed:
        seed.write(f"NA,{day(96)},,A cable is being repaired\n")
    project.dbt("build", "-s", "muted_outages", "outage_alarms", "pageviews_alerts", **strict)
    assert project.query("select country_code from marts.outage_alarms where is_muted") == [("NA",)]


def test_a_countrys_missing_rows_are_an_outage_only_once_a_later_day_has_come(world, project):
    shutil.copytree(world.state, project.state)
    others = {code: story for code, story in STORIES.items() if code not in ("XA", "XB")}
    others["XS"] = scaled(DAYS, DAYS, 0.1, hours=range(8, 12))
    project.write("pageviews/newest.csv", traffic(others, [DAYS]))
    project.write("pageviews/morning.csv", traffic({"XB": calm}, [DAYS], hours=range(9)))
    ongoing = "select country_code from marts.outage_alarms where is_ongoing order by all"
    log = build(project)
    assert f"XA has no data for {day(DAYS)}: a blackout or a late file" in log
    assert f"XB has no data for the newest hours of {day(DAYS)}" in log
    assert f"XS from {day(DAYS)} to {day(DAYS)}, which has ended" in log
    assert project.query(ongoing) == [("NA",)]

    project.write("pageviews/afternoon.csv", traffic({"XB": calm}, [DAYS], hours=range(9, 24)))
    project.write("pageviews/next.csv", traffic(others | {"XB": calm}, [DAYS + 1]))
    assert f"Internet outage in XA since {day(DAYS)}" in build(project)
    assert project.query(ongoing) == [("XA",)]


def test_subdivisions_raise_no_alarm_when_they_begin_and_then_tell_namesakes_apart(project):
    def rows(days, has_subdivisions):
        stories = {"XA": scaled(45, 45, 0, ["Lake"]), "XB": scaled(18, 23, 0, ["Port"])}
        lines = traffic(stories, days, hours=range(0, 24, 2)).splitlines()
        header = lines[0].replace("city", "subdivision,city" if has_subdivisions else "state,city")
        cells = [line.split(",") for line in lines[1:]]
        names = {"Lake": "Capital"}
        return "\n".join(
            [header, *(",".join([*c[:7], names.get(c[6], c[6]), c[7]]) for c in cells)]
        )

    project.write("pageviews/a.csv", rows(range(20), False))
    project.write("pageviews/b.csv", rows(range(20, 48), True))
    build(project)
    assert project.query(
        "select first_day, last_day, dark_cities from marts.outage_alarms order by all"
    ) == [(day(18), day(23), "Port"), (day(45), day(45), "Capital (Lake)")]


def test_one_country_with_daily_data(project):
    def story(number, hour, usual):
        usual = {city: n * 24 for city, n in usual.items()}
        usual = scaled(20, 21, 0.05)(number, hour, usual)
        usual = scaled(30, 31, 0, ["Port"])(number, hour, usual)
        return scaled(40, 40, 0.1)(number, hour, usual)  # the newest day, still coming in

    project.write("pageviews/a.csv", traffic({"XA": story}, range(8), hours=[None]))
    assert "too short for outage alarms: they need 14 earlier days, and there are 7" in build(
        project
    )

    days = [number for number in range(8, 41) if number != 35]
    project.write("pageviews/b.csv", traffic({"XA": story}, days, hours=[None]))
    log = build(project)
    assert "With one country alone, a blackout looks the same." in log
    assert "too short" not in log
    alarms = project.query("select first_day, last_day from marts.outage_alarms order by all")
    assert alarms == [(day(20), day(21)), (day(30), day(31))]


def test_the_sample_shows_alarms(project):
    pageviews.write(project.data / "pageviews", rows=3000, seed=1)
    build(project)
    assert project.query("select count(distinct kind) from marts.outage_alarms") == [(3,)]
