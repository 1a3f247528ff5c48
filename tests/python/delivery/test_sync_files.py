"""`tideline sync` from a file."""

import gzip
import subprocess
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
from support.delivery import TIDELINE, sync

PLAIN = 'sku,Unit Price,note\n007,1.50,NA\n8,2.00,"a,b"\n'
SAVED = {
    "plain.csv": PLAIN,
    "windows.CSV": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "b[1].csv.gz": PLAIN,
    "titled.csv": "Prices;;\n;;\nsku;Unit Price;note\n007;1.50;NA\n\n8;2.00;a,b\n;;\n",
    "joined.csv": 'sku,Unit Price,note,\n007,1.50,NA,\nsku,Unit Price,note,\n8,2.00,"a,b",',
    "tabs.tsv": "sku\tUnit Price\tnote\n007\t1.50\tNA\n8\t2.00\ta,b\n",
}


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        content = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return write


def into(harness, file, *options, code=0):
    return sync(file, "t", *options, code=code, TIDELINE_SERVING_URL=harness.url)


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(sqlite, save, name):
    file = save(name, SAVED[name])
    into(sqlite, file, "--key", "sku,unit_price")
    rows = 'select sku, "Unit Price", note from t order by 1'
    assert sqlite.query(rows) == [("007", "1.50", "NA"), ("8", "2.00", "a,b")]
    assert "equal, 2 rows" in into(sqlite, file, "--check")


def test_a_new_table_gets_a_type_only_where_every_value_keeps_its_spelling(either, save):
    late = "".join(f"{n},1,1,1.9,1.50,0.5,2026-01-31,,true,\n" for n in range(3, 3000))
    file = save(
        "a.csv",
        "id,zip,long,version,price,share,day,seen,flag,empty\n"
        + late
        + '1,007,99999999999999999999,1.10,-2.25,1,2026-02-01,2026-01-31T01:00:00+02:00,FALSE,""\n',
    )
    into(either, file, "--key", "id")
    quote = either.pick(maria="`", other='"')
    names = ", ".join(f"{quote}{n}{quote}" for n in ("zip", "long", "version", "empty"))
    assert either.query(f"select {names}, share, flag from t where id = 1") == [
        ("007", "99999999999999999999", "1.10", "", 1.0, False)
    ]
    if either.pick(sqlite=False, other=True):
        [(price, day, seen)] = either.query("select price, day, seen from t where id = 1")
        assert (price, day) == (Decimal("-2.25"), date(2026, 2, 1))
        assert seen.replace(tzinfo=None) == datetime(2026, 1, 30, 23)
    into(either, file, "--check")


def test_an_existing_table_gives_the_types_and_the_names(server, save):
    server.query(
        "create table t (id int primary key, unit_price decimal(6, 2), name varchar(9) not null,"
        " seen timestamp(3) null, flag boolean, mine text)"
    )
    header = "ID,Unit Price,name,seen,flag\n"
    into(server, save("a.csv", header + '007,+1.5,,2026/01/31 10:00,true\n8.0,"",NA,\\N,0\n'))
    assert server.query("select * from t order by id") == [
        (7, Decimal("1.50"), "", datetime(2026, 1, 31, 10), True, None),
        (8, None, "NA", None, False, None),
    ]
    into(
        server,
        save("b.csv", "id;unit_price;seen\n7;15e-1;31.01.2026\n8;1,5;31 Jan 2026"),
        "--columns",
        "id,unit_price,seen",
    )
    assert server.query("select distinct unit_price, seen from t") == [(1.5, datetime(2026, 1, 31))]
    for row, said in {
        "7,1.555,a,,": "line 2: t.unit_price",
        '7,"1,500",a,,': "line 2 has 1,500",
        "7,NA,a,,": "'NA'. Nothing was written. If NA stands for no value, give --null NA",
        "7,1,a,01/02/2026,": "--date-format",
    }.items():
        assert said in into(server, save("bad.csv", header + row), code=1)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.ndjson.gz"])
def test_json_keeps_every_digit_and_every_late_field(pg, save, name):
    lines = [
        '{"id": 1, "code": "007", "n": 12345678901234567.89, "tags": [0.12345678901234567890,"1"]}',
        '{"n": 0.25, "id": 2, "a/b.c": true, "code": "8", "tags": null}',
    ]
    text = f"[\n{','.join(lines)}\n]" if name == "a.json" else "\n".join(lines)
    into(pg, save(name, text), "--key", "id")
    assert pg.query('select id, code, n, tags::text, "a/b.c" from t order by 1') == [
        (1, "007", Decimal("12345678901234567.89"), '[0.12345678901234567890,"1"]', None),
        (2, "8", Decimal("0.25"), None, True),
    ]


def test_parquet_brings_its_own_types_whatever_its_name_and_folder(either, tmp_path):
    file = tmp_path / "id=9" / "000000_0"
    file.parent.mkdir()
    duckdb.sql("select 1 as id, '007' as code, 0.1::double as x").write_parquet(str(file))
    into(either, file, "--columns", "code", "--key", "id")
    assert either.query("select * from t") == [(1, "007")]


