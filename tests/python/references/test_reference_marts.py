"""The marts, from a few small snapshots and from the sample."""

import csv
import gzip
import io
import json
import shutil
from datetime import date

import duckdb
import pytest

from tideline.sample import page_summaries, telemetry

REFERENCES = ("-s", "source:dumps.page_summaries+")
APRIL, MAY = date(2024, 4, 1), date(2024, 5, 1)


def page(page_id, revision_id=1, **fields):
    return {"page_id": page_id, "revision_id": revision_id, **fields}


def file_name(wiki, month, suffix="ndjson"):
    return f"page_summaries/{wiki}-2024{month:02}01-page-summary.{suffix}"


def marts(project):
    names = project.query(
        "select table_name from information_schema.tables where table_schema = 'marts'"
    )
    return {name: project.query(f"from marts.{name} order by all") for (name,) in names}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.write(
        file_name("enwiki", 4),
        [page(1, ref_count=1, ref_error_counts_by_type={"fixed": 2, "stays": 1})],
    )
    cited = page(
        1,
        revision_id=10,
        page_title="Cited",
        ref_count=6,
        ref_with_name_count=2,
        subref_count=1,
        ref_by_transclusion_count=3,
        ref_reuse_counts=[2, 3],
        potential_ref_transclusions={"Sfn": 2, "Efn": 1},
        transclusions_inside_refs={"Cite web": 4},
        ref_error_counts_by_type={"stays": 3},
    )
    uncited = page(2, ref_count=0, ref_reuse_counts=[], ref_error_counts_by_type={})
    project.write(file_name("enwiki", 5, "ndjson.gz"), [page(1, 9, ref_count=99), cited, uncited])
    project.write(
        "page_summaries/snapshot=2024-05/wiki_db=enwiki/part-0.json",
        [uncited, uncited, page(3, new_in_json=1), page(1, None, ref_count=99)],
    )
    project.write(
        "page_summaries/export.csv",
        "Wiki_DB;Snapshot;Page_ID;Ref_Count;New in CSV\r\ndewiki;01.05.2024;1;3;x\r\n",
    )
    project.log = project.dbt("build", *REFERENCES).log
    return project


def test_a_page_counts_once_at_its_newest_revision(built):
    assert built.query(
        "select wiki_db, page_id, ref_count from marts.page_summary"
        " where snapshot = ? order by all",
        [MAY],
    ) == [("dewiki", 1, 3), ("enwiki", 1, 6), ("enwiki", 2, 0), ("enwiki", 3, None)]


def test_totals_leave_unknown_counts_out(built):
    dewiki, enwiki = built.records(
        "from marts.wiki_reference_totals where snapshot = ? order by wiki_db", [MAY]
    )
    expected = {
        "page_count": 3,
        "ref_count": 6,
        "refs_per_page": 3,
        "share_with_refs": 0.5,
        "share_with_named_refs": 1,
        "share_with_reused_refs": 0.5,
        "share_with_subrefs": 1,
        "share_with_errors": 0.5,
        "template_ref_count": 3,
        "template_ref_share": 0.5,
        "previous_snapshot": APRIL,
        "page_count_change": 2,
        "share_with_errors_change": -0.5,
    }
    assert {column: enwiki[column] for column in expected} == expected
    assert dewiki["error_count"] is dewiki["share_with_subrefs"] is None
    assert built.query(
        "select wiki_count, page_count, refs_per_page, ref_count_change"
        " from marts.all_wiki_reference_totals order by snapshot"
    ) == [(1, 1, 1, None), (2, 4, 3, 8)]


def test_flat_marts(built):
    rows = marts(built)
    assert [row[3:] for row in rows["page_templates"]] == [
        ("potential_ref_transclusions", "Efn", 1),
        ("potential_ref_transclusions", "Sfn", 2),
        ("transclusions_inside_refs", "Cite web", 4),
    ]
    assert rows["page_ref_errors"][-1] == (MAY, "enwiki", 1, "Cited", "stays", 3)
    assert rows["page_ref_reuses"] == [(MAY, "enwiki", 1, 1, 2), (MAY, "enwiki", 1, 2, 3)]
    assert [row[2:] for row in rows["wiki_reference_templates"]] == [
        ("Efn", 1, 1, 1 / 3, 2),
        ("Sfn", 1, 2, 2 / 3, 1),
    ]
    assert rows["wiki_reference_errors"][2:] == [
        (MAY, "enwiki", "fixed", 0, 0, -2),
        (MAY, "enwiki", "stays", 1, 3, 2),
    ]


def test_only_page_summary_is_nested(built):
    assert built.query(
        "select distinct table_name from information_schema.columns"
        r" where table_schema = 'marts' and data_type ~ 'MAP.*|STRUCT.*|.*\[\]|HUGEINT'"
    ) == [("page_summary",)]


def test_unknown_fields_are_named(built):
    assert "part-0.json has the unknown field new_in_json" in built.log
    assert "export.csv has the unknown field new_in_csv" in built.log


@pytest.fixture(scope="module")
def sampled(new_project):
    """Both samples, with enwiki's June once more as the CSV of another wiki."""
    project = new_project()
    page_summaries.write(project.data / "page_summaries", rows=1000, seed=3)
    telemetry.write(project.data / "telemetry", rows=1000, seed=3)
    with gzip.open(project.data / file_name("enwiki", 6, "ndjson.gz")) as file:
        pages = [json.loads(line) for line in file]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(pages[0]))
    writer.writeheader()
    for fields in pages:
        writer.writerow(
            {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in fields.items()}
        )
    project.write(file_name("csvwiki", 6, "csv.gz"), text.getvalue())
    project.log = project.dbt("build", *REFERENCES, "source:dumps.telemetry+").log
    return project


