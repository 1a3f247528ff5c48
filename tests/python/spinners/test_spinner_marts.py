"""One build, with each case on a build day of its own."""

import json
from datetime import date, timedelta

import duckdb
import pytest
from pings import SHORT, SPINNERS, exported_ping, raw_ping, severity
from support.compiled import compiled_rows

CLIENT = "6fd3eb50-8bec-4b9c-8778-59406171312a"
EDGES = [0, 49, 50, 99, 100, 199, 200, 399, 400, 799, 800, 999, 1000, 2296, 2297, 5276, 5277]
EDGES += [12123, 12124, 27855, 27856, 63999, 64000, 10**12]


def write_parquet(project, name, pings, columns="*"):
    lines = project.write("scratch.json", pings)
    path = project.data / "telemetry" / name
    duckdb.sql(f"select {columns} from read_json('{lines}')").write_parquet(str(path))


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    no_build = raw_ping("a", "2024-03-09") | {"application": {"buildId": "20241345000000"}}
    bare = {"clientId": "c", "application": {"buildId": "20240309000000"}, "payload": "?"}
    project.write(
        "telemetry/it's [1].ndjson.GZ",
        [
            *(raw_ping(f"c{edge}", "2024-03-01", {edge: 1}) for edge in EDGES),
            raw_ping(CLIENT, "2024-03-02", {115: 2}),
            raw_ping("quiet", "2024-03-02", {0: 0}),
            raw_ping("beta", "2024-03-02", {115: 1}, channel="beta"),
            raw_ping("mac", "2024-03-02", {115: 1}, system="Darwin"),
            raw_ping("b", "2024-03-09", {56: 1, 115: -3}),
            raw_ping(None, "2024-03-09", {56: 1}),
            raw_ping("old", "2024-03-10", {1000: 1}, {1000: 1}),
            raw_ping("new", "2024-03-10", {1000: 1}),
            no_build,
            bare,
            raw_ping("stray", "2099-01-01", {56: 1}),
        ],
    )
    pretty = raw_ping(CLIENT.upper(), "2024-03-02", {1000: 1}, {0: 0, 2297: 1, 5277: 0})
    project.write(f"telemetry/{CLIENT}.json", "\ufeff" + json.dumps(pretty, indent=2))
    project.write(
        "telemetry/export.jsonl",
        [
            exported_ping("a", "2024-03-03", {237: 1}),
            exported_ping("b", "2024-03-03", {237: 1}, spell=str.upper),
        ],
    )
    write_parquet(project, "export.parquet", [exported_ping("a", "2024-03-04", {237: 1})])
    for client, edge in [("a", 237), ("b", 340)]:
        write_parquet(project, f"raw-{client}.parquet", [raw_ping(client, "2024-03-05", {edge: 1})])
    for day, columns in [
        ("2024-03-06", "* replace (to_json(payload)::text as payload)"),
        (
            "2024-03-07",
            "* replace ({histograms: to_json(payload.histograms)::map(text, json)} as payload)",
        ),
        ("2024-03-08", "* exclude (payload)"),
    ]:
        write_parquet(project, f"{day}.parquet", [raw_ping("a", day, {237: 1})], columns)
    for day, (affected, slow) in enumerate([(80, 20), (86, 17), (75, 24), (150, 21), (95, 70)], 11):
        project.write(
            f"telemetry/crowd-{day}.json",
            [
                raw_ping(f"c{n}", f"2024-03-{day}", {56: int(n < affected), 1000: int(n < slow)})
                for n in range(400)
            ],
        )
    project.dbt("build", *SPINNERS)
    return project


def test_both_ends_of_each_band(built):
    client_count, bands = severity(built)["2024-03-01"]
    assert client_count == 24
    assert list(bands.values()) == [2] * 12


def test_a_client_counts_once_at_its_worst(built):
    assert severity(built)["2024-03-02"] == (2, {"v_2297ms_to_5276ms": 1})


def test_every_shape_and_format(built):
    days = severity(built)
    assert [days[f"2024-03-0{day}"] for day in range(3, 8)] == [
        (count, {"v_200ms_to_399ms": count}) for count in (2, 1, 2, 1, 1)
    ]
    assert days["2024-03-08"] == (1, {})


def test_malformed_pings_are_counted(built):
    assert severity(built)["2024-03-09"] == (1, {"v_50ms_to_99ms": 1})
    assert built.query(
        "select sum(missing_client_id_count), sum(malformed_histogram_count),"
        " sum(malformed_build_id_count), sum(after_window_count)"
        " from marts.tab_spinner_data_quality"
    ) == [(1, 1, 1, 1)]


def test_shares(built):
    assert built.query(
        "select band, band_share, band_share_of_affected, affected_share"
        " from marts.tab_spinner_shares where build_day = '2024-03-11' and band_count > 0"
        " order by band_from_ms"
    ) == [("50 to 99 ms", 0.15, 0.75, 0.2), ("1000 ms or higher", 0.05, 0.25, 0.2)]


