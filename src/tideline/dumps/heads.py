"""What the first lines of a dump's file tell about how to read it."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from tideline.delimited import LINE_CHARACTERS, Layout, find_layout
from tideline.files import open_text

# Each declared field, and the titles that its column may have.
Spellings = Mapping[str, Sequence[str]]


def json_layout(path: str) -> str:
    """`lines`, or DuckDB's name for an array or for objects that span lines."""
    with open_text(path) as file:
        head = file.read(LINE_CHARACTERS).lstrip()
    if head.startswith("["):
        return "array"
    return "unstructured" if re.match(r"\{[ \t]*[\r\n]", head) else "lines"


def table_layout(path: str, spellings: Spellings) -> Layout:
    return find_layout(path, (), list(spellings), partial(name_columns, spellings=spellings))


def name_columns(titles: list[str], spellings: Spellings) -> list[str]:
    """The field that each title names, or else the title. An exact title wins over a loose one."""
    titles = [title.strip() for title in titles]
    exact = {spelling: name for name, known in spellings.items() for spelling in known}
    exact |= {name: name for name in spellings}
    taken = {exact[title] for title in titles if title in exact}
    loose = {_loosely(spelling): name for spelling, name in exact.items() if name not in taken}
    # Hive puts the table's name before every title.
    prefixes = {title.partition(".")[0] + "." if "." in title else "" for title in titles}
    prefix = prefixes.pop() if len(prefixes) == 1 else ""
    return [
        exact.get(title)
        or loose.get(_loosely(title))
        or loose.get(_loosely(title.removeprefix(prefix)), title)
        for title in titles
    ]


def _loosely(title: str) -> str:
    return re.sub(r"[\s._-]+", "_", title.casefold())
