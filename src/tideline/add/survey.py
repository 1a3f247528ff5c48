"""What each field holds, over every record.

DuckDB sorts the values of a field into a few groups that look alike, and gives one example of each.
So a file is scanned once, by a query whose size does not grow with the number of its fields.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.reading import Dialect, Options, Refusal
from tideline.reading.fitting import FITS, IS_DAY, LIKE_A_DATE, MOMENT, ZONE
from tideline.reading.formats import scanning
from tideline.reading.json_columns import STRING
from tideline.reading.json_file import JsonFile
from tideline.reading.options import DATE_ORDERS
from tideline.reading.table import Table
from tideline.reading.values import (
    GROUP_MARKS,
    PLAIN_NUMBER,
    matches,
    number_pattern,
    plain_number,
    quoted,
    timestamp,
    trimmed,
)

# An object with more keys than this, or nested deeper, is not looked into.
MOST_KEYS, DEEPEST = 1000, 8
KINDS = {"OBJECT": "object", "ARRAY": "list", "BOOLEAN": "boolean", "VARCHAR": "text"}
LIKE_A_NULL = r"(?i)\s*(#?n/?a|null|none|nan|-)\s*"
# One match passes over most texts.
MAY_HAVE_A_TYPE = (
    rf"[-+.,\deE\t{GROUP_MARKS}]*|\s*(?:{LIKE_A_DATE})\s*|(?i:true|false|{LIKE_A_NULL})"
)
# DuckDB would round a long number of JSON, so it passes as a string behind this mark.
MARK = "\x01number "
LONG_NUMBER = r"-?(?:\d{10,}\.\d+|[\d.]{19,})(?:[eE][-+]?\d+)?"
# For a type of Parquet, a value that calls for the same. A column may have no value of its own yet.
PARQUET_EXAMPLES = {
    "U?(TINY|SMALL)INT|U?INTEGER|BIGINT": ("number", "whole", "1"),
    "UBIGINT|U?HUGEINT": ("number", "fraction", str(2**64)),
    "FLOAT|DOUBLE": ("number", "fraction", "0.5"),
    "BOOLEAN": ("boolean", "other", "true"),
    "DATE": ("text", "date", "2024-06-30"),
    "TIMESTAMP[A-Z_ ]*": ("text", "time", "2024-06-30 13:05:00"),
}


@dataclass(frozen=True)
class Value:
    """An example that stands for all the values of a field that look like it."""

    # As JSON calls it: object, list, boolean, text or number. Or `cell`, which may stand for any.
    kind: str
    # One of the results of `_look`.
    look: str
    text: str = ""
    # The number that it is under each decimal mark that fits it, in its plain spelling.
    numbers: tuple[tuple[str, str], ...] = ()
    # The date formats under which it is a time. "" is for a spelling that needs none.
    formats: frozenset[str] = frozenset()


@dataclass(eq=False)
class Node:
    """A record, one of its fields, or the members of a list."""

    values: set[Value] = field(default_factory=set)
    # How many values it has had, other than null.
    count: int = 0
    children: dict[str, Node] = field(default_factory=dict)
    members: Node | None = None
    has_repeated_members: bool = False
    is_too_large: bool = False
    # Whether it is a column of a table, and whether JSON or Parquet has ever given it a value.
    is_column: bool = False
    is_typed: bool = False
    parquet_types: set[str] = field(default_factory=set)

    @property
    def kinds(self) -> set[str]:
        return {value.kind for value in self.values}

    @property
    def is_cell(self) -> bool:
        """Whether all its values are cells, any of which can be read as text."""
        return self.is_column and not self.is_typed


def survey(duck: DuckDBPyConnection, table: Table, options: Options, root: Node) -> None:
    """Adds what the table holds to `root`."""
    with scanning([table]):
        found = Node(count=_record_count(duck, table))
        nodes, relation = [found], _top_values(table)
        for depth in range(DEEPEST + 1):
            _group(duck, relation, options)
            nested = _note_groups(duck, nodes, options)
            if not nested or depth == DEEPEST:
                break
            _keep_nested(duck, nested)
            nodes, relation = list(nested.values()), _nested_values(duck, nested)
        for node in nested.values():
            node.is_too_large = True
        for node in found.children.values():
            node.is_typed = bool(node.values) and (isinstance(table, JsonFile) or bool(table.types))
        if not isinstance(table, JsonFile):
            _note_columns(table, found)
    _merge(root, found)


def _record_count(duck: DuckDBPyConnection, table: Table) -> int:
    is_odd = "not prefix(record, '{')" if isinstance(table, JsonFile) else "false"
    [(count, has_odd)] = duck.execute(
        f"select count(*), bool_or({is_odd}) from ({table.sql})"
    ).fetchall()
    if has_odd:
        raise Refusal(f"{table.place_of(duck, is_odd)} is not a JSON object")
    return int(count)


def _top_values(table: Table) -> str:
    """Rows of `parent`, `key`, `place`, `kind`, `text` and `weight`, as `_group` takes them."""
    if isinstance(table, JsonFile):
        records = f"select 0 as parent, {_marked('record::text')} as text, 1 as weight"
        return _fields_of(f"({records} from ({table.records()}))")
    numbers = [n for n, name in enumerate(table.names) if name]
    names = f"unnest([{', '.join(quoted(table.names[n]) for n in numbers)}])"
    cells = ", ".join(f"to_json(c{n})::text" if table.types else f"c{n}" for n in numbers)
    rows = f"""
        select 0 as parent, {names} as key, 0 as place, unnest([{cells}]) as cell, 1 as weight
        from ({table.sql})
    """
    if table.types:
        kind = "json_type(cell)"
        text = f"if(cell ^@ '\"', cell ->> '$', if({kind} = 'DOUBLE', cell, {_marked('cell')}))"
    else:
        is_json = "(cell ^@ '[' or cell ^@ '{')"
        kind = f"if({is_json}, if(json_valid(cell), json_type(cell), 'CELL'), 'CELL')"
        text = f"if({is_json}, {_marked('cell')}, cell)"
    return f"select *, {kind} as kind, {text} as text from ({rows}) where cell is not null"


def _marked(json: str) -> str:
    """JSON text with its long numbers as strings. Strings are matched too, to pass over them."""
    tokens = quoted(rf"({STRING})|({LONG_NUMBER})|([\d.eE+-]+)")
    marked = rf"regexp_replace({json}, {tokens}, '\1\3' || chr(1) || '\2' || chr(2), 'g')"
    marked = f"replace(replace({marked}, chr(1) || chr(2), ''), chr(2), '\"')"
    marked = rf"""replace({marked}, chr(1), '"\u0001{MARK[1:]}')"""
    return f"if(regexp_matches({json}, {quoted(rf'[:,\[]\s*{LONG_NUMBER}')}), {marked}, {json})"


def _fields_of(objects: str) -> str:
    return f"""
        select
            parent, unnest(keys) as key, unnest(range(len(keys))) as place,
            unnest(json_type(text, '$.*')) as kind,
            unnest(json_extract_string(text, '$.*')) as text, weight
        from (select *, json_keys(text) as keys from {objects})
    """


def _nested_values(duck: DuckDBPyConnection, nested: Mapping[Any, Node]) -> str:
    nodes = list(nested.values())
    lists = "(from nested where kind = 'ARRAY')"
    repeated = f"""
        select distinct parent
        from (select parent, json_extract_string(text, '$[*]') as members from {lists})
        where list_unique(members) < list_count(members)
    """
    for (parent,) in duck.execute(repeated).fetchall():
        nodes[parent].has_repeated_members = True
    return f"""
        {_fields_of("(from nested where kind = 'OBJECT')")}
        union all
        select
            parent, null, 0, unnest(json_type(text, '$[*]')),
            unnest(json_extract_string(text, '$[*]')), weight
        from {lists}
    """


def _look(options: Options) -> str:
    """What a value looks like. The commonest come first."""
    format = options.date_format
    is_declared = f"year(try_strptime(text, {quoted(format)})) >= 1000" if format else "false"
    iso = "false and " * bool(format)
    is_number = " or ".join(matches(trimmed("text"), number_pattern(mark)) for mark in ".,")
    return f"""case
        when kind in ('OBJECT', 'ARRAY') then 'nested'
        when text is null then 'null'
        when kind in ('CELL', 'VARCHAR') and {is_declared} then 'other time'
        when kind != 'VARCHAR' and {matches("text", r"-?[1-9]\d{0,14}|0")} then 'whole'
        when kind = 'BOOLEAN' then 'other'
        when kind not in ('CELL', 'VARCHAR') or text ^@ {quoted(MARK)} then 'fraction'
        when not {matches("text", MAY_HAVE_A_TYPE)} then 'other'
        when kind = 'CELL' and {matches("text", PLAIN_NUMBER)} then 'fraction'
        when {iso}{FITS["DATE"]} then 'date'
        when {iso}{matches("text", f"{MOMENT}{ZONE}?")} and {IS_DAY} then 'time'
        when {matches("text", rf"\s*(?:{LIKE_A_DATE})\s*")} and strlen(text) < 60 then 'other time'
        when kind != 'CELL' then 'other'
        when lower(text) in ('true', 'false') then 'boolean'
        when {trimmed("text")} is null then 'null'
        when {matches("text", LIKE_A_NULL)} then 'like null'
        when strlen(text) < 60 and ({is_number}) then 'other number'
        else 'other'
    end"""


def _group(duck: DuckDBPyConnection, values: str, options: Options) -> None:
    """Makes the table `groups`. A nested value or an unusual time is a group of its own."""
    duck.execute(f"""
        create or replace temp table groups as
        select
            parent, key, kind, look,
            case look
                when 'nested' then text
                when 'other time' then text
                when 'fraction' then if(
                    contains(lower(text[-5:]), 'e'),
                    {_form("text")},
                    (strlen(text) * 1000 + instr(text, '.') * 8 + 4 * (text ^@ '-')::int
                        + 2 * (text ^@ '0' or text ^@ '-0')::int + suffix(text, '0')::int)::text
                )
                when 'other number' then {_form("text")}
            end as form,
            max(if(look in ('nested', 'other'), '', text)) as example,
            max(place) as place,
            sum(weight)::bigint as weight
        from (select *, {_look(options)} as look from ({values}))
        group by all
    """)


def _form(number: str) -> str:
    """A number's spelling without its digits, but for a zero at either end."""
    return (
        rf"concat(regexp_replace({number}, '\d', '9', 'g'),"
        rf" regexp_matches({number}, '^\D*0'), suffix({number}, '0'))"
    )


