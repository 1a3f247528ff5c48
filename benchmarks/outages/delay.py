"""Replay synthetic traffic through dbt, and count the hours until each outage is first announced.

python benchmarks/outages/delay.py [--seed 103] [--step 2]
"""

import argparse
import shutil
from collections import defaultdict
from dataclasses import replace
from statistics import median

import duckdb
from building import ROOT, build

from tideline.sample.pageviews import FIRST_DAY, write_countries
from tideline.sample.traffic import OUTAGES, World, simulate

WORLD = World(countries=1000, cities=15, days=43, quiet_days=30, outages_per_country=1, gaps=0)
CALM_COUNTRIES = 100
FOLDER = ROOT / "target/outage-delay"


def countries(seed):
    """Those whose outage begins on the first day of the replay, among others that have none."""
    yield from simulate(replace(WORLD, countries=CALM_COUNTRIES, outages_per_country=0), seed)
    for number, country in enumerate(simulate(WORLD, seed)):
        starts = [event.first_day for event in country.events if event.kind in OUTAGES]
        if number >= CALM_COUNTRIES and starts == [WORLD.quiet_days]:
            yield country


def announced(first_hour, end_hour):
    """Add these hours and build. Gives the countries with an alarm, or a warning of a blackout."""
    duckdb.sql(f"""
        from '{FOLDER}/all/*.parquet'
        where (make_date(year, month, day) - date '{FIRST_DAY}') * 24 + hour
            between {first_hour} and {end_hour - 1}
    """).write_parquet(str(FOLDER / f"pageviews/{end_hour}.parquet"))
    build(FOLDER, FOLDER / "state")
    with duckdb.connect(FOLDER / "state/warehouse.duckdb", read_only=True) as warehouse:
        rows = warehouse.sql("""
            select country_code from marts.outage_signals
            where day = (select max(day) from marts.outage_signals)
                and (status = 'outage' or status = 'no data' and coverage > 0)
        """).fetchall()
    return {code for (code,) in rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=103)
    parser.add_argument("--step", type=int, default=2, help="hours between builds on two days")
    arguments = parser.parse_args()

    shutil.rmtree(FOLDER, ignore_errors=True)
    events = write_countries(FOLDER / "all", countries(arguments.seed))
    (FOLDER / "pageviews").mkdir()
    start = WORLD.quiet_days * 24
    ends = [*range(start, start + 48, arguments.step), *range(start + 48, WORLD.days * 24 + 1, 24)]
    builds = {end: announced(first, end) for first, end in zip([0, *ends], ends, strict=False)}

    delays = defaultdict(list)
    for event in events:
        began = start + event.first_hour
        seen = [end for end in ends if end > began and event.country_code in builds[end]]
        delays[event.kind].append(seen[0] - began if seen else None)
    print("| Outage | Found | Median hours | Most |\n|---|--:|--:|--:|")
    for kind in OUTAGES:
        found = [hours for hours in delays[kind] if hours]
        print(
            f"| {kind} | {len(found)} of {len(delays[kind])} | {median(found):g} | {max(found)} |"
        )


if __name__ == "__main__":
    main()
