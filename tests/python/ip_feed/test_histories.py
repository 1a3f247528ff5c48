"""Random histories of the feed and of a declared dump, against a naive reading of them."""

import csv
import io
import json
import os
import random
import shutil
from itertools import pairwise

import pytest
from dumps.shop import add_history, declare, deliver
from support.project import ROOT

from ip_feed import feed, naive

TEXTS = ["a", "A", "a ", "", "it's", 'say "x"', "back\\slash\\", "Polāia 😀", "tab\t\n\0", "%s ?"]
NUMBERS = [0, 1, 0.1, 0.30000000000000004, 1e-7, 123456.789012345, 1.7976931348623157e308, 5e-324]
STOCK = {"shop": "text", "sku": "integer", "price": "decimal(4,2)"}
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
        carrier=text(),
        ports=texts(),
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


def random_stock(rng):
    """Shop and sku to fields, with so few values that they often change back."""
    return {
        (shop, sku): {"price": rng.choice([1.5, 1.5, 2.25, None]), "colour": rng.choice("ab")}
        for shop in ("N", "n", "N ")
        for sku in range(6)
        if rng.random() < 0.9
    }


class History:
    """What has arrived, and for each day whether it was read with the fields that come later."""

    def __init__(self, project, rng):
        self.project, self.rng = project, rng
        self.variants = [[random_fields(rng) for _ in range(3)] for _ in SPELLINGS]
        self.days = {"ip_feed": {}, "stock": {}}
        self.present, self.read_whole, self.is_declared = set(), set(), False

    def arrive(self, day):
        records = random_dump(self.rng, self.variants)
        self.days["ip_feed"][day] = meaning = naive.meaning(records)
        for record in records:
            fields = meaning[naive.canonical(record.get("ip") or record["network"])]
            fields |= {
                "carrier": record.get("carrier"),
                "ports": frozenset(record.get("ports", ())),
            }
        lines = [json.dumps(record, ensure_ascii=self.rng.random() < 0.5) for record in records]
        self.project.write(f"ip_feed/{day}/a.json.gz", "\n".join(lines[::2]))
        self.project.write(f"ip_feed/{day}/b.json", "\n".join(lines[1::2]))

        self.days["stock"][day] = stock = random_stock(self.rng)
        rows = [(*key, *fields.values()) for key, fields in stock.items()]
        text = io.StringIO()
        csv.writer(text).writerows([("Shop", "SKU", "Price", "Colour"), *rows])
        self.project.write(f"stock/{day}.csv", text.getvalue())
        self.present.add(day)
        self.read_whole.discard(day)

    def withdraw(self, day):
        for source, days in self.days.items():
            self.project.dbt(
                "run-operation", "withdraw", "--args", f"{{source: {source}, day: {day}}}"
            )
            del days[day]

    def delete_files(self):
        for source in self.days:
            shutil.rmtree(self.project.data / source)
        self.present.clear()

    def declare_new_fields(self):
        """As docs/ip-feed.md says."""
        folder = self.project.project_dir
        fields = folder / "project_macros/ip_feed/ip_feed_fields.sql"
        new = "'carrier': {'path': 'carrier', 'type': 'text'},"
        new += "'ports': {'path': 'ports', 'type': ['text']},"
        fields.write_text(fields.read_text().replace("'proxies': {", f"{new} 'proxies': {{"))
        columns = {"carrier": "string", "ports_id": "bigint"}
        for mart, added in {
            "ip_records": columns,
            "ip_history": columns | {"ports": "string"},
        }.items():
            with (folder / f"models/marts/ip_feed/{mart}.yml").open("a") as contract:
                contract.writelines(
                    f"      - {{name: {c}, data_type: {t}}}\n" for c, t in added.items()
                )
        (folder / "models/marts/ip_feed/ip_ports.sql").write_text(
            "{{ dump_list(ref('stg_ip_feed__records'), 'ports', member='port') }}"
        )
        declare(self.project, "stock", ["shop", "sku"], STOCK | {"colour": "text"})
        self.is_declared = True

    def build(self):
        self.project.dbt("build", *feed.EVERYTHING, "stg_stock__files+")
        if self.is_declared:
            self.read_whole |= self.present

    def known(self, source, day):
        """The day's records, with null for what it was read without."""
        blank = {"carrier": None, "ports": frozenset(), "colour": None}
        return {
            key: {f: v if day in self.read_whole else blank.get(f, v) for f, v in fields.items()}
            for key, fields in self.days[source][day].items()
        }

    def changes(self, source):
        days = self.days[source]
        return {
            day: naive.changes(
                days.get(before, {}),
                days[day],
                ignored=() if {before, day} <= self.read_whole else ("carrier", "ports", "colour"),
            )
            for before, day in pairwise([None, *sorted(days)])
        }


