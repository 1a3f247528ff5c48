"""Runs the shell steps of examples/daily.yml against a local feed server and MariaDB."""

import gzip
import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml
from support.mariadb import Server
from support.project import ROOT

JOB = yaml.safe_load((ROOT / "examples/daily.yml").read_text())["jobs"]["deliver"]
STEPS = {step["name"]: step for step in JOB["steps"] if "run" in step}
DUMP = gzip.compress(b'{"ip": "192.0.2.1", "risks": ["TUNNEL"]}\n{"ip": "192.0.2.2"}\n')


IPV6_DUMP = gzip.compress(b'{"network": "2001:db8::/56"}\n')
DOWNLOAD = "Download the latest dump"
DAY = f"{datetime.now(UTC) - timedelta(1):%Y%m%d}"


class Storage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(403 if "Token" in self.headers else 200)

    def answer(self, status):
        """Every feed has the dump of `DAY`, although the one named `ahead` has a newer one."""
        is_ipv6 = "-ipv6/" in self.path
        content = IPV6_DUMP if is_ipv6 else DUMP
        if self.path.endswith("/latest"):
            day = f"{datetime.now(UTC):%Y%m%d}" if "/ahead/" in self.path else DAY
            content = json.dumps({"json": {"date": day}}).encode()
        elif not self.path.endswith(f"/{DAY}/feed.json.gz"):
            status = 404
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(
            content[:20] if is_ipv6 and "/cut" in self.path and "gz" in self.path else content
        )


class Feed(Storage):
    def do_GET(self):
        if self.path.startswith(("/to/", "/loop")):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/to/"))
            self.end_headers()
        else:
            self.answer(200 if self.headers["Token"] == "s3cret $x" else 403)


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
        own["DBT_USE_COLORS"] = "false"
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


@pytest.fixture
def guarded(tmp_path_factory):
    """A database that takes only TLS, with a user who has the rights of a delivery and no more."""
    folder = tmp_path_factory.mktemp("tls")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=server -out ca.pem"
    request += " -keyout key.pem -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    with Server(f"--ssl-cert={folder}/ca.pem", f"--ssl-key={folder}/key.pem") as server:
        database = server.new_database()
        server.query("create user daily@'127.0.0.1' require ssl")
        rights = "select, insert, update, delete, create"
        server.query(f"grant {rights} on {database.name}.* to daily@'127.0.0.1'")
        yield database, (folder / "ca.pem").read_text()


@pytest.mark.slow
def test_the_job_delivers_and_writes_nothing_again_when_its_state_is_lost(
    runner, guarded, feed_url, tmp_path
):
    mariadb, authority = guarded
    settings = {
        "TIDELINE_SERVING_URL": mariadb.url.replace("root", "daily") + "?ssl_ca=serving-ca.pem",
        "SERVING_CA": authority,
        "FEED_URL": f"{feed_url}/ahead",
        "FEED_URL_IPV6": f"{feed_url}/feed-ipv6",
    }

    def run(*names):
        outputs = [runner(name, **settings) for name in names]
        assert [output for code, output in outputs if code] == []
        return "".join(output for _, output in outputs)

    # The tests run in the environment that "Install" makes.
    assert "PASS assert_every_set_exists" in run(*(name for name in STEPS if name != "Install"))
    assert mariadb.query("select ip from ip_records join ip_risks using (risks_id)") == [
        ("192.0.2.1",)
    ]
    assert f"-{DAY[6:]} |       3 |" in (tmp_path / "summary.md").read_text()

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
def test_no_part_gets_its_final_name_unless_all_have_come(runner, feed_url, tmp_path, fault):
    assert runner(DOWNLOAD, FEED_URL_IPV6=f"{feed_url}/{fault}-ipv6")[0] != 0
    assert list(tmp_path.glob("data/*/*/*.gz")) == []


@pytest.mark.parametrize("stays", [True, False])
def test_the_token_follows_a_redirect_only_within_the_feed(runner, feed_url, tmp_path, stays):
    with served(Storage) as storage:
        moved = f"{feed_url}/to/{feed_url if stays else storage}"
        assert runner(DOWNLOAD, FEED_URL=moved) == (0, "")
    assert [path.read_bytes() for path in tmp_path.glob("data/*/*/feed.json.gz")] == [DUMP]


def test_a_missing_secret_stops_the_build(runner):
    code, output = runner("Build, test and deliver")
    assert code != 0
    assert "Set this secret" in output


def test_a_scheduled_run_that_finds_no_state_says_so(runner):
    code, output = runner("Check that the history was found", IS_LOST="true")
    assert code != 0
    assert "run this workflow by hand" in output
