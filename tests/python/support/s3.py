"""moto's S3 server on loopback, which notes what is downloaded and can be made to misbehave."""

import logging
import os
import threading
import uuid

import pytest

KEY_ID, SECRET = "AKIAFAKE0TEST0KEY0ID", "fake/Secret+0f+the+tests"


class Server:
    def __init__(self):
        from moto.core import DEFAULT_ACCOUNT_ID
        from moto.s3.models import s3_backends
        from moto.server import create_backend_app
        from werkzeug.serving import make_server
        from werkzeug.wrappers import Request

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.backend = s3_backends[DEFAULT_ACCOUNT_ID]["aws"]
        self.buckets = {}
        self._moto = create_backend_app("s3")
        self._http = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        self.endpoint = f"http://127.0.0.1:{self._http.port}"
        threading.Thread(target=self._http.serve_forever, daemon=True).start()

    def new_bucket(self):
        name = f"dumps-{uuid.uuid4().hex[:8]}"
        self.backend.create_bucket(name, "us-east-1")
        self.buckets[name] = Bucket(self, name)
        return self.buckets[name]

    def stop(self):
        self._http.shutdown()

    def _answer(self, request):
        from werkzeug.wrappers import Response

        name, _, key = request.path[1:].partition("/")
        response = Response.from_app(self._moto, request.environ, buffered=True)
        if bucket := self.buckets.get(name):
            if key and request.method == "GET":
                (bucket.peeks if request.range else bucket.downloads).append(key)
            bucket.tamper(request, response)
        return response


class Bucket:
    """`downloads` and `peeks` are the keys that were read whole and in part.

    Set `tamper` to a function that changes a response before it is sent.
    """

    def __init__(self, server, name):
        self._server = server
        self.name = name
        self.url = f"s3://{name}"
        self.downloads, self.peeks = [], []
        self.tamper = lambda request, response: None
        # Everything is explicit, so that nothing looks for a store or for credentials elsewhere.
        self.env = {
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_ENDPOINT_URL": server.endpoint,
            "AWS_ENDPOINT_URL_S3": server.endpoint,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_MAX_ATTEMPTS": "1",
            "no_proxy": "127.0.0.1",
        }

    def write(self, key, content):
        content = content.encode() if isinstance(content, str) else content
        self._server.backend.put_object(self.name, key, content)

    def upload(self, folder):
        """Write every file below the folder, and return their keys."""
        files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
        for key, path in files.items():
            self.write(key, path.read_bytes())
        return sorted(files)

    def delete(self, key):
        self._server.backend.delete_object(self.name, key)

    def signed_url(self, key):
        import boto3

        client = boto3.Session(KEY_ID, SECRET).client("s3", endpoint_url=self._server.endpoint)
        return client.generate_presigned_url("get_object", {"Bucket": self.name, "Key": key})


@pytest.fixture(scope="session")
def s3_server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """A fresh bucket. This process, and those that it starts, are set up to reach it."""
    from s3fs import S3FileSystem

    S3FileSystem.clear_instance_cache()  # One that is kept has read the variables already.
    bucket = s3_server.new_bucket()
    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    for name, value in bucket.env.items():
        monkeypatch.setenv(name, value)
    return bucket
