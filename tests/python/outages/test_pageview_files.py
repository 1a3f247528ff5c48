"""Entropy from files in every shape, and files that move, repeat or are rewritten."""

import shutil

import pytest
from traffic_files import HEADER, build, table, write_parquet

STAGING = ("build", "--select", "+city_entropy")
HOUR = "pageviews/year=2025/month=1/day={}/hour=0"


def views(project):
    return dict(
        project.query("select day(day), sum(view_count) from marts.city_entropy group by 1")
    )


def rows(counts, country="XA"):
    lines = (f"{country},City {number},{count}\n" for number, count in enumerate(counts))
    return "country_code,city,view_count\n" + "".join(lines)


def test_entropy_equals_wikimedias_reference_values_in_every_format(project):
    project.write(
        "pageviews/flat.csv",
        HEADER
        + "2025,1,1,0,user,XA,One,1.23e+02\n2025,1,1,0,user,XA,Two,-1\n"
        + "2025,1,1,0,user,NA,One,100\n2025,01,01,05,User,na,One ,23.0\n"
        + "2025,1,1,0,user,NA,Unknown,123\n2025,1,1,0,spider,NA,One,999\n"
        + "2025,1,1,0,user,--,Unknown,5\n",
    )
    project.write(
        "pageviews/year=2025/month=01/day=01/rows.tsv.gz",
        "City\tCountry Code\n" + "One\tXB\n" + "Two\tXB\n" * 2 + "\\N\tXB\n" * 3,
    )
    write_parquet(
        project.data / HOUR.format(1) / "it's [0].parquet",
        "select 'XC' as Country_Code, 'City ' || n as city, n as view_count from range(1, 4) t(n)",
    )
    write_parquet(
        project.data / "pageviews/other.parquet",
        "select '2025' as year, 1.0 as month, 1 as day, 1 as hour, 'XC' as country_code,"
        " 'City ' || n as city, n::double as view_count from range(4, 6) t(n)",
    )
    assert "read as zero in 1 of the new pageview files, such as flat.csv" in build(project)
    found = project.query(
        "select country_code, view_count, entropy, row_entropy from marts.city_entropy order by 1"
    )
    assert found == [
        pytest.approx(row, abs=1e-12)
        for row in [
            ("NA", 246, 1, 0.9182958340544896),
            ("XA", 123, 0, 1),
            ("XB", 6, 1.459147917027245, 1.459147917027245),
            ("XC", 15, 2.1492553971685, 2.321928094887362),
        ]
    ]


def test_files_that_move_repeat_or_are_rewritten_count_once(project):
    def part(day, name):
        return f"{HOUR.format(day)}/{name}.csv"

    ten, other_ten = [1, 1, 2, 2, 4], [4, 2, 2, 1, 1, 0]
    for day in range(1, 11):
        project.write(part(day, "a"), rows(ten))
    for day in (4, 5, 6, 10):
        project.write(part(day, "b"), rows(other_ten))
    project.write(part(1, "a (1)"), rows(ten))
    project.write(part(11, "a"), rows([1, 1, 1, 0, 2]))
    project.dbt(*STAGING)
    first = {1: 10, 2: 10, 3: 10, 4: 20, 5: 20, 6: 20, 7: 10, 8: 10, 9: 10, 10: 20, 11: 5}
    assert views(project) == first

    for day in (2, 4, 5, 6, 7, 8, 10, 11):
        (project.data / part(day, "a")).unlink()
    project.write(part(2, "a").replace("year", "archive/year"), rows(ten))
    project.write(part(3, "again"), rows(ten).replace(",", ";"))
    (project.data / part(4, "b")).unlink()
    project.write(part(4, "rewritten"), rows([5, 3, 4, 3, 6]))
    project.write(part(5, "b"), rows([4, 2, 2, 1, 2]))  # corrected beside a deleted part
    (project.data / part(6, "b")).rename(project.data / part(6, "renamed"))
    project.write(part(7, "other country"), rows(ten, "XB"))
    project.write(part(8, "late"), rows([1, 1]))
    project.write(part(9, "corrected"), rows([2, 2, 2, 2, 3]))
    project.write(part(11, "late"), rows([2, 1, 1, 1, 1]))  # as large as the deleted part
    log = build(project)
    second = first | {4: 21, 5: 21, 7: 20, 8: 12, 9: 11, 11: 11}
    assert views(project) == second
    assert "3 earlier ones, such as year=2025/month=1/day=4/hour=0/a.csv, and are counted in" in log
    assert "day=11/hour=0/a.csv, and are counted with them" in log

    (project.data / part(4, "rewritten")).unlink()  # the rewrite is taken back
    project.write(part(4, "a"), rows(ten))
    project.write(part(4, "b"), rows(other_ten))
    project.write(part(6, "renamed"), rows([4, 2, 2, 1, 5]))
    withdrawn = part(9, "corrected").removeprefix("pageviews/")
    project.dbt("run-operation", "withdraw", "--args", f"{{source: pageviews, file: {withdrawn}}}")
    build(project)
    assert views(project) == second | {4: 20, 6: 24, 9: 10}

    kept = table(project, "city_entropy")
    shutil.rmtree(project.data / "pageviews")
    build(project, "--empty")
    build(project, "--full-refresh")
    assert table(project, "city_entropy") == kept


