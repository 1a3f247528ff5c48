"""Storing a day: the records that are new, and the list of all that it has."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from json import dumps

from tideline.dumps.readings import Reading
from tideline.dumps.tables import Tables

# Is told a key that two different records have, and the parts in which they are.
type Refuse = Callable[[str, int, int], Exception]


def store_day(
    tables: Tables,
    reading: Reading,
    parsed: str,
    known: str | None = None,
    refuse: Refuse | None = None,
    keeps_lines: bool = False,
) -> None:
    """Adds `reading` to the ledger, with its counts.

    `parsed` has the records of the new lines, each with a `rowid`. `known` has the other lines,
    each with its `record_id`.
    """
    warehouse, reading_id = tables.warehouse, reading.reading_id
    first_id = warehouse.value(
        f"select coalesce(max(record_id) + 1, 0) as id from {tables.records}"
    )
    twins = warehouse.scratch(tables.node, "twins", _twins(tables, parsed, first_id))
    lines = f"""(
        select
            parsed.part,
            parsed.line_hash,
            coalesce(twins.record_id, {first_id} + parsed.rowid) as record_id
        from {parsed} as parsed
        left join {twins} as twins on parsed.rowid = twins.parsed_row
        {f"union all select * from {known}" if known else ""}
    )"""
    columns = [*tables.columns("records"), *map(tables.hidden_column, tables.hidden)]
    ids = {"record_id": f"{first_id} + parsed.rowid", "reading_id": f"{reading_id}::bigint"}
    warehouse.append(
        tables.records,
        f"""
        select {", ".join(f"{ids[name]} as {name}" if name in ids else name for name in columns)}
        from {parsed} as parsed
        anti join {twins} as twins on parsed.rowid = twins.parsed_row
        """,
    )
    bitmap = tables.macros.list_of_ids(f"{lines} as lines")
    warehouse.append(tables.lists, f"select *, {reading_id} as reading_id from ({bitmap}) as list")

    sizes = [dict(row) for row in warehouse.rows(_sizes(tables, reading_id))]
    record_count = sum(group["record_count"] for group in sizes)
    if refuse and sum(group["key_count"] for group in sizes) < record_count:
        # Keys were told apart by a short hash, so this may find nothing.
        for key in warehouse.rows(_first_repeated_key(tables, reading_id, lines)):
            raise refuse(key["name"], key["part"], key["other_part"])
    if keeps_lines:
        # A line that the day repeats would otherwise multiply from day to day.
        has_repeats = warehouse.value(f"select count(*) as count from {lines}") > record_count
        warehouse.replace(
            tables["lines"],
            f"select {'distinct' if has_repeats else ''} line_hash, record_id,"
            f" {reading_id} as reading_id from {lines}",
        )
    tables.save_readings(
        [*tables.readings, replace(reading, record_count=record_count, sizes=sizes)]
    )
    warehouse.drop_scratch(twins)


def _twins(tables: Tables, parsed: str, first_id: int) -> str:
    """The parsed rows that mean the same as a stored record or an earlier row, with its id."""
    key = tables.dump.stored_key
    key_hash = tables.macros.quick_hash([key])
    # The hash covers only what is declared.
    same_hidden = " and ".join(
        f"records.{column} is not distinct from parsed.{column}"
        for column in map(tables.hidden_column, tables.hidden)
    )
    return f"""
        with

        stored_before as (
            select parsed.rowid as parsed_row, records.record_id
            from {tables.records} as records
            inner join {parsed} as parsed using ({key}, content_hash)
            where {same_hidden or "true"}
        ),

        repeated_in_the_day as (
            select
                rowid as parsed_row,
                {first_id} + min(rowid) over (partition by {key}, content_hash) as record_id
            from {parsed} as parsed
            where {key_hash} in (
                select {key_hash} from {parsed} as parsed group by 1 having count(*) > 1
            )
        )

        select parsed_row, min(record_id) as record_id
        from (select * from stored_before union all select * from repeated_in_the_day) as twins
        group by parsed_row
        having min(record_id) != {first_id} + parsed_row
    """


def _sizes(tables: Tables, reading_id: int) -> str:
    """What the next day is held against: each group's records, and each column's values."""
    dump, macros = tables.dump, tables.macros
    filled = dict(_value_counts(tables))
    return f"""
        select
            ({dump.groups or "''"})::string as group_name,
            count(*) as record_count,
            count(distinct {macros.quick_hash([field.quoted for field in dump.key])}) as key_count,
            {macros.struct_of(filled) if filled else "null::string"} as filled
        from (
            select {macros.public_columns(dump)}
            from {tables.records_in(tables.list_of(reading_id))} as records
        ) as day
        group by 1
    """


def _value_counts(tables: Tables) -> Iterator[tuple[str, str]]:
    for field in tables.dump.values:
        column = tables.warehouse.name(field.compared)
        value = f"nullif({column}, '')" if field.type == "text" else column
        yield field.compared, f"count({value})"
        match field.type:
            case [dict(members), *_]:
                for name in members:
                    # The member's name, and then neither null nor an empty list.
                    pattern = re.escape(dumps(name, ensure_ascii=False)) + r":(?:[^n\[]|\[[^\]])"
                    has_value = tables.macros.matches(field.quoted, pattern)
                    yield f"{field.column}.{name}", f"count(nullif({has_value}, false))"


def _first_repeated_key(tables: Tables, reading_id: int, lines: str) -> str:
    records, key = tables.records_in(tables.list_of(reading_id)), tables.dump.stored_key
    as_text = ", ".join(f"{field.stored}::string" for field in tables.dump.key)
    return f"""
        with repeated as (
            select {key} from {records} as records
            group by {key}
            having min(content_hash) != max(content_hash)
            order by {key}
            limit 1
        )

        select
            concat_ws(', ', {as_text}) as name,
            min(part) as part,
            max(part) as other_part
        from {records} as records
        inner join repeated using ({key})
        inner join {lines} as lines using (record_id)
        group by 1
    """
