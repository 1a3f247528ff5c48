"""The dbt side of delivery: the `deliver` hook, and sources that are tables in a database."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import SourceConfig, TargetConfig
from dbt.adapters.events.logging import AdapterLogger
from dbt.adapters.factory import get_adapter_by_type
from dbt.flags import get_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.events.event_manager_client import get_event_manager
from dbt_common.exceptions import DbtRuntimeError
from dbt_common.invocation import get_invocation_id

from tideline.delivery import history
from tideline.delivery.control import Control, OutOfTime
from tideline.delivery.databases import connect
from tideline.delivery.destination import remember, serving_url
from tideline.delivery.extract import TableCopy
from tideline.delivery.request import Request, Source
from tideline.delivery.run import Delivery
from tideline.delivery.settings import Settings
from tideline.delivery.urls import source_url
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError
from tideline.plugins import batches, gate, lineage

logger = AdapterLogger("tideline")


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._started: dict[str, float] = {}
        self._working: list[tuple[Control, duckdb.DuckDBPyConnection]] = []
        self._copied: set[tuple[str, str]] = set()
        self._copying = threading.Lock()
        self._noting = threading.Lock()
        self._thread = threading.local()

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        self._warehouse = conn
        history.create(conn)

    def configure_cursor(self, cursor: Any) -> None:
        gate.watch()
        if self._note_batch not in get_event_manager().callbacks:
            get_event_manager().add_callback(self._note_batch)
        self._started.setdefault(get_invocation_id(), time.monotonic())
        self._thread.cursor = cursor

    def modify_cursor(self, cursor: Any) -> Any:
        return _RelayingCursor(cursor, self.interrupt)

    def store(self, target_config: TargetConfig) -> None:
        """Answers the macros `reason_to_hold` and `deliver`, which pass their call as `config`."""
        call = target_config.config
        with _as_dbt_error():
            if call["macro"] == "reason_to_hold":
                reason = gate.reason_to_hold(call["model_id"], call["nodes"])
                if reason is None:
                    batches.require_whole(self._warehouse, call["model_id"], call["nodes"])
                call["answer"] = reason or "go"
            else:
                self._deliver(call)

    def load(self, source_config: SourceConfig) -> Any:
        """Copy a source's table into the warehouse, once in an invocation."""
        theirs = self._thread.cursor
        parts = (source_config.database, source_config.schema, source_config.identifier)
        into = ".".join(identifier(part) for part in parts if part)
        with _as_dbt_error(), self._copying:
            if (get_invocation_id(), into) not in self._copied:
                with (
                    self._work() as (control, duck),
                    connect(source_url(), control, read_only=True) as database,
                ):
                    copy = TableCopy(duck, database, source_config.identifier, into)
                    database.hold_snapshot()
                    copy.fill(control.check)
                self._copied.add((get_invocation_id(), into))
        # dbt-duckdb replaces the table each time that a node names the source, which fails when
        # two do so at once. It gets a temporary table to replace instead.
        source_config.database, source_config.schema = None, "temp"
        source_config.identifier = "copied_already"
        source_config.meta["materialization"] = "temp table"
        return theirs.sql("select 1")

    def _deliver(self, call: Mapping[str, Any]) -> None:
        adapter = get_adapter_by_type(call["adapter"])  # type: ignore[no-untyped-call]
        if adapter.connections.get_thread_connection().transaction_open:
            raise TidelineError(
                "deliver() ran inside the model's transaction, where it would see the previous"
                " build's rows. Write the hook as"
                " {'sql': \"{{ deliver(…) }}\", 'transaction': false}."
            )
        settings = Settings.from_environment(os.environ)
        with self._work() as (control, duck):
            as_of = None
            if call["as_of"]:
                [(as_of,)] = duck.execute(
                    f"select as_of::timestamp from {call['as_of']}"
                ).fetchall()
                if as_of is None:
                    logger.info(f"{call['parent']['table']}: there is no snapshot to deliver.")
                    return
            request = Request(
                parent=_source(call["parent"]),
                sets=tuple(map(_source, call["sets"])),
                as_of=as_of,
                groups=call["groups"],
                related=tuple(map(_source, call["related"])),
                code=lineage.code_version(
                    call["model_id"],
                    call["nodes"],
                    adapter.get_macro_resolver().macros,
                    _variables(adapter.config),
                ),
            )
            url = serving_url(history.has_delivered(duck))
            if not settings.dry_run:
                remember(url)
            history.run_and_record(
                duck, Delivery(duck, url, request, settings, control), get_invocation_id()
            )

    def _note_batch(self, event: EventMsg) -> None:
        if event.info.name == "LogBatchResult":
            with self._noting:
                batches.note(self._warehouse, event.data)

    @contextmanager
    def _work(self) -> Iterator[tuple[Control, duckdb.DuckDBPyConnection]]:
        """A cursor of its own with the profile's settings, which Ctrl-C reaches."""
        deadline = Settings.from_environment(os.environ).deadline(
            self._started[get_invocation_id()]
        )
        control = Control(partial(logger.info, "{}"), _warn, deadline)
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


class _RelayingCursor:
    """dbt cancels a run by interrupting its cursors; this passes that on."""

    def __init__(self, cursor: Any, relay: Callable[[], None]) -> None:
        self._cursor, self._relay = cursor, relay

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)

    def interrupt(self) -> None:
        self._relay()
        self._cursor.interrupt()


@contextmanager
def _as_dbt_error() -> Iterator[None]:
    try:
        yield
    except (TidelineError, duckdb.Error) as error:
        raise DbtRuntimeError(str(error)) from None
    except OutOfTime:
        raise DbtRuntimeError("The budget ran out while waiting for the source.") from None


def _warn(message: str) -> None:
    """As the macro `warn` does, this gets past --quiet."""
    logger.warning("{}", message)
    if get_flags().QUIET:  # type: ignore[no-untyped-call]
        print(f"[WARNING]: {message}")


def _source(given: Mapping[str, Any]) -> Source:
    return Source(
        given["relation"],
        given["table"],
        key=_names(given.get("key")),
        compare=_names(given.get("compare")),
        ignore=_names(given.get("ignore")),
        keyless=bool(given.get("keyless")),
        max_shrink=given.get("max_shrink"),
        max_loss=given.get("max_loss") or {},
    )


def _variables(config: Any) -> dict[str, Any]:
    given = config.vars.to_dict()
    return {**given, **given.get(config.project_name, {}), **config.cli_vars}


def _names(given: str | list[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
