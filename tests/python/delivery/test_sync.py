"""`tideline sync`, through the command."""

import signal

import pytest
from support.delivery import SqliteFile, sequence, start_sync, sync, until
from support.mariadb import MYSQLD

# Each type with two literals; a third row has NULL everywhere.
TYPES = {
    "bigint unsigned": ("18446744073709551615", "0"),
    "bigint": ("-9223372036854775808", "1"),
    "int(5) zerofill": ("5", "0"),
    "decimal(65, 30)": ("-12345678901234567890123456789012345.000000000000000000000000000001", "0"),
    "decimal(4, 4)": ("0.1230", "-0.0001"),
    "float": ("1.2345678", "3.4e38"),
    "double": ("0.1e0 + 0.2e0", "-2.2250738585072014e-308"),
    "double(8, 3)": ("12.345", "-0.1"),
    "bit(64)": ("18446744073709551615", "b'101'"),
    "bit(1)": ("1", "0"),
    "year": ("2155", "0"),
    "date": ("'0000-00-00'", "'2026-00-15'"),
    "date null": ("'0001-01-01'", "'9999-12-31'"),
    "datetime(6)": ("'0000-00-00 00:00:00'", "'2026-03-29 02:30:00.000010'"),
    "datetime": ("'2026-01-10 10:00:00'", "'1000-01-01 00:00:00'"),
    "timestamp(3) null": ("'2026-10-25 02:30:00.120'", "'0000-00-00 00:00:00'"),
    "time(6)": ("'-838:59:58.999999'", "'-00:00:00.5'"),
    "time": ("'00:00:00'", "'23:59:50'"),
    "enum('a', 'B', '')": ("'B'", "''"),
    "set('x', 'y')": ("'x,y'", "''"),
    "json": ("""'{"b": 1.0,  "a": [null]}'""", "'null'"),
    "mediumblob": ("repeat(x'00ff1f1e27', 30000)", "''"),
    "binary(3)": ("x'00'", "'abc'"),
    "varchar(9) charset utf8mb4": ("'🌊\\\\'' '", "'\\0'"),
    "varchar(9) charset latin1": ("'é€'", "_latin1 x'81'"),
    "char(4) charset utf16": ("'ü'", "''"),
    "varchar(39)" if MYSQLD else "inet6": ("'2001:db8::1'", "'::'"),
    "point": ("point(1.5, 2)", "point(0, 0)"),
}


@pytest.fixture
def pair(mariadb_server):
    """A source and a target database, and the variables that name them."""
    source, target = mariadb_server.new_database(), mariadb_server.new_database()
    return source, target, {"TIDELINE_SOURCE_URL": source.url, "TIDELINE_SERVING_URL": target.url}


# These are replaced, upserted and updated through a join.
@pytest.mark.parametrize("key", ["", "primary key", "unique"])
def test_every_ordinary_type_goes_through_unchanged(pair, key):
    source, target, urls = pair
    columns = ", ".join(f"c{n} {declared}" for n, declared in enumerate(TYPES))
    for database in (source, target):
        database.query(f"create table t (id int {key}, {columns})")
    for row in (0, 1):
        source.query(f"insert into t values ({row}, {', '.join(v[row] for v in TYPES.values())})")
    source.query("insert into t (id) values (2)")
    everything = "select *, cast(c5 as double) from t order by id"

    assert "t: 3 inserted" in sync("t", "t", **urls)
    assert target.query(everything) == source.query(everything)
    assert "t: 0 inserted, 0 updated, 0 deleted" in sync("t", "t", **urls)
    source.query("update t set id = 5 - id order by id desc")
    source.query("update t set id = 5 - id where id = 4")
    source.query("update t set c1 = 7")
    sync("t", "t", **urls)
    assert target.query(everything) == source.query(everything)


POSTGRES_TYPES = {
    "bigint": ("-9223372036854775808", "1"),
    "boolean": ("true", "false"),
    "numeric": ("1.50", "'NaN'"),
    "decimal": ("1e-60", "'-Infinity'"),
    "numeric(50, 2)": ("1e47", "-0.01"),
    "numeric(4, 2)": ("'NaN'", "0.10"),
    "real": ("1.2345678", "'Infinity'"),
    "double precision": ("'NaN'", "5e-324"),
    "date": ("'infinity'", "'0044-03-15 BC'"),
    "timestamp": ("'20000-01-01 00:00:00.5'", "'0001-01-01 10:00:00.10 BC'"),
    "timestamptz(3)": ("'2026-10-25 02:30:00.12+02'", "'-infinity'"),
    "time": ("'24:00:00'", "'00:00:00.000001'"),
    "timetz": ("'01:00+02'", "'01:00+03'"),
    "interval": ("'1 mon -3 days 1.5 s'", "'24 hours'"),
    "text": ("'🌊\\'' '", "''"),
    "char(4)": ("'ü'", "''"),
    "bpchar": ("'a '", "'a'"),
    "citext": ("'A'", "'a'"),
    "bytea": ("'\\x00ff1f1e27'", "''"),
    "json": ("""'{"b": 1.0,  "a": [null]}'""", "'null'"),
    "jsonb": ("""'{"b": 1.00, "a": 1e30}'""", "'null'"),
    "uuid": ("gen_random_uuid()", "gen_random_uuid()"),
    "inet": ("'192.0.2.1'", "'2001:db8::/32'"),
    "int[]": ("'[0:1]={1,NULL}'", "'{{1},{2}}'"),
    "text[]": ("array['a,\"b', 'NULL']", "'{}'"),
    "bit(3)": ("b'101'", "b'000'"),
    "money": ("1234.5", "-1"),
    "tstzrange": ("'[2026-01-01,)'", "'empty'"),
    "point": ("point(1.5, 2)", "point(0, 0)"),
    "xml": ("'<a/>'", "'text'"),
    "tsvector": ("'a:1 b'", "''"),
    "mood": ("'calm'", "''"),
    "couple": ("row(null, null)::couple", "row(1, 'a b')::couple"),
}


