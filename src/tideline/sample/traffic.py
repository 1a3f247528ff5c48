"""A seeded simulation of pageviews by city and hour, with outages and their look-alikes."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

Rates = NDArray[np.float64]

OUTAGES = ("region", "capital", "leaky block", "blackout", "hours", "weeks")
LONG_SHAPES = ("region", "capital", "leaky block", "throttling")
# ISO 3166 leaves these to private use, so no real country is given a made-up outage.
CODES = [f"X{letter}" for letter in ascii_uppercase if letter != "K"]
CODES += [f"Q{letter}" for letter in ascii_uppercase[12:]] + [f"X{n:02}" for n in range(1000)]
TINY_DAILY_VIEWS = 2000
SPARE_CITIES = 3


@dataclass(frozen=True)
class World:
    countries: int = 40
    cities: int = 30
    days: int = 150
    quiet_days: int = 35
    outages_per_country: int = 2
    noise: float = 1.0
    deepest_holiday: float = 0.45
    tiny_share: float = 0.2
    upgrade_reach: float = 0.6
    gaps: int = 3
    has_hours: bool = True


@dataclass(frozen=True)
class Event:
    country_code: str
    kind: str
    first_day: int
    last_day: int
    first_hour: int = 0


@dataclass(frozen=True)
class Country:
    """`views` has a column for each hour in UTC, and a row for each city. The last is Unknown."""

    code: str
    views: NDArray[np.int64]
    events: list[Event]


def simulate(world: World, seed: int) -> Iterator[Country]:
    """One country at a time. Upgrades, pipeline gaps and one holiday are shared between them."""
    shared = np.random.default_rng(seed)
    upgrade_days = shared.integers(world.quiet_days, world.days, 2)
    common_holiday = int(shared.integers(world.quiet_days, world.days))
    delivered = np.ones(world.days * 24)
    for start in shared.integers(world.quiet_days, world.days - 2, world.gaps) * 24:
        first = start + shared.integers(24)
        delivered[first : first + shared.integers(2, 30)] = shared.choice([0, 0, 0.05, 0.4])

    for number, code in enumerate(CODES[: world.countries]):
        is_tiny = number >= world.countries * (1 - world.tiny_share)
        story = _Story(world, code, is_tiny, np.random.default_rng([seed, number]))
        story.holiday(common_holiday)
        for day in story.random.integers(0, world.days, max(1, world.days // 50)):
            story.holiday(int(day))
        if not is_tiny:
            for turn in range(world.outages_per_country):
                story.outage(OUTAGES[(number + turn * 3 + turn // 2) % len(OUTAGES)], delivered)
        if story.random.random() < 0.4:
            story.bot()
        for day in upgrade_days:
            if story.random.random() < world.upgrade_reach:
                story.upgrade(int(day))
        yield Country(code, story.random.poisson(story.rates * delivered), story.events)


class _Story:
    """One country's expected views, which each event changes in turn."""

    def __init__(self, world: World, code: str, is_tiny: bool, random: np.random.Generator):
        self.world, self.code, self.random = world, code, random
        self.events: list[Event] = []
        self.time_zone = int(random.integers(-11, 12))
        self.city_count = int(random.integers(max(4, world.cities // 3), world.cities + 1))
        sizes = np.arange(1, self.city_count + 1) ** -random.uniform(0.6, 1.5)
        unknown = random.uniform(0, 0.25)
        self.shares = np.r_[sizes / sizes.sum() * (1 - unknown), np.zeros(SPARE_CITIES), unknown]
        low, high = (10, TINY_DAILY_VIEWS) if is_tiny else (5 * TINY_DAILY_VIEWS, 2e7)
        daily_views = np.exp(random.uniform(np.log(low), np.log(high)))
        noise = world.noise * (2.5 if is_tiny else random.uniform(0.6, 1.4))
        self.rates = daily_views / 24 * self.shares[:, None] * self._rhythm() * self._noise(noise)
        if is_tiny:  # a few readers, who come and go
            self.rates *= random.gamma(1.5, 1 / 1.5, (len(self.shares), world.days)).repeat(24, 1)

    def holiday(self, day: int) -> None:
        length = int(self.random.choice([1, 1, 1, 2, 2, 3, 5, 7]))
        depth = self.random.uniform(0.15, self.world.deepest_holiday)
        unevenness = self.random.choice([0.03, 0.1, 0.2])
        kept = (1 - depth) * self.random.lognormal(0, unevenness, len(self.shares))
        start = max(0, day * 24 - self.time_zone)
        self._scale("holiday", start, length * 24, kept)

    def outage(self, kind: str, delivered: Rates) -> None:
        hours = {"hours": (3, 10), "capital": (24, 3 * 24), "weeks": (14 * 24, 36 * 24)}
        length = int(self.random.integers(*hours.get(kind, (24, 4 * 24))))
        start = self._free_start(length, delivered)
        if start is None:
            return
        shape = self.random.choice(LONG_SHAPES) if kind == "weeks" else kind
        kept = np.ones(len(self.shares) - 1)
        leak = self.random.uniform(0, 0.25)
        if shape == "region":
            order = self.random.permutation(np.arange(1, self.city_count))
            size = 0.05 * 8 ** self.random.random()
            kept[order[: np.searchsorted(self.shares[order].cumsum(), size) + 1]] = leak
        elif shape == "capital":
            kept[0] = leak
        elif shape == "leaky block":
            most = self.random.choice([0.2, 0.5, 0.9, 1, 1])
            kept = most * self.random.uniform(0.08, 1, len(kept))
        elif shape == "throttling":
            kept[:] = self.random.uniform(0.3, 0.6)
        else:
            kept[:] = leak if shape == "hours" else 0
        # Readers with no known city live where the others do.
        kept = np.append(kept, np.average(kept, weights=self.shares[:-1]))
        self._scale(kind, start, length, kept)

    def bot(self) -> None:
        start = int(self.random.integers(self.world.quiet_days, self.world.days)) * 24
        length = int(self.random.choice([6, 24, 72, 240, 480]))
        city = self.random.integers(-1, self.city_count)
        usual = self.rates.sum(axis=0).mean()
        self.rates[city, start : start + length] += usual * self.random.uniform(0.1, 2)
        self._record("bot", start, length)

    def upgrade(self, day: int) -> None:
        """Some cities get a new name, or pass all or part of their traffic to other cities."""
        hour = self.random.choice([0, int(self.random.integers(24))])
        later = self.rates[:, day * 24 + hour :]
        cities = np.arange(-1, self.city_count)
        for city in self.random.choice(cities, self.random.integers(1, 4), replace=False):
            others = np.delete(np.arange(len(self.shares)), city)
            heirs = self.random.choice(others, self.random.integers(1, 4), replace=False)
            moved = later[city] * self.random.choice([0.5, 0.9, 1, 1])
            later[city] -= moved
            later[heirs] += moved / len(heirs)
        self._record("upgrade", day * 24, 24)

    def _rhythm(self) -> Rates:
        local = np.arange(self.world.days * 24) + self.time_zone
        peak, swing = self.random.uniform(13, 21), self.random.uniform(0.4, 0.9)
        daily = 1 + swing * np.cos((local - peak) * np.pi / 12)
        is_weekend = (local // 24 + self.random.integers(2)) % 7 >= 5
        weekly = np.where(is_weekend, self.random.uniform(0.7, 1.2), 1)
        return np.asarray(daily * weekly * np.exp(self.random.normal(0, 0.002) * local / 24))

    def _noise(self, scale: float) -> Rates:
        cities, days = len(self.shares), self.world.days
        by_day = self.random.normal(0, 0.05, days) + self.random.normal(0, 0.06, (cities, days))
        by_hour = self.random.normal(0, 0.05, days * 24)
        by_city_hour = self.random.normal(0, 0.08, (cities, days * 24))
        return np.asarray(np.exp(scale * (by_day.repeat(24, axis=1) + by_hour + by_city_hour)))

    def _free_start(self, length: int, delivered: Rates) -> int | None:
        """An hour that is a week from this country's other outages, and outside any gap."""
        for start in self.random.integers(self.world.quiet_days * 24, len(delivered) - 24, 20):
            first, last = start // 24 - 7, (start + length) // 24 + 7
            if delivered[start : start + min(length, 24)].min() == 1 and not any(
                event.kind in OUTAGES and event.first_day <= last and event.last_day >= first
                for event in self.events
            ):
                return int(start)
        return None

    def _scale(self, kind: str, start: int, length: int, kept: Rates) -> None:
        self.rates[:, start : start + length] *= kept[:, None]
        self._record(kind, start, length)

    def _record(self, kind: str, start: int, length: int) -> None:
        last_day = min((start + length - 1) // 24, self.world.days - 1)
        self.events.append(Event(self.code, kind, start // 24, last_day, start % 24))
