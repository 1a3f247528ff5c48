"""A dump's declaration, as `newest_dump` is given it: checked, and with every column named."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tideline.errors import TidelineError
from tideline.reading import Options

# A type's name, a list of one type (and perhaps "set"), or the types in an object.
type FieldType = str | list[Any] | dict[str, Any]

SQL_TYPES = {
    "any": "string",
    "text": "string",
    "integer": "bigint",
    "number": "double",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "timestamp",
    "json": "json",
}
DEFAULTS: dict[str, Any] = {
    "key": None,
    "fields": {},
    "columns": {},
    "ignore": [],
    "leave_out": [],
    "keep_snapshots": 7,
    "keep_changes": None,
    "max_shrink": None,
    "max_loss": {},
    "groups": None,
    "partial_files": None,
    "hashed_in_order": [],
}
KEEP_CHANGES = 30
# Our columns that stand beside every field, and those that stand only beside the key.
BESIDE_FIELDS = ("snapshot_date", "record_hash", "valid_from", "valid_to")
BESIDE_KEY = ("change", "changed_fields", "field", "old_value", "new_value")
IN_CHANGE_LOG = ("snapshot_date", "change", "changed_fields", "comparison")


@dataclass(frozen=True)
class Field:
    column: str
    # Where a record may have it, as keys and in dotted form. The first place with a value counts.
    paths: list[list[str]]
    names: list[str]
    type: FieldType
    # SQL that makes `{value}` canonical, and what to call a value that it refuses.
    rule: str | None = None
    called: str = ""
    key_position: int | None = None
    is_ignored: bool = False
    # The character with which the engine quotes a name.
    quote: str = '"'

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_key(self) -> bool:
        return self.key_position is not None

    @property
    def is_list(self) -> bool:
        return not isinstance(self.type, str)

    @property
    def compared(self) -> str:
        """The column that stands for the field in a hash or a diff. A list has an id for that."""
        return f"{self.column}_id" if self.is_list else self.column

    @property
    def quoted(self) -> str:
        return quoted(self.column, self.quote)

    @property
    def stored(self) -> str:
        """Its column in the private tables, where no field's name can meet one of ours."""
        return quoted(f"field_{self.column}", self.quote)

    @property
    def stored_compared(self) -> str:
        return quoted(f"field_{self.compared}", self.quote)

    @property
    def logged(self) -> str:
        """A key's column in the change log."""
        return self.stored if self.column.lower() in IN_CHANGE_LOG else self.quoted

    @property
    def sql_type(self) -> str:
        return SQL_TYPES.get(self.type, self.type) if isinstance(self.type, str) else "string"

    @property
    def signature(self) -> str:
        """The column, and a hash of how it is read. A day notes those that it was read with."""
        return f"{self.column}:{fingerprint([self.paths, self.type, self.rule])[:8]}"

    def position_column(self, member: str = "member") -> str:
        """In a list's child table. `member` names the column of a member that is no object."""
        members = self.type[0] if isinstance(self.type, list) else None
        return own_name("position", members if isinstance(members, dict) else [member])


@dataclass(frozen=True)
class Dump:
    name: str
    fields: list[Field]
    # The fields as one tree, and for each of its nodes the titles that a table's column may have.
    line_type: dict[str, Any]
    spellings: dict[str, list[str]]
    # The name of each of our own columns, which steps aside for a field of the same name.
    own: dict[str, str]
    leave_out: list[str]
    keep_snapshots: int
    keep_changes: int
    max_shrink: float | None
    max_loss: dict[str, float]
    groups: str | None
    partial_files: str | None
    hashed_in_order: list[str]
    has_ignored: bool
    # How its files are written.
    options: Options

    @property
    def key(self) -> list[Field]:
        return [field for field in self.fields if field.is_key]

    @property
    def values(self) -> list[Field]:
        return [field for field in self.fields if not field.is_key]

    @property
    def lists(self) -> list[Field]:
        return [field for field in self.fields if field.is_list]

    @property
    def ignored_names(self) -> list[str]:
        return [field.name for field in self.fields if field.is_ignored]

    @property
    def stored_key(self) -> str:
        return ", ".join(field.stored for field in self.key)

    @property
    def recipe(self) -> str:
        """Changes with all that decides which record a line gives."""
        signatures = sorted((field.signature for field in self.fields), key=str.lower)
        key = sorted((field.column for field in self.key), key=str.lower)
        return fingerprint([signatures, key, *self.options.to_declaration().items()])

    @property
    def structs(self) -> list[dict[str, Any]]:
        """`line_type` in parts, since no struct holds two names that differ only in case."""
        parts: dict[int, dict[str, Any]] = defaultdict(dict)
        seen: Counter[str] = Counter()
        for key, kind in self.line_type.items():
            parts[seen[key.lower()]][key] = kind
            seen[key.lower()] += 1
        return list(parts.values())

    @property
    def types(self) -> set[str]:
        """The names of the types that it uses, at any depth."""
        return set(_type_names(self.line_type))

    def leaves_out(self, name: str) -> bool:
        """Whether an unknown field needs no alert."""
        return any(one == "*" or _is_within(name.lower(), one.lower()) for one in self.leave_out)


