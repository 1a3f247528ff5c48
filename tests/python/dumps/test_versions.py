"""Random histories that are far longer than the kept days, against a naive reading of them."""

import os
import random
from itertools import groupby, pairwise

import pytest
from ip_feed import naive

from dumps.shop import add_history, declare, new_shop

FIELDS = {"id": "integer", "price": "integer", "tags": ["text"], "seen": "integer"}


class History:
    def __init__(self, shop, rng):
        self.shop, self.rng = shop, rng
        self.days, self.paths, self.withdrawn = {}, {}, {}
        self.last_day = 9

    def arrive(self, day):
        """So few values, that records often leave, return and change back."""
        rng = self.rng
        records = [
            {"id": id, "price": rng.choice([1, 1, 2, None]), "tags": rng.choice([[], ["a"], ["a"]])}
            for id in range(8)
            if id == 0 or rng.random() < 0.8
        ]
        self.days[day] = {one["id"]: (one["price"], bool(one["tags"])) for one in records}
        self.withdrawn.pop(day, None)
        seen = rng.randrange(10**9)
        path = self.paths.setdefault(day, f"stock/{day}.json")
        self.shop.write(path, [one | {"seen": seen} for one in records])

    def backlog(self):
        for _ in range(self.rng.randint(1, 4)):
            self.last_day += self.rng.randint(1, 2)
            self.arrive(self.date(self.last_day))

    def late_or_corrected(self):
        for _ in range(2):
            self.arrive(self.date(self.rng.randint(5, self.last_day)))

    def move(self):
        for day, path in self.paths.items():
            if (self.shop.data / path).exists():
                self.paths[day] = f"stock/{self.rng.randrange(99)}x/{day}.json"
                self.shop.write(self.paths[day], (self.shop.data / path).read_bytes())
                if path != self.paths[day]:
                    (self.shop.data / path).unlink()

    def delete_files(self):
        for path in self.paths.values():
            (self.shop.data / path).unlink(missing_ok=True)

    def withdraw(self):
        day = self.rng.choice(sorted(self.days)[:-1])
        self.shop.dbt("run-operation", "withdraw", "--args", f"{{source: stock, day: {day}}}")
        self.withdrawn[day] = self.days.pop(day)

    def undo(self):
        for day in list(self.withdrawn):
            arguments = f"{{source: stock, day: {day}, undo: true}}"
            run = self.shop.start("run-operation", "withdraw", "--args", arguments).wait()
            if run.code == 0:
                self.days[day] = self.withdrawn.pop(day)
            else:
                assert "no longer kept" in run.log
                assert not (self.shop.data / self.paths[day]).exists()

    @staticmethod
    def date(number):
        return f"2024-{1 + number // 28:02}-{1 + number % 28:02}"

    def versions(self):
        found = set()
        for id in range(8):
            states = [(self.days[day].get(id), day) for day in sorted(self.days)]
            runs = [next(run) for _, run in groupby(states, key=lambda one: one[0])]
            for (state, first), (_, end) in pairwise([*runs, (None, None)]):
                found |= {(id, *state, first, end)} if state else set()
        return found

    def counts(self):
        def fields(day):
            return {
                id: dict(zip("ab", one, strict=True)) for id, one in self.days.get(day, {}).items()
            }

        found = {}
        for before, day in pairwise([None, *sorted(self.days)]):
            kinds = [kind for kind, _ in naive.changes(fields(before), fields(day)).values()]
            found[day] = tuple(map(kinds.count, ("inserted", "updated", "removed")))
        return found


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_DRAWS", "1"))))
def test_versions_are_right_for_every_day_and_counts_are_right_or_null(new_project, seed):
    shop, rng = new_shop(new_project), random.Random(seed)
    declare(shop, "stock", "id", FIELDS, keep_snapshots=2, ignore="seen")
    add_history(shop, "stock")
    history = History(shop, rng)
    events = [history.late_or_corrected, history.move, history.delete_files, history.withdraw]
    events = [*rng.sample(events, 4), history.undo, rng.choice(events), history.late_or_corrected]
    history.backlog()
    has_all_files = True
    for step, event in enumerate([history.backlog, *events]):
        event()
        has_all_files &= event != history.delete_files
        if rng.random() < 0.5:
            history.backlog()
        selection = ("+stock_versions", "+stock__snapshots")
        shop.dbt("run", "--select", *selection, *["--full-refresh"] * (step % 3 == 2))

        versions = shop.query(
            "select id, price, tags is not null, valid_from::text, valid_to::text"
            " from stock_versions"
        )
        assert sorted(versions, key=repr) == sorted(history.versions(), key=repr)
        counted = shop.query(
            "select snapshot_date::text, inserted, updated, removed from stock__snapshots"
        )
        expected = history.counts()
        assert {day for day, *_ in counted} == expected.keys()
        for day, *counts in counted:
            assert tuple(counts) == expected[day] or (counts == [None] * 3 and not has_all_files)
