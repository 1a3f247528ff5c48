"""Rows that the source lacks are kept or marked, and the rows that are written are stamped."""

from datetime import datetime, timedelta

import pytest
from dumps.shop import DELIVERY, add_model, declare, new_shop
from support.delivery import BY_HASH, SqliteFile, numbered, sync
from test_narrowing import day, holds, second_day

from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.schema import Index
from tideline.errors import TidelineError

KEEP = {"key": ["id"], "keep_missing": True}
MARK = {"key": ["id"], "mark_missing": "deleted_at"}


def rows(values, columns="id, v"):
    return f"select * from (values {values}) as r({columns})"


def times(either, column):
    """By id, the column's time in UTC."""
    found = either.query(f"select id, {column} from t where {column} is not null")
    moments = {id: datetime.fromisoformat(str(value)) for id, value in found}
    return {
        id: one.replace(tzinfo=None) - (one.utcoffset() or timedelta())
        for id, one in moments.items()
    }


def test_sync_marks_once_unmarks_and_stamps_and_every_look_agrees(either, tmp_path):
    file = tmp_path / "t.csv"
    options = ("--key", "id", "--mark-missing", "deleted_at", "--stamp", "updated_at", "--json")

    def run(lines, counts):
        file.write_text("id,v\n" + lines.replace(" ", "\n"))
        command = (file, "t", *options)
        url = {"TIDELINE_SERVING_URL": either.url}
        checked = sync(*command, "--check", code=4 if any(counts[:3]) else 0, **url)
        for answer in (checked, sync(*command, "--dry-run", **url), sync(*command, **url)):
            [table] = answer["tables"]
            assert [table[n] for n in ("inserted", "updated", "deleted", "row_count")] == counts
        return times(either, "deleted_at"), times(either, "updated_at")

    start = now() - timedelta(milliseconds=1)
    marks, first = run("1,a 2,a 3,a", [3, 0, 0, 3])
    assert not marks
    assert start <= min(first.values()) <= max(first.values()) <= now()
    marks, second = run("1,a 2,b 4,a", [1, 1, 1, 4])
    assert marks == {3: second[3]}
    assert second[1] == first[1] < min(second[2], second[3], second[4])
    assert run("1,a 2,b 4,a", [0, 0, 0, 4]) == (marks, second)
    marks, third = run("1,a 2,b 3,a 4,a", [0, 1, 0, 4])
    assert not marks
    assert [id for id in third if third[id] != second[id]] == [3]


def test_a_boolean_mark_and_a_required_stamp_in_a_table_of_someone_else(either):
    moment = either.pick(maria="timestamp", pg="timestamptz(0)", sqlite="datetime")
    either.query(
        f"create table t (id int primary key, v text, gone boolean not null, at {moment} not null)"
    )
    either.trigger("update", "v", "lower(new.v)")  # So the rows are read back.
    options = {"mark_missing": "GONE", "stamp": "at"}
    either.deliver(rows("(1, 'a'), (2, 'a')"), **options)
    assert either.deliver(rows("(2, 'b'), (3, 'a')"), **options) == (1, 1, 1)
    assert either.query("select id, v, gone from t order by id") == [
        (1, "a", 1),
        (2, "b", 0),
        (3, "a", 0),
    ]
    assert either.deliver(rows("(1, 'a')"), **options) == (0, 1, 2)
    assert either.query("select id from t where not gone") == [(1,)]


def test_an_owned_table_gets_the_columns_and_keeps_its_marked_rows_while_it_has_the_mark(either):
    either.deliver(numbered(3), **BY_HASH)
    options = {"mark_missing": "deleted_at", "stamp": "updated_at", **BY_HASH}
    assert either.deliver(numbered(2), **options) == (0, 0, 1)
    assert [*times(either, "deleted_at")] == [*times(either, "updated_at")] == [2]
    assert either.status("row_count") == (3,)
    with pytest.raises(TidelineError, match="Give --mark-missing deleted_at"):
        either.deliver(numbered(2), **BY_HASH)
    either.query("alter table t drop column deleted_at")
    assert either.deliver(numbered(2), **BY_HASH) == (0, 0, 1)
    assert either.count() == 2
    flag = {"mark_missing": "gone", "types": {"gone": "boolean"}, **BY_HASH}
    flag |= {"stamp": "at", "indexes": (Index(("AT",)),)}
    either.deliver(numbered(2), table="flagged", **flag)
    assert either.count("not gone", "flagged") == 2