def declare(name: str, arguments: Mapping[str, Any], quote: str = '"') -> Dump:
    """The dump that the model `name` declares with these arguments of `newest_dump`."""
    try:
        return _declared(name, DEFAULTS | json.loads(json.dumps(arguments)), quote)
    except TidelineError as mistake:
        raise TidelineError(f"In the declaration of {name}, {mistake}.") from None


def own_name(name: str, taken: Iterable[str]) -> str:
    """A field keeps its name, so a column of ours steps aside."""
    lowered = {one.lower() for one in taken}
    while name in lowered:
        name = f"tideline_{name}"
    return name


def quoted(name: str, quote: str) -> str:
    return quote + name.replace(quote, quote * 2) + quote


def fingerprint(value: object) -> str:
    return hashlib.md5(json.dumps(value).encode(), usedforsecurity=False).hexdigest()


def _declared(name: str, given: dict[str, Any], quote: str) -> Dump:
    known = [*DEFAULTS, *Options.NAMES]
    if unknown := sorted(given.keys() - known):
        raise TidelineError(f"{unknown[0]} is no option. The options are {', '.join(known)}")
    tables = given["fields"], given["columns"]
    if not all(isinstance(table, dict) for table in tables) or not any(tables):
        raise TidelineError("fields must be a dict of names and types, such as {'sku': 'text'}")
    fields = [*_fields(given["fields"], []), *_columns(given["columns"])]
    for field in fields:
        _check_type(field.type, field.name)
    ignored = _names(given["ignore"])
    fields = [replace(field, quote=quote) for field in _with_roles(fields, given["key"], ignored)]

    columns, key = _distinct_columns(fields), [field.column for field in fields if field.is_key]
    keep_snapshots = _day_count("keep_snapshots", given["keep_snapshots"])
    if given["keep_changes"] is None:
        given["keep_changes"] = max(KEEP_CHANGES, keep_snapshots)
    _check_shares(given["max_shrink"], given["max_loss"])
    _check_pattern(given["partial_files"])
    return Dump(
        name,
        fields,
        *_line_type(fields),
        own={one: own_name(one, columns) for one in BESIDE_FIELDS}
        | {one: own_name(one, key) for one in BESIDE_KEY},
        leave_out=_names(given["leave_out"]),
        keep_snapshots=keep_snapshots,
        keep_changes=_day_count("keep_changes", given["keep_changes"]),
        max_shrink=given["max_shrink"],
        max_loss=given["max_loss"],
        groups=given["groups"],
        partial_files=given["partial_files"],
        hashed_in_order=_names(given["hashed_in_order"]),
        has_ignored=bool(ignored),
        options=Options.from_declaration({name: given.get(name) for name in Options.NAMES}),
    )


def _fields(types: Mapping[str, Any], parents: list[str]) -> Iterator[Field]:
    for name, kind in types.items():
        path = parents + _path(name)
        if isinstance(kind, dict) and kind:
            yield from _fields(kind, path)
        else:
            # brand.name is a name inside brand, or a name with a dot in it.
            dotted = ".".join(path)
            yield Field("_".join(path), [path, [dotted]] if path[1:] else [path], [dotted], kind)


def _columns(columns: Mapping[str, Any]) -> Iterator[Field]:
    for column, given in columns.items():
        if (
            not isinstance(given, dict)
            or not given.get("path")
            or isinstance(given.get("type"), dict)
            or given.keys() - {"path", "type", "rule", "called"}
        ):
            raise TidelineError(
                f"the column {column} needs the form {{'path': 'brand.name', 'type': 'text'}}"
            )
        paths = [_path(name) for name in _names(given["path"])]
        names = [".".join(path) for path in paths]
        kind: Any = given.get("type")
        yield Field(column, paths, names, kind, given.get("rule"), given.get("called", names[0]))


