"""What people hear of a dump once it is built: alerts, a held-back day, and a file for status."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tideline.dumps.build import files_of
from tideline.dumps.days import data_files
from tideline.dumps.graph import Graph
from tideline.dumps.older_formats import unclaimed_history
from tideline.dumps.readings import Reading, newest, shown_days
from tideline.dumps.reshaping import column_of
from tideline.dumps.tables import Tables
from tideline.errors import TidelineError
from tideline.folders import state_folder

# The models under the names that a release before stored format 4 gave their rows.
HISTORY_MODELS = {
    "{0}__days": "dump_days(ref('{0}'))",
    "{0}__history": "dump_history(ref('{0}'))",
    "int_{0}__changes": "dump_change_log(ref('{0}__days'))",
    "int_{0}__change_counts": "dump_change_counts(ref('{0}__days'), ref('int_{0}__changes'))",
    "{0}__changes": "dump_changes(ref('{0}__days'), ref('int_{0}__changes'))",
    "{0}__snapshots": "dump_snapshots(ref('{0}__days'), ref('int_{0}__change_counts'))",
    "{0}__field_changes": "dump_field_changes(ref('{0}__days'), ref('int_{0}__change_counts'))",
    "{0}__changed_values": (
        "dump_changed_values(ref('{0}__changes'), ref('{0}__history'), ref('{0}__snapshots'))"
    ),
}


def history_models(name: str) -> str:
    return "; ".join(
        f"{model.format(name)}.sql: {{{{ tideline.{call.format(name)} }}}}"
        for model, call in HISTORY_MODELS.items()
    )


def report(tables: Tables, graph: Graph, sends_alerts: bool) -> None:
    """Fails if the newest day cannot be delivered."""
    dump, folder, stored = tables.dump, graph.folder_of(tables.node), tables.stored_ids()
    held_back = [one for one in tables.readings if one.problem and one.is_wanted]
    shown = shown_days(tables.readings)
    last = newest([*held_back, *shown])
    if last and not last.problem:
        last = next((one for one in held_back if one.snapshot_date == last.snapshot_date), last)
    listed = [one for one in held_back if one.reading_id in stored or one is last]
    delivered = graph.tables_delivered_from(tables.node)
    _write_status(dump.name, folder, delivered, shown, listed, last)

    _alert(tables, "unknown_field", _unknown_fields(tables, folder, stored))
    _alert(tables, "unread_field", _unread_fields(tables, folder, shown[-1]) if shown else {})
    _, notes = data_files(files_of(tables.warehouse, graph.files_of(tables.node)), dump)
    unread = {
        file.file_name: f"{file.shown} looks like data and was not read: it is taken for a note"
        " beside the dump. Rename it, or put _ before its name to leave it out."
        for file in notes
        if file.is_present and not file.is_withdrawn
    }
    _alert(tables, "unread_file", unread)
    unused = {
        "history": f"{dump.name} no longer keeps its changes by itself. Those so far are stored,"
        f" and go on once you add these models: {history_models(dump.name)}"
    }
    _alert(tables, "unused_history", unused if unclaimed_history(tables) else {})

    # The ledger says which are yet to be told, since only `dbt build` sends alerts.
    untold = [one for one in held_back if one is not last and not one.is_announced]
    messages = {
        str(one.snapshot_date): _held_back(tables, folder, one, str(one.snapshot_date))
        for one in untold
    }
    _alert(tables, "held_back_dump", messages)
    if untold and sends_alerts:
        tables.save_readings(
            replace(one, is_announced=True) if one in untold else one for one in tables.readings
        )
        tables.warehouse.commit()

    if last and last.problem:
        raise TidelineError(_held_back(tables, folder, last, ",".join(delivered) or dump.name))
    if last and last.reading_id not in stored:
        raise TidelineError(
            f"{folder} is back at {last.snapshot_date}, whose records are no longer kept. Nothing"
            " was delivered. Put the files of that day back, or add a newer dump, then run dbt"
            " build."
        )


def _unknown_fields(tables: Tables, folder: str, stored: Collection[int]) -> dict[str, str]:
    """Of every kept day, since a field is seen only on lines that are new."""
    dump, recipe = tables.dump, tables.dump.recipe
    return {
        name: f"{folder} has the unknown field {name}, which is left out. Declare it for"
        f" {dump.name} (tideline add {folder} prints the line), and keep the files until you have."
        " Or list it in leave_out."
        for one in tables.readings
        if one.reading_id in stored and one.recipe == recipe and (one.is_wanted or one.is_shown)
        for name in one.unknown_fields
        if not dump.leaves_out(name)
    }


def _unread_fields(tables: Tables, folder: str, day: Reading) -> dict[str, str]:
    """The fields that were declared only after the files of this day had gone."""
    read = set(map(column_of, day.read_columns))
    return {
        field.name: f"{field.column} is empty, since the files of {folder} for {day.snapshot_date}"
        " were gone when it was declared. Put them back and run dbt build, or wait for the next"
        " dump."
        for field in tables.dump.fields
        if day.unknown_fields and field.column.lower() not in read
    }


def _held_back(tables: Tables, folder: str, reading: Reading, confirmation: str) -> str:
    withdraw = tables.warehouse.operation(
        "withdraw", f"source: {folder}, day: {reading.snapshot_date}"
    )
    return (
        f"The {folder} dump of {reading.snapshot_date} {reading.problem}. It is neither published"
        f" nor delivered. Take it back with {withdraw}, or fetch it again. If it is right as it is,"
        f" run once with TIDELINE_ALLOW_REMOVAL={confirmation}."
    )


def _alert(tables: Tables, kind: str, messages: Mapping[str, str]) -> None:
    """Also closes the alerts of this kind that are no longer among them."""
    rows = [
        {"subject": f"{tables.dump.name} {subject}", "message": text}
        for subject, text in messages.items()
    ]
    tables.macros.alert(
        tables.warehouse.values({"subject": "string", "message": "string"}, rows), kind
    )


def _write_status(
    name: str,
    folder: str,
    delivered: Sequence[str],
    shown: Sequence[Reading],
    held_back: Sequence[Reading],
    last: Reading | None,
) -> None:
    """For `tideline status`, which cannot open the warehouse while a build has it."""
    previous, current = [None, None, *shown][-2:]
    status = {
        "model": name,
        "source": folder,
        "tables": delivered,
        "newest_day": current and current.snapshot_date,
        "record_count": current and current.record_count,
        "previous_day": previous and previous.snapshot_date,
        "previous_record_count": previous and previous.record_count,
        "held_back": [
            {"day": one.snapshot_date, "problem": one.problem, "is_newest": one is last}
            for one in sorted(held_back, key=lambda one: one.snapshot_date)
        ],
    }
    path = state_folder() / "dumps" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps(status, default=str))
    draft.replace(path)
