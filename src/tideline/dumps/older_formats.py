"""Taking over what an earlier release stored.

Formats 1 and 2 kept each day whole, in the model's own table. Format 3 had today's records, and
kept the changes and their counts beside them, where now models keep them.
"""

import json
from collections.abc import Iterator, Mapping
from datetime import date

from tideline.dumps.dates import moment_of
from tideline.dumps.days import content_of
from tideline.dumps.graph import Graph
from tideline.dumps.readings import Part, Reading
from tideline.dumps.reshaping import hashed, kept_value
from tideline.dumps.storing import store_day
from tideline.dumps.tables import Layout, Tables
from tideline.dumps.warehouse import Relation

# For each role of a model, the table that has its history until such a model is there.
FORMER_HISTORY = {"change_log": "change_log", "change_counts": "change_counts"}
# What format 3 kept up to date beside the model, and would now answer with stale rows.
FORMER_RELATIONS = ("changed_values", "field_changes", "changes", "history", "snapshots", "sets")
FEED_MODELS = (
    *("compared_days", "changes", "changes__partitions"),
    *("change_counts", "change_counts__partitions", "snapshots"),
)


def adopt(tables: Tables, layout: Layout | None, graph: Graph) -> None:
    """`layout` is the one that this build found."""
    warehouse = tables.warehouse
    if layout and not warehouse.find(tables["accepted_days"]):
        for name in FORMER_RELATIONS:
            warehouse.drop(tables[name])
    found = warehouse.find(tables.model)
    if found and found.is_table:
        _adopt_whole_days(tables, graph)
    _hand_over_history(tables, graph)


def unclaimed_history(tables: Tables) -> bool:
    return any(tables.warehouse.find(tables[name]) for name in FORMER_HISTORY.values())


def _hand_over_history(tables: Tables, graph: Graph) -> None:
    """Format 3's changes and counts become the first partitions of the models in those roles."""
    warehouse, counts = tables.warehouse, tables["change_counts"]
    compared = f"(select distinct snapshot_date, diff_version as comparison from {counts})"
    key = ", ".join(f"{field.stored} as {field.logged}" for field in tables.dump.key)
    queries = {
        "change_log": f"""
            select snapshot_date, {key}, change, changed_fields, comparison
            from {tables["change_log"]} as log
            inner join {compared} as compared using (snapshot_date)
        """,
        "change_counts": f"""
            select snapshot_date, change, changed_fields, record_count, diff_version as comparison
            from {counts}
        """,
    }
    for role, query in queries.items():
        former = tables[FORMER_HISTORY[role]]
        models = graph.in_role(tables.node, role)
        if not warehouse.find(former):
            continue
        if not models:
            return  # The log needs the counts, which say what it compared.
        for model in models:
            table = warehouse.relation(model)
            warehouse.create_schema(table)
            warehouse.drop(table)
            warehouse.replace(table, query, partition_by="snapshot_date")
            warehouse.replace(
                warehouse.relation(model, "partitions"),
                f"select snapshot_date, comparison as version from {compared} as compared",
            )
        warehouse.drop(former)


