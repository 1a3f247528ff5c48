"""The plugin behind the macros `deliver`, `reason_to_hold` and `alert`, and database sources."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import SourceConfig, TargetConfig
from dbt.adapters.events.logging import AdapterLogger
from dbt.adapters.factory import get_adapter_by_type
from dbt_common.events.base_types import EventMsg
from dbt_common.events.event_manager_client import get_event_manager
from dbt_common.exceptions import DbtRuntimeError
from dbt_common.invocation import get_invocation_id

from tideline.alerts import log as alert_log
from tideline.delivery.compare.table_source import TableSource
from tideline.delivery.control import Control, OutOfTime
from tideline.delivery.databases import connect
from tideline.delivery.destination import VARIABLE, named_target, remember, serving_url
from tideline.delivery.report import history
from tideline.delivery.run import Delivery
from tideline.delivery.settings import Settings
from tideline.delivery.urls import Url, source_url
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError
from tideline.plugins import batches, deliveries, gate, lineage
from tideline.plugins.alerts import Announcer
from tideline.plugins.spread import Spreads
from tideline.warehouse import BRIEF_WAIT_SECONDS, Warehouse, when_free

logger = AdapterLogger("tideline")
_log = partial(logger.info, "{}")


@dataclass
class _Invocation:
    """What lasts for one dbt command. A process may run several."""

    id: str
    announcer: Announcer
    started: float = field(default_factory=time.monotonic)
    spreads: Spreads | None = None
    responses: dict[str, deliveries.Response] = field(default_factory=dict)


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._current: _Invocation | None = None
        self._opened: Warehouse | None = None
        self._held: duckdb.DuckDBPyConnection | None = None
        self._working: list[tuple[Control, duckdb.DuckDBPyConnection]] = []
        self._copied: set[tuple[str, str]] = set()
        self._copying = threading.Lock()
        self._noting = threading.RLock()
        self._thread = threading.local()

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        """Wait for the warehouse's lock, since dbt would fail at once, and with a traceback."""
        give_up_at, path = self._invocation().started + BRIEF_WAIT_SECONDS, Path(creds.path)
        if not path.is_file():
            return
        with _as_dbt_error():
            self._held = when_free(
                path,
                lambda: duckdb.connect(creds.path, config=config),
                lambda: time.monotonic() > give_up_at,
            )
        # dbt's connection takes this one's place, unless another plugin is yet to change `config`.
        if not all(one.module.startswith("tideline.") for one in creds.plugins or ()):
            self._held = None

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        self._held = None
        self._opened = Warehouse(conn)
        self._opened.make_private()
        history.create(conn)
        alert_log.create(conn)

    def configure_cursor(self, cursor: Any) -> None:
        self._invocation()
        self._warehouse.prepare(cursor)
        self._thread.cursor = cursor

    def modify_cursor(self, cursor: Any) -> Any:
        return _WatchedCursor(cursor, self.interrupt, self._warehouse.keep_log_private)

    def store(self, target_config: TargetConfig) -> None:
        """Answers the macros, which pass their call as `config`."""
        call, announcer = target_config.config, self._invocation().announcer
        with _as_dbt_error():
            if call["macro"] == "reason_to_hold":
                reason = gate.reason_to_hold(call["model_id"], call["nodes"])
                if reason is None:
                    with self._warehouse.cursor() as duck:
                        batches.require_whole(duck, call["model_id"], call["nodes"])
                call["answer"] = reason or "go"
            elif call["macro"] == "announce":
                call["answer"] = announcer.report(call, partial(_code_version, call))
            elif call["macro"] == "end_build":
                announcer.settle(call["nodes"])
            else:
                call["answer"] = self._deliver(call)

    def load(self, source_config: SourceConfig) -> Any:
        """Copy a source's table into the warehouse, once in an invocation."""
        theirs = self._thread.cursor
        parts = (source_config.database, source_config.schema, source_config.identifier)
        into = ".".join(identifier(part) for part in parts if part)
        with _as_dbt_error(), self._copying:
            if (get_invocation_id(), into) not in self._copied:
                with (
                    self._work(self._invocation().announcer.warn) as (control, duck),
                    connect(source_url(), control, read_only=True) as database,
                ):
                    copy = TableSource(duck, database, source_config.identifier, into)
                    database.reader.hold_snapshot([copy.table])
                    copy.download(control.check)
                    copy.parse()
                self._copied.add((get_invocation_id(), into))
        # dbt-duckdb replaces the table each time that a node names the source, which fails when
        # two do so at once. It gets a temporary table to replace instead.
        source_config.database, source_config.schema = None, "temp"
        source_config.identifier = "copied_already"
        source_config.meta["materialization"] = "temp table"
        return theirs.sql("select 1")

    def _deliver(self, call: Mapping[str, Any]) -> deliveries.Response | None:
        adapter = get_adapter_by_type(call["adapter"])  # type: ignore[no-untyped-call]
        if adapter.connections.get_thread_connection().transaction_open:
            raise TidelineError(
                "deliver() ran inside the model's transaction, where it would see the previous"
                " build's rows. Write the hook as"
                " {'sql': \"{{ deliver(…) }}\", 'transaction': false}."
            )
        run, model_id, target = self._invocation(), call["model_id"], call["target"]
        with (
            run.announcer.delivery(model_id, target) as report,
            self._work(report.warn) as (control, duck),
            ExitStack() as scratches,
        ):
            as_of = None
            if call["as_of"]:
                [(as_of,)] = duck.execute(
                    f"select as_of::timestamp from {call['as_of']}"
                ).fetchall()
                if as_of is None:
                    _log(
                        f"{call['parent']['table']}: as_of gave no date, so nothing was delivered."
                    )
                    return None
            request = deliveries.request(call, as_of, _code_version(call))
            url, settings = _destination(duck, target)

            during: AbstractContextManager[None] = nullcontext()
            if settings.spread and not settings.dry_run:
                with self._noting:
                    run.spreads = run.spreads or Spreads(
                        self._warehouse, run.announcer.settle, adapter.get_macro_resolver().macros
                    )
                run.spreads.wait_for_publishing(call, adapter.config.threads, control)
                # Spark's own session holds its catalogue, so there nothing would be gained.
                if self.creds and self._warehouse.can_be_lent:
                    request, scratch = scratches.enter_context(run.spreads.copied(duck, request))
                    self._thread.cursor.execute("select 1").fetchall()  # Ends its last query.
                    during = run.spreads.writing(model_id, duck, scratch, control)

            delivery = Delivery(duck, url, request, settings, control)
            outcome = deliveries.run_and_record(duck, delivery, run.id, target, during)
            report.end(delivery, outcome)
        response = run.responses.setdefault(model_id, deliveries.Response("", code="DELIVER"))
        response.add(delivery, target, outcome)
        return response

    @property
    def _warehouse(self) -> Warehouse:
        if self._opened is None:
            raise TidelineError("The warehouse is not open.")
        return self._opened

    def _invocation(self) -> _Invocation:
        """The command that is running. The first call begins to watch its events."""
        with self._noting:
            if self._current is None or self._current.id != get_invocation_id():
                announcer = Announcer(lambda: self._warehouse.cursor())
                self._current = _Invocation(get_invocation_id(), announcer)
                gate.watch()
                if self._on_event not in get_event_manager().callbacks:
                    get_event_manager().add_callback(self._on_event)
            return self._current

    def _on_event(self, event: EventMsg) -> None:
        if (run := self._current) is None or run.id != get_invocation_id():
            return
        run.announcer.on_event(event)
        if event.info.name == "LogBatchResult":
            with self._noting, self._warehouse.cursor() as duck:
                batches.note(duck, event.data)
        elif event.info.name == "NodeFinished" and run.spreads:
            run.spreads.lend_if_idle(_log)
        elif event.info.name == "CommandCompleted" and self._opened:
            self._opened.drop_empty_log()

    @contextmanager
    def _work(
        self, warn: Callable[[str], None]
    ) -> Iterator[tuple[Control, duckdb.DuckDBPyConnection]]:
        """A cursor of its own with the profile's settings, which Ctrl-C reaches."""
        deadline = Settings.from_environment(os.environ).deadline(self._invocation().started)
        control = Control(_log, warn, deadline)
        with self._warehouse.cursor() as duck:
            for name, value in ((self.creds and self.creds.settings) or {}).items():
                duck.execute(f"set {name} = {quoted(str(value))}")
            self._working.append((control, duck))
            try:
                yield control, duck
            finally:
                self._working.remove((control, duck))

    def interrupt(self) -> None:
        for control, duck in list(self._working):
            if not control.stop.is_set():
                control.stop.set()
                duck.interrupt()


