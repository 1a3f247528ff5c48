"""Synthetic Firefox pings: six weeks of nightly builds, with a regression that is backed out."""

import gzip
import json
import random
import uuid
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from typing import Any

FIRST_DAY = date(2024, 4, 24)
DAYS = 42
REGRESSED_BUILDS = range(28, 32)
SHORT = "FX_TAB_SWITCH_SPINNER_VISIBLE_MS"
LONG = "FX_TAB_SWITCH_SPINNER_VISIBLE_LONG_MS"
EDGES = {
    SHORT: [0, 1, 2, 3, 4, 6, 9, 13, 19, 27, 39, 56, 80, 115, 165, 237, 340, 487, 698, 1000],
    LONG: [0, 1000, 2297, 5277, 12124, 27856, 64000],
}


def write(folder: Path, rows: int, seed: int) -> None:
    """Write a gzipped file of raw pings for each day, from `rows / 10` clients (300 at least)."""
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(seed)
    # With fewer clients, the regression would be lost in sampling noise.
    clients = [uuid.UUID(int=chance.getrandbits(128)) for _ in range(max(rows // 10, 300))]
    for day in range(DAYS):
        path = folder / f"main-{FIRST_DAY + timedelta(days=day)}.ndjson.gz"
        with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
            for client in clients:
                file.write(json.dumps(_ping(chance, client, day), separators=(",", ":")) + "\n")


def _ping(chance: random.Random, client: uuid.UUID, day: int) -> dict[str, Any]:
    build = max(0, day - int(chance.expovariate(1.2)))
    build_id = f"{FIRST_DAY + timedelta(days=build):%Y%m%d}094512"
    spinner_chance, slowness = (0.45, 6.6) if build in REGRESSED_BUILDS else (0.18, 5.2)
    histograms: dict[str, Any] = {}
    if chance.random() < spinner_chance:
        durations = [chance.lognormvariate(slowness, 1.7) for _ in range(chance.randint(1, 3))]
        histograms = {name: _histogram(edges, durations) for name, edges in EDGES.items()}
    match chance.randrange(1000):
        case 0:
            build_id = "unknown"
        case 1:
            histograms[SHORT] = {"values": {"115": -1}}
    return {
        "type": "main",
        "clientId": str(client),
        "creationDate": f"{FIRST_DAY + timedelta(days=day)}T{chance.randrange(24):02}:30:00.000Z",
        "application": {
            "name": "Firefox",
            "buildId": build_id,
            "channel": "beta" if client.int % 17 == 0 else "nightly",
        },
        "environment": {
            "system": {"os": {"name": "Darwin" if client.int % 11 == 0 else "Windows_NT"}}
        },
        "payload": {"histograms": histograms},
    }


def _histogram(edges: list[int], durations: list[float]) -> dict[str, Any]:
    hits = Counter(sum(edge <= duration for edge in edges) - 1 for duration in durations)
    # Firefox pads the buckets it used with an empty one on each side.
    buckets = range(max(min(hits) - 1, 0), min(max(hits) + 2, len(edges)))
    return {
        "bucket_count": len(edges),
        "histogram_type": 0,
        "range": [edges[1], edges[-1]],
        "sum": round(sum(durations)),
        "values": {str(edges[bucket]): hits[bucket] for bucket in buckets},
    }
