"""The dbt project in a folder: what it has, what it lacks, and writing only what is not there."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml  # type: ignore[import-untyped]
from jinja2 import ChainableUndefined
from jinja2.sandbox import SandboxedEnvironment

from tideline import release
from tideline.errors import TidelineError

PROJECT = """\
name: {name}
profile: {name}

flags:
  send_anonymous_usage_stats: false
"""
PROFILE = """\
# The warehouse, which keeps the history. The database to deliver to is in TIDELINE_SERVING_URL.
{name}:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{{{ env_var('TIDELINE_STATE', 'state') }}}}/warehouse.duckdb"
      threads: 2
      config_options:
        memory_limit: "{{{{ env_var('TIDELINE_MEMORY', '2GB') }}}}"
        preserve_insertion_order: false
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
      plugins:
        - module: tideline.plugins.files
        - module: tideline.plugins.database
"""
PACKAGES = """\
packages:
  # The macros of the installed tideline, so that they fit its plugin after an upgrade too.
  # If you install it elsewhere, delete this file and run tideline add again.
  - local: {path}
"""
GITIGNORE = ".user.yml\n.venv/\ndbt_packages/\nlogs/\ntarget/\n/data/\n/state/\n"
PLUGINS = ("tideline.plugins.files", "tideline.plugins.database")


@dataclass(frozen=True)
class Call:
    """A call of one of tideline's macros, as a model has it."""

    macro: str
    arguments: tuple[Any, ...]
    named: dict[str, Any]


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_new = not (folder / "dbt_project.yml").exists()
        self._settings = {} if self.is_new else _read_yaml(folder / "dbt_project.yml")
        paths = self._settings.get("model-paths") or ["models"]
        self.model_folders = [folder / str(path) for path in paths]
        above = [one for one in folder.absolute().parents if (one / "dbt_project.yml").exists()]
        if self.is_new and above and any(folder.iterdir()):
            raise TidelineError(
                f"This folder lies inside the dbt project {above[0]}. Nothing was written. Run"
                " tideline add there, or in an empty folder."
            )

    @property
    def has_macros(self) -> bool:
        """Whether it is tideline's own project, or a copy of that."""
        return self._settings.get("name") == "tideline"

    @cached_property
    def models(self) -> dict[str, Path]:
        """By their names in lower case. Seeds and snapshots share those names."""
        seeds = self._settings.get("seed-paths") or ["seeds"]
        snapshots = self._settings.get("snapshot-paths") or ["snapshots"]
        folders = [self.folder / str(path) for path in (*seeds, *snapshots)]
        found = _files([*folders, *self.model_folders], (".sql", ".py", ".csv"))
        return {path.stem.lower(): path for path in found}

    def text_of(self, model: str) -> str:
        return self.models[model.lower()].read_text(errors="replace")

    def calls_in(self, model: str) -> list[Call]:
        """Renders the model with nothing of dbt's but `ref` and `var`. None is found on a fault."""
        calls = []

        def macro(name: str) -> Any:
            return lambda *arguments, **named: calls.append(Call(name, arguments, named))

        macros = {name: macro(name) for name in ("newest_dump", "dump_files", "dump_list")}
        variables = self._settings.get("vars") or {}
        context = macros | {
            "tideline": SimpleNamespace(**macros),
            "ref": lambda *names, **_: names[-1],
            "var": variables.get,
            "env_var": os.environ.get,
            "config": lambda *_, **__: "",
        }
        jinja = SandboxedEnvironment(undefined=ChainableUndefined, extensions=["jinja2.ext.do"])
        try:
            jinja.from_string(self.text_of(model)).render(context)
            json.dumps([(call.arguments, call.named) for call in calls])
        except Exception:  # A model's Jinja can raise anything.
            return []
        return calls

    def callers(self, macro: str, parent: str) -> Iterator[tuple[str, Call | None]]:
        """The models that call a macro on `parent`, each with its call if that can be read."""
        pattern = rf"""\b{macro}\(\s*(\w+\s*=\s*)?ref\(\s*['"]{re.escape(parent)}['"]"""
        for name, path in self.models.items():
            if path.suffix == ".sql" and re.search(pattern, self.text_of(name)):
                calls = (call for call in self.calls_in(name) if call.macro == macro)
                yield path.stem, next(calls, None)

    def described(self, name: str) -> set[str]:
        """The models in the YAML files that mention `name`. dbt refuses a second description."""
        return {
            str(model.get("name")).lower()
            for path in _files(self.model_folders, (".yml", ".yaml"))
            if name in path.read_text(errors="replace")
            for model in _read_yaml(path).get("models") or ()
            if isinstance(model, dict)
        }

    def setup(self) -> tuple[dict[Path, str], list[str]]:
        """The files that a build needs and lacks, and what a user must add to those that exist."""
        if self.has_macros:
            return {}, []
        name = re.sub(r"\W+", "_", self.folder.absolute().name.lower(), flags=re.ASCII).strip("_")
        if not re.fullmatch(r"(?!tideline$|dbt)[a-z]\w+", name):
            name = "dumps"
        profiles = _read_yaml(self.folder / "profiles.yml") if self.is_new else {}
        name = str(self._settings.get("profile") or next(iter(profiles), name))
        files, steps = {}, []
        if self.is_new:
            files = {"dbt_project.yml": PROJECT.format(name=name), ".gitignore": GITIGNORE}

        macros = json.dumps(self._macros_folder(), ensure_ascii=False)
        listings = {
            path.name: json.dumps(packages, default=str)
            for path in (self.folder / "packages.yml", self.folder / "dependencies.yml")
            if (packages := _read_yaml(path).get("packages")) or path.name == "packages.yml"
            if path.exists()
        }
        if not listings:
            files["packages.yml"] = PACKAGES.format(path=macros)
        elif not self._has_package(listings):
            steps.append(f"Add tideline to the packages in {max(listings)}:\n  - local: {macros}")

        path, profile = self._profile(name)
        if not path or (self.is_new and path.parent != self.folder):
            files["profiles.yml"] = PROFILE.format(name=name)
        elif not profile:
            steps.append(f"Add this profile to {path}:\n{PROFILE.format(name=name).rstrip()}")
        elif missing := [one for one in PLUGINS if one not in json.dumps(profile, default=str)]:
            entries = "".join(f"\n  - module: {one}" for one in missing)
            steps.append(f"Add these to the plugins of the DuckDB profile in {path}:{entries}")
        wanted = {self.folder / name: text for name, text in files.items()}
        return {path: text for path, text in wanted.items() if not os.path.lexists(path)}, steps

    def _has_package(self, listings: Mapping[str, str]) -> bool:
        entries = [entry for listing in listings.values() for entry in json.loads(listing) or ()]
        return any(
            _read_yaml(self.folder / str(entry["local"]) / "dbt_project.yml").get("name")
            == "tideline"
            if isinstance(entry, dict) and "{{" not in str(entry.get("local", "{{"))
            else "tideline" in str(entry).lower()
            for entry in entries
        )

    def _macros_folder(self) -> str:
        """Relative, if the installation is inside the project and so moves with it."""
        folder, own = release.PACKAGE.resolve() / "project/macros", self.folder.resolve()
        if not folder.is_dir():  # an editable install
            folder = release.PACKAGE.resolve().parents[1] / "macros"
        return (folder.relative_to(own) if folder.is_relative_to(own) else folder).as_posix()

    def _profile(self, name: str) -> tuple[Path | None, Any]:
        """The file that dbt would take its profiles from, and this profile in it."""
        named = os.environ.get("DBT_ENGINE_PROFILES_DIR") or os.environ.get("DBT_PROFILES_DIR")
        for folder in [Path(named)] if named else [self.folder]:
            if (path := folder / "profiles.yml").exists():
                return path, _read_yaml(path).get(name)
        for folder in (self.folder / "profiles", Path.home() / ".dbt"):
            if profile := _read_yaml(folder / "profiles.yml").get(name):
                return folder / "profiles.yml", profile
        return None, None


def write_new(files: Mapping[Path, str]) -> None:
    for path, text in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise TidelineError(
                f"{path} cannot be written: {error.strerror}. Mend that, then run tideline add"
                " again, which writes what is missing."
            ) from None


def _files(folders: list[Path], endings: tuple[str, ...]) -> Iterator[Path]:
    for folder in folders:
        yield from (p for p in sorted(folder.rglob("*")) if p.suffix in endings and p.is_file())


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes())
    except FileNotFoundError, NotADirectoryError:
        return {}
    except (OSError, yaml.YAMLError) as error:
        # The error's text quotes the line, which in a profile may hold a password.
        mark = getattr(error, "problem_mark", None)
        place = f"{path} line {mark.line + 1}" if mark else path
        raise TidelineError(f"{place} cannot be read as YAML. Nothing was written.") from None
    return content if isinstance(content, dict) else {}
