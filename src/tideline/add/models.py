"""The SQL of a dump's models. A user's text enters it only through `literal` and `identifier`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from tideline.add import descriptions
from tideline.add.descriptions import Page
from tideline.add.fields import free_name
from tideline.dumps.declaration import Dump, Field, quoted

WIDTH, INDENT = 100, "    "
DELIVERY = """{{ config(
    materialized='view',
    post_hook={'sql': '{{ tideline.deliver_dump() }}', 'transaction': false}
) }}"""


@dataclass(frozen=True)
class Model:
    name: str
    sql: str
    page: Page


def records_model(name: str) -> str:
    return f"stg_{name}__records"


def files_model(name: str) -> str:
    return f"stg_{name}__files"


def models_of(
    name: str, folder: str, dump: Dump, arguments: Mapping[str, Any], lists: Mapping[str, str]
) -> list[Model]:
    """`lists` has the model of each list that has one already, by its column."""
    files, records = files_model(name), dump.name
    days, history = f"stg_{name}__days", f"stg_{name}__history"
    log, counts = f"int_{name}__changes", f"int_{name}__change_counts"
    changes, snapshots = f"{name}_changes", f"{name}_snapshots"
    pages = descriptions.Pages(name, folder, dump)

    def model(model_name: str, macro: str, *parents: str) -> Model:
        call = _call(f"dump_{macro}", *map(_ref, parents))
        return Model(model_name, call, getattr(pages, macro)())

    models = [
        Model(files, _call("dump_files", literal(folder)), pages.files()),
        Model(records, declaration(files, arguments), pages.records()),
        model(days, "days", records),
        model(history, "history", records),
        model(log, "change_log", days),
        model(counts, "change_counts", days, log),
        model(changes, "changes", days, log),
        model(snapshots, "snapshots", days, counts),
        model(f"{name}_field_changes", "field_changes", days, counts),
        model(f"{name}_changed_values", "changed_values", changes, history, snapshots),
        model(f"{name}_versions", "versions", records),
    ]
    used = {one.lower() for one in (*(one.name for one in models), *lists.values())}
    children = []
    for field in dump.lists:
        child = lists.get(field.column) or free_name(f"{name}_{plain_name(field.column)}", used)
        used.add(child.lower())
        member = _member(field)
        named = [f"member={literal(member)}"] if member else []
        call = _call("dump_list", _ref(records), literal(field.column), *named)
        children.append(Model(child, call, pages.child(field, member)))
    delivering = _delivering(dump, [log, *(child.name for child in children)])
    return [*models, *children, Model(name, delivering, pages.delivered())]


def declaration(files: str, arguments: Mapping[str, Any]) -> str:
    lines = [_ref(files), *(argument(name, given, INDENT) for name, given in arguments.items())]
    return "{{ tideline.newest_dump(\n" + ",\n".join(INDENT + line for line in lines) + "\n) }}\n"


def argument(name: str, given: Any, indent: str = "") -> str:
    """A dict has a line for each entry, so that adding a field adds a line."""
    return f"{name}={_laid_out(given, indent, WIDTH - len(name) - 6, isinstance(given, dict))}"


def literal(value: Any) -> str:
    """As Jinja reads it. Its own marks are escaped, for tools that look for them as text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return re.sub(r"\{(?=[{%#])|(?<=[}%#])\}", lambda brace: rf"\x{ord(brace[0]):x}", repr(value))


def identifier(name: str) -> str:
    """A column's name, in the SQL of a model."""
    text = quoted(name, '"')
    return f"{{{{ {literal(text)} }}}}" if re.search(r"[{}\r\n]", text) else text


def plain_name(text: str) -> str:
    """What can stand in the name of a model and of its file."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text)
    return "_".join(re.findall(r"[a-z0-9]+", spaced.lower())) or "list"


def _laid_out(value: Any, indent: str, room: int, is_split: bool = False) -> str:
    if isinstance(value, str) or (not is_split and len(literal(value)) <= room):
        return literal(value)
    inner = indent + INDENT
    if isinstance(value, list):
        if isinstance(value[0], dict) and not value[1:]:
            return f"[{_laid_out(value[0], indent, room - 2)}]"
        return "[\n" + "".join(f"{inner}{literal(one)},\n" for one in value) + f"{indent}]"
    starts = {key: f"{inner}{literal(key)}: " for key in value}
    lines = (
        f"{starts[key]}{_laid_out(one, inner, WIDTH - len(starts[key]) - 1)},\n"
        for key, one in value.items()
    )
    return "{\n" + "".join(lines) + indent + "}"


def _ref(model: str) -> str:
    return f"ref({literal(model)})"


def _call(macro: str, *arguments: str) -> str:
    line = f"{{{{ tideline.{macro}({', '.join(arguments)}) }}}}\n"
    if len(line) <= WIDTH:
        return line
    return f"{{{{ tideline.{macro}(\n{',\n'.join(INDENT + one for one in arguments)}\n) }}}}\n"


def _member(field: Field) -> str | None:
    """The column for a list's members, unless they are objects: `tag` for `tags`."""
    if isinstance(field.type, list) and isinstance(field.type[0], dict):
        return None
    word = plain_name(field.paths[0][-1])
    singular = re.sub(r"(?<=ss)es$|(?<=[a-z]{2})(?<![su])(?<!se)s$", "", re.sub("ies$", "y", word))
    return singular if singular != word and singular != "position" else "member"


def _delivering(dump: Dump, parents: Collection[str]) -> str:
    left_out = [dump.own["snapshot_date"], *(identifier(field.column) for field in dump.lists)]
    columns = ", ".join(left_out)
    if len(columns) > WIDTH - 20:
        columns = "\n" + ",\n".join(INDENT + one for one in left_out) + "\n"
    return "\n".join([
        DELIVERY,
        "",
        "-- The table is written only once these are built, and the tests before it have passed.",
        *(f"-- depends_on: {{{{ {_ref(parent)} }}}}" for parent in parents),
        "",
        f"select * exclude ({columns})",
        f"from {{{{ {_ref(dump.name)} }}}}",
        "",
    ])  # fmt: skip
