"""The dbt side of alerts: those that models and hooks report, and the failures of a build."""

import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

import duckdb
from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.events.functions import fire_event
from dbt_common.events.types import PrintEvent
from dbt_common.exceptions import DbtRuntimeError, env_secrets, scrub_secrets

from tideline.alerts import channels, log
from tideline.alerts.news import Alert, Check, as_day, compare
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.run import Delivery
from tideline.delivery.settings import Settings
from tideline.errors import TidelineError
from tideline.plugins import lineage
from tideline.plugins.nodes import converted_once
from tideline.status import save as status

logger = AdapterLogger("tideline")

# A scope is a node's id and what it reports on. This stands for the node when dbt itself fails.
COMMAND = "dbt"
FAILURE = "failure"


class Announcer:
    """The alerts of one dbt invocation. Only a `dbt build` records or sends any."""

    def __init__(self, cursor: Callable[[], AbstractContextManager[duckdb.DuckDBPyConnection]]):
        self._cursor = cursor
        flags = get_flags()  # type: ignore[no-untyped-call]
        self._is_build = flags.WHICH == "build" and not getattr(flags, "EMPTY", False)
        self._is_quiet = bool(flags.QUIET)
        self._lock = threading.RLock()
        # Each node that has ended since `settle`, with its error if it had one.
        self._ended: dict[str, str | None] = {}
        self._delivering: set[str] = set()
        self._failed_by_alerts: set[str] = set()

    def report(self, call: Mapping[str, Any], code: Callable[[], str]) -> dict[str, list[str]]:
        """Answers `announce` with the lines to show, as `new`, `still_open` and `errors`."""
        model_id, nodes = call["model_id"], converted_once(call["nodes"])
        scope, source = f"{model_id} {call['kind']}", _source_name(model_id, nodes)
        found = [
            alert
            for row in call["rows"]
            for alert in [Alert.from_row({"kind": call["kind"], **row}, scope, source)]
            if alert.kind not in call["muted"]
        ]
        found.sort(key=lambda alert: alert.message)
        if not self._is_build:
            news = [alert for alert in found if alert.is_open]
        elif call["is_held"]:
            news = []
        else:
            check = Check(as_day(call["newest_day"]), code()) if call["is_model"] else None
            with self._transaction() as duck:
                since = None
                if check:
                    since = check.news_from(log.replace_check(duck, scope, source, check, now()))
                changed, news = compare(scope, found, log.known(duck, scope, found), since, now())
                self._store(duck, changed, channels.notices(news))
            # Otherwise analysts would see these alerts only when the spread has ended.
            if call["publish"] and Settings.from_environment(os.environ).spread:
                with self._lock:
                    call["publish"]()
        if call["is_model"]:
            self._failed_by_alerts.add(model_id)

        told = {alert.message for alert in news}
        grave = [alert for alert in found if alert.is_open and alert.severity == "error"]
        mild = [alert for alert in found if alert.is_open and alert.severity == "warn"]
        return {
            "new": channels.listed([a for a in news if a.severity == "warn" or not a.is_open]),
            "still_open": channels.listed([a for a in mild if a.message not in told]),
            "errors": channels.listed(grave),
        }

    @contextmanager
    def delivery(self, model_id: str, target: str) -> Iterator[DeliveryReport]:
        """Announces what a delivery warned of or left undone. If it fails, so does its model."""
        self._delivering.add(model_id)
        report, scope = DeliveryReport(target), f"{model_id} delivery {target}"
        yield report
        news = found = [Alert.from_row(row, scope, None) for row in report.rows]
        if not report.is_dry_run:
            with self._transaction() as duck:
                changed, news = compare(scope, found, log.known(duck, scope, found), None, now())
                self._store(duck, changed, channels.notices(news))
        for alert in news:
            self._print_if_quiet(alert.message)

    def on_event(self, event: EventMsg) -> None:
        name, data = event.info.name, event.data
        if not self._is_build:
            return
        if name in ("NodeFinished", "LogHookEndLine"):
            self._note_result(data)
        elif name == "MainEncounteredError":
            error = _cause(data.exc) or "It was interrupted."
            self._ended[COMMAND] = f"dbt build stopped: {error}"
        elif name == "CommandCompleted":
            self._finish()

    def settle(self, nodes: Mapping[str, Any] | None = None) -> None:
        """Record the failures so far, and send. `nodes` tells which ones the project still has."""
        if not self._is_build:
            return
        with self._lock:
            ended = dict(self._ended)
            with self._transaction() as duck:
                opened = log.open_scopes(duck)
                found = {
                    f"{id} {FAILURE}": [self._failure(id, error)] if error else []
                    for id, error in ended.items()
                }
                if nodes is not None:
                    nodes = converted_once(nodes)
                    status.forget_other_dumps({id.rpartition(".")[2] for id in nodes})
                    found |= {s: [] for s in opened if s.split()[0] not in nodes and s not in found}
                news = []
                for scope, alerts in found.items():
                    if alerts or scope in opened:
                        known = log.known(duck, scope, alerts)
                        changed, new = compare(scope, alerts, known, None, now())
                        log.store(duck, changed)
                        news += new
                # dbt has printed its errors itself.
                self._store(duck, [], [channels.notice(news)] if news else [])
            for id in ended:
                del self._ended[id]
            self._send()

    def _finish(self) -> None:
        """Whatever the project's last hook did not see, or all of it in a project without one."""
        self._ended.setdefault(COMMAND, None)
        try:
            self.settle()
        except duckdb.Error, TidelineError, DbtRuntimeError:
            # With no warehouse to remember it, a failure is sent now or never.
            failures = [self._failure(id, error) for id, error in self._ended.items() if error]
            for channel in self._channels if failures and channels.is_wanted() else ():
                channel.send(channels.notice(failures))

    def _note_result(self, data: Any) -> None:
        node = data.node_info
        result = getattr(data, "run_result", None)
        status = result.status if result else data.status
        if status in ("success", "pass", "warn") or node.unique_id in self._failed_by_alerts:
            self._ended[node.unique_id] = None
        elif status == "fail":
            self._ended[node.unique_id] = (
                f"The test {node.node_name} failed, so nothing downstream of it was delivered or"
                f" published: {_cause(result.message if result else '')}. Mend the data, then run"
                " dbt build."
            )
        elif status in ("error", "partial success"):
            cause = _cause(result.message) if result else "dbt's log has the cause."
            self._ended[node.unique_id] = f"{node.node_name} failed: {cause}"

    def _failure(self, node_id: str, error: str) -> Alert:
        kind = "failed_delivery" if node_id in self._delivering else "failed_build"
        row = {"kind": kind, "severity": "error", "message": error}
        return Alert.from_row(row, f"{node_id} {FAILURE}", None)

    def _store(
        self, duck: duckdb.DuckDBPyConnection, changed: list[Alert], notices: list[log.Notice]
    ) -> None:
        log.store(duck, changed)
        for notice in notices if channels.is_wanted() else ():
            log.queue(duck, notice)

    def _send(self) -> None:
        if not channels.is_wanted():
            return
        with self._cursor() as duck:
            waiting = log.unsent(duck)
            if not (waiting and self._channels):
                return
            for channel in self._channels:
                due = {number: notice for number, notice, to in waiting if channel.key not in to}
                for number in channel.send_all(due):
                    log.mark_sent(duck, number, channel.key)
            log.forget_sent(duck, [channel.key for channel in self._channels])

    @cached_property
    def _channels(self) -> list[channels.Channel]:
        return channels.channels(self.warn)

    def warn(self, message: str) -> None:
        """As the macro `warn` does, this gets past --quiet. It never fails the build."""
        logger.info("[WARNING]: {}", message)
        self._print_if_quiet(message)

    def _print_if_quiet(self, message: str) -> None:
        if self._is_quiet:
            fire_event(PrintEvent(msg=f"[WARNING]: {message}"))

    @contextmanager
    def _transaction(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Closing the cursor rolls back what an error left unfinished."""
        with self._lock, self._cursor() as duck:
            duck.begin()
            yield duck
            duck.commit()
            try:
                status.save(duck)
            except OSError as error:
                self.warn(f"tideline status will be out of date: {error}")


class DeliveryReport:
    """What a person should hear of one delivery, as rows of alerts."""

    def __init__(self, target: str) -> None:
        self._target = target
        self.rows: list[dict[str, Any]] = []
        self.is_dry_run = Settings.from_environment(os.environ).dry_run

    def warn(self, message: str) -> None:
        logger.warning("{}", message)
        self.rows.append({"kind": "delivery_warning", "message": message})

    def end(self, delivery: Delivery, outcome: str) -> None:
        if outcome != "out_of_time":
            return
        table, as_of = delivery.request.parent.table, delivery.request.as_of
        left = sum(counts.remaining for counts in delivery.counts.values())
        state = f"with {left:,} changes left" if left else "while it waited for an answer"
        self.rows.append(
            {
                "kind": "unfinished_delivery",
                "subject": f"{table} in {self._target}",
                "first_day": as_of,
                "last_day": as_of,
                "message": f"The delivery of {table} is unfinished: its time budget ran out"
                f" {state}. The next build goes on; if this repeats, raise TIDELINE_BUDGET.",
            }
        )


def _source_name(model_id: str, nodes: Mapping[str, Any]) -> str | None:
    """The one source of dumps that a model is made from, if there is just one."""
    sources = [id.split(".") for id in lineage.ancestors(model_id, nodes) if id not in nodes]
    names = [parts[-1] for parts in sources if parts[0] == "source" and parts[2] == "dumps"]
    return names[0] if len(names) == 1 else None


def _cause(error: str) -> str:
    """An error without dbt's and DuckDB's headings, and without the trail of macros."""
    headings = r"(?m)^\s*((Runtime|Compilation|Database) Error( in .*)?$|> (in|called by) .*)"
    text = re.sub(headings, "", error).replace("Invalid Input Error: ", "")
    return str(scrub_secrets(text, env_secrets())).strip()
