"""What `tune_python` does to dbt's process. None of it changes what a build writes or logs.

Most of a quiet build is dbt's own work for each node. Each shortcut here wraps one function of
dbt's and gives the same result. Where a version of dbt lacks that function, it is left out.
"""

import gc
import sys
from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from dbt_common.clients import agate_helper, jinja
from dbt_common.events import base_types

from tideline.plugins import compiled_jinja

Function = Callable[..., Any]


def tune(target_folder: Path) -> None:
    # dbt has loaded its manifest, which Python would search for garbage at every model.
    gc.freeze()
    gc.set_threshold(20_000)
    # A thread that reads files would wait 5 ms for every chunk while dbt renders SQL.
    sys.setswitchinterval(0.0005)
    if hasattr(jinja, "MacroFuzzEnvironment") and not getattr(jinja, "MACRO_DEBUGGING", False):
        compiled_jinja.keep(jinja.MacroFuzzEnvironment, target_folder / "compiled_jinja")
    _take_shortcuts()


@cache
def _take_shortcuts() -> None:
    shortcuts: list[tuple[object, str, Callable[[Function], Function]]] = [
        (base_types, "ParseDict", filling_natively),
        (getattr(jinja, "BaseMacroGenerator", None), "get_macro", _once_for_each_context),
        # For every statement, these two would set up parsers of dates in plain English.
        (agate_helper, "empty_table", cache),
        (agate_helper, "build_type_tester", _once_for_the_same_columns),
    ]
    for owner, name, wrap in shortcuts:
        if hasattr(owner, name):
            setattr(owner, name, wrap(getattr(owner, name)))


def filling_natively(parse_dict: Function) -> Function:
    """dbt fills thousands of log events field by field in Python, which protobuf can do in C."""

    def fill(values: Any, message: Any, *more: Any, **options: Any) -> Any:
        try:
            if info := values.get("info"):
                dated = {**info, "ts": datetime.fromisoformat(info["ts"])}
                message.MergeFrom(type(message)(**{**values, "info": dated}))
            else:
                message.MergeFrom(type(message)(**values))
        except AttributeError, KeyError, TypeError, ValueError:
            return parse_dict(values, message, *more, **options)
        return message

    return fill


def _once_for_each_context(get_macro: Function) -> Function:
    """dbt would bind a macro to its node's context anew at every call."""

    def get_once(generator: Any, *more: Any, **options: Any) -> Any:
        if more or options:
            return get_macro(generator, *more, **options)
        if not hasattr(generator, "tideline_macro"):
            generator.tideline_macro = get_macro(generator)
        return generator.tideline_macro

    return get_once


def _once_for_the_same_columns(build: Function) -> Function:
    once = cache(build)
    return lambda text_columns, *more, **options: once(frozenset(text_columns), *more, **options)
