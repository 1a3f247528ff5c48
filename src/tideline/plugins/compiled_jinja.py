"""Keeps compiled Jinja between commands. dbt compiles each model and macro in every one.

Jinja's own cache serves only templates that come from a loader, and dbt's do not.
"""

import hashlib
import marshal
from contextlib import suppress
from importlib.metadata import version
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2


def keep(environment: Any, folder: Path) -> None:
    """Make this subclass of Jinja's `Environment` look in `folder` before it compiles a text."""
    compilers = MAGIC_NUMBER, version("jinja2"), version("dbt-common")

    def compile_once(self: jinja2.Environment, source: Any, *more: Any, **options: Any) -> Any:
        # While it parses a project, dbt has an `undefined` of its own, which notes what is missing.
        if more or options or not isinstance(source, str) or self.undefined is not jinja2.Undefined:
            return jinja2.Environment.compile(self, source, *more, **options)
        key = repr((compilers, type(self).__name__, source))
        path = folder / hashlib.sha256(key.encode()).hexdigest()
        if (code := _load(path)) is None:
            code = jinja2.Environment.compile(self, source)
            _save(path, code)
        return code

    environment.compile = compile_once


def _load(path: Path) -> CodeType | None:
    with suppress(OSError):
        content = path.read_bytes()
        # A crash may have left a part of it, and marshal trusts what it is given.
        if hashlib.sha256(content[32:]).digest() == content[:32]:
            code: CodeType = marshal.loads(content[32:])
            return code
    return None


def _save(path: Path, code: CodeType) -> None:
    content = marshal.dumps(code)
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(hashlib.sha256(content).digest() + content)