def _note_groups(
    duck: DuckDBPyConnection, nodes: list[Node], options: Options
) -> dict[tuple[int, str | None], Node]:
    """Gives the nodes that have nested values, by their parent's number and their key."""
    formats = [options.date_format] if options.date_format else ["", *DATE_ORDERS.values()]
    times = (timestamp("example", Dialect(None, one or None, options.timezone)) for one in formats)
    fits = ", ".join(f"coalesce(year({time}) > 0, false)" for time in times)
    numbers = ", ".join(
        f"if({matches(trimmed('example'), number_pattern(mark))},"
        f" {plain_number('example', Dialect(mark))}, null)"
        for mark in ".,"
    )
    rows = duck.execute(rf"""
        with
        timed as (
            select
                parent, key, kind, look,
                case look
                    when 'other time' then concat({_form("example")}, contains(example, ':'))
                    when 'nested' then null
                    else form
                end as form,
                case when look = 'other time' and not regexp_matches(example, '[.,]\d{{7}}')
                    then [{fits}]
                end as fits,
                max(example) as example, max(place) as place, sum(weight) as weight
            from groups
            group by all
        )
        select
            parent, key, kind, look, any_value(example), fits, any_value(numbers), sum(weight),
            dense_rank() over (partition by parent order by key) as key_count
        from (select *, case when kind = 'CELL' then [{numbers}] end as numbers from timed)
        group by
            parent, key, kind, look, fits, contains(example, ':'),
            if(look = 'other time' and coalesce(numbers[1], numbers[2]) is null, '', form)
        qualify key_count <= {MOST_KEYS + 1} or {len(nodes) == 1 and not nodes[0].values}
        order by max(max(place)) over (partition by parent, key), key
    """).fetchall()

    nested = {}
    for number, key, kind, look, text, fitting, plain, weight, key_count in rows:
        parent = nodes[number]
        parent.is_too_large |= key_count > MOST_KEYS and bool(parent.values)
        if key is None:
            node = parent.members = parent.members or Node()
        else:
            node = parent.children.setdefault(key, Node())
        if look == "null":
            continue
        node.count += weight
        if look == "nested":
            nested[number, key] = node
        is_number = kind not in (*KINDS, "CELL") or text.startswith(MARK)
        text = text.removeprefix(MARK)
        marks = zip(".,", plain or (), strict=False)
        node.values.add(
            Value(
                "number" if is_number else KINDS.get(kind, "cell"),
                look,
                text,
                ((".", text),) if is_number else tuple(one for one in marks if one[1]),
                frozenset(f for f, fits in zip(formats, fitting or (), strict=False) if fits),
            )
        )
    return {place: node for place, node in nested.items() if not nodes[place[0]].is_too_large}


