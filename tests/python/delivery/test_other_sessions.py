"""Other sessions write during a run, and other roles own the status table."""

import pytest
from support.delivery import numbered, until
from support.mariadb import MYSQLD

from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.write.writer import Writer
from tideline.errors import TidelineError

TABLE = "create table t (id int primary key, hash int, value text, note text)"


def before_writing(monkeypatch, act):
    """Call `act` once, between the planning and the first write."""
    apply, acts = Writer.apply, [act]

    def late(*call):
        while acts:
            acts.pop()()
        apply(*call)

    monkeypatch.setattr(Writer, "apply", late)


@pytest.mark.skipif(bool(MYSQLD), reason="MySQL hides triggers, so one connection writes")
def test_every_batch_is_counted_when_an_earlier_one_fails_late(server, monkeypatch):
    server.query(TABLE)
    server.deliver(numbered(3000))
    monkeypatch.setattr("tideline.delivery.write.writer.PARALLEL_FROM_ROWS", 1)
    monkeypatch.setattr("tideline.delivery.run.Pacer.batch_size", lambda *_: 500)
    with server.database.connect() as other:
        other.cursor().execute("begin")
        other.cursor().execute("delete from t where id = 0")
        with server.delivering(numbered(3000, version=1)) as run:
            until(lambda: server.count("hash = 1") == 2500)
            other.cursor().execute("commit")
            assert run.result()
    assert "t: 1 inserted, 2,999 updated, 0 deleted" in server.log


def test_a_key_that_another_session_has_just_inserted_is_updated(either, monkeypatch):
    either.query(TABLE)
    before_writing(monkeypatch, lambda: either.query("insert into t values (700, 9, 'x', 'mine')"))
    assert either.deliver(numbered(1000)) == (999, 1, 0)
    assert either.query("select * from t where id = 700") == [(700, 0, "v0", "mine")]


def test_a_clash_that_only_the_server_sees_still_fails(sqlite):
    sqlite.query("create table t (id int primary key, hash int, value text)")
    sqlite.query("create unique index one_value on t (upper(value))")
    with pytest.raises(TidelineError, match="UNIQUE constraint failed"):
        sqlite.deliver(numbered(2))


def test_a_commit_whose_answer_was_lost_is_counted(sqlite, monkeypatch):
    execute, fates = Writer.execute, iter(["answer lost", "request lost"])

    def unreliable(*call, **options):
        fate = next(fates, None)
        seconds = 0 if fate == "request lost" else execute(*call, **options)
        if fate:
            raise OutOfTouch("Lost.")
        return seconds

    sqlite.query(TABLE)
    monkeypatch.setattr(Writer, "execute", unreliable)
    assert sqlite.deliver(numbered(2000)) == (2000, 0, 0)


def test_a_refusal_after_a_new_plan_does_not_say_that_nothing_was_written(sqlite, monkeypatch):
    sqlite.query(TABLE)
    sqlite.deliver(numbered(600))

    def meddle():
        sqlite.query("delete from t where id = 599")
        sqlite.query("insert into t (id) select id + 1000 from t")

    before_writing(monkeypatch, meddle)
    with pytest.raises(TidelineError, match=r"would remove .* 500 changes were written before"):
        sqlite.deliver(numbered(600, version=1))


def test_a_status_table_of_another_role_stops_only_a_run_that_needs_it(pg):
    pg.deliver(numbered(1), table="theirs")
    pg.query(f"{TABLE}; create user guest; grant all on t to guest")
    pg.query("grant create on schema public to guest")
    pg.url = pg.url.replace("root@", "guest@")
    pg.lines.clear()
    assert pg.deliver(numbered(2)) == (2, 0, 0)
    assert "tideline_deliveries" not in pg.log
    assert pg.deliver(numbered(2), table="new") == (2, 0, 0)
    with pytest.raises(TidelineError, match="permission denied"):
        pg.deliver(numbered(3), wants_status=True)

    pg.deliver(numbered(3), day=2)
    assert "gets no row in tideline_deliveries" in pg.log
    with pytest.raises(TidelineError, match="is older"):
        pg.deliver(numbered(2), day=1)
