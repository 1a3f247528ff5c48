"""The `deliver` macro's call as a request, and a delivery's counts as dbt's result."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from datetime import date, datetime
from typing import Any

from dbt.adapters.contracts.connection import AdapterResponse
from duckdb import DuckDBPyConnection

from tideline.delivery.control import Interrupted
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.report import history
from tideline.delivery.request import Day, Request, Source
from tideline.delivery.run import Delivery
from tideline.delivery.schema import Index
from tideline.errors import TidelineError


@dataclass
class Response(AdapterResponse):
    """A model's `adapter_response` in `run_results.json`, over all its hooks."""

    deliveries: list[dict[str, Any]] = field(default_factory=list)

    def add(self, delivery: Delivery, target: str, outcome: str) -> None:
        tables = delivery.counts.values()
        self.deliveries += ({**asdict(one), "target": target, "outcome": outcome} for one in tables)
        written = 0 if delivery.settings.dry_run else sum(one.written for one in tables)
        self.rows_affected = (self.rows_affected or 0) + written
        self._message = f"{self.code} {self.rows_affected}"


def run_and_record(
    duck: DuckDBPyConnection,
    delivery: Delivery,
    invocation_id: str,
    target: str,
    during: AbstractContextManager[None],
) -> str:
    """Run within `during`, add it to the warehouse's history, and give the outcome."""
    started_at, outcome = now(), "failed"
    try:
        with during:
            outcome = "finished" if delivery.run() else "out_of_time"
    except Interrupted:
        outcome = "interrupted"
        raise
    finally:
        if not delivery.settings.dry_run:
            as_of, tables = delivery.request.as_of, delivery.counts.values()
            history.record(duck, invocation_id, started_at, as_of, outcome, tables, target)
    return "dry_run" if delivery.settings.dry_run else outcome


def request(call: Mapping[str, Any], as_of: datetime | None, code: str) -> Request:
    return Request(
        parent=replace(_source(call["parent"]), day_before=_day(call["day_before"])),
        sets=tuple(map(_source, call["sets"])),
        as_of=as_of,
        misdated=tuple(date.fromisoformat(str(day)) for day in call["misdated"]),
        groups=call["groups"],
        related=tuple(_source(_kept_like(call["parent"], one)) for one in call["related"]),
        code=code,
    )


def _kept_like(parent: Mapping[str, Any], related: Mapping[str, Any]) -> Mapping[str, Any]:
    """A delivery that is never to delete does not, unless a table says otherwise."""
    keeps = parent["keep_missing"] and not related.get("mark_missing")
    return {"keep_missing": keeps, **related}


def _source(given: Mapping[str, Any]) -> Source:
    return Source(
        given["relation"],
        given["table"],
        key=_names(given.get("key")),
        compare=_names(given.get("compare")),
        ignore=_names(given.get("ignore")),
        keyless=bool(given.get("keyless")),
        keep_missing=bool(given.get("keep_missing")),
        mark_missing=given.get("mark_missing"),
        stamp=given.get("stamp"),
        max_shrink=given.get("max_shrink"),
        max_loss=given.get("max_loss") or {},
        types=given.get("types") or {},
        indexes=tuple(map(_index, given.get("indexes") or ())),
    )


def _day(given: Mapping[str, Any] | None) -> Day | None:
    return Day(**{**given, "as_of": datetime.fromisoformat(given["as_of"])}) if given else None


def _index(given: Any) -> Index:
    options = given if isinstance(given, Mapping) else {"columns": given}
    if not options.get("columns") or set(options) - {"columns", "unique"}:
        raise TidelineError(
            "Each of deliver's indexes is a column, a list of columns, or"
            " {'columns': […], 'unique': true}."
        )
    return Index(_names(options["columns"]), bool(options.get("unique")))


def _names(given: str | list[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
