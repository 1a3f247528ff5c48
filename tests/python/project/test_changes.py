"""Changing the project over a warehouse that exists, as docs/models.md says to."""

import re

import duckdb
from support.project import ROOT

from tideline.scaffold import create_project

PAGE = (ROOT / "docs/models.md").read_text()
SOURCES = ("--select", "source:dumps.telemetry+", "source:dumps.page_summaries+")


def edit(path, old, new):
    assert old in path.read_text(), path
    path.write_text(path.read_text().replace(old, new))


def test_a_new_field_is_filled_from_the_files_that_are_left_and_a_mart_reads_it(project, tmp_path):
    for number, wiki in enumerate(["dewiki", "enwiki"]):
        ping = {"clientId": wiki, "application": {"buildId": "20240301", "channel": "nightly"}}
        ping["environment"] = {"settings": {"locale": wiki[:2]}}
        project.write(f"telemetry/{wiki}.json", [ping])
        page = {"page_id": number, "quote_count": 7}
        project.write(f"page_summaries/{wiki}-20240501.json", [page, page])
    project.dbt("run", "--select", "+int_references__name_sums", "+int_spinners__build_days")
    for path in project.data.glob("*/dewiki*"):
        path.unlink()

    create_project(tmp_path)
    project.project_dir = tmp_path
    for name, text in re.findall(r"```\w+\n(?:#|--) (models/\S+)\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(text)
    paths = re.search(r"'locale': .*", PAGE)[0]
    edit(tmp_path / "project_macros/spinners/read_pings.sql", "'channel': ", f"{paths} 'channel': ")
    pings = tmp_path / "models/staging/telemetry/stg_telemetry__pings.sql"
    edit(pings, "    os_name,\n", "    os_name, locale,\n")
    published = tmp_path / "models/published/published_spinners.sql"
    edit(published, "([", "([ref('tab_spinner_locales'),")
    fields = tmp_path / "project_macros/references/page_summary_fields.sql"
    edit(fields, "'page_title': ", "'quote_count': 'count', 'page_title': ")
    contract = tmp_path / "models/marts/references/page_summary.yml"
    edit(contract, "columns:\n", "columns:\n      - {name: quote_count, data_type: bigint}\n")
    log = project.dbt("build", *SOURCES, vars={"unit_tests": True}).log

    assert "PASS tab_spinner_locales::a_client_counts_once_in_its_locale" in log
    assert "has the unknown field" not in log
    with duckdb.connect(project.state / "published/marts.duckdb", read_only=True) as marts:
        locales = marts.sql("select locale, client_count from tab_spinner_locales order by 1")
        assert locales.fetchall() == [("en", 1), ("unknown", 1)]
        pages = marts.sql("select wiki_db, quote_count from page_summary order by 1")
        assert pages.fetchall() == [("dewiki", None), ("enwiki", 7)]


def test_a_grain_test_checks_what_has_not_passed_and_holds_its_domain_back(moved):
    moved.write("page_summaries/newwiki-20240601.json", [{"page_id": 1}])
    moved.dbt("run", "--select", "+int_references__repeated_pages")
    with duckdb.connect(moved.state / "warehouse.duckdb") as warehouse:
        pages = "staging.stg_page_summaries__pages"
        for wiki in "newwiki", "enwiki":
            warehouse.execute(f"""
                insert into {pages} from {pages}
                anti join intermediate.int_references__repeated_pages using (wiki_db, page_id)
                where wiki_db = '{wiki}' limit 1
            """)

    for _ in range(2):
        log = moved.dbt("build", "--selector", "page_summaries", ok=False).log
        assert "FAIL 1 has_grain_page_summary_" in log
    with duckdb.connect(moved.state / "published/marts.duckdb", read_only=True) as marts:
        assert marts.sql("from page_summary where wiki_db = 'newwiki'").fetchall() == []
    assert "FAIL 2 has_grain_page_summary_" in moved.dbt("test", "-s", "page_summary", ok=False).log


def test_an_edit_reaches_staged_files_and_the_published_marts(project, tmp_path):
    for day in (1, 2):
        ping = {"clientId": f"c{day}", "creationDate": f"2024-03-0{day}T12:00:00Z"}
        ping["application"] = {"buildId": f"2024030{day}", "channel": "nightly"}
        ping["environment"] = {"system": {"os": {"name": "Windows_NT"}}}
        ping["payload"] = {
            "histograms": {"FX_TAB_SWITCH_SPINNER_VISIBLE_MS": {"values": {"56": 1}}}
        }
        project.write(f"telemetry/{day}.json", [ping])
    create_project(tmp_path)
    project.project_dir = tmp_path
    project.dbt("build", "--selector", "telemetry")
    (project.data / "telemetry/1.json").unlink()

    pings = tmp_path / "models/staging/telemetry/stg_telemetry__pings.sql"
    edit(pings, " as build_day", " + 10 as build_day")
    edit(pings, " as ping_day", " + 10 as ping_day")
    project.dbt("build", "--selector", "telemetry")
    with duckdb.connect(project.state / "published/marts.duckdb", read_only=True) as marts:
        days = marts.sql("select distinct day(build_day) from tab_spinner_severity order by 1")
        assert days.fetchall() == [(1,), (12,)]