def test_an_unclear_file_is_refused_with_the_commands_that_settle_it(project):
    def write(name, day, counts, country="XA"):
        return project.write(f"{HOUR.format(day)}/{name}.csv", rows(counts, country))

    def refusal():
        return project.dbt(*STAGING, ok=False).log

    usual = [50, 20, 10, 10, 10]
    for day in range(1, 5):
        write("a", day, usual)
    write("b", 4, [50, 20, 10, 10, 11])  # with its correction, in one build
    assert "day=4/hour=0/b.csv covers what year=2025/month=1/day=4/hour=0/a.csv did" in refusal()
    (project.data / HOUR.format(4) / "a.csv").unlink()
    old = write("a", 30, usual)
    project.dbt(*STAGING)
    assert views(project)[4] == 101

    write("b", 30, [50, 20, 10, 10, 15])  # no day near it shows the usual level
    assert "dbt build --vars '{overlapping_files: replace}'" in refusal()
    project.dbt(*STAGING, vars={"overlapping_files": "replace"})
    old.rename(old.with_name("archived.csv"))
    project.dbt(*STAGING)
    assert views(project)[30] == 105


def test_a_correction_is_never_taken_for_a_part_by_the_usual_level_alone(project):
    def write(name, day, counts):
        return project.write(f"{HOUR.format(day)}/{name}.csv", rows(counts))

    def stage(**options):
        return project.dbt("run", "--select", "+stg_pageviews__file_hours", **options).log

    half, corrected = [25, 10, 5, 5, 5], [26, 10, 5, 5, 4]
    write("a", 20, half)
    mistake = write("b", 20, corrected)  # in one build, with no day near it
    assert "day=20/hour=0/b.csv covers what" in stage(ok=False)

    mistake.unlink()
    for day in (1, 2, 3):
        write("a", day, [2 * count for count in half])
    write("a", 4, half)
    write("part-00000", 5, half)
    write("part-00000", 30, half)
    write("part-00001", 30, corrected)
    stage()
    write("b", 4, [10, 20, 10, 5, 5])
    write("part-00001", 5, corrected)
    assert "day=4/hour=0/b.csv covers what" in stage(ok=False)

    stage(vars={"overlapping_files": "replace"})
    counted = "select day(day), sum(view_count) from staging.stg_pageviews__file_hours"
    found = dict(project.query(f"{counted} where is_counted and day(day) > 3 group by 1"))
    assert found == {4: 50, 5: 100, 20: 50, 30: 100}


def test_parquet_needs_no_extension_and_a_folder_needs_a_readable_file(project):
    project.write(f"{HOUR.format(1)}/pageviews.xlsx", "PK")
    assert "pageviews/ has no file that can be read" in project.dbt(*STAGING, ok=False).log
    write_parquet(
        project.data / HOUR.format(1) / "000000_0", "select 'XA' as country_code, 'One' as city"
    )
    assert "pageviews.xlsx looks like data and was not read" in project.dbt(*STAGING).log
    assert views(project) == {1: 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "2025,2,30,0,user,XA,One,1\n", "no valid year, month and day"),
        (HEADER + "2025,1,1,24,user,XA,One,1\n", "an hour that is not a whole number"),
        (HEADER + "2025,1,1,0,user,XA,One,9\n2025,1,1,0,user,XA,One,1.6\n", "a view_count"),
        ("year,month,day,country_code\n2025,1,1,XA\n", "no header with the columns city"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(project, content, cause):
    project.write("pageviews/bad.csv", content)
    log = project.dbt("run", "--select", "+stg_pageviews__city_hours", ok=False).log
    assert "pageviews/bad.csv has" in log
    assert cause in log
