"""Score `marts.outage_alarms` on synthetic traffic, through dbt and with the default vars.

python benchmarks/outages/evaluate.py [--seeds 103 104] [--settings standard ...]
"""

import argparse
import shutil
from collections import Counter, defaultdict

import duckdb
import numpy as np
import visits
from building import ROOT, build
from scoring import Score, runs, wikimedia_fires, z_scores

from tideline.sample import traffic
from tideline.sample.pageviews import FIRST_DAY, write_countries
from tideline.sample.traffic import OUTAGES, Event, World

SIMULATORS = {"rates": traffic.simulate, "visits": visits.simulate}
SETTINGS = {
    "standard": World(),
    "doubled noise": World(noise=2),
    "deep holidays": World(deepest_holiday=0.65),
    "daily data": World(has_hours=False),
    "five countries": World(countries=5, cities=150, days=300, outages_per_country=5),
    "narrow upgrades": World(upgrade_reach=0.12, cities=10),
}
# The same folder each time, so that dbt parses the project once.
FOLDER = ROOT / "target/outage-evaluation"
THRESHOLDS = (3, 4, 5, 6, 8, 10, 14)


def read_alarms(warehouse):
    rows = warehouse.execute(
        "select country_code, kind, first_day - $1, last_day - $1 from marts.outage_alarms",
        [FIRST_DAY],
    )
    return [Event(*row) for row in rows.fetchall()]


def simpler_alarms(warehouse):
    """Each simpler detector's alarms, at each of its thresholds."""
    alarms = defaultdict(list)
    for code, *series in warehouse.sql("""
        select country_code, list(view_count order by day), list(entropy order by day)
        from marts.city_entropy group by country_code
    """).fetchall():
        views, entropy = np.array(series, float)
        alarms["Wikimedia's alarm", 10] += runs(code, wikimedia_fires(entropy))
        for threshold in THRESHOLDS:
            alarms["volume", threshold] += runs(code, z_scores(np.log1p(views)) < -threshold)
            alarms["entropy", threshold] += runs(code, abs(z_scores(entropy)) > threshold)
    return alarms


def evaluate(simulate, world, seeds):
    """Every detector's score. The z-scores get the threshold that suits these very seeds best."""
    scores = defaultdict(Score)
    for seed in seeds:
        shutil.rmtree(FOLDER, ignore_errors=True)
        events = write_countries(FOLDER / "pageviews", simulate(world, seed), world.has_hours)
        build(FOLDER, FOLDER / "state")
        with duckdb.connect(FOLDER / "state/warehouse.duckdb", read_only=True) as warehouse:
            detectors = {("tideline", 0): read_alarms(warehouse), **simpler_alarms(warehouse)}
        for detector, alarms in detectors.items():
            scores[detector].add(alarms, events)
    return {name: score for (name, _), score in sorted(scores.items(), key=lambda s: s[1].f1)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[103, 104])
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    arguments = parser.parse_args()

    detectors = ["tideline", "volume", "entropy", "Wikimedia's alarm"]
    print("| Simulator | Setting | Outages |", " | ".join(detectors), "|\n" + "|---" * 7 + "|")
    found, missed, well_dated = Counter(), Counter(), 0
    for simulator, simulate in SIMULATORS.items():
        for setting in arguments.settings:
            scores = evaluate(simulate, SETTINGS[setting], arguments.seeds)
            ours = scores["tideline"]
            cells = [len(ours.found) + len(ours.missed), *(scores[name] for name in detectors)]
            print(f"| {simulator} | {setting} |", " | ".join(map(str, cells)), "|", flush=True)
            if SETTINGS[setting].has_hours:
                found.update(event.kind for event in ours.found)
                missed.update(event.kind for event in ours.missed)
                well_dated += ours.well_dated
    print("\nFound in hourly data:")
    for kind in OUTAGES:
        print(f"  {kind}: {found[kind]} of {found[kind] + missed[kind]}")
    print(f"  with both ends right to within a day: {well_dated} of {found.total()}")


if __name__ == "__main__":
    main()
