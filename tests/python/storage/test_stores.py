"""Listing and downloading, against a real S3 server that sometimes misbehaves."""

import re
import stat
import traceback
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from support.s3 import KEY_ID, SECRET

from tideline.errors import TidelineError
from tideline.files import list_files
from tideline.storage import copies, downloaded, shown_url
from tideline.storage.copies import RemoteSource


@pytest.fixture
def state(bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("TIDELINE_DATA", bucket.url)
    monkeypatch.setenv("TIDELINE_STATE", str(tmp_path / "state"))
    return tmp_path / "state"


def listed(url, source="feed"):
    return {file["file_name"]: file for file in RemoteSource(url, source).listings()}


def fetched(url, *names):
    paths = [listed(url)[name]["path"] for name in names]
    copies.fetch(paths, say=print)
    return [Path(path).read_text() for path in paths]


def refuse(response, status, code):
    response.status_code = status
    response.data = f"<Error><Code>{code}</Code><Message>{KEY_ID} {SECRET}</Message></Error>"


def cut(response, pattern):
    response.data = re.sub(pattern, b"", response.data, count=1, flags=re.DOTALL)


def test_a_store_is_listed_as_the_same_files_in_a_folder_are(bucket, state, project, monkeypatch):
    names = ["a.json", "é [1]+%20#?.csv", "y=1/m=2/000000_0", "c.gz", "a.md5", "x" * 250 + ".tsv"]
    for name in [*names, "_SUCCESS", "_tmp/b.json", "y=1/.b.json", "../feed2/b.json"]:
        project.write(f"feed/{name}", b"PAR1" if name.endswith("_0") else name.encode())
    bucket.upload(project.data)
    bucket.write("feed/y=1/", "")

    def facts(files):
        columns = ("file_name", "folder", "byte_count", "may_be_data", "is_parquet")
        return sorted([file[column] for column in columns] for file in files)

    for url in (bucket.url, bucket.url + "/", f"file://{project.data}"):
        monkeypatch.setenv("TIDELINE_DATA", url)
        assert facts(listed(url).values()) == facts(list_files(project.data / "feed"))
        assert fetched(url, *names) == [*names[:2], "PAR1", *names[3:]]
    assert sorted(bucket.downloads) == sorted(f"feed/{name}" for name in names)
    assert bucket.peeks == ["feed/y=1/m=2/000000_0"]
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in state.rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_over_a_thousand_keys_are_listed_whole_or_not_at_all(bucket, state):
    for number in range(1005):
        bucket.write(f"feed/20230625/{number}.json", "{}")
    assert len(listed(bucket.url)) == 1005

    for is_second_page, fault in [
        (True, lambda response: refuse(response, 404, "NoSuchKey")),
        (True, lambda response: refuse(response, 403, "AccessDenied")),
        (True, lambda response: cut(response, rb"</Contents>.*")),
        (True, lambda response: cut(response, rb"<Contents>.*?</Contents>")),
        (False, lambda response: cut(response, rb"<NextCont.*</NextContinuationToken>")),
        (False, lambda response: response.set_data("<html><p>Sign in</p></html>")),
        (False, lambda response: response.set_data("")),
    ]:

        def tamper(request, response, is_second_page=is_second_page, fault=fault):
            if ("continuation-token" in request.args) == is_second_page:
                fault(response)

        bucket.tamper = tamper
        with pytest.raises(TidelineError, match=f"{bucket.url}/feed .* cannot be listed"):
            listed(bucket.url)


def test_a_missing_bucket_or_prefix_is_an_error_and_a_missing_source_is_empty(
    bucket, state, tmp_path
):
    assert listed(bucket.url) == listed(f"file://{tmp_path}") == {}
    bucket.write("daily/_keep", "")
    assert listed(f"{bucket.url}/daily") == {}
    for url in (f"{bucket.url}-typo", f"{bucket.url}/dail", f"file://{tmp_path}/typo"):
        with pytest.raises(TidelineError, match="does not exist"):
            listed(url)


def test_a_copy_is_the_listed_version_or_an_error_and_outdated_ones_go(bucket, state):
    bucket.write("feed/a.json", "one")
    fetched(bucket.url, "a.json")
    bucket.write("feed/a.json", "one")
    assert fetched(bucket.url, "a.json") == ["one"]
    assert len(bucket.downloads) == 1

    bucket.write("feed/a.json", "two")
    path = listed(bucket.url)["a.json"]["path"]
    for tamper, cause in [
        (lambda response: response.set_data("tw"), "2 of its 3 bytes"),
        (lambda response: refuse(response, 403, "AccessDenied"), "access was denied"),
        (lambda response: bucket.write("feed/a.json", "six"), "changed while"),
    ]:
        bucket.tamper = lambda request, response, tamper=tamper: (
            request.method == "GET" and request.path.endswith("json") and tamper(response)
        )
        with pytest.raises(TidelineError, match=f"feed/a.json cannot be downloaded: .*{cause}"):
            copies.fetch([path], say=print)
        assert list(Path(path).parent.iterdir()) == []
    with pytest.raises(TidelineError, match=r"a\.json has been changed or deleted"):
        copies.fetch([path], say=print)


def test_one_file_is_downloaded_and_removed(bucket):
    bucket.write("in/my prices.csv.gz", "1")
    for url in (f"{bucket.url}/in/my prices.csv.gz", bucket.signed_url("in/my prices.csv.gz")):
        with downloaded(url, sorted) as [(path, shown)]:
            assert (shown, path.read_text()) == (shown_url(url), "1")
            assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700
        assert not path.parent.exists()


@pytest.mark.parametrize(
    ("url", "shown"),
    {
        "s3://bucket/a@b/c.csv": "s3://bucket/a@b/c.csv",
        "s3://key:se/cr@et@bucket/a": "s3://bucket/a",
        "sftp://me@corp:secret@host:22/a": "sftp://host:22/a",
        "https://token@host/a.csv?sig=secret": "https://host/a.csv",
        "https://me:sec?ret@host/a.csv": "https://...",
        "https://host:8443/a.csv?by=me@corp&sig=secret": "https://...",
        "zip://*.csv::https://host/a.zip?sig=secret": "zip://*.csv::https://host/a.zip",
    }.items(),
)
def test_how_a_url_is_shown(url, shown):
    assert shown_url(url) == shown


def test_no_error_holds_a_secret(bucket, state):
    bucket.tamper = lambda request, response: refuse(response, 403, "InvalidAccessKeyId")
    signed = bucket.signed_url("a.csv")
    for url, cause in {
        f"{bucket.url}/a.csv": "access was denied",
        f"s3://{KEY_ID}:{SECRET}@{bucket.name}/a.csv": "takes no key",
        f"{bucket.url}/a.csv?secret={SECRET}": "takes no key",
        f"s4://{KEY_ID}:{SECRET}@{bucket.name}/a.csv": "no such kind of URL",
        signed: "status 403",
        signed.replace("://", f"://{KEY_ID}:Secret@"): "status 403",
    }.items():
        for attempt in (listed, lambda url: downloaded(url, sorted).__enter__()):
            with pytest.raises(TidelineError, match=cause) as raised:
                attempt(url)
            told = "".join(traceback.format_exception(raised.value.with_traceback(None)))
            assert [
                part for part in (KEY_ID, "Secret", urlsplit(signed).query) if part in told
            ] == []