@pytest.mark.parametrize("options", [KEEP, MARK])
def test_a_row_that_returns_with_its_old_hash_gets_the_values_of_new_code(
    sqlite, monkeypatch, options
):
    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    options = options | BY_HASH
    sqlite.deliver(numbered(3), code="old", **options)
    for count in (2, 3):
        sqlite.deliver(numbered(count).replace("'v0'", "'new'"), code="new", **options)
    assert sqlite.count("value = 'new'") == 3


def test_a_stamp_is_the_time_of_the_write_and_not_of_the_plan(sqlite):
    sqlite.deliver(numbered(3), key=["id"], stamp="updated_at", spread=0.15)
    stamps = times(sqlite, "updated_at")
    assert stamps[0] < stamps[1] < stamps[2]


@pytest.mark.parametrize(
    ("definition", "options", "message"),
    [
        ("id int, v text", {"keep_missing": True}, "has no key"),
        ("id int, v text, at timestamp", {"mark_missing": "at"}, "has no key"),
        ("id int, v text, at timestamp", {"stamp": "at"}, "has no key"),
        ("id int primary key, v text", {"stamp": "at"}, "lacks the column at"),
        ("id int primary key, v text", {"stamp": "V"}, "is to fill t.V itself"),
        ("id int primary key, v text, at bigint", {"stamp": "at"}, "cannot hold the time"),
        ("id int primary key, v text, at bigint", {"mark_missing": "at"}, "cannot mark"),
        ("id int primary key, v text, at date not null", {"mark_missing": "at"}, "takes NULL"),
        ("id int", {"mark_missing": "at", "stamp": "at"}, "both the mark and the stamp"),
        ("id int", {"mark_missing": "at", "keep_missing": True}, "both kept and marked"),
    ],
)
def test_what_cannot_work_is_refused(pg, definition, options, message):
    pg.query(f"create table t ({definition})")
    with pytest.raises(TidelineError, match=message):
        pg.deliver(rows("(1, 'a')"), **options)
    assert pg.count() == 0


def test_the_guards_judge_only_the_rows_of_a_file_of_changes(sqlite):
    groups = {"groups": "id // 500", **KEEP}
    sqlite.deliver(numbered(1000), day=1, **groups)
    assert sqlite.deliver(numbered(40, version=1, start=970), day=2, **groups) == (10, 30, 0)
    assert sqlite.deliver(numbered(0), day=3, **groups) == (0, 0, 0)
    assert sqlite.status("row_count") == (1010,)
    with pytest.raises(TidelineError, match=r"t\.value from 30 to 0"):
        sqlite.deliver(numbered(30).replace("'v0'", "''"), day=4, **groups)


def test_the_guards_count_a_marked_row_as_removed_and_then_no_more(sqlite):
    sqlite.deliver(numbered(1000), day=1, **MARK)
    with pytest.raises(TidelineError, match="would remove 900 of the 1,000 rows"):
        sqlite.deliver(numbered(100), day=2, **MARK)
    sqlite.deliver(numbered(100), day=2, allow_removal=("t",), **MARK)
    assert sqlite.deliver(numbered(100), day=3, **MARK) == (0, 0, 0)
    with pytest.raises(TidelineError, match="would remove 50 of the 100 rows"):
        sqlite.deliver(numbered(50), day=4, **MARK)
    assert sqlite.deliver(numbered(990, start=10), day=4, **MARK) == (0, 900, 10)


@pytest.mark.parametrize("options", [KEEP, MARK])
def test_a_row_that_stays_keeps_its_lists(either, options):
    def with_lists(*ids):
        parents = ", ".join(f"({id}, {id}0)" for id in ids)
        sets = {"s": (rows(parents, "position, s_id"), ["s_id", "position"])}
        return rows(parents, "id, s_id"), sets

    for ids, dry_run in (((1, 2), False), ((2,), True), ((2,), False), ((2,), True)):
        model, sets = with_lists(*ids)
        either.deliver(model, sets=sets, dry_run=dry_run, **options)
        assert (either.counts["s"].deleted, either.counts["s"].row_count) == (0, 2)
    sets = {"s": (rows("(2, 30)", "position, s_id"), ["s_id", "position"])}
    either.deliver(rows("(2, 30)", "id, s_id"), sets=sets, **options)
    assert either.query("select s_id from s order by 1") == [(10,), (30,)]


