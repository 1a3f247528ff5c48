"""Builds on top of earlier builds."""

from pings import SPINNERS, raw_ping, severity


def test_late_corrected_and_deleted_files_then_other_vars(project):
    old = project.write(
        "telemetry/old.json",
        [
            raw_ping("a", "2024-03-01", {56: 1}),
            raw_ping("a", "2024-03-02", {56: 1}),
            raw_ping("m", "2024-03-02", {115: 1}, channel="beta", system="Darwin"),
        ],
    )
    project.write(
        "telemetry/wrong.json",
        [raw_ping("a", "2024-03-02", {1000: 1}), raw_ping("b", "2024-03-03")],
    )
    project.dbt("build", *SPINNERS)
    assert severity(project)["2024-03-02"] == (1, {"v_1000ms_to_2296ms": 1})

    old.unlink()
    project.write("telemetry/wrong.json", [raw_ping("b", "2024-03-02")])
    project.write("telemetry/late.json", [raw_ping("a", "2024-03-01", {237: 1})])
    broken = project.write("telemetry/broken.json", '{"clientId": ')
    assert "broken.json" in project.dbt("build", *SPINNERS, ok=False).log
    broken.unlink()
    project.dbt("run", "-s", "+stg_telemetry__pings")
    project.dbt("build", "--empty", *SPINNERS)
    project.dbt("build", *SPINNERS)
    assert severity(project) == {
        "2024-03-01": (1, {"v_200ms_to_399ms": 1}),
        "2024-03-02": (2, {"v_50ms_to_99ms": 1}),
    }

    wider = {"spinner_channel": "all", "spinner_system": ["Windows", "Mac"]}
    project.dbt("build", *SPINNERS, vars=wider | {"spinner_window_days": 1})
    assert severity(project) == {"2024-03-02": (3, {"v_50ms_to_99ms": 1, "v_100ms_to_199ms": 1})}
    assert project.query("select channel, system from marts.tab_spinner_severity") == [
        ("all", "Windows, Mac")
    ]


def test_repeated_pings_count_once_and_faults_of_the_data_are_no_regressions(project):
    def pings(day, has_histograms=True):
        return [
            raw_ping(f"c{n}", f"2024-03-{day:02}", {1000: 1} if has_histograms and n < 40 else None)
            | {"id": f"{day}-{n}"}
            for n in range(200)
        ]

    for day in range(1, 15):
        project.write(f"telemetry/{day}.json", pings(day, has_histograms=day not in range(6, 11)))
    project.write("telemetry/1 (1).json.gz", pings(1))
    project.dbt("build", *SPINNERS)

    project.write("telemetry/2 (1).json", pings(2))
    project.write("telemetry/exported again.json", pings(3) + pings(4))
    project.write("telemetry/15.json", [ping | {"clientId": None} for ping in pings(15)])
    project.write("telemetry/part of it.json", pings(5)[:150])
    project.write("telemetry/overlap a.json", pings(16)[:120])
    project.write("telemetry/overlap b.json", pings(16)[80:])
    log = project.dbt("build", *SPINNERS).log
    assert project.query("select distinct ping_count from marts.tab_spinner_data_quality") == [
        (200,)
    ]
    assert project.query("from marts.tab_spinner_regressions where is_regression") == []
    assert "missing from the pings of 5 build days, from 2024-03-06 to 2024-03-10" in log
    assert "200 pings of 2024-03-15. Of them, 200 have no client id" in log
