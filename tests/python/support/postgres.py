"""A private PostgreSQL server on a free loopback port, for tests and benchmarks.

With POSTGRES_BIN set to a folder of its programs, the server is that one.
"""

import copy
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
from psycopg.rows import dict_row
from psycopg.sql import quote

DEBIAN = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
SEARCH_PATH = os.environ.get("POSTGRES_BIN") or os.pathsep.join([*DEBIAN, os.environ["PATH"]])
FAST = ["fsync=off", "full_page_writes=off", "autovacuum=off", "shared_buffers=32MB"]
SESSION = (
    "-c datestyle=ISO -c timezone=UTC -c standard_conforming_strings=on"
    " -c idle_session_timeout=0 -c default_transaction_read_only=off"
)
# The server refuses to run as root.
OWNER = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
AS_OWNER = {"user": OWNER.pw_uid, "group": OWNER.pw_gid, "extra_groups": []} if OWNER else {}


def _program(name):
    path = shutil.which(name, path=SEARCH_PATH)
    if not path:
        raise RuntimeError(f"{name} is not installed. Run scripts/install-postgresql.")
    return path


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """Use it in a `with` block. `settings` are like "work_mem=1GB". Its superuser is root.

    With `durable=True` the server keeps its default durability; otherwise it skips syncing.
    With `follows`, it is a standby of that server.
    """

    def __init__(self, *settings, durable=False, follows=None, certificate=None):
        self.settings = [*([] if durable else FAST), *settings]
        self._follows, self._certificate = follows, certificate
        self._numbers = itertools.count(1)
        self._process = None

    def __enter__(self):
        # Not pytest's folder: a socket's path must be short, and open to the server's user.
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self.socket, self._data = self.folder, self.folder / "data"
        self.port = _free_port()
        try:
            self._install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _install(self):
        if self._certificate:
            for kind, path in {
                "cert": self._certificate,
                "key": self._certificate.with_suffix(".key"),
            }.items():
                self.settings.append(f"ssl_{kind}_file={shutil.copy(path, self.folder)}")
            self.settings.append("ssl=on")
        for path in (self.folder, *self.folder.iterdir()) if OWNER else ():
            os.chown(path, OWNER.pw_uid, OWNER.pw_gid)
        command = [_program("initdb"), "--auth=trust", "--encoding=UTF8", "--no-locale"]
        if self._follows:
            command = [_program("pg_basebackup"), "--write-recovery-conf", "--checkpoint=fast"]
            command += ["--host=127.0.0.1", f"--port={self._follows.port}"]
        command += ["--no-sync", "--username=root", f"--pgdata={self._data}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_server)
        rules = self._data / "pg_hba.conf"
        rules.write_text(
            "local all all scram-sha-256\nhost all guarded all scram-sha-256\n"
            "hostnossl all secure all reject\n" + rules.read_text()
        )

    @property
    def _as_server(self):
        return {"cwd": self.folder, "env": {"HOME": str(self.folder)}, **AS_OWNER}

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        log = self.folder / "log"
        place = [
            "listen_addresses=127.0.0.1",
            f"port={self.port}",
            f"unix_socket_directories={self.socket}",
        ]
        with log.open("a") as output:
            self._process = subprocess.Popen(
                [
                    _program("postgres"),
                    "-D",
                    self._data,
                    *(f"--{s}" for s in place + self.settings),
                ],
                stdout=output,
                stderr=output,
                **self._as_server,
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(psycopg.OperationalError):
                return self.connect().close()
            time.sleep(0.05)
        raise RuntimeError(f"The server did not start:\n{log.read_text()}")

    def kill(self):
        """End the server as a crash would. `start` brings it back on the same port."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    def signal(self, number):
        """Send it to the server and to the process of each of its connections."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        for process in (self.pid, *map(int, children)):
            with suppress(ProcessLookupError):
                os.kill(process, number)

    @contextmanager
    def setting(self, name, value):
        """Change a setting of the running server. Gives a function that changes it back early."""

        def change(to):
            loaded = self.query("select pg_conf_load_time()")
            self.query(f"alter system set {name} = {quote(to)}")
            self.query("select pg_reload_conf()")
            while self.query("select pg_conf_load_time()") == loaded:
                time.sleep(0.02)

        [(usual,)] = self.query(f"show {name}")
        change(value)
        try:
            yield lambda: change(usual)
        finally:
            change(usual)

    def connect(self, database="postgres", **options):
        return psycopg.connect(
            host="127.0.0.1",
            port=self.port,
            user="root",
            dbname=database,
            autocommit=True,
            sslmode="disable",
            client_encoding="UTF8",
            **{"options": SESSION, **options},
        )

    def query(self, sql, parameters=None):
        return Database(self, "postgres").query(sql, parameters)

    def new_database(self, name=None):
        name = name or f"db{next(self._numbers)}"
        self.query(f'create database "{name}" strategy file_copy')
        return Database(self, name)


@dataclass(frozen=True)
class Database:
    server: Server
    name: str

    @property
    def url(self):
        return f"postgresql://root@127.0.0.1:{self.server.port}/{self.name}"

    def connect(self, **options):
        return self.server.connect(self.name, **options)

    def query(self, sql, parameters=None, **options):
        """Run SQL on a connection of its own, and give its rows as a list of tuples."""
        with self.connect(**options) as connection:
            cursor = connection.execute(sql, parameters)
            return cursor.fetchall() if cursor.description else []

    def records(self, sql, parameters=None):
        """Like query, with each row as a dict."""
        return self.query(sql, parameters, row_factory=dict_row)


@contextmanager
def pgbouncer(database, *settings):
    """A private PgBouncer before the database. `settings` are like "pool_mode = session"."""
    program = shutil.which("pgbouncer", path=f"/usr/sbin{os.pathsep}{os.environ['PATH']}")
    if not program:
        raise RuntimeError("pgbouncer is not installed. Run scripts/install-postgresql.")
    server, pool = database.server, copy.copy(database.server)
    pool.port = _free_port()
    file = server.folder / f"pgbouncer-{pool.port}.ini"
    lines = [
        *("[databases]", f"{database.name} = host=127.0.0.1 port={server.port} user=root"),
        *("[pgbouncer]", "listen_addr = 127.0.0.1", f"listen_port = {pool.port}"),
        *("unix_socket_dir =", "auth_type = any", *settings),
    ]
    file.write_text("\n".join(lines))
    with subprocess.Popen([program, "--quiet", file], **AS_OWNER) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", pool.port)):
                    break
                time.sleep(0.02)
            yield Database(pool, database.name)
        finally:
            process.kill()