def test_csv_and_json_give_the_same_rows(sampled):
    pages = (
        "select * exclude (wiki_db) from marts.page_summary"
        " where wiki_db = ? and snapshot = '2024-06-01' order by page_id"
    )
    from_csv = sampled.query(pages, ["csvwiki"])
    assert from_csv == sampled.query(pages, ["enwiki"])
    assert len(from_csv) == 430
    assert None not in from_csv[0][:-10]  # the sample is of a scraper without the ten newer fields


def test_alerts(sampled):
    alerts = sampled.query("select wiki_db, alert, message from marts.wiki_reference_alerts")
    assert {wiki: alert for wiki, alert, _ in alerts} == {
        "cywiki": "wiki missing",
        "svwiki": "pages fell",
        "frwiki": "errors jumped",
    }
    assert all(message in sampled.log for *_, message in alerts)
    assert sampled.log.count("Check the scraper's run") == 3


def test_the_sample_pings_show_their_regression(sampled):
    flagged = sampled.query(
        "select distinct build_day - ? from marts.tab_spinner_regressions where is_regression",
        [telemetry.FIRST_DAY],
    )
    assert {day for (day,) in flagged} == set(telemetry.REGRESSED_BUILDS)


def test_the_example_queries_find_something(sampled):
    sampled.dbt("compile", "-s", "path:analyses")
    examples = list(sampled.folder.glob("target/compiled/tideline/analyses/*.sql"))
    assert len(examples) == len(list(sampled.project_dir.glob("analyses/*.sql"))) > 0
    for example in examples:
        assert sampled.query(example.read_text()), example.name


def test_late_corrected_and_deleted_files_give_a_clean_build(project, new_project):
    def pages(revision, *ids):
        templates = {f"T{revision}": revision}
        return [
            page(n, revision, ref_count=revision, potential_ref_transclusions=templates)
            for n in ids
        ]

    kept = project.write(file_name("enwiki", 5), pages(2, 1, 2, 3))
    project.write(file_name("enwiki", 5, "jsonl"), pages(5, 1, 4))
    project.write("page_summaries/x.json", [page(1, snapshot="2024-06-01", wiki_db="typo")])
    project.dbt("build", *REFERENCES)
    assert project.query("select sum(ref_count) from marts.wiki_reference_totals") == [(14,)]

    project.write(file_name("enwiki", 5, "jsonl"), pages(3, 2))
    project.write(file_name("enwiki", 4), pages(1, 1, 2))
    project.write("page_summaries/x.json", [page(1, snapshot="2024-06-01", wiki_db="dewiki")])
    clean = new_project()
    shutil.copytree(project.data, clean.data, dirs_exist_ok=True)
    clean.dbt("build", *REFERENCES)
    kept.unlink()
    project.dbt("build", *REFERENCES, "--exclude", "int_references__repeated_pages")
    project.dbt("build", *REFERENCES)
    assert marts(project) == marts(clean)

    shutil.rmtree(project.data / "page_summaries")
    project.dbt("build", "--full-refresh", *REFERENCES)
    assert marts(project) == marts(clean)


def test_hive_parquet_and_a_correction_under_a_new_name(project):
    def write_hive(wiki, name, query):
        folder = project.data / f"page_summaries/snapshot=2024-05-01/wiki_db={wiki}"
        folder.mkdir(parents=True, exist_ok=True)
        duckdb.sql(query).write_parquet(str(folder / name))
        return folder / name

    def pages(first, last, refs):
        return f"select range as page_id, {refs} as ref_count from range({first}, {last} + 1)"

    deleted = [write_hive(wiki, "000000_0", pages(1, 10, 1)) for wiki in ("enwiki", "dewiki")]
    write_hive("frwiki", "z.parquet", pages(1, 10, 1))
    write_hive(
        "nlwiki",
        "part-00000.c000",
        "select 1 as page_id, 0.25 as ratio_subrefs_to_main_refs, 4.0::double as main_ref_count,"
        " map {'Cite web': 2} as transclusions_inside_subrefs, [2, 3] as ref_reuse_counts,"
        " timestamptz '2024-01-02 03:04:05+02' as revision_timestamp, 1 as novelty",
    )
    assert "unknown field novelty" in project.dbt("build", *REFERENCES).log
    assert project.query(
        "select ratio_subrefs_to_main_refs, main_ref_count, transclusions_inside_subrefs,"
        " ref_reuse_counts, hour(revision_timestamp) from marts.page_summary"
        " where wiki_db = 'nlwiki'"
    ) == [(0.25, 4, {"Cite web": 2}, [2, 3], 1)]

    for path in deleted:
        path.unlink()
    write_hive("enwiki", "corrected", pages(1, 7, 2))
    write_hive("dewiki", "000001_0", pages(11, 20, 2))
    write_hive("frwiki", "again.parquet", pages(1, 7, 2))
    project.dbt("build", *REFERENCES)
    assert project.query(
        "select wiki_db, page_count, ref_count from marts.wiki_reference_totals order by all"
    ) == [("dewiki", 20, 30), ("enwiki", 7, 14), ("frwiki", 10, 17), ("nlwiki", 1, None)]
