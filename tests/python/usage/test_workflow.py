"""Runs the shell steps of examples/daily.yml against a local feed server and MariaDB."""

import gzip
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml
from support.project import ROOT

JOB = yaml.safe_load((ROOT / "examples/daily.yml").read_text())["jobs"]["deliver"]
STEPS = {step["name"]: step for step in JOB["steps"] if "run" in step}
DUMP = gzip.compress(b'{"ip": "192.0.2.1", "risks": ["TUNNEL"]}\n{"ip": "192.0.2.2"}\n')


class Storage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(403 if "Token" in self.headers else 200)
        self.end_headers()
        self.wfile.write(DUMP)


class Feed(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith(("/to/", "/loop/")):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/to/"))
            self.end_headers()
            return
        is_today = self.path.endswith(f"/{datetime.now(UTC):%Y%m%d}/feed.json.gz")
        self.send_response(200 if is_today and self.headers["Token"] == "s3cret $x" else 403)
        self.send_header("Content-Length", str(len(DUMP)))
        self.end_headers()
        self.wfile.write(DUMP[:20] if self.path.startswith("/cut/") else DUMP)


@contextmanager
def served(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def feed_url():
    with served(Feed) as url:
        yield url


@pytest.fixture
def runner(tmp_path, feed_url):
    """Runs a step in a checkout of its own, and gives its exit code and output."""
    for path in ROOT.iterdir():
        if path.name not in ("data", "state", "target", "logs"):
            (tmp_path / path.name).symlink_to(path)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
    job = JOB["env"] | {"TIDELINE_STATE": "state", "TIDELINE_SPREAD": "0"}

    def run(name, **settings):
        given = {"FEED_URL": feed_url, "FEED_TOKEN": "s3cret $x", **settings}
        own = {variable: given.get(variable, "") for variable in STEPS[name].get("env", {})}
        # `make serving` would otherwise write in the real checkout's serving/.
        own["DBT_TARGET_PATH"] = own["DBT_LOG_PATH"] = str(
            tmp_path / ("serving-target" if "make" in STEPS[name]["run"] else "target")
        )
        done = subprocess.run(
            ["bash", "-e", "-c", STEPS[name]["run"]],
            cwd=tmp_path,
            env=inherited | job | own | {"GITHUB_STEP_SUMMARY": "summary.md"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.returncode, done.stdout

    return run


def test_the_job_delivers_and_writes_nothing_again_when_its_state_is_lost(
    runner, mariadb, tmp_path
):
    def run(*names):
        for name in names:
            code, output = runner(name, TIDELINE_SERVING_URL=mariadb.url)
            assert code == 0, output

    # The tests run in the environment that "Install" makes.
    run(*(name for name in STEPS if name != "Install"))
    assert mariadb.query("select ip from ip_records join ip_risks using (risks_id)") == [
        ("192.0.2.1",)
    ]
    assert f"| {datetime.now(UTC):%Y-%m-%d} |       2 |" in (tmp_path / "summary.md").read_text()

    shutil.rmtree(tmp_path / "state")
    mariadb.query("create table writes (ip text)")
    for event in ("insert", "update", "delete"):
        mariadb.query(
            f"create trigger on_{event} after {event} on ip_records"
            " for each row insert into writes values ('one')"
        )
    run("Build, test and deliver")
    assert mariadb.query("select count(*) from writes") == [(0,)]


@pytest.mark.parametrize("fault", ["cut", "loop"])
def test_a_failed_download_never_gets_its_final_name(runner, feed_url, tmp_path, fault):
    assert runner("Download today's dump", FEED_URL=f"{feed_url}/{fault}")[0] != 0
    assert [path.name for path in tmp_path.glob("data/*/*/*")] == ["feed.json.gz.part"]


@pytest.mark.parametrize("stays", [True, False])
def test_the_token_follows_a_redirect_only_within_the_feed(runner, feed_url, tmp_path, stays):
    with served(Storage) as storage:
        moved = f"{feed_url}/to/{feed_url if stays else storage}"
        assert runner("Download today's dump", FEED_URL=moved) == (0, "")
    assert [path.read_bytes() for path in tmp_path.glob("data/*/*/feed.json.gz")] == [DUMP]


def test_a_missing_secret_stops_the_build(runner):
    code, output = runner("Build, test and deliver")
    assert code != 0
    assert "Set this secret" in output
