"""Refusing a file that ends in the middle of a cell, however few records it has lost."""

from collections.abc import Iterable

from tideline.dumps.days import refusal
from tideline.dumps.lines import Lines
from tideline.dumps.readings import Reading, newest
from tideline.dumps.tables import Tables
from tideline.limits import looks_cut_off


def refuse_cut_off(
    tables: Tables, day: Reading, parts: Iterable[Lines], parsed: str, known: str | None
) -> None:
    """`parsed` and `known` are as for `store_day`."""
    warehouse, key = tables.warehouse, tables.dump.stored_key
    earlier = newest(
        one
        for one in tables.readings
        if one.snapshot_date <= day.snapshot_date
        and not (one.problem or one.is_withdrawn or one.is_misdated)
    )
    if not earlier:
        return
    held = f"{tables.records_in(tables.list_of(earlier.reading_id))} as held"
    gone = f"select 1 from {held} anti join {parsed} as parsed using ({key})"
    gone += f" anti join {known} as known using (record_id)" if known else ""
    fields = {name: field for field in tables.dump.values for name in field.names}
    for part in parts:
        name, line = part.open_line or ("", "")
        if not (field := fields.get(name)):
            continue
        for row in warehouse.rows(f"""
            select held.{field.stored}::string as old, parsed.{field.stored}::string as new
            from {held} inner join {parsed} as parsed using ({key})
            where parsed.line_hash = (select {tables.macros.line_hash("line")} from ({line}))
        """):
            if looks_cut_off(row["old"], row["new"]) and warehouse.rows(f"{gone} limit 1"):
                raise refusal(
                    f"{part.name} looks cut off: it lacks records, its last line has no end, and"
                    f" that line's {name} is only the start of '{row['old'][:80]}', which it was"
                    f" on {earlier.snapshot_date}",
                    "Fetch the file again or, if it is right as it is, set"
                    f" TIDELINE_ALLOW_REMOVAL={day.snapshot_date} once",
                )
