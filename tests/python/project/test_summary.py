def test_the_summary_has_each_day_and_each_open_alert(built, moved):
    lines = moved.dbt("run-operation", "summary", "--quiet", "--args", "{days: 2}").log.splitlines()
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]

    days = built.query(
        "select snapshot_date::text, record_count, inserted, updated, removed, unchanged"
        " from marts.ip_snapshots order by 1"
    )
    assert [row for row in rows if row[0].startswith("2024-")] == [
        [day, *(f"{count:,}" for count in counts)] for day, *counts in days[-2:]
    ]
    alerts = built.query("select message from marts.alerts where is_open and kind like 'wiki%'")
    assert len(alerts) == 3
    assert {(row[2],) for row in rows if row[0] == "wiki references"} == set(alerts)


def test_text_stays_text(project):
    table = "{{ markdown_table([{'city': 'a|b <i> ![c](d) _e_ f_g\n# h'}]) }}"
    log = project.dbt("compile", "--quiet", "--inline", table).log
    assert r"| a\|b \<i\> !\[c\](d) \_e\_ f_g # h |" in log
