"""A second simulation, built unlike tideline.sample.traffic so that the two share no habit.

Traffic comes as visits of several views, cities have their own time zones and weekends, noise is
heavy-tailed and wanders from day to day, and half of the outages keep to whole days.
"""

from collections.abc import Iterator

import numpy as np

from tideline.sample.traffic import CODES, LONG_SHAPES, OUTAGES, Country, Event, World

WORKDAY = np.array(
    [3, 2, 1, 1, 1, 2, 4, 7, 10, 12, 12, 11, 10, 11, 12, 12, 11, 10, 11, 13, 14, 12, 9, 5]
)
REST_DAY = np.array(
    [5, 3, 2, 1, 1, 1, 2, 3, 5, 7, 9, 10, 10, 10, 10, 10, 10, 11, 11, 12, 13, 12, 9, 7]
)


def simulate(world: World, seed: int) -> Iterator[Country]:
    random = np.random.default_rng([seed, 2])
    upgrade_day, festival = random.integers(world.quiet_days, world.days - 3, 2)
    gap = np.zeros((world.days, 24), bool)
    for day in random.integers(world.quiet_days, world.days - 1, world.gaps):
        gap[day, random.choice([0, 5, 12]) : random.choice([16, 24])] = True

    for code in CODES[: world.countries]:
        is_tiny = random.random() < world.tiny_share
        visits = _ordinary_visits(
            world, random, 10 ** random.uniform(*(0.5, 2.8) if is_tiny else (3.5, 6))
        )
        events = []
        for day in [festival, *random.integers(7, world.days - 3, 2)]:
            last = day + random.integers(3)
            observance = random.uniform(random.choice([0.5, 0.9]), 1.1, len(visits))
            depth = random.uniform(0.2, world.deepest_holiday) * observance
            if not any(e.first_day <= last and e.last_day >= day for e in events):
                visits[:, day : last + 1] *= 1 - depth[:, None, None]
                events.append(Event(code, "holiday", day, last))

        slots = np.array_split(np.arange(world.quiet_days, world.days), world.outages_per_country)
        for slot in slots:
            day = random.choice(slot[: max(1, len(slot) - 32)])
            kind = random.choice([*OUTAGES, "bot"])
            if (kind == "bot" or not is_tiny) and not gap[day].any():
                start, end = _strike(visits, kind, day, random)
                last = min((end - 1) // 24, world.days - 1)
                events.append(Event(code, kind, day, last, start % 24))

        # Some of every city's readers cannot be placed.
        unplaced = visits * random.uniform(0, random.uniform(0.02, 0.4), (len(visits), 1, 1))
        visits = np.concatenate([visits - unplaced, 0 * visits[:1], [unplaced.sum(axis=0)]])
        if random.random() < world.upgrade_reach:
            _relabel(visits[:, upgrade_day:], random)
            events.append(Event(code, "upgrade", upgrade_day, upgrade_day))
        counted = random.poisson(visits * ~gap)
        views = counted + random.negative_binomial(np.maximum(counted, 1e-9), 0.35)
        yield Country(code, views.reshape(len(views), -1), events)


def _ordinary_visits(world, random, daily_visits):
    """Expected visits by city, day and hour."""
    cities = random.integers(5, 2 * world.cities)
    sizes = np.sort(random.lognormal(0, random.uniform(0.8, 1.8), cities))[::-1]
    is_rest_day = (np.arange(world.days) + random.integers(7)) % 7 < 2
    local = np.where(is_rest_day[:, None], REST_DAY * random.uniform(0.7, 1.3), WORKDAY) / 196
    zones = random.integers(24) + random.integers(random.choice([1, 1, 4]), size=cities)
    visits = np.stack([np.roll(local, zone) for zone in zones])
    visits[:, is_rest_day] *= random.lognormal(0, 0.08, (cities, 1, 1))

    wander = random.standard_t(5, (cities + 1, world.days)) * 0.04 * world.noise
    for day in range(1, world.days):
        wander[:, day] += 0.6 * wander[:, day - 1]
    season = 0.12 * np.sin(np.arange(world.days) / random.uniform(12, 50) + random.uniform(0, 6))
    level = np.exp(wander[0] + wander[1:] + season) * (sizes / sizes.sum())[:, None]
    shape = 1 / (0.12 * world.noise) ** 2
    return daily_visits * visits * level[:, :, None] * random.gamma(shape, 1 / shape, visits.shape)


def _strike(visits, kind, day, random):
    """Apply an event that starts on `day`. Gives its first hour, and the first after it."""
    if kind == "hours":
        hour, length = random.integers(20), random.integers(2, 9)
    else:
        days = {"weeks": range(14, 36), "bot": [1, 3, 12, 25], "capital": [1, 2]}
        hour = random.choice([0, random.integers(6, 19)])
        length = 24 * random.choice(days.get(kind, [1, 2, 3]))
    start = 24 * day + hour
    struck = visits.reshape(len(visits), -1, copy=False)[:, start : start + length]
    shares = visits[:, day - 7 : day].sum(axis=(1, 2)) / visits[:, day - 7 : day].sum()
    if kind == "weeks":
        kind = random.choice([*LONG_SHAPES, "blackout"])
    if kind == "bot":
        struck[random.integers(5)] *= random.uniform(3, 20)
    elif kind == "hours":
        struck *= random.choice([0, 0.05, 0.2])
    elif kind == "region":
        hit = random.permutation(len(shares))
        count = 1 + np.searchsorted(shares[hit].cumsum(), random.triangular(0.05, 0.05, 0.45))
        struck[hit[:count]] *= random.uniform(0, 0.25, (count, 1))
    elif kind == "capital":
        struck[0] *= random.uniform(0, 0.25)
    elif kind == "leaky block":
        struck *= 0.05 + 0.95 * random.beta(0.8, random.uniform(0.6, 2.5), (len(shares), 1))
    elif kind == "throttling":
        struck *= random.uniform(0.35, 0.6) * random.lognormal(0, 0.1, (len(shares), 1))
    else:
        struck *= 0
    return start, start + length


def _relabel(later, random):
    """Rename a city, merge one into another or into Unknown, or spread one over the rest."""
    city, heir = random.choice([*range(5), -1], 2, replace=False)
    moved = later[city].copy()
    later[city] = 0
    way = random.choice(["rename", "merge", "spread"])
    if way == "spread":
        later += moved * (later.sum(axis=(1, 2)) / max(later.sum(), 1))[:, None, None]
    else:
        later[-2 if way == "rename" else heir] += moved
