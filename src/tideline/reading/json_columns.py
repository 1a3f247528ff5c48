"""JSON records as a table: each key of any record is a column, and a nested value stays JSON."""

import json
import re
import uuid
from collections import defaultdict
from itertools import accumulate

from duckdb import DuckDBPyConnection

from tideline.reading.json_file import TEXT_LINE_BYTES, JsonFile
from tideline.reading.json_text import DEEPEST, TOO_DEEP
from tideline.reading.refusal import Refusal, excerpt
from tideline.reading.table import Table
from tideline.reading.values import matches, quoted

STRING = r'"(?:[^"\\]|\\.)*"'
# DuckDB reads a fraction as a double, and would give these back in another spelling.
RESPELLED = r"[:,\[]\s*-?(?:\d+\.\d+0\b|[\d.]+[eE]|[\d.]{17}|0\.00000)"
KINDS = {"OBJECT": "nested", "ARRAY": "nested", "BOOLEAN": "boolean", "VARCHAR": "text"}
# The values of each type that need no closer look.
USUAL = {
    "VARCHAR": STRING,
    "BOOLEAN": "true|false",
    "UBIGINT": r"\d{1,15}",
    "BIGINT": r"-[1-9]\d{0,14}",
    "DOUBLE": r"-?\d{1,10}\.(?:0|\d{0,4}[1-9])",
}
FIRST_RECORDS, USUAL_KEYS = 1000, 100


class JsonColumns(Table):
    has_points = True

    def __init__(self, duck: DuckDBPyConnection, file: JsonFile) -> None:
        self.file = file
        self.part, self.scanned, self.options = file.part, file.scanned, file.options
        # For each key, the JSON types of its values and its latest place in a record.
        self._types: dict[str, set[str]] = defaultdict(set)
        self._places: dict[str, int] = {}
        self._has_respelled = self._has_long = False
        self._look_at(duck, f"({file.records()} limit {FIRST_RECORDS})")
        file.is_by_line = file.layout == "lines" and b"\n" in file.part.start(TEXT_LINE_BYTES)
        # One match shows that a record is like the first ones, for less than it costs to parse it.
        is_unusual = f"not coalesce({self._is_usual()}, false)"
        if not self._look_at(duck, f"({file.records()}) where {is_unusual}"):
            file.is_by_line = False
            self._look_at(duck, f"({file.records()}) where {is_unusual}")
        self._records = file.records()
        if self._has_long:
            self._check_depth(duck)
        if self.names:
            self.scan = self._marked_cells() if self._has_respelled else self._cells()

    def place(self, number: int) -> str:
        return self.file.place(number)

    def explain(self) -> None:
        self.file.explain()

    def kinds(self) -> list[set[str]]:
        return [{KINDS.get(type, "number") for type in self._types[key]} for key in self.names]

    def own_fractions(self) -> set[int]:
        return {number for number, key in enumerate(self.names) if "DOUBLE" in self._types[key]}

    def _look_at(self, duck: DuckDBPyConnection, records: str) -> bool:
        """False if some line turns out to have more or less than one record."""
        shapes = duck.execute(f"""
            select
                json_keys(record),
                json_type(record, '$.*'),
                prefix(record, '{{'),
                max(strlen(record)),
                bool_or(regexp_matches(record, {quoted(RESPELLED)}))
            from {records}
            group by all
        """).fetchall()
        if any(keys is None for keys, *_ in shapes):
            return False
        for keys, types, is_object, length, has_respelled in shapes:
            self._check(duck, keys, is_object)
            for place, (key, type) in enumerate(zip(keys, types, strict=True)):
                self._types[key] |= {type} - {"NULL"}
                self._places[key] = max(place, self._places.get(key, 0))
            self._has_long |= length > 2 * DEEPEST
            self._has_respelled |= has_respelled
        self.names = sorted(self._places, key=lambda key: (self._places[key], key))
        return True

    def _check(self, duck: DuckDBPyConnection, keys: list[str], is_object: bool) -> None:
        if not is_object:
            is_it, cause = "not prefix(record, '{')", "is not a JSON object"
        elif "" in keys:
            is_it, cause = "'' in json_keys(record)", "has a field with no name"
        elif twice := len(set(keys)) < len(keys) and next(k for k in keys if keys.count(k) > 1):
            is_it = "len(json_keys(record)) > list_unique(json_keys(record))"
            cause = f"gives one field twice ({excerpt(twice)})"
        else:
            return
        raise Refusal(f"{self.file.place_of(duck, is_it)} {cause}")

    def _is_usual(self) -> str:
        """Flat, with known keys in their order, and with values of the types seen so far."""
        fields = []
        for key in self.names[:USUAL_KEYS]:
            values = "|".join(["null", *(USUAL[type] for type in self._types[key] & USUAL.keys())])
            name = re.sub(r"[!-/:-@\[-^`{-~]", r"\\\g<0>", json.dumps(key, ensure_ascii=False))
            fields.append(rf"(?:{name}\s*:\s*(?:{values})\s*,?\s*)?")
        return matches("record", rf"\{{\s*{''.join(fields)}\}}")

    def _cells(self) -> str:
        columns = ", ".join(f"{quoted(key)}: 'text'" for key in self.names)
        cells = ", ".join(f"c{number}" for number in range(len(self.names)))
        scan = f"read_json({self.file.arguments()}, records = true, columns = {{{columns}}})"
        return f"select * from {scan} as cells ({cells})"

    def _check_depth(self, duck: DuckDBPyConnection) -> None:
        brackets = f"regexp_replace(record, {quoted(STRING + r'|[^][{}"]+')}, '', 'g')"
        duck.execute(f"""
            select brackets
            from (
                select {brackets} as brackets
                from ({self._records})
                where strlen(record) > {2 * DEEPEST}
            )
            where strlen(brackets) > {2 * DEEPEST}
        """)
        while row := duck.fetchone():
            if max(accumulate(1 if bracket in "[{" else -1 for bracket in row[0])) > DEEPEST:
                place = self.file.place_of(duck, f"{brackets} = {quoted(row[0])}")
                raise Refusal(f"{place} {TOO_DEEP}")

    def _pointers(self) -> str:
        pointers = ("/" + key.replace("~", "~0").replace("/", "~1") for key in self.names)
        return f"[{', '.join(map(quoted, pointers))}]"

    def _marked_cells(self) -> str:
        """Numbers that DuckDB would respell pass through its parser as strings behind a mark."""
        mark = uuid.uuid4().hex
        tokens = quoted(rf"({STRING})|(-?\d[\d.eE+-]*)")
        marked = rf"regexp_replace(record, {tokens}, '\1' || chr(1) || '\2' || chr(2), 'g')"
        marked = f"replace(replace({marked}, chr(1) || chr(2), ''), chr(2), '\"')"
        marked = f"replace({marked}, chr(1), '\"{mark}')"
        cells = (
            rf"""case
                when not is_marked or not contains(cells[{n + 1}], '{mark}') then cells[{n + 1}]
                when prefix(cells[{n + 1}], '{mark}') then cells[{n + 1}][{len(mark) + 1}:]
                else regexp_replace(cells[{n + 1}], '"{mark}([^"]*)"', '\1', 'g')
            end as c{n}"""
            for n in range(len(self.names))
        )
        return f"""
            select {", ".join(cells)}
            from (
                select
                    regexp_matches(record, {quoted(RESPELLED)}) as is_marked,
                    json_extract_string(if(is_marked, {marked}, record::text), {self._pointers()})
                        as cells
                from ({self._records})
            )
        """
