"""What is refused before any write."""

from datetime import date

import pytest
from support.delivery import BY_HASH, numbered, until

from tideline.errors import TidelineError

FAMILIES = {"key": ["ip"], "groups": "if(contains(ip, ':'), 'IPv6', 'IPv4')"}


def addresses(v4, v6):
    return (
        f"select '10.0.0.' || i as ip from range({v4}) as r(i)"
        f" union all select '::' || i from range({v6}) as r(i)"
    )


@pytest.mark.parametrize("model", [numbered(740), numbered(0), numbered(1000, start=260)])
def test_removing_over_a_quarter_is_refused_until_confirmed(either, model):
    either.deliver(numbered(1000), day=1, **BY_HASH)
    sets = {"more": ("select 0 as hash, 0 as position", ["hash", "position"])}
    with pytest.raises(TidelineError, match=r"of the 1,000 rows of t .*TIDELINE_ALLOW_REMOVAL=t"):
        either.deliver(model, day=2, sets=sets, allow_removal=("other",), **BY_HASH)
    assert either.count() == 1000
    assert either.query("select table_name, is_finished from tideline_deliveries") == [("t", 1)]
    assert either.deliver(model, day=2, allow_removal=("t",), **BY_HASH)[2] >= 260


def test_a_week_of_churn_passes_even_in_two_runs_but_a_wrong_or_cut_off_source_does_not(either):
    either.deliver(numbered(3000), day=1, **BY_HASH)
    for wrong in (numbered(3000, start=5000), numbered(1500, start=1450)):
        with pytest.raises(TidelineError, match="would remove"):
            either.deliver(wrong, day=8, **BY_HASH)
    week_later = numbered(3100, start=1450)
    assert not either.prepare(week_later, day=8, budget=0.001, **BY_HASH).run()
    either.deliver(week_later, day=8, **BY_HASH)
    assert either.query("select min(id), count(*) from t") == [(1450, 3100)]


def test_a_missing_address_family_is_refused(either):
    either.deliver(addresses(200, 2), **FAMILIES)
    with pytest.raises(TidelineError, match="has no IPv6 rows, and would remove all 2 from t"):
        either.deliver(addresses(200, 0), **FAMILIES)
    assert either.deliver(addresses(200, 1), **FAMILIES) == (0, 0, 1)
    assert either.deliver(addresses(200, 0), allow_removal=("t",), **FAMILIES) == (0, 0, 1)


def test_tiny_tables_changed_keyless_rows_and_pruned_sets_pass(either):
    either.deliver(addresses(5, 1), table="tiny", **FAMILIES)
    assert either.deliver(addresses(1, 0), table="tiny", **FAMILIES) == (0, 0, 5)

    either.deliver(numbered(200), table="keyless")
    assert either.deliver(numbered(200, version=1), table="keyless") == (200, 0, 200)
    with pytest.raises(TidelineError, match="would remove 100 of the 200 rows"):
        either.deliver(numbered(100, version=1), table="keyless")

    for version in (0, 1):
        sets = {"s": (f"select {version} as hash, i from range(200) as r(i)", ["hash", "i"])}
        either.deliver(numbered(1, version), sets=sets, **BY_HASH)
    assert either.counts["s"].deleted == 200


def test_a_keyless_table_that_was_left_with_both_versions_is_finished_unasked(either):
    either.query("create table t (id int, hash int, value text)")
    either.deliver(numbered(400))
    assert not either.prepare(numbered(400, version=1), budget=0.001).run()
    assert either.count() == 800
    with pytest.raises(TidelineError, match="would remove"):
        either.deliver(numbered(200, version=1))
    assert either.deliver(numbered(400, version=1)) == (0, 0, 400)


def sparse(count, filled):
    """A model whose column `value` is filled in the first rows only."""
    value = f"if(i < {filled}, 'v', null)"
    return f"select i as id, {filled} as hash, {value} as value from range({count}) as r(i)"


@pytest.mark.parametrize("options", [BY_HASH, {}])
def test_a_dated_dump_may_shrink_by_a_twentieth_or_by_twenty_rows(either, options):
    either.deliver(numbered(1000), day=1, **options)
    with pytest.raises(TidelineError, match=r"remove 51 of the 1,000 .*withdraw.*ALLOW_REMOVAL=t"):
        either.deliver(numbered(949), day=2, **options)
    assert either.deliver(numbered(950), day=2, **options) == (0, 0, 50)
    assert either.deliver(numbered(800), **options) == (0, 0, 150)  # This one has no date.
    assert either.deliver(numbered(100), day=3, max_shrink=0.9, **options) == (0, 0, 700)
    assert either.deliver(numbered(80), day=4, **options) == (0, 0, 20)
    with pytest.raises(TidelineError, match="would remove 21 of the 80"):
        either.deliver(numbered(59), day=5, **options)


def test_the_new_rows_of_an_unfinished_day_do_not_make_the_day_look_short(either):
    either.deliver(numbered(3000, start=1000), day=1, **BY_HASH)
    assert not either.prepare(numbered(3000, start=400), day=2, budget=0.001, **BY_HASH).run()
    assert either.count() == 3500
    assert either.deliver(numbered(3000, start=400), day=2, **BY_HASH) == (100, 0, 600)


