"""A download over HTTP is whole, or an error."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.delivery import SqliteFile, sync

ROWS = ("id,v\n" + "".join(f"{n},{n * n}\n" for n in range(3000))).encode()
PACKED, GZIP = gzip.compress(ROWS), {"Content-Encoding": "gzip"}
ANSWERS = {
    "/whole.csv": (200, GZIP, PACKED, None),
    "/whole.csv.gz": (200, GZIP, PACKED, None),
    "/cut.csv": (200, GZIP, PACKED[:-900], "ends in the middle of the compressed stream"),
    "/short.csv": (200, {"Content-Length": len(ROWS)}, ROWS[:-900], "cut short"),
    "/part.csv": (206, {}, ROWS[:900], "status 206"),
    "/absent.csv": (404, {}, b"", "does not exist"),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body, _ = ANSWERS[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ANSWERS)
def test_an_answer_gives_all_its_rows_or_none(site, path, tmp_path, monkeypatch):
    monkeypatch.setenv("TIDELINE_STATE", str(tmp_path / "state"))
    target, cause = SqliteFile(tmp_path / "serving.sqlite"), ANSWERS[path][-1]
    target.query("create table t (id integer primary key, v integer)")
    said = sync(site + path, f"{target.url}?table=t", code=1 if cause else 0)
    assert (cause or "3,000 inserted") in said
    assert target.query("select count(*) from t") == [(0 if cause else 3000,)]
