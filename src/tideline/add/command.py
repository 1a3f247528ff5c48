"""`tideline add`, step by step. Nothing is written until every record has been read."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb

from tideline.add import keys, report
from tideline.add.descriptions import as_yaml
from tideline.add.field_types import Typer
from tideline.add.fields import FoundField, as_arguments, fields_of, with_columns
from tideline.add.keys import Key
from tideline.add.models import Model, files_model, models_of, records_model
from tideline.add.project import Project, write_new
from tideline.add.source import batches_of, opened
from tideline.add.survey import Node, survey
from tideline.dumps.declaration import Dump, declare
from tideline.errors import TidelineError
from tideline.reading import Options, Refusal
from tideline.reading.delimited import Delimited
from tideline.reading.names import as_spelled, name_columns
from tideline.reading.options import COMMAND
from tideline.reading.table import Table

# With `_changed_values`, a model's name still fits PostgreSQL's 63 bytes.
LONGEST_NAME = 40


@dataclass
class Findings:
    """What the files have shown."""

    record: Node = field(default_factory=Node)
    file_count: int = 0
    key: Key = ()
    # How each delimited file is written, as reading options.
    syntaxes: list[dict[str, str]] = field(default_factory=list)
    has_points: bool = True


def add(arguments: argparse.Namespace) -> str:
    """Gives what to tell the user."""
    folder = arguments.name.rstrip("/")
    name, project = _table_name(folder), Project(Path())
    declared = _declared(project, name, folder)
    options = given = Options.from_arguments(arguments)
    key_names = [one.strip() for one in (arguments.key or "").split(",") if one.strip()]
    if declared:
        options = replace(declared.options, given_as=COMMAND, **_given(given))
    try:
        findings = _read(folder, options, key_names, declared)
        typer = Typer(options, findings.has_points).with_proved_dialect(findings.record)
        fields = fields_of(findings.record, typer)
    except Refusal as refusal:
        raise TidelineError(f"{refusal}. Nothing was written.") from None

    said = [report.records_read(folder, findings.record.count, findings.file_count)]
    if declared:
        dump, declaration = declared, {}
        said += report.differences(declared, findings.key, given)
        said += report.new_fields(declared, fields, project.models[declared.name.lower()])
    else:
        fields = with_columns(fields)
        declaration = _declaration(fields, findings, typer.options)
        dump = declare(records_model(name), declaration)
        said += report.choices(dump, fields)

    lists = {
        str(call.named.get("column") or call.arguments[1]): model
        for model, call in project.callers("dump_list", dump.name)
        if call
    }
    models = models_of(name, folder, dump, declaration, lists)
    setup, steps = project.setup()
    files = setup | _missing_files(project, name, dump, models)
    write_new(files)
    said += report.written(files, project, steps)
    return "\n\n".join(said)


def _table_name(folder: str) -> str:
    name = re.sub(r"[- .]", "_", folder)
    if not re.fullmatch(rf"[A-Za-z]\w{{,{LONGEST_NAME - 1}}}", name, re.ASCII):
        raise TidelineError(
            "NAME is a folder in TIDELINE_DATA, and names a table. It must start with a letter, and"
            f" have at most {LONGEST_NAME} letters, digits and underscores, unlike {folder!r}."
        )
    return name


def _given(options: Options) -> dict[str, Any]:
    return {name: getattr(options, name) for name in options.to_declaration()}


def _declared(project: Project, name: str, folder: str) -> Dump | None:
    """The dump, if the project declares it already."""
    files = files_model(name)
    if files.lower() in project.models and "dump_files" not in project.text_of(files):
        raise TidelineError(
            f"{project.models[files.lower()]} exists, and is no model of a dump. Nothing was"
            f" written. Give the folder {folder} another name."
        )
    found = list(project.callers("newest_dump", files))
    if not found and records_model(name).lower() in project.models:
        found = [(records_model(name), None)]
    for model, call in found[:1]:
        if not call:
            raise TidelineError(
                f"{project.models[model.lower()]} declares {name} in a way that only dbt can read."
                " Nothing was written. A build's alerts name the fields that are new."
            )
        arguments = dict(zip(("files", "key", "fields"), call.arguments, strict=False)) | call.named
        return declare(model, {one: given for one, given in arguments.items() if one != "files"})
    return None


def _read(
    folder: str, options: Options, key_names: Sequence[str], declared: Dump | None
) -> Findings:
    """Refuses a key that does not hold. With none to go by, it ends by naming the unique fields."""
    findings, possible = Findings(), None
    known = declared.spellings if declared else as_spelled(key_names)
    batches = batches_of(folder, options, declared.partial_files if declared else None)
    with tempfile.TemporaryDirectory(prefix="tideline-") as spill, _connect(spill) as duck:
        for files in batches:
            if sys.stderr.isatty():
                print(f"Reading {files[0].shown}{', ...' * bool(files[1:])}", file=sys.stderr)
            with opened(duck, files, options, known) as batch:
                record, before = findings.record, findings.record.count
                for table in batch.tables:
                    # As in a build, `Unit Price` on one day is `unit_price` on another.
                    table.names = name_columns(table.names, as_spelled(record.children))
                    survey(duck, table, options, record)
                findings.file_count += len(files)
                findings.has_points &= all(table.has_points for table in batch.tables)
                findings.syntaxes += _syntaxes(batch.tables)
                if record.count == before:
                    raise Refusal(f"{files[0].shown} has no records")
                if key_names:
                    findings.key = keys.find_key(key_names, record)
                    keys.check_key(batch, findings.key, record)
                elif not declared:
                    possible = keys.unique_among(batch, possible or [], record)
                    possible = possible or keys.possible_keys(batch, record)
            known = known if declared else as_spelled([*record.children, *key_names])
    if possible is not None:
        raise TidelineError(report.possible_keys(folder, possible))
    return findings


def _connect(spill: str) -> duckdb.DuckDBPyConnection:
    memory = os.environ.get("TIDELINE_MEMORY") or "1GB"
    settings = {"temp_directory": spill, "autoinstall_known_extensions": "false", "TimeZone": "UTC"}
    try:
        duck = duckdb.connect(config={"memory_limit": memory, **settings})
    except duckdb.Error:
        raise TidelineError(
            f"TIDELINE_MEMORY is {memory!r}, but must be a size such as 2GB."
        ) from None
    return duck.execute("set enable_progress_bar = false; set preserve_insertion_order = false")


def _syntaxes(tables: Iterable[Table]) -> Iterator[dict[str, str]]:
    for table in tables:
        if type(table) is Delimited:  # A workbook is one too, in a copy of our own.
            yield {"delimiter": table.syntax.separator, "quote": table.syntax.quote}


def _declaration(
    fields: Sequence[FoundField], findings: Findings, options: Options
) -> dict[str, Any]:
    """The arguments of `newest_dump`, with all that the files have proved about their dialect."""
    by_path = {one.path: one for one in fields}
    if lost := [".".join(path) for path in findings.key if path not in by_path]:
        raise TidelineError(
            f"The key {lost[0]} lies in an object that is kept whole, as JSON. Nothing was written."
            " Choose another key."
        )
    key = [by_path[path] for path in findings.key]
    found = {
        name: values.pop()
        for name, usual in (("delimiter", ","), ("quote", '"'))
        if len(values := {syntax[name] for syntax in findings.syntaxes}) == 1 and values != {usual}
    }
    dialect = found | options.to_declaration()
    return {
        "key": [one.column if one.is_renamed or "." in one.column else one.name for one in key],
        **as_arguments([*key, *(one for one in fields if one not in key)], fields),
        **{
            name: "none" if name in ("quote", "escape") and not dialect[name] else dialect[name]
            for name in Options.NAMES
            if name in dialect
        },
    }


def _missing_files(
    project: Project, name: str, dump: Dump, models: Sequence[Model]
) -> dict[Path, str]:
    """A model counts as there wherever a user has moved it. Another of its name is refused."""
    declared_in = project.models.get(dump.name.lower())
    home = project.model_folders[0] / name
    files = {}
    for model in models:
        path = project.models.get(model.name.lower())
        if not path:
            files[home / f"{model.name}.sql"] = model.sql
        elif not (
            declared_in or path.parent == home or f"_{name}__" in project.text_of(model.name)
        ):
            raise TidelineError(
                f"{path} has the name of a model that {name} needs. Nothing was written. Rename"
                " that file, or the folder of the dump."
            )
    described = project.described(name) | project.described(dump.name)
    pages = {model.name: model.page for model in models if model.name.lower() not in described}
    if pages and not os.path.lexists(home / f"_{name}.yml"):
        files[home / f"_{name}.yml"] = as_yaml(pages)
    else:
        # A user who took a description out is not given it again.
        new = [one for one in pages if home / f"{one}.sql" in files]
        files |= {home / f"{one}.yml": as_yaml({one: pages[one]}) for one in new}
    return {path: text for path, text in files.items() if not os.path.lexists(path)}
