"""Random histories of dumps, against a naive reading of them."""

import json
import random
from itertools import pairwise

import pytest

from ip_feed import feed, naive

TEXTS = ["a", "A", "a ", "", "it's", 'say "x"', "back\\slash\\", "Polāia 😀", "tab\t\n\0", "%s ?"]
NUMBERS = [0, 1, 0.1, 0.30000000000000004, 1e-7, 123456.789012345, 1.7976931348623157e308, 5e-324]
SPELLINGS = [
    *([f"192.0.2.{number}"] for number in range(20)),
    *([f"2001:db8::{number}", f"2001:DB8:0:0:0:0:0:000{number}"] for number in range(1, 6)),
    *([f"2001:db8:{number}::/56", f"2001:0db8:{number}:0::/56"] for number in range(1, 6)),
]


def random_fields(rng):
    def some(**fields):
        return {key: value for key, value in fields.items() if rng.random() < 0.7}

    def text():
        return rng.choice(TEXTS)

    def texts():
        return rng.choices(TEXTS, k=rng.randrange(4))

    place = {"city": text(), "state": text(), "country": text()}
    return some(
        organization=rng.choice([text(), None, "é" * 40000]),
        infrastructure=text(),
        location=some(**place),
        services=texts(),
        risks=texts(),
        ai=some(operator=text(), types=texts()),
        tunnels=[
            some(
                type=text(),
                operator=text(),
                anonymous=rng.random() < 0.5,
                entries=texts(),
                exits=texts(),
            )
            for _ in range(rng.randrange(3))
        ],
        client=some(
            **{key: rng.randrange(3) for key in ("count", "countries", "spread")},
            **{key: texts() for key in ("types", "behaviors", "proxies")},
            concentration=some(
                geohash=text(), skew=rng.choice(NUMBERS), density=rng.choice(NUMBERS), **place
            ),
        ),
        **{"as": some(number=rng.choice([1, 4294967295]), organization=text())},
    )


def shuffled(value, rng):
    if isinstance(value, list):
        return [shuffled(member, rng) for member in rng.sample(value, len(value))]
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    return value


def random_dump(rng, variants):
    """Each address has few variants, so over the days it leaves, returns, and changes back."""
    records = []
    for spellings, choices in zip(SPELLINGS, variants, strict=True):
        if rng.random() < 0.9:
            key = "network" if "/" in spellings[0] else "ip"
            record = {key: rng.choice(spellings), **rng.choices(choices, weights=[4, 1, 1])[0]}
            records.append(shuffled(record, rng) if rng.random() < 0.3 else record)
    return records


@pytest.mark.parametrize("seed", [1, 2])
def test_any_history_ends_equal_to_its_dumps(project, mariadb, seed):
    rng = random.Random(seed)
    project.env["TIDELINE_SERVING_URL"] = mariadb.url
    variants = [[random_fields(rng) for _ in range(3)] for _ in SPELLINGS]
    dumps = {}
    for step in range(4):
        # New, late and corrected days, one or several to a build.
        for _ in range(rng.randint(1, 3)):
            day = f"2023-06-{10 + rng.randrange(2 * step + 3)}"
            records = random_dump(rng, variants)
            dumps[day] = naive.meaning(records)
            lines = [json.dumps(record, ensure_ascii=seed % 2 == 0) for record in records]
            project.write(f"ip_feed/{day}/a.json.gz", "\n".join(lines[::2]))
            project.write(f"ip_feed/{day}/b.json", "\n".join(lines[1::2]))
        project.dbt("build", *feed.EVERYTHING)

        newest = dumps[max(dumps)]
        assert feed.records(project) == newest
        assert naive.stored(mariadb.query) == newest
        counts = feed.snapshots(project)
        assert sorted(counts) == sorted(dumps)
        for before, day in pairwise([None, *sorted(dumps)]):
            expected = naive.changes(dumps.get(before, {}), dumps[day])
            kinds = [change for change, _ in expected.values()]
            assert counts[day][1:4] == tuple(map(kinds.count, ("inserted", "updated", "removed")))
            if day in sorted(dumps)[-7:]:
                assert feed.changes(project, day) == expected
        if rng.random() < 0.5:
            for path in list(project.data.glob("ip_feed/*/*")):
                path.unlink()
