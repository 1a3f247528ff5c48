"""Nothing that may be data is passed over in silence."""

import pytest

from tideline.files import list_files

SOURCES = ("ip_feed", "page_summaries", "pageviews", "telemetry")
FILES = ("run", "--quiet", "--select", *(f"stg_{source}__files" for source in SOURCES))


@pytest.mark.parametrize(
    ("name", "may_be_data"),
    {
        "c.gz": True,
        "000000_0": True,
        "feed.json.1": True,
        "20230625.txt": True,
        "pages.xlsx": True,
        "feed.json.gz.sha256": False,
        "SHA256SUMS": False,
        "feed.json.gz.part": False,
        "README.txt": False,
        "download.log": False,
    }.items(),
)
def test_what_may_be_data(tmp_path, name, may_be_data):
    (tmp_path / name).write_text("x")
    assert [file["may_be_data"] for file in list_files(tmp_path)] == [may_be_data]


def test_an_unread_file_is_named_under_quiet_and_a_dead_link_is_an_error(project):
    for source in SOURCES:
        project.write(f"{source}/20230625/a.{'csv' if 'page' in source else 'json'}.gz", "{}")
        project.write(f"{source}/20230625/a.md5", "0")
        project.write(f"{source}/20230625/c.gz", "{}")
    warned = [line.split()[1] for line in project.dbt(*FILES).log.splitlines() if "WARNING" in line]
    assert sorted(warned) == [f"{source}/20230625/c.gz" for source in SOURCES]

    links = ["ip_feed/20230625/b.json", "page_summaries/2024", "pageviews/b.bin", "telemetry"]
    (project.data / "telemetry").rename(project.data / "moved")
    for link in links:
        (project.data / link).symlink_to("unmounted")
    log = project.dbt(*FILES, ok=False).log
    assert [link for link in links if link not in log] == []
    assert log.count("is a link to unmounted, which leads nowhere") >= len(links)
