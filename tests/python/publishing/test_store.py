"""The published folder on its own: clean-up, and healing."""

import os
import shutil
import time

import duckdb
import pytest

from tideline.publishing.marts import Column, Mart, Part
from tideline.publishing.store import GRACE_SECONDS, Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "it's [a] day=1")


def write(part, path):
    duckdb.connect().sql(f"select {part.version} as day").write_parquet(str(path))


def publish(store, version, name="days", write=write):
    columns = (Column("day", "INTEGER", "It's a number."),)
    mart = Mart(name, "", columns, (Part(name, "true", str(version)),), derivation=None)
    return store.publish(name, [mart], write)


def read(store, name="days"):
    with duckdb.connect(store.catalog, read_only=True) as marts:
        return marts.execute(f"select day from {name}").fetchone()[0]


def let_the_grace_pass(store):
    for generation in store.generations.iterdir():
        os.utime(generation, (time.time() - GRACE_SECONDS - 1,) * 2)


def test_a_generation_goes_only_an_hour_after_it_was_replaced(store):
    publish(store, 7, name="other")
    publish(store, 1)
    let_the_grace_pass(store)
    with duckdb.connect(store.catalog, read_only=True) as running:
        publish(store, 2)
        publish(store, 3)
        assert running.execute("from days").fetchall() == [(1,)]

    let_the_grace_pass(store)
    assert publish(store, 3) == "unchanged"
    assert len(list(store.generations.iterdir())) == len(list(store.files.glob("days/*"))) == 1
    assert (read(store), read(store, "other")) == (3, 7)


def test_a_write_that_breaks_off_changes_nothing(store):
    def fill_the_disk(part, path):
        path.write_text("PAR1")
        raise OSError("No space left on device")

    publish(store, 1)
    with pytest.raises(OSError, match="No space"):
        publish(store, 2, write=fill_the_disk)
    assert read(store) == 1
    publish(store, 2)
    assert read(store) == 2


@pytest.mark.parametrize("lost", ["files", "generations"])
def test_a_lost_folder_heals(store, lost):
    publish(store, 1)
    shutil.rmtree(getattr(store, lost))
    publish(store, 1)
    assert read(store) == 1


def test_a_copy_that_followed_the_links_heals(store, tmp_path):
    publish(store, 1)
    copy = Store(shutil.copytree(store.catalog.parent, tmp_path / "copy"))
    shutil.rmtree(store.catalog.parent)
    assert publish(copy, 1) == "published, 0 new files"
    assert read(copy) == 1
