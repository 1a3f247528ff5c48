"""Small pageview files with known contents."""

import math
import random
from datetime import date, timedelta

import duckdb

FIRST_DAY = date(2025, 3, 3)
HEADER = "year,month,day,hour,agent_type,country_code,city,view_count\n"
CITIES = {"Capital": 400, "Port": 200, "North": 130, "South": 110, "Lake": 90, "Hill": 70}


def day(number):
    return FIRST_DAY + timedelta(number)


def build(project, *arguments, **options):
    return project.dbt("build", "--select", "+pageviews_alerts", *arguments, **options).log


def table(project, name):
    """A mart's rows, in order and rounded, for comparing two builds."""
    rows = project.query(f"select * from marts.{name} order by all")
    return [[round(cell, 6) if isinstance(cell, float) else cell for cell in row] for row in rows]


def traffic(stories, days, hours=range(24)):
    """CSV text. A story takes a day, an hour and the cities' usual views, and gives their views."""
    lines = [HEADER]
    for number in days:
        when = day(number)
        for code, story in stories.items():
            noise = random.Random(f"{code}{number}")
            level = noise.gauss(1, 0.03) * (0.85 if when.weekday() > 4 else 1)
            for hour in hours:
                rhythm = level * (1 + 0.6 * math.sin((hour or 0) / 24 * math.tau))
                usual = {city: n * rhythm * noise.gauss(1, 0.08) for city, n in CITIES.items()}
                start = f"{when.year},{when.month},{when.day},{'' if hour is None else hour},user"
                views = story(number, hour, usual).items()
                lines += [f"{start},{code},{city},{round(n)}\n" for city, n in views if n >= 1]
    return "".join(lines)


def calm(number, hour, usual):
    return usual


def scaled(first, last, factor, cities=CITIES, hours=None):
    """A story in which `cities` keep `factor` of their views on some days."""

    def story(number, hour, usual):
        if not first <= number <= last or (hours and hour not in hours):
            return usual
        return {city: n * factor if city in cities else n for city, n in usual.items()}

    return story


def write_parquet(path, query):
    path.parent.mkdir(parents=True, exist_ok=True)
    duckdb.sql(query).write_parquet(str(path))
