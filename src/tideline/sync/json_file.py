"""Reading the records of a JSON file, as lines or as one array, with every value as text."""

import uuid

import duckdb

from tideline.delivery.values import quoted
from tideline.errors import TidelineError
from tideline.sync.texts import CELLS, MOMENTS, NUMBERS, Field

RECORD_BYTES = 16 << 20
# DuckDB reads a fraction as a double, which rounds one of this many digits.
LONG_NUMBER = r"[:,\[]\s*-?[\d.]{17}"
STRING_OR_NUMBER = r'("(?:[^"\\]|\\.)*")|(-?\d[\d.eE+-]*)'
CANDIDATES = {
    **dict.fromkeys(["BIGINT", "UBIGINT", "HUGEINT", "DOUBLE"], NUMBERS),
    **dict.fromkeys(["OBJECT", "ARRAY"], ("JSON",)),
    "BOOLEAN": ("BOOLEAN",),
    "VARCHAR": MOMENTS,
}


def read_json(duck: duckdb.DuckDBPyConnection, arguments: str) -> list[Field]:
    duck.execute(
        "create temp table records as select json as record from"
        f" read_json_objects({arguments}, format = 'auto', maximum_object_size = {RECORD_BYTES})"
    )
    for (odd,) in duck.execute(
        "from records where not prefix(ltrim(record), '{') limit 1"
    ).fetchall():
        raise TidelineError(f"has a record that is no object: {odd[:80]}")
    kinds = _kinds(duck)
    if not kinds:
        raise TidelineError("has no record with a field")
    if [*kinds.values()] == [["ARRAY"]] and duck.table("records").count("*").fetchall() == [(1,)]:
        raise TidelineError(
            f"has its records inside the field {next(iter(kinds))}. Give that array alone"
        )

    # Long numbers pass through the parser as strings that start with a mark.
    mark = uuid.uuid4().hex
    marked = f"regexp_replace(record, {quoted(STRING_OR_NUMBER)}, $1, 'g')"
    marked = f"replace(replace({marked}, chr(1) || chr(2), ''), chr(2), '\"')"
    marked = f"replace({marked}, chr(1), '\"{mark}')"
    paths = ", ".join(quoted("/" + key.replace("~", "~0").replace("/", "~1")) for key in kinds)
    unmarked = rf"replace(regexp_replace(cells[{{0}}], $2, '\1', 'g'), '{mark}', '')"
    cell = f"if(is_long, {unmarked}, cells[{{0}}]) as c{{0}}"
    cells = map(cell.format, range(1, len(kinds) + 1))
    duck.execute(
        f"""
        create temp table {CELLS} as
        select {", ".join(cells)}
        from (
            select
                regexp_matches(record, {quoted(LONG_NUMBER)}) as is_long,
                json_extract_string(if(is_long, {marked}, record::text), [{paths}]) as cells
            from records
        )
        """,
        ["\\1\x01\\2\x02", f'"{mark}([^"]*)"'],
    )
    duck.execute("drop table records")
    fields = []
    for number, (key, types) in enumerate(kinds.items(), 1):
        choices = {CANDIDATES[type] for type in types if type != "NULL"}
        fields.append(Field(key, f"c{number}", choices.pop() if len(choices) == 1 else ()))
    return fields


def _kinds(duck: duckdb.DuckDBPyConnection) -> dict[str, list[str]]:
    """Every key of every record, with the JSON types of its values."""
    found = duck.execute("""
        select key, list(distinct type), any_value(key) filter (is_repeated)
        from (
            select
                unnest(keys) as key,
                unnest(types) as type,
                generate_subscripts(keys, 1) as place,
                len(keys) != list_unique(keys) as is_repeated
            from (
                select distinct json_keys(record) as keys, json_type(record, '$.*') as types
                from records
            )
        )
        group by key
        order by max(place), key
    """).fetchall()
    if any(repeated for _, _, repeated in found):
        raise TidelineError("has a record that gives one field twice")
    if any(not key for key, _, _ in found):
        raise TidelineError("has a field with no name")
    return {key: types for key, types, _ in found}
