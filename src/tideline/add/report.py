"""What `tideline add` tells its user, as paragraphs."""

import shlex
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tideline.add.fields import FoundField, as_arguments, with_columns
from tideline.add.keys import Key
from tideline.add.models import argument
from tideline.add.project import Project
from tideline.dumps.declaration import Dump, FieldType
from tideline.reading import Options
from tideline.reading.names import name_columns
from tideline.reading.refusal import excerpt

MOST_NAMES = 12


def records_read(folder: str, record_count: int, file_count: int) -> str:
    return (
        f"Read {_counted(record_count, 'record')} in {_counted(file_count, 'file')} of {folder}/."
    )


def possible_keys(folder: str, keys: Sequence[Key]) -> str:
    start = "Give --key, the fields that tell records apart. Nothing was written."
    if not keys:
        return (
            f"{start} No field is unique, and no two or three of the first fields are. For rows"
            " that have no key, use tideline sync."
        )
    names = [",".join(excerpt(".".join(path)) for path in key) for key in keys]
    heading = "No field is unique alone, but these are together" if keys[0][1:] else "Unique"
    example = f"tideline add {shlex.quote(folder)} --key {shlex.quote(names[0])}"
    return "\n  ".join([f"{start} {heading}:", *names]) + f"\nFor instance: {example}"


def choices(dump: Dump, fields: Sequence[FoundField]) -> Iterator[str]:
    """What was decided, where a user may know better."""
    key = sorted(dump.key, key=lambda one: one.key_position or 0)
    lines = [
        f"Declared {_counted(len(fields), 'field')}, with the key {_names(f.name for f in key)}."
    ]
    if unordered := [name for one in fields for name in _lists(one.name, one.type)]:
        lines.append(
            f"Taken as unordered, in child tables: {_names(unordered, most=None)}. Where a list's"
            " order counts, declare it as 'json'."
        )
    names = defaultdict(list)
    for one in fields:
        for name, reason in one.reasons.items():
            names[reason].append(name)
    lines += [f"{_names(some)}: {type}, since {why}." for (type, why), some in names.items()]
    if renamed := [one.column for one in fields if one.is_renamed]:
        lines.append(
            "Named anew under columns, since their own names are taken or would not suit a server:"
            f" {_names(renamed)}."
        )
    yield "\n".join(
        textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False) for line in lines
    )


def differences(dump: Dump, key: Key, given: Options) -> Iterator[str]:
    """Arguments that the declaration does not share. It is not changed."""
    declared = dump.options.to_declaration()
    wanted = {n: v for n, v in given.to_declaration().items() if declared.get(n) != v}
    if key and {".".join(path) for path in key} != {one.name for one in dump.key}:
        wanted = {"key": [".".join(path) for path in key], **wanted}
    if wanted:
        listed = ", ".join(argument(name, value) for name, value in wanted.items())
        yield f"{dump.name} is declared otherwise, and stays so. To change it, give it {listed}."


def new_fields(dump: Dump, fields: Sequence[FoundField], path: Path) -> Iterator[str]:
    """As lines to paste into the declaration."""
    tops = list(dict.fromkeys(one.path[0] for one in fields))
    meant = dict(zip(tops, name_columns(tops, dump.spellings), strict=True))
    new, grown = [], []
    for one in fields:
        top = meant[one.path[0]]
        # A column named brand.name is the field `name` in `brand`.
        keys = (top,) if top in dump.line_type or top not in dump.spellings else top.split(".")
        declared: Any = dump.line_type
        for key in (*keys, *one.path[1:]):
            declared = declared.get(key) if isinstance(declared, dict) else declared
        if declared is None and not dump.leaves_out(one.name):
            new.append(one)
        elif isinstance(declared, list):
            grown += [
                f"  {excerpt(name)}: {type!r}"
                for name, type in _undeclared(one.name, one.type, declared)
                if not dump.leaves_out(name)
            ]
    if new:
        taken = [column for one in dump.fields for column in (one.column, one.compared)]
        arguments = as_arguments(with_columns(new, taken), fields)
        lines = "\n".join(argument(name, given) for name, given in arguments.items())
        again = " Then run tideline add again, for the child tables of the lists."
        yield (
            f"{_counted(len(new), 'new field')}. To keep what is new, add it to {path}."
            + again * any(isinstance(one.type, list) for one in new)
            + f"\n{textwrap.indent(lines, '    ')}"
        )
    if grown:
        yield "\n".join([f"New inside lists, to add to their types in {path}:", *grown])
    if not (new or grown):
        yield "No field is new."


def written(files: Collection[Path], project: Project, steps: Sequence[str]) -> Iterator[str]:
    if files:
        yield "\n  ".join(["Wrote:", *map(str, files)])
    else:
        yield "No file is missing, so none was written."
    yield from steps
    if files or steps:
        own = "dbt build --profiles-dir profiles"
        yield f"Next: {own if project.has_macros else 'dbt deps && dbt build'}"


def _lists(name: str, type: FieldType) -> Iterator[str]:
    if isinstance(type, list):
        yield name
        yield from _lists(f"{name}[]", type[0])
    elif isinstance(type, dict):
        for key, inner in type.items():
            yield from _lists(f"{name}.{key}", inner)


def _undeclared(name: str, found: FieldType, declared: Any) -> Iterator[tuple[str, FieldType]]:
    if declared is None:
        yield name, found
    elif isinstance(found, list) and isinstance(declared, list):
        yield from _undeclared(f"{name}[]", found[0], declared[0])
    elif isinstance(found, dict) and isinstance(declared, dict):
        for key, inner in found.items():
            yield from _undeclared(f"{name}.{key}", inner, declared.get(key))


def _names(names: Iterable[str], most: int | None = MOST_NAMES) -> str:
    every = list(map(excerpt, names))
    more = len(every) - len(every[:most])
    return ", ".join(every[:most]) + f" and {more} more" * bool(more)


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
