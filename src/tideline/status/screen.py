"""The facts as text for a person, or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, time

from tideline.alerts.news import one_line
from tideline.status.facts import Facts

# So that it stays one screen. The JSON has them all.
SHOWN_ALERTS = 10


def as_json(facts: Facts) -> str:
    verdict = {"ok": not (facts.problems or facts.errors), "problems": facts.problems}
    every = verdict | asdict(facts) | {"undelivered": facts.undelivered}
    return json.dumps(every, default=lambda time: f"{time.isoformat()}Z")


def as_text(facts: Facts) -> str:
    sections = [_dumps(facts), _deliveries(facts), _alerts(facts), _verdict(facts)]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _dumps(facts: Facts) -> list[str]:
    rows = [
        (dump["source"], dump["newest_day"], dump["record_count"], dump["previous_record_count"])
        for dump in facts.dumps
    ]
    return _table(("Dump", "Newest day", "Records", "The day before"), rows) + [
        one_line(f"Held back: {dump['source']} of {held['day']} {held['problem']}.")
        for dump in facts.dumps
        for held in dump["held_back"]
    ]


def _deliveries(facts: Facts) -> list[str]:
    names_target = len({one.target for one in facts.deliveries}) > 1
    rows = [
        (
            f"{one.table} in {one.target}" if names_target else one.table,
            *(one.outcome.replace("_", " "), one.as_of, one.started_at, one.row_count),
            *(one.inserted, one.updated, one.deleted, one.remaining),
        )
        for one in facts.deliveries
    ]
    counts = ("Rows", "Inserted", "Updated", "Deleted", "Left")
    return _table(("Table", "Delivery", "Data of", "Began (UTC)", *counts), rows)


def _alerts(facts: Facts) -> list[str]:
    lines = [
        f"Open alert since {alert['since']}: {alert['message']}"
        for alert in facts.alerts[:SHOWN_ALERTS]
    ]
    more = len(facts.alerts) - SHOWN_ALERTS
    return lines + [f"There are {more} more. --json lists them all."] * (more > 0)


def _verdict(facts: Facts) -> list[str]:
    lines = [f"The last build was at {_cell(facts.built_at)} UTC."] if facts.built_at else []
    lines += [f"The data of {table} is older than --max-age." for table in facts.too_old]
    lines += (doubts := _doubts(facts))
    if count := len(facts.problems):
        return [*lines, f"{count} {'thing needs' if count == 1 else 'things need'} attention."]
    return [*lines, "Nothing else is known to be wrong." if doubts else "All is well."]


def _doubts(facts: Facts) -> list[str]:
    """What could not be seen, or may yet turn out well."""
    lines = [
        f"{table} does not have the dump of {day} yet. Unless a build is running, run dbt build,"
        " without TIDELINE_DRY_RUN."
        for table, day in facts.undelivered.items()
    ]
    if facts.missing_state:
        lines.append(
            f"There is no state folder at {facts.missing_state}, so held-back days, refused runs"
            " and alerts cannot be seen. Set TIDELINE_STATE to the job's state folder."
        )
    lines += [f"{name} is not set: its database was not asked." for name in facts.unset_variables]
    return lines + facts.errors


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Numbers stand to the right of their column."""
    if not rows:
        return []
    columns = []
    for values in zip(headings, *rows, strict=True):
        cells = [_cell(value) for value in values]
        align = str.rjust if any(isinstance(value, int) for value in values) else str.ljust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def _cell(value: object) -> str:
    match value:
        case None:
            return "-"
        case int():
            return f"{value:,}"
        case datetime():
            return f"{value:%Y-%m-%d}" if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
        case _:
            return one_line(value)
