"""Tables with a key, and their sets."""

import random

import pytest
from support.delivery import BY_HASH, numbered, until

from tideline.errors import TidelineError

AWKWARD_TEXTS = [
    "", "a", "A", "a ", "NULL", "it's", "\\", "\\'", '"', "%s", "{}", "é", "🌊", "\t\r\n", "\0",
    "\x1f", "\x1e", "'); drop table t; --",
]  # fmt: skip


def lists(*ids):
    rows = (
        "select id as tags_id, position, 'tag' || id as tag"
        f" from unnest({list(ids)}) as s(id), range(2) as p(position)"
    )
    return {"tags": (rows, ["tags_id", "position"])}


def test_only_changed_rows_are_written(either):
    assert either.deliver(numbered(10), **BY_HASH) == (10, 0, 0)
    changed = f"{numbered(7, start=1)} union all {numbered(5, version=1, start=8)}"
    assert either.deliver(changed, **BY_HASH) == (3, 2, 1)
    assert either.query("select * from t order by id") == sorted(
        either.duck.sql(changed).fetchall()
    )
    assert either.deliver(changed, **BY_HASH) == (0, 0, 0)
    assert "t: 3 inserted, 2 updated, 1 deleted, 12 rows" in either.log


def test_a_repeated_snapshot_sends_no_write_at_all(server):
    def writes():
        counters = "variable_name regexp '^Com_(insert|update|delete|create|alter)'"
        return server.query(
            server.pick(
                maria=f"show global status where {counters}",
                pg="select pg_snapshot_xmax(pg_current_snapshot())",
            )
        )

    server.deliver(numbered(10), day=1, **BY_HASH)
    before = writes()
    server.deliver(numbered(10), day=1, **BY_HASH)
    assert writes() == before


def test_awkward_keys_and_values_arrive_unchanged(either):
    rng = random.Random(1)
    texts = [text for text in AWKWARD_TEXTS if either.pick(pg=text != "\0", other=True)]
    rows = [(text, text * 5000, rng.random() * 10.0 ** rng.randint(-300, 300)) for text in texts]
    rows += [("zero", None, -0.0)]
    rows += [(f"n{n}", None, rng.uniform(-1, 1)) for n in range(500)]
    either.duck.execute("create table given (k text, long text, x double)")
    either.duck.execute(
        "insert into given select unnest(?), unnest(?), unnest(?)",
        [*map(list, zip(*rows, strict=True))],
    )
    either.deliver("from given", key=["k"])
    assert sorted(either.query("select * from t")) == sorted(rows)
    assert either.deliver("from given", key=["k"]) == (0, 0, 0)
    assert either.deliver("from given where long is null", key=["k"]) == (0, 0, len(texts))
    assert either.count() == 501


def test_every_duckdb_type_has_a_column_and_is_stable(either):
    model = """
        select 1 as id, true as a, 18446744073709551615::ubigint as b, 0.1::float as c,
            -0.50::decimal(2, 2) as d, date '2026-01-02' as e,
            timestamp '2026-01-02 03:04:05.6' as f,
            timestamptz '2026-01-02 03:04:05+02' as g, time '01:02:03.04' as h,
            '\\xFF\\x00'::blob as i,
            [1, 2] as j, {'x': 'y'} as k, 5::hugeint as l,
            interval 3 day as m, 100::decimal(9, 0) as n
    """
    either.deliver(model, key=["id"])
    assert either.deliver(model, key=["id"]) == (0, 0, 0)
    text = either.pick(pg="::text", other="")
    [(b, d, g, i, j, k, n)] = either.query(f"select b, d, g, i, j{text}, k{text}, n from t")
    assert (int(b), float(d), str(g)[:19], i, j, k, int(n)) == (
        2**64 - 1, -0.5, "2026-01-02 01:04:05", b"\xff\0", "[1,2]", '{"x":"y"}', 100,
    )  # fmt: skip


def test_a_collation_in_the_model_hides_no_change(either):
    either.deliver("select 1 as id, 'a' collate nocase as v", key=["id"])
    assert either.deliver("select 1 as id, 'A' collate nocase as v", key=["id"]) == (0, 1, 0)


def test_composite_keys(either):
    grid = "select i // 3 as a, 'k' || i % 3 as b, {} as v from range({}) as r(i)"
    either.deliver(grid.format(0, 9), key=["a", "b"])
    assert either.deliver(grid.format("(i = 4)::int", 7), key=["a", "b"]) == (0, 1, 2)
    assert either.query("select a, b from t where v = 1") == [(1, "k1")]


