"""The serving database, and a note of it, so that a forgotten variable is noticed."""

import os
from contextlib import suppress
from dataclasses import replace

from tideline.delivery.settings import Settings
from tideline.delivery.urls import FileUrl, Url, parse_url
from tideline.errors import TidelineError
from tideline.folders import state_folder

VARIABLE = "TIDELINE_SERVING_URL"
NOTE = "last_target"


def serving_url(has_delivered: bool = False) -> Url:
    """`has_delivered` says that this state has, where it may have left no note of where to."""
    if text := os.environ.get(VARIABLE):
        return parse_url(text, VARIABLE)
    default, last = _default(), None
    try:
        last = (state_folder() / NOTE).read_text()
    except OSError:
        if has_delivered and not default.path.exists():
            last = "another database"
    if last not in (None, default.path.name):
        raise TidelineError(
            f"{VARIABLE} is not set, but this state last delivered to {last}. Nothing was written."
            f" Set it again. To move to SQLite on purpose, set it to sqlite://{default} once."
        )
    return default


def named_target(variable: str, settings: Settings) -> tuple[Url, Settings]:
    """The database in another variable, and the settings with that database's own replicas."""
    if not (text := os.environ.get(variable)):
        raise TidelineError(
            f"{variable} is not set. Nothing was written. Set it to the database to deliver to."
        )
    replicas = {"TIDELINE_REPLICA_URLS": os.environ.get(f"{variable}_REPLICAS", "")}
    replica_urls = Settings.from_environment(replicas).replica_urls
    return parse_url(text, variable), replace(settings, replica_urls=replica_urls)


def remember(url: Url) -> None:
    with suppress(OSError):
        state_folder().mkdir(parents=True, exist_ok=True)
        is_default = url == _default()
        (state_folder() / NOTE).write_text(_default().path.name if is_default else str(url))


def _default() -> FileUrl:
    return FileUrl(state_folder() / "serving.sqlite")
