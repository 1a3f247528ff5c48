"""A file is guarded as a dump is, and a small table as a large one."""

import pytest
from support.delivery import numbered, sync
from support.mariadb import MYSQLD

from tideline.errors import TidelineError
from tideline.limits import looks_cut_off
from tideline.sync.failures import failures


@pytest.fixture
def people(either, tmp_path):
    """Syncs the first rows of a list of people, of whom the first have an email."""
    file = tmp_path / "people.csv"

    def run(count, emails, *options, code=0, first=0):
        rows = (f"{n},{f'{n}@x' * (n < emails)},p\n" for n in range(first, first + count))
        file.write_text("id,email,name\n" + "".join(rows))
        return sync(file, "t", *options, code=code, TIDELINE_SERVING_URL=either.url)

    either.query("create table t (id int primary key, email text, name text)")
    return run


@pytest.mark.parametrize("key", [["id"], []])
def test_a_small_table_may_lose_twenty_rows_and_no_more(sqlite, key):
    sqlite.deliver(numbered(99), key=key)
    with pytest.raises(TidelineError, match="would remove 98 of the 99 rows"):
        sqlite.deliver(numbered(1), key=key)
    sqlite.deliver(numbered(30), key=key, allow_removal=("t",))
    with pytest.raises(TidelineError, match="would remove 21 of the 30 rows"):
        sqlite.deliver(numbered(9), key=key)
    assert sqlite.deliver(numbered(10), key=key) == (0, 0, 20)


def test_a_small_table_does_not_have_its_keys_replaced(sqlite):
    sqlite.deliver(numbered(50), key=["id"])
    with pytest.raises(TidelineError, match="would remove 50 of the 50 rows"):
        sqlite.deliver(numbered(50, start=50), key=["id"])


def test_a_file_that_was_cut_short_is_refused(either, people):
    people(1000, 1000)
    refusal = people(786, 1000, code=1)
    assert "would remove 214 of the 1,000" in refusal
    assert "people.csv is complete" in refusal
    assert "--max-shrink" in refusal
    assert either.count() == 1000
    assert "50 deleted" in people(950, 1000)
    assert "164 deleted" in people(786, 1000, "--max-shrink", "0.2")


def test_a_refused_sync_with_a_status_row_is_noted_until_it_succeeds(either, people):
    people(100, 100, "--status")
    people(1, 1, code=1)
    assert not failures()
    people(1, 1, "--status", code=1)
    people(100, 100, "--status", "--dry-run")
    assert [failure.table for failure in failures()] == ["t"]
    people(100, 100, "--status")
    assert not failures()


@pytest.mark.parametrize("count", [30, 5000])
def test_a_file_does_not_blank_a_column(either, people, count):
    people(count, count)
    refusal = people(count, 0, code=1)
    assert f"t.email from {count:,} to 0" in refusal
    assert "--max-loss" in refusal
    assert either.count("email is not null") == count
    people(count, count // 2, "--max-loss", "name=1,EMAIL=0.4", code=1)
    assert "no column phone" in people(count, 0, "--max-loss", "phone=1", code=1)
    people(count, 0, "--max-loss", "name=0", "--max-loss", "t.email=1")
    assert either.count("email is not null") == 0


def test_a_limit_guards_its_column_alone_where_the_source_is_no_dump(sqlite):
    def model(a, b):
        return f"select i as id, {a}::int as a, {b}::int as b from range(100) as r(i)"

    options = {"key": ["id"], "max_loss": {"a": 0.5}}
    sqlite.deliver(model(1, 1), **options)
    assert sqlite.deliver(model(1, "null"), **options) == (0, 100, 0)
    with pytest.raises(TidelineError, match=r"t\.a from 100 to 0"):
        sqlite.deliver(model("null", "null"), **options)


@pytest.mark.skipif(bool(MYSQLD), reason="MySQL hides triggers, so its deletes come first")
def test_a_file_that_stopped_halfway_is_finished_unasked(either, people, tmp_path):
    people(3000, 9999, first=1000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tideline.delivery.run.Pacer.is_out_of_time", lambda *_: True)
        people(3000, 9999, first=400, code=3)
    assert either.count() == 3500
    assert "100 inserted, 0 updated, 600 deleted" in people(3000, 9999, first=400)
    assert not (tmp_path / "state/unfinished").exists()


def test_columns_does_not_lose_the_other_columns_of_a_keyless_table(sqlite, tmp_path):
    sqlite.query("create table t (id int, v int, note text)")
    sqlite.query("insert into t values (1, 0, 'mine')")
    (file := tmp_path / "t.csv").write_text("id,v\n1,1\n")
    command = (file, f"{sqlite.url}?table=t", "--columns", "id,v")
    assert "lose its note" in sync(*command, code=1)
    sync(*command, "--key", "id")
    assert sqlite.query("select * from t") == [(1, 1, "mine")]


def test_a_file_that_ends_inside_a_cell_is_refused_if_it_lacks_rows(sqlite, tmp_path):
    def run(lines, *options, code=0):
        (tmp_path / "t.csv").write_text("sku;name;price\n" + "\n".join(lines))
        return sync(tmp_path / "t.csv", "t", *options, code=code, TIDELINE_SERVING_URL=sqlite.url)

    whole = ['01;"a";1,50', '02;"b; c";1490,50', "03;d;14,00", "04;e;1,00"]
    run(whole, "--key", "sku")
    cut = [whole[0], '02;"b; c";14']
    assert "t.csv looks cut off" in run(cut, code=1)
    for good in ([*cut, ""], [*whole[:2], "03;d;14"], [*whole[2:], *cut]):
        run(good, "--dry-run")
    assert "1 updated, 2 deleted" in run(cut, "--allow-removal")


def test_a_value_looks_cut_off_whatever_zeros_its_type_adds():
    assert looks_cut_off("1490.50", "14.00")
    assert looks_cut_off("2024-06-01 12:30:00", "2024-06-01 00:00:00")
    assert looks_cut_off("Kettle", None)
    assert not looks_cut_off("14.00", 14)
    assert not looks_cut_off(14, 10)
    assert not looks_cut_off(None, None)
