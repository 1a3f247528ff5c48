"""Runs the real dbt command on a data folder and a state folder of the test's own."""

import gzip
import json
import multiprocessing
import os
import shutil
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb

from tideline.delivery.compare import spot_check

ROOT = Path(__file__).parents[3]

# Each run is a process of its own, forked from one that has already paid for dbt's start-up.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["pytest", "support.warm"])


def _run_dbt(arguments, folder, environment, log, slice_rows):
    from dbt.cli.main import cli

    spot_check.SLICE_ROWS = slice_rows
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with Path(log).open("w") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    cli(arguments)


@dataclass
class Run:
    """A dbt process. `wait` fills in its exit code."""

    process: multiprocessing.Process
    log_file: Path
    code: int | None = None

    @property
    def log(self):
        return self.log_file.read_text() if self.log_file.exists() else ""

    def wait(self, seconds=900):
        self.process.join(seconds)
        if self.process.is_alive():
            self.process.kill()
            raise TimeoutError(self.log)
        self.code = self.process.exitcode
        return self


class Project:
    def __init__(self, folder, parse_cache, project_dir=ROOT, keeps_artifacts=False):
        """dbt's log and JSON artifacts take a fifth of a small run, and few tests read them."""
        self.keeps_artifacts = keeps_artifacts
        self.folder = folder
        self.project_dir = project_dir
        self.data = folder / "data"
        self.state = folder / "state"
        self.data.mkdir(parents=True, exist_ok=True)
        self.env = {}
        # A table with more rows than this is delivered by its hashes.
        self.slice_rows = spot_check.SLICE_ROWS
        self._parse_cache = parse_cache
        self._run_count = 0

    def write(self, name, content):
        """Write a data file from bytes, text or a list of JSON records; gzip it if so named."""
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        if isinstance(content, str):
            content = content.encode()
            if name.lower().endswith(".gz"):
                content = gzip.compress(content)
        path = self.data / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def start(self, *arguments, vars=None, env=None):
        """Start dbt without waiting for it, for tests that interrupt or overlap runs."""
        self._run_count += 1
        log = self.folder / f"dbt-{self._run_count}.log"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")}
        environment = {
            **inherited,
            "DBT_PROJECT_DIR": str(self.project_dir),
            "DBT_PROFILES_DIR": str(ROOT / "profiles"),
            "DBT_TARGET_PATH": str(self.folder / "target"),
            "DBT_LOG_PATH": str(self.folder / "logs"),
            "DBT_USE_COLORS": "false",
            "DBT_WRITE_JSON": str(self.keeps_artifacts),
            "DBT_LOG_LEVEL_FILE": "debug" if self.keeps_artifacts else "none",
            **self.env,
            **(env or {}),
        }
        parsed = self._parse_cache.get(self._parse_key(vars))
        if parsed and parsed.exists():
            self._parse_file.parent.mkdir(exist_ok=True)
            self._parse_file.write_bytes(parsed.read_bytes())
        command = [*arguments, *(["--vars", json.dumps(vars)] if vars else [])]
        process = FORKS.Process(
            target=_run_dbt, args=(command, self.folder, environment, log, self.slice_rows)
        )
        process.start()
        return Run(process, log)

    def dbt(self, *arguments, vars=None, env=None, ok=True):
        """Run dbt and check that it succeeded (or, with ok=False, that it failed)."""
        run = self.start(*arguments, vars=vars, env=env).wait()
        assert (run.code == 0) == ok, run.log
        if self._parse_file.exists():
            kept = self.folder / f"parsed-{self._run_count}.msgpack"
            self._parse_cache[self._parse_key(vars)] = shutil.copyfile(self._parse_file, kept)
        return run

    def files_with(self, *secrets):
        """The logs, dbt's artifacts and the warehouse all lie in the project's folder."""
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        assert {"dbt.log", "manifest.json"} <= {path.name for path in files}
        return [path for path in files for one in secrets if one.encode() in path.read_bytes()]

    def query(self, sql, parameters=None):
        with duckdb.connect(self.state / "warehouse.duckdb", read_only=True) as warehouse:
            return warehouse.execute(sql, parameters).fetchall()

    def execute(self, sql):
        with duckdb.connect(self.state / "warehouse.duckdb") as warehouse:
            warehouse.execute(sql)

    def records(self, sql, parameters=None):
        """Like query, with each row as a dict."""
        with duckdb.connect(self.state / "warehouse.duckdb", read_only=True) as warehouse:
            rows = warehouse.execute(sql, parameters).fetchall()
            names = [column[0] for column in warehouse.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    @property
    def _parse_file(self):
        return self.folder / "target" / "partial_parse.msgpack"

    def _parse_key(self, vars):
        # dbt parses everything again when the vars differ, so one parse is kept for each set.
        return self.project_dir, self.env.get("DBT_TARGET"), json.dumps(vars, sort_keys=True)
