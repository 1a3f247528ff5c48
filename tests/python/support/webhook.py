"""A JSON webhook on loopback, as `TIDELINE_NOTIFY` can name one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

SECRET = "hook-s3cret"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        notice = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.request_count += 1
        is_taken = self.server.is_up and self.server.takes(notice)
        if is_taken:
            self.server.notices.append(notice)
        self.send_response(200 if is_taken else 500)
        self.end_headers()

    def log_message(self, *_):
        pass


class Webhook(HTTPServer):
    """Use it in a `with` block."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://127.0.0.1:{self.server_port}/{SECRET}"
        self.is_up = True
        self.takes = lambda notice: True
        self.request_count = 0
        self.notices = []
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def take(self):
        """The messages that have come since the last call."""
        notices, self.notices = self.notices, []
        return [notice["message"] for notice in notices]