def test_where_means_for_a_file_what_it_means_to_the_target(server, save):
    blind = server.pick(maria="varchar(2) collate utf8mb4_general_ci", pg="citext")
    server.query(f"create table t (id int primary key, land {blind}, seen timestamp null, v int)")
    server.query("insert into t (id, land, v) values (1, 'DE', 0), (2, 'fr', 0), (3, 'fr', 0)")
    file = save(
        "a.csv",
        "id,land,seen,v\n1,DE,,1\n2,de,2026-01-01,1\n3,fr,,no number\n4,de,2026-01-02,1\n",
    )
    into(server, file, "--where", "land = 'de' and (seen is null or seen <= '2026-01-01')")
    assert server.query("select id, v from t order by 1") == [(1, 1), (2, 1), (3, 0)]


def test_a_remote_file_is_fetched_once_and_its_signature_stays_secret(sqlite, bucket):
    bucket.write("in/a.csv", PLAIN)
    bucket.write("in/bad.csv", PLAIN + "1,2,3,4\n")
    into(sqlite, f"{bucket.url}/in/a.csv")
    assert (sqlite.count(), bucket.downloads) == (2, ["in/a.csv"])
    link = bucket.signed_url("in/bad.csv")
    error = into(sqlite, link, "--json", code=1)["error"]
    assert error.startswith(f"{link.partition('?')[0]} line 4 has 4 cells")
    assert "Signature" not in error


def test_a_prefix_or_a_pattern_in_a_bucket_gives_the_parts_of_one_table(sqlite, bucket):
    bucket.write("day/a.csv", "id,v\n1,a\n")
    bucket.write("day/more/b.csv.gz", "v,id\nb,2\n")
    bucket.write("day/README.md", "Notes")
    for ending, count in {"day": 2, "day/": 2, "day/*.csv": 1}.items():
        into(sqlite, f"{bucket.url}/{ending}", "--key", "id")
        assert sqlite.count() == count
    assert "does not exist" in into(sqlite, f"{bucket.url}/night", code=1)


def test_a_folder_a_pattern_a_pipe_and_standard_input_are_sources(sqlite, save, tmp_path):
    (tmp_path / "in").mkdir()
    save("in/a.csv", "id,v\n1,a\n")
    save("in/b.json", '{"id": 2, "v": "b"}')
    save("in/about.txt", "Notes")
    save("in/_SUCCESS", "")
    into(sqlite, tmp_path / "in", "--key", "id")
    assert sqlite.query("select * from t") == [(1, "a"), (2, "b")]
    into(sqlite, tmp_path / "in/*.csv")
    assert sqlite.count() == 1
    for source, number in (("-", 3), ("/dev/stdin", 4)):
        command = [TIDELINE, "sync", source, f"{sqlite.url}?table=t"]
        subprocess.run(command, input=gzip.compress(b"id;v\n%d;c" % number), check=True)
        assert sqlite.query("select * from t") == [(number, "c")]
    save("in/c.csv", "id,other\n5,x\n")
    assert "only one has the column other" in into(sqlite, tmp_path / "in", code=1)


def test_columns_are_renamed_and_given_types(pg, save):
    file = save("a.csv", "Nr;Preis;PLZ\n1;1.012,5;1067\n")
    options = ["--rename", "nr=id,Preis=price", "--types", "price=numeric(8,2),plz=text"]
    into(pg, file, "--key", "id", *options)
    assert pg.query('select id, price::text, "PLZ" from t') == [(1, "1012.50", "1067")]
    assert "no column No to rename" in into(pg, file, "--rename", "No=id", code=1)


def test_a_new_table_takes_the_numbers_and_dates_that_the_file_proves(either, save):
    rows = "1;12.000;01/02/2026;555 123 456;01/02/2026\n2;3,5;01/31/2026;;"
    file = save("a.csv", "id;qty;day;phone;unproved\n" + rows)
    into(either, file, "--key", "id")
    rows = either.query("select qty, day, phone, unproved from t order by id")
    assert [(qty, str(day), *texts) for qty, day, *texts in rows] == [
        (12000, "2026-01-02", "555 123 456", "01/02/2026"),
        (3.5, "2026-01-31", None, None),
    ]
    into(either, file, "--check")


def test_a_zone_goes_for_parquets_times_too(pg, tmp_path):
    pg.query("create table t (id int primary key, seen timestamp)")
    rows = duckdb.sql("select 1 as id, timestamp '2024-06-30 13:05:00' as seen")
    rows.write_parquet(str(tmp_path / "a.parquet"))
    into(pg, tmp_path / "a.parquet", "--timezone", "Europe/London")
    assert pg.query("select seen from t") == [(datetime(2024, 6, 30, 12, 5),)]


def test_json_numbers_keep_their_spelling_in_text_and_numeric_columns(pg, save):
    pg.query("create table t (id int primary key, a text, n numeric)")
    lines = '{"id": 1e0, "a": 1.10, "n": 1.10}\n{"id": 2, "a": 1e-400, "n": 1e-400}'
    into(pg, save("a.json", lines))
    assert pg.query("select a, n from t order by id") == [
        ("1.10", Decimal("1.10")),
        ("1e-400", Decimal("1e-400")),
    ]
