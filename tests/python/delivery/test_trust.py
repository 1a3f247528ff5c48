"""How far a hash is taken to vouch for its row."""

import shutil

import pytest
from support.delivery import BY_HASH, numbered

from tideline.errors import TidelineError


@pytest.fixture
def large(either, monkeypatch, unseen_edits):
    """A table of 300 rows, of which a run compares only a slice."""
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 100)
    either.deliver(numbered(300), **BY_HASH)
    return either


def test_a_difference_in_the_slice_brings_a_full_comparison(large):
    large.query("update t set value = 'edited' where id < 201")
    assert large.deliver(numbered(300), **BY_HASH) == (0, 201, 0)
    assert "rows with an equal hash differ in value" in large.log


@pytest.mark.parametrize("id", [0, 150])
def test_an_edit_that_nothing_shows_is_mended_within_30_runs(sqlite, monkeypatch, id):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    sqlite.deliver(numbered(300), **BY_HASH)
    sqlite.query(f"update t set value = 'edited' where id = {id}")
    assert any(sqlite.deliver(numbered(300), **BY_HASH) == (0, 1, 0) for _ in range(30))


def test_ordinary_changes_raise_no_doubt(large):
    assert large.deliver(numbered(300, version=1, start=9), day=1, **BY_HASH) == (9, 291, 9)
    assert "Comparing every row" not in large.log


def test_ignored_columns_lag_until_a_verify_run(large):
    large.query("update t set value = 'old'")
    for code in ("", "new"):
        assert large.deliver(numbered(300), ignore=["value"], code=code, **BY_HASH) == (0, 0, 0)
    assert large.deliver(numbered(300), ignore=["value"], verify=True, **BY_HASH) == (0, 300, 0)


def test_new_code_is_distrusted_until_a_run_has_finished(large, monkeypatch):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    large.deliver(numbered(900), **BY_HASH)
    corrected = numbered(900).replace("'v0'", "'corrected'")
    assert not large.prepare(corrected, code="new", budget=0.001, **BY_HASH).run()
    assert large.deliver(numbered(900), **BY_HASH) == (0, 500, 0)


def test_what_a_trigger_alters_in_an_owned_table_fails_every_run(large):
    large.trigger("update", "value", "''")
    for _ in range(2):
        with pytest.raises(TidelineError, match="other values than it was sent in value"):
            large.deliver(f"{numbered(299)} union all {numbered(1, 1, start=299)}", **BY_HASH)


def test_an_edit_by_hand_is_mended_in_the_next_run(server, monkeypatch):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    for version in (0, 1):
        server.deliver(numbered(300, version), **BY_HASH)
        server.settle()
    assert server.deliver(numbered(300, 1), **BY_HASH) == (0, 0, 0)
    assert "Comparing every row" not in server.log
    server.deliver(numbered(301, 1), **BY_HASH)
    server.query("update t set value = 'edited' where id = 150")
    server.settle()
    assert server.deliver(numbered(301, 1), **BY_HASH) == (0, 1, 0)
    server.settle()
    assert server.deliver(numbered(301, 1), **BY_HASH) == (0, 0, 0)
    assert server.log.count("does not show that only tideline has written") == 1


def test_without_its_note_a_run_compares_every_row_once(server, monkeypatch, tmp_path):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    server.deliver(numbered(300), **BY_HASH)
    server.settle()
    shutil.rmtree(tmp_path / "state")
    for _ in range(2):
        assert server.deliver(numbered(300), **BY_HASH) == (0, 0, 0)
    assert server.log.count("Comparing every row") == 1