class _WatchedCursor:
    """dbt cancels a run by interrupting its cursors; this passes that on."""

    def __init__(
        self, cursor: Any, relay: Callable[[], None], after_statement: Callable[[], None]
    ) -> None:
        self._cursor, self._relay, self._after_statement = cursor, relay, after_statement

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)

    def execute(self, *arguments: Any, **options: Any) -> Any:
        try:
            return self._cursor.execute(*arguments, **options)
        finally:
            self._after_statement()

    def interrupt(self) -> None:
        self._relay()
        self._cursor.interrupt()


def _destination(duck: duckdb.DuckDBPyConnection, target: str) -> tuple[Url, Settings]:
    settings = Settings.from_environment(os.environ)
    if target != VARIABLE:
        return named_target(target, settings)
    url = serving_url(history.has_delivered(duck))
    if not settings.dry_run:
        remember(url)
    return url, settings


@contextmanager
def _as_dbt_error() -> Iterator[None]:
    try:
        yield
    except (TidelineError, duckdb.Error) as error:
        raise DbtRuntimeError(str(error)) from None
    except OutOfTime:
        raise DbtRuntimeError("The budget ran out while waiting for the source.") from None


def _code_version(call: Mapping[str, Any]) -> str:
    adapter = get_adapter_by_type(call["adapter"])  # type: ignore[no-untyped-call]
    config = adapter.config
    given = config.vars.to_dict()
    variables = {**given, **given.get(config.project_name, {}), **config.cli_vars}
    macros = adapter.get_macro_resolver().macros
    return lineage.code_version(call["model_id"], call["nodes"], macros, variables)
