"""Killing deliveries at random points while readers look on."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import duckdb
from support.delivery import BY_HASH, Harness, until
from support.project import FORKS

ROWS, SETS, MEMBERS = 2000, 150, 7


def day(version):
    """Every parent and set differs from each other day's, and a tenth of the keys do."""
    parents = (
        f"select i as id, {version} as hash, 'v{version}' as value,"
        f" {version} * 1000 + i % {SETS} as tags_id"
        f" from range({ROWS}) as r(i) where i % 10 != {version} % 10"
    )
    tags = (
        f"select {version} * 1000 + i as tags_id, position, 'v{version}' as tag"
        f" from range({SETS}) as r(i), range({MEMBERS}) as p(position)"
    )
    return parents, {"sets": {"tags": (tags, ["tags_id", "position"])}, **BY_HASH}


def deliver_slowly(url, version, is_writing):
    harness = Harness(duckdb.connect(), SimpleNamespace(url=url, query=None))
    parents, options = day(version)
    delivery = harness.prepare(parents, spread=0.6, **options)
    harness.control.log = lambda line: is_writing.set()
    delivery.run()


def test_readers_see_each_row_wholly_old_or_new_and_the_next_run_converges(either):
    rng, done = random.Random(5), threading.Event()

    def read():
        reads = 0
        while not done.wait(0.03):
            torn = either.query(f"""
                select id from t left join tags on t.tags_id = tags.tags_id and tag = value
                group by id having count(tag) != {MEMBERS}
            """)
            assert torn == []
            reads += 1
        return reads

    parents, options = day(0)
    either.deliver(parents, **options)
    cut_short = 0
    with ThreadPoolExecutor(2) as threads, ExitStack() as cleanup:
        cleanup.callback(done.set)
        readers = [threads.submit(read) for _ in range(2)]
        for version in range(1, 9):
            is_writing = FORKS.Event()
            process = FORKS.Process(target=deliver_slowly, args=(either.url, version, is_writing))
            process.start()
            until(is_writing.is_set)
            time.sleep(rng.uniform(0, 0.7))
            process.kill()
            process.join()
            cut_short += not either.status("is_finished")[0]
    assert all(reader.result() for reader in readers)
    assert cut_short

    parents, options = day(8)
    either.deliver(parents, **options)
    for table, model in {"t": parents, "tags": options["sets"]["tags"][0]}.items():
        assert sorted(either.query(f"select * from {table}")) == sorted(
            either.duck.sql(model).fetchall()
        )