def _keep_nested(duck: DuckDBPyConnection, nested: Iterable[tuple[int, str | None]]) -> None:
    """Makes the table `nested`, in which each of these nodes is a parent, by its place in them."""
    rows = ", ".join(
        f"({number}, {parent}, {'null::text' if key is None else quoted(key)})"
        for number, (parent, key) in enumerate(nested)
    )
    duck.execute(f"""
        create or replace temp table nested as
        select nodes.number as parent, kind, form as text, weight
        from groups
        inner join (values {rows}) as nodes (number, parent, key)
            on groups.parent = nodes.parent and groups.key is not distinct from nodes.key
        where look = 'nested'
    """)


def _note_columns(table: Table, record: Node) -> None:
    """Adds what a table says of its columns: their order, and perhaps their types."""
    record.children = {name: record.children.get(name, Node()) for name in table.names if name}
    with_points = table.own_fractions()
    for number, name in enumerate(table.names):
        node, declared = record.children.get(name, Node()), (table.types or [])[number:][:1]
        node.is_column = declared in ([], ["VARCHAR"])
        if number in with_points and not declared:
            node.values = {_with_point(value) for value in node.values}
        for type in declared:
            node.parquet_types.add(type)
            for pattern, (kind, look, text) in PARQUET_EXAMPLES.items():
                if re.fullmatch(pattern, type):
                    node.values.add(Value(kind, look, text, ((".", text),) * (kind == "number")))


def _with_point(value: Value) -> Value:
    """A workbook's own number has a point, whatever the texts beside it have."""
    number = dict(value.numbers).get(".")
    return replace(value, kind="number", numbers=((".", number),)) if number else value


def _merge(node: Node, other: Node) -> None:
    node.values |= other.values
    node.count += other.count
    node.is_column |= other.is_column
    node.is_typed |= other.is_typed
    node.parquet_types |= other.parquet_types
    node.has_repeated_members |= other.has_repeated_members
    for key, child in other.children.items():
        _merge(node.children.setdefault(key, Node()), child)
    node.is_too_large |= other.is_too_large or (
        bool(node.values) and len(node.children) > MOST_KEYS
    )
    if node.is_too_large:
        node.children = {}
    if other.members:
        node.members = node.members or Node()
        _merge(node.members, other.members)