def _adopt_whole_days(tables: Tables, graph: Graph) -> None:
    """A day at a time moves over, and the table is dropped last, so a killed build goes on."""
    warehouse, dump = tables.warehouse, tables.dump
    types = warehouse.column_types(tables.model)
    is_feed = bool(warehouse.find(tables["partitions"]))
    if not is_feed and "dump_version" not in types:
        warehouse.drop(tables.model)  # It is an ordinary model that has now become a dump.
        return

    days = dict(_feed_days(tables) if is_feed else _days_of_files(tables, graph))
    values = ", ".join(
        f"{kept_value(tables, field, field.quoted, types.get(field.column))} as {field.stored}"
        for field in dump.fields
    )
    read_columns = [field.signature for field in dump.fields if field.column in types]
    held = warehouse.rows(f"select distinct snapshot_date from {tables.model}")
    adopted = {one.snapshot_date for one in tables.readings}
    for day in sorted(
        days.keys() & {date.fromisoformat(r["snapshot_date"]) for r in held} - adopted
    ):
        records = (
            f"select {values}, 1 as part, 0 as line_hash from {tables.model}"
            f" where snapshot_date = '{day}'"
        )
        parsed = warehouse.scratch(
            tables.node, "new_records", hashed(tables, records), is_numbered=True
        )
        reading = Reading(
            tables.new_id(), day, *days[day], read_columns=read_columns, is_accepted=True
        )
        store_day(tables, reading, parsed)
        warehouse.drop_scratch(parsed)

    if is_feed:
        _adopt_feed_history(tables, days)
    tables.save_accepted_days(tables.stored_ids())
    warehouse.drop(tables.model)
    warehouse.drop(tables["partitions"])


def _feed_days(tables: Tables) -> Iterator[tuple[date, tuple[str, list[Part]]]]:
    for row in tables.warehouse.rows(f"select snapshot_date, version from {tables['partitions']}"):
        version = json.loads(row["version"])
        parts = [Part(part["source_file"], part["checksum"]) for part in version["parts"]]
        yield date.fromisoformat(row["snapshot_date"]), (version["content"], parts)


def _days_of_files(tables: Tables, graph: Graph) -> Iterator[tuple[date, tuple[str, list[Part]]]]:
    files = tables.warehouse.relation(graph.files_of(tables.node))
    by_day: dict[date, dict[str, Part]] = {}
    rows = tables.warehouse.rows(
        f"select source_file, checksum, is_present from {files} where not is_withdrawn"
    )
    for row in sorted(rows, key=lambda row: row["is_present"]):
        if moment := moment_of(row["source_file"]):
            part = Part(row["source_file"], row["checksum"])
            by_day.setdefault(moment.day, {})[part.checksum] = part
    for day, parts in by_day.items():
        yield day, (content_of(parts.values()), list(parts.values()))


def _adopt_feed_history(tables: Tables, days: Mapping[date, tuple[str, list[Part]]]) -> None:
    """The feed's intermediate models become format 3's tables, and pruned days enter the ledger."""
    warehouse = tables.warehouse
    schema = tables.node["schema"].removesuffix("staging") + "intermediate"
    old: dict[str, Relation] = {
        name: warehouse.relation({**tables.node, "schema": schema, "alias": f"int_ip_feed__{name}"})
        for name in FEED_MODELS
    }
    sizes = {}
    if warehouse.find(old["snapshots"]):
        rows = warehouse.rows(f"select snapshot_date, record_count from {old['snapshots']}")
        sizes = {date.fromisoformat(row["snapshot_date"]): row["record_count"] for row in rows}
    pruned = sorted(days.keys() - {one.snapshot_date for one in tables.readings})
    tables.save_readings(
        tables.readings
        + [
            Reading(number, day, *days[day], record_count=sizes.get(day), is_accepted=True)
            for number, day in enumerate(pruned, start=1)
        ]
    )
    if warehouse.find(old["change_counts__partitions"]) and not warehouse.find(
        tables["change_counts"]
    ):
        warehouse.replace(
            tables["change_log"],
            f"select ip as field_ip, change, changed_fields, snapshot_date from {old['changes']}",
        )
        warehouse.replace(
            tables["change_counts"],
            f"""
            select
                snapshot_date, ledger.version as diff_version, counts.change, counts.changed_fields,
                coalesce(counts.address_count, 0) as record_count
            from {old["change_counts__partitions"]} as ledger
            left join {old["change_counts"]} as counts using (snapshot_date)
            """,
        )
    for relation in old.values():
        warehouse.drop(relation)
    warehouse.drop(warehouse.relation({**tables.node, "alias": "stg_ip_feed__days"}))
