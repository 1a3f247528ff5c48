"""A private MariaDB server on a free loopback port, for tests and benchmarks.

With MYSQLD set to the path of a mysqld, the server is that MySQL instead.
"""

import getpass
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pymysql

SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/local/sbin"])
MYSQLD = os.environ.get("MYSQLD")
SMALL = ["--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0"]
SMALL += ["--loose-innodb-log-file-size=16M", "--innodb-file-per-table=0"]
FAST = [*SMALL, "--sync-binlog=0" if MYSQLD else "--debug-no-sync"]


def _program(name):
    path = shutil.which(name, path=SEARCH_PATH)
    if not path:
        raise RuntimeError(f"{name} is not installed. Run scripts/install-mariadb.")
    return path


class Server:
    """Use it in a `with` block. `options` go to mariadbd, such as "--log-bin".

    With `durable=True` the server keeps its default durability; otherwise it skips syncing.
    """

    def __init__(self, *options, durable=False):
        self.options = [*([] if durable else FAST), *(["--mysqlx=off"] if MYSQLD else []), *options]
        self._numbers = itertools.count(1)
        self._process = None

    def __enter__(self):
        # Not pytest's folder: a socket's path must be short.
        self.folder = Path(tempfile.mkdtemp(prefix="mariadb-"))
        self.socket = self.folder / "socket"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._common = ["--no-defaults", f"--datadir={self.folder / 'data'}"]
        self._common += [f"--tmpdir={self.folder}", "--skip-name-resolve"]
        try:
            subprocess.run(self._installation(), check=True, capture_output=True)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _installation(self):
        if not MYSQLD:
            options = ["--skip-test-db", "--auth-root-authentication-method=normal"]
            return [_program("mariadb-install-db"), *self._common, *SMALL, *options]
        setup = self.folder / "setup.sql"
        setup.write_text("rename user root@localhost to root@'%';\n")
        return [MYSQLD, *self._common, *SMALL, "--initialize-insecure", f"--init-file={setup}"]

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                [
                    MYSQLD or _program("mariadbd"),
                    *self._common,
                    f"--user={getpass.getuser()}",
                    "--bind-address=127.0.0.1",
                    f"--port={self.port}",
                    f"--socket={self.socket}",
                    *self.options,
                ],
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            if self.socket.exists():
                try:
                    return self.connect().close()
                except pymysql.OperationalError:
                    pass
            time.sleep(0.05)
        raise RuntimeError(f"The server did not start:\n{log.read_text()}")

    def kill(self):
        """End the server as a crash would. `start` brings it back on the same port."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def signal(self, number):
        self._process.send_signal(number)

    @contextmanager
    def setting(self, name, value):
        """Change a global variable of the running server."""
        self.query(f"set global {name} = {value}")
        try:
            yield
        finally:
            self.query(f"set global {name} = default")

    def connect(self, database=None, **options):
        return pymysql.connect(
            host="127.0.0.1",
            port=self.port,
            user="root",
            database=database,
            autocommit=True,
            ssl_disabled=True,
            init_command="set autocommit = 1, sql_mode = 'STRICT_TRANS_TABLES'",
            **options,
        )

    def query(self, sql, parameters=None):
        return Database(self, None).query(sql, parameters)

    def new_database(self, name=None):
        name = name or f"db{next(self._numbers)}"
        self.query(f"create database `{name}`")
        return Database(self, name)


@dataclass(frozen=True)
class Database:
    server: Server
    name: str | None

    @property
    def url(self):
        return f"mysql://root@127.0.0.1:{self.server.port}/{self.name}"

    def connect(self, **options):
        return self.server.connect(self.name, **options)

    def query(self, sql, parameters=None):
        """Run one statement on a connection of its own, and give its rows as a list of tuples."""
        with self.connect() as connection, connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())

    def records(self, sql, parameters=None):
        """Like query, with each row as a dict."""
        with self.connect() as connection, connection.cursor(pymysql.cursors.DictCursor) as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())