@pytest.mark.parametrize("key", ["", "primary key"])
def test_every_type_of_postgres_goes_through_unchanged(postgres, key):
    source, target = postgres, postgres.server.new_database()
    urls = {"TIDELINE_SOURCE_URL": source.url, "TIDELINE_SERVING_URL": target.url}
    for database in (source, target):
        database.query(
            "create type mood as enum ('calm', ''); create type couple as (n int, t text)"
        )
    columns = ", ".join(f"c{n} {declared}" for n, declared in enumerate(POSTGRES_TYPES))
    source.query(f"create table t (id int {key}, {columns}); insert into t values (2)")
    for row in (0, 1):
        values = ", ".join(pair[row] for pair in POSTGRES_TYPES.values())
        source.query(f"insert into t values ({row}, {values})")
    everything = "select t::text from t order by id"
    for _ in range(2):
        sync("t", "t", **urls)
        assert target.query(everything) == source.query(everything)
        sync("t", "t", "--check", **urls)
        source.query("update t set id = id + 3; update t set id = (id + 1) % 3")


def test_a_computed_fraction_keeps_every_digit(pair):
    source, target, urls = pair
    source.query(f"create view v as select -seq / 7e14 as fraction from {sequence(1, 50)}")
    sync("v", "t", **urls)
    assert sorted(target.query("select * from t")) == sorted(source.query("select * from v"))


def test_a_view_is_synced_to_a_keyless_copy_in_place(pair):
    source, target, _ = pair
    source.query(
        f"create view v as select seq as n, concat('a', seq) as name from {sequence(1, 300)}"
    )
    target.query("create table copy (name varchar(9), n int)")
    target.query(f"insert into copy select concat('a', seq), seq from {sequence(101, 500)}")
    target.query(f"insert into copy select concat('a', seq), seq from {sequence(101, 110)}")
    definition = target.query("show create table copy")
    arguments = f"{source.url}/v", f"{target.url}/copy"

    assert "TIDELINE_ALLOW_REMOVAL=copy" in sync(*arguments, code=1)
    output = sync(*arguments, "--dry-run", "--allow-removal")
    assert "Dry run, copy: 100 inserted, 0 updated, 210 deleted" in output
    assert target.query("select count(*) from copy") == [(410,)]
    sync(*arguments, "--allow-removal")
    assert target.query("select n, name from copy order by n") == source.query("select * from v")
    assert target.query("show create table copy") == definition
    assert target.query("show tables") == [("copy",)]


