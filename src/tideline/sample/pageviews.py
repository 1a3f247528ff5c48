"""Synthetic pageview files."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path

import duckdb
import numpy as np

from tideline.sample.traffic import Country, Event, World, simulate

FIRST_DAY = date(2025, 1, 6)
SAMPLE_DAYS = 63
SAMPLE_CITIES = 8


def write(folder: Path, rows: int, seed: int) -> None:
    """About `rows` rows, but never fewer than nine weeks of six countries, which alarms need."""
    cities = max(SAMPLE_CITIES, rows // (SAMPLE_DAYS * 24 * 26))
    world = World(
        countries=min(39, max(6, rows * 3 // (SAMPLE_DAYS * 24 * cities * 2))),
        cities=cities,
        days=SAMPLE_DAYS,
        quiet_days=28,
        outages_per_country=1,
        tiny_share=0,
        gaps=0,
    )
    write_countries(folder, simulate(world, seed))


def write_countries(
    folder: Path, countries: Iterable[Country], has_hours: bool = True
) -> list[Event]:
    """Write a Parquet file a country, without its zero rows. Gives every country's events."""
    folder.mkdir(parents=True, exist_ok=True)
    events = []
    with duckdb.connect() as connection:
        for country in countries:
            events += country.events
            views = country.views
            if not has_hours:
                views = views.reshape(len(views), -1, 24).sum(axis=2)
            period, city = np.nonzero(views.T)
            hour = period if has_hours else period * 24
            connection.register("cells", {"hour": hour, "city": city, "views": views[city, period]})
            connection.sql(f"""
                select
                    year(time) as year, month(time) as month, day(time) as day,
                    {"hour(time) as hour," if has_hours else ""}
                    'user' as agent_type,
                    '{country.code}' as country_code,
                    case city
                        when 0 then '{country.code} Capital'
                        when {len(views) - 1} then 'Unknown'
                        else '{country.code} Town ' || city
                    end as city,
                    views as view_count
                from (select *, timestamp '{FIRST_DAY}' + to_hours(hour) as time from cells)
            """).write_parquet(str(folder / f"{country.code}.parquet"))
    return events
