"""The fields of a declaration: each value of a record with its type and its column."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tideline.add.field_types import Choice, Typer
from tideline.add.source import FieldPath
from tideline.add.survey import Node
from tideline.dumps.declaration import FieldType
from tideline.reading import Refusal
from tideline.reading.refusal import excerpt

# What MySQL, MariaDB and PostgreSQL all take, with room for the columns that tideline adds.
MOST_COLUMNS, NAME_BYTES = 900, 63
NOT_IN_A_NAME = r"[\x00-\x1f\x7f\U00010000-\U0010ffff]"


@dataclass(frozen=True)
class FoundField:
    path: FieldPath
    type: FieldType
    # Why it has its type, where a user might expect another. By dotted names, for a list's too.
    reasons: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    column: str = ""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def declared_name(self) -> str:
        return ".".join(key.replace(".", "\\.") for key in self.path)

    @property
    def is_renamed(self) -> bool:
        return self.column != "_".join(self.path)


def fields_of(record: Node, typer: Typer) -> list[FoundField]:
    """Nested objects become columns, as long as a server's table has room for them."""
    if "" in record.children:
        raise Refusal("The files have a field with no name. Give it one")
    spellings: dict[str, str] = {}
    for key in record.children:
        if (other := spellings.setdefault(key.lower(), key)) != key:
            raise Refusal(
                f"The files have the fields {excerpt(other)} and {excerpt(key)}, which differ only"
                " in letter case. Rename one of them"
            )
    whole: set[FieldPath] = set()
    while len(fields := list(_flattened(record, (), typer, whole))) > MOST_COLUMNS:
        sizes = Counter(one.path[:depth] for one in fields for depth in range(1, len(one.path)))
        if not sizes:
            raise Refusal(
                f"The files have {len(fields):,} fields, and a server's table has room for about"
                f" {MOST_COLUMNS}. If the fields' names are data, save the records as a list"
            )
        # The smallest object that makes room enough, or else the largest.
        enough = [path for path in sizes if sizes[path] > len(fields) - MOST_COLUMNS]
        whole.add(min(enough, key=sizes.__getitem__) if enough else sizes.most_common(1)[0][0])
    return fields


def with_columns(fields: Iterable[FoundField], taken: Collection[str] = ()) -> list[FoundField]:
    """A column keeps its field's name, unless another has it or a server would not take it."""
    fields, used, columns = list(fields), {name.lower() for name in taken}, {}
    # A record's own `brand_name` comes before the `name` in its `brand`.
    for one in sorted(fields, key=lambda one: (len(one.path), not isinstance(one.type, str))):
        endings = ("",) if isinstance(one.type, str) else ("", "_id")
        wanted = re.sub(NOT_IN_A_NAME, "_", _ending_that_fits(one.path))
        columns[one.path] = free_name(wanted, used, endings)
        used |= {(columns[one.path] + ending).lower() for ending in endings}
    return [replace(one, column=columns[one.path]) for one in fields]


def free_name(wanted: str, used: Collection[str], endings: Collection[str] = ("",)) -> str:
    """`wanted`, cut to fit and numbered if need be. `used` is in lower case."""
    room, name, number = NAME_BYTES - max(map(len, endings)), "", 1
    while not name or any((name + ending).lower() in used for ending in endings):
        suffix = f"_{number}" * (number > 1)
        name = wanted.encode()[: room - len(suffix)].decode(errors="ignore").rstrip() + suffix
        number += 1
    return name


def as_arguments(fields: Iterable[FoundField], every: Collection[FoundField]) -> dict[str, Any]:
    """`fields` and `columns`, as `newest_dump` takes them."""
    dotted = {one.path[0].lower() for one in every}
    arguments: dict[str, Any] = {"fields": {}, "columns": {}}
    for one in fields:
        # In `fields`, brand.name would also stand for a field with a dot in its name.
        if one.is_renamed or (one.path[1:] and one.name.lower() in dotted):
            arguments["columns"][one.column] = {"path": one.declared_name, "type": one.type}
        else:
            arguments["fields"][one.declared_name] = one.type
    return {name: given for name, given in arguments.items() if given}


def _ending_that_fits(path: FieldPath) -> str:
    """The last keys of a path say the most, so a long name loses its first."""
    names = ("_".join(path[start:]) for start in range(len(path)))
    return next((name for name in names if len(name.encode()) <= NAME_BYTES), path[-1])


def _flattened(
    node: Node, parents: FieldPath, typer: Typer, whole: Collection[FieldPath]
) -> Iterator[FoundField]:
    for key, child in node.children.items():
        path, choice = (*parents, key), typer.choose(key, child)
        if path in whole:
            choice = Choice("json", "a server's table has no room for all its fields")
        if choice.type == {}:
            yield from _flattened(child, path, typer, whole)
        else:
            reasons: dict[str, tuple[str, str]] = {}
            yield FoundField(path, _filled(".".join(path), child, choice, typer, reasons), reasons)


def _filled(
    name: str, node: Node, choice: Choice, typer: Typer, reasons: dict[str, tuple[str, str]]
) -> FieldType:
    """The type, with the fields of any object in it."""
    if choice.reason:
        reasons[name] = str(choice.type), choice.reason
    if choice.type == [{}] and node.members:
        return [_filled(f"{name}[]", node.members, Choice({}), typer, reasons)]
    if choice.type == {}:
        return {
            key: _filled(f"{name}.{key}", child, typer.choose(key, child), typer, reasons)
            for key, child in node.children.items()
        }
    return choice.type
