"""Precision and recall by event, and the simpler detectors that the alarm is compared with."""

from dataclasses import dataclass, field

import numpy as np

from tideline.sample.traffic import OUTAGES, Event


@dataclass
class Score:
    """An alarm is right when it shares a day with an outage in its country."""

    right: int = 0
    false: list[Event] = field(default_factory=list)
    found: list[Event] = field(default_factory=list)
    missed: list[Event] = field(default_factory=list)
    well_dated: int = 0

    def add(self, alarms, events):
        outages = [event for event in events if event.kind in OUTAGES]
        for alarm in alarms:
            if overlapping(alarm, outages):
                self.right += 1
            else:
                self.false.append(alarm)
        for outage in outages:
            hits = overlapping(outage, alarms)
            (self.found if hits else self.missed).append(outage)
            self.well_dated += any(
                abs(hit.first_day - outage.first_day) <= 1 >= abs(hit.last_day - outage.last_day)
                for hit in hits
            )
        return self

    @property
    def precision(self):
        return self.right / max(1, self.right + len(self.false))

    @property
    def recall(self):
        return len(self.found) / max(1, len(self.found) + len(self.missed))

    @property
    def f1(self):
        return 2 * self.precision * self.recall / max(1e-9, self.precision + self.recall)

    def __str__(self):
        return f"{self.precision:.2f} / {self.recall:.2f}"


def overlapping(event, others):
    return [
        other
        for other in others
        if other.country_code == event.country_code
        and other.first_day <= event.last_day
        and other.last_day >= event.first_day
    ]


def runs(code, fired):
    """Days in a row on which a detector fired are one alarm."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], fired, [0]])))
    return [Event(code, "alarm", first, end - 1) for first, end in edges.reshape(-1, 2)]


def z_scores(series):
    """Each day against the median and median deviation of the four weeks before it."""
    past = np.lib.stride_tricks.sliding_window_view(series[:-1], 28)
    median = np.median(past, axis=1)
    spread = 1.48 * np.median(abs(past - median[:, None]), axis=1)
    return np.concatenate([np.zeros(28), (series[28:] - median) / np.maximum(spread, 1e-9)])


def wikimedia_fires(series):
    """Six weeks in rows of seven, less their rank-1 SVD; fires at ten quartile distances."""
    fired = np.zeros(len(series), bool)
    for day in range(41, len(series)):
        weeks = series[day - 41 : day + 1].reshape(6, 7)
        left, values, right = np.linalg.svd(weeks)
        residuals = (weeks - values[0] * np.outer(left[:, 0], right[0])).ravel()
        low, median, high = np.quantile(residuals, [0.25, 0.5, 0.75])
        today = residuals[-1] - median
        fired[day] = today > 10 * (high - median) or today < 10 * (low - median)
    return fired