@pytest.mark.parametrize("options", [BY_HASH, {}])
def test_a_column_that_loses_over_four_fifths_of_its_values_is_refused(either, options):
    either.deliver(sparse(1000, 100), day=1, **options)
    for hollow in (sparse(1000, 19), numbered(1000).replace("'v0'", "''")):
        with pytest.raises(TidelineError, match=r"t\.value from 100 to .*ALLOW_REMOVAL=t"):
            either.deliver(hollow, day=2, **options)
    assert either.count("value = 'v'") == 100
    either.deliver(sparse(1000, 20), day=2, **options)
    either.deliver(sparse(1000, 0), day=3, **options)  # So few values come and go.
    for confirmation in ({"max_loss": {"VALUE": 1}}, {"allow_removal": ("t",)}):
        either.deliver(sparse(1000, 100), day=4, **options)
        either.deliver(sparse(1000, 0), day=4, **confirmation, **options)
        assert either.count("value = 'v'") == 0


def test_a_slice_shows_a_hollow_column_but_a_rare_one_may_go(either, monkeypatch):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 5000)
    either.deliver(sparse(6000, 200), day=1, **BY_HASH)
    with pytest.raises(TidelineError, match=r"t\.value from 200 to 0"):
        either.deliver(sparse(6000, 0), day=2, **BY_HASH)
    assert "value seems to have lost" in either.log
    either.deliver(sparse(6000, 59), day=2, **BY_HASH)
    either.deliver(sparse(6000, 0), day=3, **BY_HASH)


def test_a_field_that_vanishes_inside_a_list_is_refused(either):
    def day(number, operator):
        members = f"select i + {number}000 as s_id, 0 as position, {operator} as operator"
        return f"select i as id, i + {number}000 as s_id from range(99) as r(i)", {
            "sets": {"s": (f"{members} from range(99) as r(i)", ["s_id", "position"])},
            "key": ["id"],
            "day": number,
        }

    model, options = day(1, "'x'")
    either.deliver(model, **options)
    model, options = day(2, "null::text")
    with pytest.raises(TidelineError, match=r"s\.operator from 99 to 0"):
        either.deliver(model, **options)


def test_a_table_of_ten_rows_is_not_emptied_unasked(either):
    either.deliver(numbered(10))
    with pytest.raises(TidelineError, match="would remove 10 of the 10 rows"):
        either.deliver(numbered(0))
    either.deliver(numbered(9))
    assert either.deliver(numbered(0)) == (0, 0, 9)


def test_a_date_protects_the_table_of_someone_else_without_making_it_owned(either):
    either.query("create table t (id int primary key, hash int, value text)")
    either.deliver(numbered(2, version=6), day=6)
    assert either.status("is_finished, row_count") == (1, 2)
    with pytest.raises(TidelineError, match="is older"):
        either.deliver(numbered(2, version=1), day=1)
    with pytest.raises(TidelineError, match="did not create it"):
        either.deliver(f"select *, 1 as more from ({numbered(2)})", day=7)


def test_an_older_snapshot_needs_confirming_once(either):
    either.deliver(numbered(1, version=2), day=2, **BY_HASH)
    with pytest.raises(TidelineError, match=r"2026-01-02.*2026-01-01.*TIDELINE_ALLOW_OLDER=t"):
        either.deliver(numbered(1, version=1), day=1, **BY_HASH)
    assert either.count("hash = 2") == 1
    assert either.deliver(numbered(1, version=1), day=1, allow_older=("t",), **BY_HASH) == (0, 1, 0)
    assert either.deliver(numbered(1, version=1), day=1, **BY_HASH) == (0, 0, 0)


def test_a_table_goes_back_unasked_from_a_day_that_was_misdated(sqlite):
    sqlite.deliver(numbered(1, version=9), day=9, **BY_HASH)
    with pytest.raises(TidelineError, match="is older"):
        sqlite.deliver(numbered(1), day=3, misdated=(date(2026, 1, 8),), **BY_HASH)
    assert sqlite.deliver(numbered(1), day=3, misdated=(date(2026, 1, 9),), **BY_HASH) == (0, 1, 0)


def test_a_half_delivered_snapshot_also_keeps_older_ones_out(either):
    either.deliver(numbered(600), day=1, **BY_HASH)
    assert not either.prepare(numbered(600, version=1), day=2, budget=0.001, **BY_HASH).run()
    with pytest.raises(TidelineError, match="is older"):
        either.deliver(numbered(600), day=1, **BY_HASH)


def test_two_runs_never_deliver_to_one_table_at_once(either, monkeypatch):
    monkeypatch.setattr("tideline.delivery.run.LOCK_SECONDS", 0.1)
    either.deliver(numbered(10), **BY_HASH)
    with either.delivering(numbered(10, version=1), spread=3600, **BY_HASH):
        until(lambda: either.count("hash = 1"))
        with pytest.raises(TidelineError, match="Another run is delivering to t"):
            either.deliver(numbered(10, version=2), **BY_HASH)
        assert either.deliver(numbered(1), table="other", **BY_HASH) == (1, 0, 0)
    assert either.deliver(numbered(10, version=2), **BY_HASH) == (0, 10, 0)