def test_a_marked_row_keeps_its_children_inside_and_outside_the_delivery(either):
    either.query("create table t (id int primary key, gone boolean)")
    for child in ("items", "notes"):
        points = "foreign key (parent) references t (id) on delete cascade"
        either.query(f"create table {child} (id int primary key, parent int, {points})")
    related = {"items": (rows("(1, 1), (2, 2), (3, 2)", "id, parent"), [])}
    either.deliver(rows("(1), (2)", "id"), mark_missing="gone", related=related)
    either.query("insert into notes values (1, 1)")
    related = {"items": (rows("(2, 2)", "id, parent"), [])}
    assert either.deliver(rows("(2)", "id"), mark_missing="gone", related=related) == (0, 0, 1)
    assert either.query("select id from items order by 1") == [(1,), (2,)]
    assert either.count(table="notes") == 1


@pytest.mark.parametrize("options", [KEEP, MARK])
def test_a_unique_value_of_a_row_that_stays_is_not_taken(either, options):
    moment = either.pick(maria="datetime", other="timestamp")
    either.query(f"create table t (id int primary key, v varchar(9) unique, deleted_at {moment})")
    either.deliver(rows("(1, 'a'), (2, 'b')"), **options)
    for _ in ("as it goes", "once it has gone"):
        with pytest.raises(TidelineError, match=r"keeps a row .* 'a' in the unique key \(v\)"):
            either.deliver(rows("(0, 'c'), (2, 'b'), (3, 'a')"), **options)
        assert either.count() == 2
        either.deliver(rows("(2, 'b')"), **options)


def test_an_index_that_leaves_marked_rows_out_frees_their_values(either):
    live = either.pick(maria=", live char(9) as (if(deleted_at is null, v, null)) unique", other="")
    moment = either.pick(maria="datetime", other="timestamp")
    either.query(f"create table t (id int primary key, v varchar(9), deleted_at {moment}{live})")
    if not live:
        either.query("create unique index live on t (v) where deleted_at is null")
    either.deliver(rows("(5, 'a')"), **MARK)
    assert either.deliver(rows("(1, 'a')"), **MARK) == (1, 0, 1)
    assert either.deliver(rows("(5, 'a')"), **MARK) == (0, 1, 1)
    assert either.query("select id from t where deleted_at is null") == [(5,)]


def test_an_update_of_few_columns_is_stamped_and_ordered_with_related_tables(either, monkeypatch):
    def ranks(first, second):
        return {"ranks": (rows(f"(1, {first}), (2, {second})"), [])}

    monkeypatch.setattr("tideline.delivery.compare.spot_check.SLICE_ROWS", 0)
    either.query("create table ranks (id int primary key, v int unique)")
    either.deliver(day(1), day=1, stamp="at", related=ranks(1, 2), **BY_HASH)
    first = times(either, "at")
    assert either.deliver(**second_day(), stamp="at", related=ranks(2, 3)) == (10, 97, 10)
    assert holds(either, day(2))
    assert sum(at != first.get(id) for id, at in times(either, "at").items()) == 107
    assert either.query("select v from ranks order by id") == [(2,), (3,)]


def test_a_dump_keeps_marks_and_stamps_its_records(new_project):
    shop = new_shop(new_project)
    declare(shop, "stock", "id", {"id": "integer", "tags": ["text"]})
    add_model(shop, "tags", "{{ tideline.dump_list(ref('stock'), 'tags', member='tag') }}")
    for name, arguments, columns in (
        ("marked", 'mark_missing="deleted_at", stamp="updated_at"', "*"),
        ("kept", "keep_missing=true", "id"),
    ):
        lists = "-- depends_on: {{ ref('tags') }}" * (columns == "*")
        hook = DELIVERY.replace("()", f"({arguments})")
        add_model(shop, name, f"{lists}{hook}select {columns} from {{{{ ref('stock') }}}}")
    (shop.data / "stock").mkdir(parents=True)
    for date, ids in (("20240601", (1, 2)), ("20240602", (2, 3))):
        records = (f'{{"id": {id}, "tags": ["tag {id}"]}}\n' for id in ids)
        (shop.data / f"stock/{date}.json").write_text("".join(records))
        shop.dbt("build")
    query = SqliteFile(shop.state / "serving.sqlite").query
    assert query("select id from kept order by id") == [(1,), (2,), (3,)]
    assert query(
        "select tag, deleted_at = updated_at from marked join tags using (tags_id)"
        " order by updated_at, id"
    ) == [("tag 2", None), ("tag 1", 1), ("tag 3", None)]