def test_a_second_or_more_is_open_ended_only_without_the_long_histogram(built):
    assert built.query(
        "select day(build_day), v_1000ms_to_2296ms, open_ended_count"
        " from marts.tab_spinner_severity where day(build_day) in (2, 10, 11) order by all"
    ) == [(2, 0, 0), (10, 2, 1), (11, 20, 20)]


def test_only_real_rises_are_regressions(built):
    assert built.query(
        "select day(build_day), measure from marts.tab_spinner_regressions"
        " where is_regression order by all"
    ) == [(14, "affected"), (15, "over one second")]


def test_no_client_id_reaches_a_mart(built):
    marts = built.query("select table_name from duckdb_tables() where schema_name = 'marts'")
    assert len(marts) == 5
    for (mart,) in marts:
        assert CLIENT not in str(built.query(f"from marts.{mart}"))


@pytest.mark.parametrize(
    ("days", "last"),
    [
        pytest.param({0: "abc", 1: "abc"}, 1, id="plain"),
        pytest.param({0: "abc", 1: "a"}, 1, id="first client of a new build"),
        pytest.param({0: "abc", 3: "A"}, 0, id="build id after the ping"),
        pytest.param({0: "abc", 30: "x", 31: "x"}, 0, id="clock and build id both wrong"),
        pytest.param({0: "abc", 400: "xy"}, 400, id="data resumes"),
        pytest.param({0: "abc", 5: "AB"}, 5, id="wrong clocks on a real build"),
        pytest.param({0: "abc" * 400, 400: "xy", 900: "z"}, 0, id="a few strays in a crowd"),
        pytest.param({0: "a", 30: "b", 9000: "x"}, 30, id="thin data and a stray"),
        pytest.param({0: "A"}, 0, id="one ping"),
    ],
)
def test_window(built, days, last):
    """A letter is a client, and a capital one has a clock that is behind its build."""
    start = date(2024, 1, 1)
    rows = ", ".join(
        f"(date '{start + timedelta(day)}', {len(clients)}, '{min(clients.lower())}',"
        f" '{max(clients.lower())}', {clients.isupper()})"
        for day, clients in days.items()
    )
    setup = (
        "create schema warehouse.intermediate;"
        "create table warehouse.intermediate.int_spinners__build_days (build_day, client_count,"
        f" lowest_client_id, highest_client_id, is_from_the_future) as values {rows}"
    )
    assert compiled_rows(built, "int_spinners__window", setup) == [
        {"first_day": start + timedelta(last - 181), "last_day": start + timedelta(last)}
    ]


@pytest.fixture(scope="module")
def read(new_project):
    project = new_project()
    project.write("telemetry/pings.json", [{}])
    project.dbt("run", "-s", "+stg_telemetry__pings")

    def read(content):
        project.write("telemetry/pings.json", content)
        return compiled_rows(project, "stg_telemetry__pings")

    return read


@pytest.mark.parametrize(
    ("histogram", "edge", "is_malformed"),
    [
        ({"values": {"1000": 1, "237": 0, "340": 1, "2297": 0}}, 1000, False),
        ({"values": {"0": 1, "1": 0}}, 0, False),
        ({"values": {"9": 1, "13": 1, "115": 10**30}}, 115, False),
        ({"values": {"9": 2.0, "115": 1e30, "165": 0.0}}, 115, False),
        ('{ "values" : { "80" : 1 } }', 80, False),
        ({"values": {}}, None, False),
        ("", None, False),
        (None, None, False),
        ({"values": {"1": 10, "2": -1000}}, 1, True),
        ({"values": {"foo": 1, "-5": 1, "1.6": 1, "9" * 30: 1}}, None, True),
        ({"values": {"1": 0.6, "2": True, "3": "many"}}, None, True),
        ({"values": {"a": {"500": 1}, "80": 1, "115": [{"900": 1}], "165": 0}}, 80, True),
        ({"values": {'a"500': 1, "80": 1, "115": '{"900":1}'}}, 80, True),
        ({"values": [{"500": 1}]}, None, True),
        ({"values": [1, 2]}, None, True),
        ({"sum": 5}, None, True),
        ('{"values": {"80"', None, True),
        (7, None, True),
    ],
)
def test_histograms(read, histogram, edge, is_malformed):
    (row,) = read([{"payload": {"histograms": {SHORT: histogram}}}])
    assert (row["severity_ms"], row["has_malformed_histogram"]) == (edge, is_malformed)


@pytest.mark.parametrize(
    "content",
    ['{}\n{"clientId": "a', '{\n  "clientId": "a",\n', "{}\n{} and more\n", "{}\n42\n", "<html>"],
)
def test_a_broken_file_is_named(read, content):
    with pytest.raises(duckdb.Error, match=r"telemetry/pings\.json"):
        read(content)
