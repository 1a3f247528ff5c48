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