def _path(name: str) -> list[str]:
    path = [key.replace("\\.", ".") for key in re.split(r"(?<!\\)\.", name)]
    # A name such as `No.` has a dot that parts nothing.
    return [".".join(path)] if "" in path else path


def _names(given: Any) -> list[str]:
    return [str(one) for one in (given if isinstance(given, list) else [given] if given else [])]


def _is_within(name: str, outer: str) -> bool:
    return f"{name}.".startswith(f"{outer}.")


def _with_roles(fields: list[Field], given_key: Any, ignored: Collection[str]) -> list[Field]:
    """Marks the fields of the key, and those whose changes do not count."""
    names = ", ".join(sorted((field.name for field in fields), key=str.lower))
    fields = list(fields)
    for position, name in enumerate(_names(given_key) or ["None"]):
        found = [i for i, f in enumerate(fields) if name in (f.name, f.column) and not f.is_list]
        if not found:
            raise TidelineError(
                f"the key {name} is no field with a single value. The fields are {names}"
            )
        for index in found:
            fields[index] = replace(fields[index], key_position=position)
    for name in ignored:
        found = [i for i, f in enumerate(fields) if _is_within(f.name, name) and not f.is_key]
        if not found:
            raise TidelineError(
                f"{name} is to be ignored, and is no field outside the key. The fields are {names}"
            )
        for index in found:
            fields[index] = replace(fields[index], is_ignored=True)
    return fields


def _distinct_columns(fields: Iterable[Field]) -> Collection[str]:
    owners: dict[str, Field] = {}
    for field in fields:
        for column in (field.column, field.compared):
            if (owner := owners.setdefault(column.lower(), field)) is not field:
                raise TidelineError(
                    f"{owner.name} and {field.name} would share the column {column}. Give one of"
                    " them another in columns={'name': {'path': …, 'type': …}}"
                )
    return owners.keys()


def _line_type(fields: Iterable[Field]) -> tuple[dict[str, Any], dict[str, list[str]]]:
    tree: dict[str, Any] = {}
    spellings: dict[str, list[str]] = {}
    for field in fields:
        for path in field.paths:
            inside = tree
            for depth, key in enumerate(path, start=1):
                name, is_last = ".".join(path[:depth]), depth == len(path)
                found = inside.setdefault(key, field.type if is_last else {})
                fits = found == field.type if is_last else isinstance(found, dict)
                has_twin = depth > 1 and sum(one.lower() == key.lower() for one in inside) > 1
                if not key or not fits or has_twin:
                    raise TidelineError(f"the name '{name}' is empty, or is declared in two ways")
                inside = found
                titles = spellings.setdefault(name, [name])
                if is_last and name == field.name:
                    titles.append(field.column)
    return tree, spellings


def _check_type(kind: Any, name: str) -> None:
    match kind:
        case dict() if kind:
            for key, inner in kind.items():
                _check_type(inner, f"{name}.{key}")
        case [member] | [member, "set"]:
            _check_type(member, f"{name}[]")
        case str() if kind in SQL_TYPES or _is_decimal(kind):
            pass
        case _:
            raise TidelineError(
                f"{name} has the type {json.dumps(kind)}. Choose from text, integer, number,"
                " boolean, date, timestamp, decimal(p,s) with up to 38 digits, json and any; [type]"
                " for a list; or a dict for an object"
            )


def _type_names(kind: FieldType) -> Iterator[str]:
    if isinstance(kind, str):
        yield kind
    else:
        for inner in kind.values() if isinstance(kind, dict) else kind[:1]:
            yield from _type_names(inner)


def _is_decimal(kind: str) -> bool:
    found = re.fullmatch(r"decimal\((\d+), ?(\d+)\)", kind)
    return found is not None and max(int(found[2]), 1) <= int(found[1]) <= 38


def _day_count(name: str, given: Any) -> int:
    if not str(given).isdecimal() or int(given) < 1:
        raise TidelineError(f"{name} must be a whole number of days, at least 1, not {given}")
    return int(given)


def _check_shares(max_shrink: Any, max_loss: Any) -> None:
    losses = max_loss.values() if isinstance(max_loss, dict) else [str(max_loss)]
    for share in (max_shrink or 0, *losses):
        if not isinstance(share, int | float) or not 0 <= share <= 1:
            raise TidelineError(
                "max_shrink is a share from 0 to 1, and max_loss a dict of columns and such"
                f" shares. {share} is neither"
            )


def _check_pattern(pattern: Any) -> None:
    try:
        re.compile(pattern or "")
    except (re.PatternError, TypeError) as error:
        raise TidelineError(f"partial_files is no regular expression ({error})") from None