def test_a_missing_target_is_created_with_the_sources_key(mariadb, tmp_path):
    mariadb.query(
        'create table `odd name` (`a``b` int, `c"d` varchar(9), v double,'
        ' primary key (`a``b`, `c"d`))'
    )
    mariadb.query("insert into `odd name` values (1, 'x', 0.1)")
    file = SqliteFile(tmp_path / "new" / "copy.sqlite")
    arguments = f"{mariadb.url}/odd%20name", f"{file.url}?table=copy"
    sync(*arguments, "--dry-run")
    assert not file.path.parent.exists()
    sync(*arguments)
    mariadb.query("update `odd name` set v = 0.2")
    assert "0 inserted, 1 updated" in sync(*arguments)
    assert file.query("select * from copy") == [(1, "x", 0.2)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_spread_sync(pair, number):
    source, target, urls = pair
    source.query(f"create view v as select seq as id from {sequence(1, 100)}")
    target.query("create table t (id int primary key)")
    process = start_sync("v", "t", "--spread", "6h", **urls)
    until(lambda: target.query("select * from t"))
    process.send_signal(number)
    assert "interrupted" in process.communicate(timeout=30)[0]
    assert process.returncode == 1
    assert target.query("select count(*) from t") == [(1,)]


def test_a_sqlite_value_of_the_wrong_type_is_not_rounded(tmp_path):
    file = SqliteFile(tmp_path / "loose.sqlite")
    file.query("create table a (n integer)")
    file.query("insert into a values (1.5)")
    assert "holds float values" in sync(f"{file.url}?table=a", f"{file.url}?table=b", code=1)
    assert file.query("select name from sqlite_master") == [("a",)]


def test_running_out_of_time_has_its_own_exit_code(pair):
    source, _, urls = pair
    source.query(f"create view v as select seq as id from {sequence(1, 600)}")
    assert "100 changes left" in sync("v", "t", "--budget", "0.001s", code=3, **urls)


def test_mistakes_get_a_message_and_no_password(mariadb):
    mariadb.query("create view v as select 1 as n")
    wrong = mariadb.url.replace("root", "root:s3cret")
    for arguments, message in [
        ((f"{mariadb.url}/absent", f"{mariadb.url}/t"), "has no table or view absent"),
        ((f"{wrong}/v", f"{wrong}/t"), "Access denied"),
        ((wrong, "t"), "SOURCE names no table"),
        ((wrong.replace("mysql", "mysql+pymysql"), "t"), "SOURCE must look like"),
        ((wrong.replace("mysql", "oracle"), f"{mariadb.url}/t"), "cannot be downloaded"),
        (("v", "t", "https://127.0.0.1/a.csv?signature=s3cret"), "usage:"),
        (("v", "t", "--where", ""), "usage:"),
        (("v", "t"), "TIDELINE_SOURCE_URL is not set"),
        ((f"{mariadb.url}/v", "/data/out.csv"), "looks like a file"),
        ((f"{mariadb.url}/v", "t", "--spread", wrong), "must be a duration"),
        (("v", "t", wrong), "usage:"),
        (("v", "t", f"--as-of={wrong}"), "usage:"),
        (("v", "t", f"--dry-run={wrong} 'x'"), "usage:"),
        ((wrong,), "usage:"),
    ]:
        output = sync(*arguments, code=2 if message == "usage:" else 1)
        assert message in output
        assert "s3cret" not in output
        assert "Traceback" not in output


def test_the_sources_key_or_the_option_says_which_unique_key_is_meant(pair):
    source, target, urls = pair
    columns = "email varchar(9) unique, account int unique, balance int"
    target.query(f"create table t (id int auto_increment primary key, {columns})")
    target.query("insert into t values (1, 'a', 10, 100), (2, 'b', 20, 200)")
    source.query(f"create table t ({columns})")
    source.query("insert into t values ('b', 10, 100), ('a', 20, 200)")
    assert "Say which key" in sync("t", "t", code=1, **urls)
    sync("t", "t", "--key", "account", **urls)
    assert target.query("select * from t order by id") == [(1, "b", 10, 100), (2, "a", 20, 200)]
    source.query("alter table t add primary key (account)")
    source.query("update t set email = if(email = 'a', 'c', 'a') order by email")
    sync("t", "t", **urls)
    assert target.query("select * from t order by id") == [(1, "a", 10, 100), (2, "c", 20, 200)]


def test_related_tables_go_together_and_get_a_status_row_only_when_asked(pair):
    source, target, urls = pair
    for database, n in ((source, 2), (target, 1)):
        database.query("create table p (id int primary key)")
        database.query(
            "create table c (id int primary key, p int, foreign key (p) references p (id))"
        )
        database.query(f"insert into p values ({n})")
        database.query(f"insert into c values ({n}, {n})")
    refusal = sync("p", "p", code=1, **urls)
    assert refusal.index("--mark-missing") < refusal.index("deliver c together with p")
    assert "insert into `p`" in sync("--tables", "c,p", "--dry-run", **urls)
    sync("--tables", "c,p", "--key", "c.id", **urls)
    assert target.query("select * from p, c") == [(2, 2, 2)]
    assert target.query("show tables") == [("c",), ("p",)]
    sync("p", "p", "--status", **urls)
    sync("c", "c", "--as-of", "2026-06-01", **urls)
    assert target.query("select table_name from tideline_deliveries") == [("c",), ("p",)]
    assert "is older" in sync("c", "c", "--as-of", "2026-01-01", code=1, **urls)


def test_an_invisible_row_number_is_not_data(pair):
    source, target, urls = pair
    for database, rows in ((source, "('a'), ('b')"), (target, "('b'), ('a')")):
        database.query("create table t (n int invisible auto_increment primary key, v text)")
        database.query(f"insert into t values {rows}")
    assert "0 inserted, 0 updated, 0 deleted" in sync("t", "t", **urls)
    sync("t", "copy", **urls)
    assert sorted(target.query("select * from copy")) == [("a",), ("b",)]


def test_a_state_that_delivered_to_a_server_does_not_fall_back_to_sqlite(pair, tmp_path):
    source, target, urls = pair
    source.query("create view v as select 1 as n")
    sync("v", "t", **urls)
    del urls["TIDELINE_SERVING_URL"]
    assert f"last delivered to 127.0.0.1:{target.server.port}" in sync("v", "t", code=1, **urls)
    default = tmp_path / "state/serving.sqlite"
    assert not default.exists()
    sync("v", "t", TIDELINE_SERVING_URL=f"sqlite://{default}", **urls)
    assert "0 inserted" in sync("v", "t", **urls)
