"""Making the stored records follow a declaration that has changed, and losing no value by it.

Records keep their ids, and so their days. A column that leaves the declaration is hidden.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from tideline.dumps.declaration import SQL_TYPES, Field
from tideline.dumps.readings import Reading
from tideline.dumps.tables import FORMAT, Layout, Tables
from tideline.dumps.warehouse import normal_type
from tideline.errors import TidelineError


def follow_declaration(tables: Tables) -> None:
    dump, stored = tables.dump, tables.layout
    if stored is None:
        tables.save_layout(Layout.of(dump, hidden={}))
        return
    declared = {field.column.lower() for field in dump.fields}
    had = stored.types | stored.hidden
    hidden = {column: kind for column, kind in had.items() if column.lower() not in declared}
    wanted = Layout.of(dump, hidden if tables.readings else {})
    if wanted == stored:
        return
    if tables.readings:
        _refuse_new_key(tables, stored, wanted)
    if replace(stored, format=FORMAT) != wanted:
        _reshape(tables, stored, wanted)
    tables.save_readings(_with_new_types(one, dump.fields, had) for one in tables.readings)
    tables.save_layout(wanted)


def drop_unneeded_columns(tables: Tables, stored_ids: Collection[int]) -> None:
    """A hidden column goes with the last day that was read with it."""
    stored = tables.layout
    if not (stored and stored.hidden):
        return
    read = {
        column_of(signature)
        for reading in tables.readings
        if reading.reading_id in stored_ids
        for signature in reading.read_columns
    }
    hidden = {column: kind for column, kind in stored.hidden.items() if column.lower() in read}
    if hidden != stored.hidden:
        _reshape(tables, stored, replace(stored, hidden=hidden))
        tables.save_layout(replace(stored, hidden=hidden))


def column_of(signature: str) -> str:
    return signature.rpartition(":")[0].lower()


def kept_value(tables: Tables, field: Field, column: str | None, old_type: str | None) -> str:
    """SQL for a stored column as the field's type. It fails on a value that this would alter."""
    if column is None or old_type is None:
        return f"null::{field.sql_type}"
    if normal_type(old_type) == normal_type(field.sql_type):
        return column
    return str(tables.macros.retyped_value(column, old_type, field, tables.dump.name))


def _reshape(tables: Tables, stored: Layout, wanted: Layout) -> None:
    # The table's own columns decide, since on Spark a build may stop before it saves the layout.
    types = {n.lower(): kind for n, kind in tables.warehouse.column_types(tables.records).items()}

    def find(column: str) -> tuple[str | None, str | None]:
        names = (f"{prefix}_{column}".lower() for prefix in ("hidden", "field"))
        name = next((name for name in names if name in types), None)
        return (tables.warehouse.name(name), types[name]) if name else (None, None)

    had = {column.lower() for column in stored.types | stored.hidden}

    def columns() -> Iterator[str]:
        for field in tables.dump.fields:
            old = find(field.column) if field.column.lower() in had else (None, None)
            yield f"{kept_value(tables, field, *old)} as {field.stored}"
        for column in wanted.hidden:
            yield f"{find(column)[0]} as {tables.hidden_column(column)}"

    records = f"select {', '.join(columns())}, record_id, reading_id from {tables.records}"
    tables.warehouse.replace(tables.records, hashed(tables, records), partition_by="reading_id")


def hashed(tables: Tables, records: str) -> str:
    """Stored records with their hashes, as the model's query gives them to new ones."""
    steps = tables.macros.hashed_records("records", tables.dump)
    return f"with records as ({records}\n), {steps} select * from hashed"


def _with_new_types(reading: Reading, fields: list[Field], old_types: Mapping[str, str]) -> Reading:
    """Values that took a new type unaltered count as read with it."""
    declared_as = {sql: name for name, sql in SQL_TYPES.items()}
    renewed = {
        replace(field, type=declared_as.get(old, old)).signature: field.signature
        for field in fields
        if not field.is_list and (old := old_types.get(field.column))
    }
    return replace(reading, read_columns=[renewed.get(one, one) for one in reading.read_columns])


def _refuse_new_key(tables: Tables, stored: Layout, wanted: Layout) -> None:
    old, new = (
        ", ".join(f"{column} ({normal_type(one.types[column])})" for column in one.key)
        for one in (stored, wanted)
    )
    if old.lower() != new.lower():
        name = tables.dump.name
        raise TidelineError(
            f"{name} keeps its history by the key {old}, and now declares {new}. Nothing was"
            " changed. Put the key back, or declare the new one in a model of another name. To"
            " start again from the files that are still there, run:"
            f" {tables.warehouse.operation('erase_history', f'dump: {name}')}"
        )