def test_a_large_table_is_read_in_ranges_and_written_over_two_connections(server, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.mysql.reader.VALUES_PER_READ", 19_000)
    model = "select 'k' || i as id, {} as hash from range({}, {}) as r(i)"
    server.deliver(model.format(0, 0, 25_000), **BY_HASH)
    assert server.deliver(model.format(1, 2000, 26_000), **BY_HASH) == (1000, 23_000, 2000)
    assert server.query("select hash, count(*) from t group by 1") == [(1, 24_000)]


@pytest.mark.parametrize("extra", ["1", "99", "null"])
def test_a_key_that_is_repeated_or_null_is_refused(either, extra):
    either.deliver(numbered(3), **BY_HASH)
    with pytest.raises(TidelineError, match=r"several rows for the key|takes no NULL"):
        either.deliver(f"{numbered(3)} union all select {extra}, 0, 'v0' from range(2)", **BY_HASH)
    assert either.count() == 3


def test_the_next_run_repairs_rows_that_were_edited_by_hand(either):
    model, options = (
        "select 1 as id, 0 as hash, 'a' as value, 7 as tags_id",
        {"sets": lists(7), **BY_HASH},
    )
    either.deliver(model, **options)
    either.query("update t set value = 'A'")
    either.query("update tags set tag = 'edited' where position = 1")
    assert either.deliver(model, **options) == (0, 1, 0)
    assert either.query("select distinct value, tag from t join tags using (tags_id)") == [
        ("a", "tag7")
    ]


def test_a_new_column_is_added_and_filled_even_over_two_runs(either, monkeypatch):
    monkeypatch.setattr("tideline.delivery.databases.base.reader.PIECE_CHARACTERS", 700)
    either.deliver(numbered(600), **BY_HASH)
    wider = f"select *, id * 2 as twice from ({numbered(600)})"
    assert not either.prepare(wider, budget=0.001, **BY_HASH).run()
    assert 0 < either.count("twice is null") < 600
    either.deliver(wider, **BY_HASH)
    assert either.count("twice = id * 2") == 600


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("select 1 as id, 1 as hash", "has the column value, which the source lacks"),
        (
            "select 1 as id, 1 as hash, 2 as value, 3 as more",
            "has value as .*text, the source as INTEGER",
        ),
        ("select 1 as other, 1 as hash", "has no column id"),
    ],
)
def test_other_schema_changes_stop_before_any_write(either, model, message):
    either.deliver(numbered(1), **BY_HASH)
    with pytest.raises(TidelineError, match=f"(?i){message}"):
        either.deliver(model, **BY_HASH)
    assert either.query("select * from t") == [(0, 0, "v0")]


def test_sets_are_pruned_only_when_no_parent_in_the_target_points_to_them(either):
    parents = "select 1 as id, {} as hash, {} as tags_id union all select 2, 0, null"
    either.deliver(parents.format(0, 7), sets=lists(7), **BY_HASH)
    # This change is ignored, so the target's parent keeps the old id.
    either.deliver(parents.format(0, 8), sets=lists(8), ignore=["tags_id"], **BY_HASH)
    assert either.query("select distinct tags_id from tags order by 1") == [(7,), (8,)]
    assert either.status("row_count", "tags") == (4,)
    either.deliver(parents.format(1, 8), sets=lists(8), **BY_HASH)
    assert either.query("select tags_id, position from tags order by 2") == [(8, 0), (8, 1)]
    assert either.counts["tags"].deleted == 2


def test_a_reader_who_has_just_fetched_a_parent_still_finds_its_set(server):
    parent = "select 1 as id, {0} as hash, {0} as tags_id"
    server.deliver(parent.format(7), sets=lists(7), **BY_HASH)
    with server.delivering(parent.format(8), sets=lists(8), grace=600, **BY_HASH) as run:
        until(lambda: server.count("tags_id = 8"))
        with pytest.raises(TimeoutError):
            run.result(0.5)
        assert server.count("tags_id = 7", "tags") == 2


def test_a_dry_run_gives_counts_and_sql_and_writes_nothing(either):
    assert either.deliver(numbered(3), dry_run=True, **BY_HASH) == (3, 0, 0)
    assert "create table" in either.log
    assert either.deliver(numbered(3), **BY_HASH) == (3, 0, 0)
    before = either.query("select * from t"), either.status("*")
    wider = f"select *, 1 as more from ({numbered(3, version=1, start=1)})"
    assert either.deliver(wider, dry_run=True, **BY_HASH) == (1, 2, 1)
    assert (either.query("select * from t"), either.status("*")) == before
    for expected in ("add column", "(3,1,'v1',1)", "delete from", "Dry run, t: 1 inserted"):
        assert expected in either.log


def test_a_restored_backup_converges(either):
    either.deliver(numbered(5), day=1, **BY_HASH)
    either.query("create table backup as select * from t")
    either.deliver(numbered(5, version=1, start=1), day=2, **BY_HASH)
    either.query("delete from t")
    either.query("insert into t select * from backup")
    assert either.deliver(numbered(5, version=1, start=1), day=2, **BY_HASH) == (1, 4, 1)