def assert_feed_is(history, query, schema=""):
    stored = naive.stored(query, schema)
    for fields in stored.values():
        fields |= {"carrier": None, "ports": frozenset()}
    if history.is_declared:
        for ip, carrier, port in query(
            f"select ip, carrier, port from {schema}ip_records"
            f" left join {schema}ip_ports using (ports_id)"
        ):
            stored[ip]["carrier"] = carrier
            stored[ip]["ports"] |= {port} - {None}
    assert stored == history.known("ip_feed", max(history.days["ip_feed"]))


def stock_in(history, query, relation):
    colour = "colour" if history.is_declared else "null"
    rows = query(f"select shop, sku, price, {colour} from {relation}")
    return {(shop, sku): {"price": price, "colour": colour} for shop, sku, price, colour in rows}


def assert_changes_are(history, source, relation, key):
    query, expected = history.project.query, history.changes(source)
    logged = {day: {} for day in expected}
    for day, changed, *change in query(
        f"select snapshot_date::text, {key}, change, changed_fields from {relation}changes"
    ):
        logged[day][changed] = tuple(change)
    assert logged == expected
    kinds = {day: [kind for kind, _ in changes.values()] for day, changes in expected.items()}
    assert sorted(
        query(f"select snapshot_date::text, inserted, updated, removed from {relation}snapshots")
    ) == [(day, *map(kinds[day].count, ("inserted", "updated", "removed"))) for day in kinds]


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_DRAWS", "1"))))
def test_any_history_ends_equal_to_its_dumps(project, mariadb, seed):
    project.project_dir = project.folder / "own"
    for folder in "macros", "project_macros", "models", "seeds", "tests/generic":
        shutil.copytree(ROOT / folder, project.project_dir / folder)
    shutil.copy(ROOT / "dbt_project.yml", project.project_dir)
    project.env["TIDELINE_SERVING_URL"] = mariadb.url
    project.slice_rows = 0  # No row is read back whole that could hide a wrong plan.
    declare(project, "stock", ["shop", "sku"], STOCK)
    deliver(project, "stock", "goods")
    add_history(project, "stock")
    # A withdrawn day takes the tables back.
    project.env["TIDELINE_ALLOW_OLDER"] = "ip_records,goods"

    rng = random.Random(seed)
    history = History(project, rng)
    events = [history.delete_files, history.declare_new_fields, "withdraw", None]
    rng.shuffle(events)
    events.insert(rng.randrange(len(events) + 1), "next day")
    for step, event in enumerate([None, *events]):
        if event == "withdraw":
            history.withdraw(rng.choice(sorted(history.days["stock"])))
        elif event == "next day":
            history.arrive(f"2023-06-{13 + step}")
        elif event:
            event()
        # New, late and corrected days, one or several to a build.
        for _ in range(0 if event == "next day" else rng.randint(1, 3)):
            history.arrive(f"2023-06-{10 + rng.randrange(step + 3)}")
        history.build()

        assert_feed_is(history, project.query, "marts.")
        assert_feed_is(history, mariadb.query)
        assert_changes_are(history, "ip_feed", "marts.ip_", "ip")
        assert_changes_are(history, "stock", "stock__", "row(shop, sku)")
        days = history.days["stock"]
        assert stock_in(history, mariadb.query, "goods") == history.known("stock", max(days))
        for day in days:
            kept = stock_in(history, project.query, f"stock__history where snapshot_date = '{day}'")
            assert kept == history.known("stock", day)
