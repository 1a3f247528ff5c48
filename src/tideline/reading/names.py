"""What the name of a file says about it, and which column a title stands for."""

import re
from collections.abc import Iterable, Mapping, Sequence

from tideline.reading.packing import PACKED_ENDING

ENDINGS = ("csv", "tsv", "txt", "json", "ndjson", "jsonl", "parquet", "xlsx", "zip")
# What lies beside dumps and is no data: checksums, unfinished downloads, notes and scripts.
COMPANION = re.compile(
    r"(\.(md5|sha\d*|crc|sig|asc)(sums?)?(\.txt)?|\.(part|partial|crdownload|download|tmp|lock|done)"
    r"|\.(md|rst|html?|pdf|png|log|ini|ya?ml|sh|py|sql|docx?|rtf|xsd)"
    r"|^(readme|licen[cs]e|notes?|thumbs|checksums?|(md5|sha\d+)sums?)(\.(txt|db))?)$",
    re.IGNORECASE,
)

# Each wanted column, and the titles that it may have.
Spellings = Mapping[str, Sequence[str]]


def is_visible(name: str) -> bool:
    return not name.startswith((".", "_", "~$"))


def is_companion(path: str) -> bool:
    return bool(COMPANION.search(path.rpartition("/")[2]))


def is_data(path: str) -> bool:
    """Whether a path below a source is neither hidden nor a note."""
    steps = (step for step in path.split("/") if step.strip("."))
    return all(map(is_visible, steps)) and not is_companion(path)


def without_packing(name: str) -> str:
    return PACKED_ENDING.sub("", name)


def ending_of(name: str) -> str:
    """The format that a name promises, or an empty text."""
    _, dot, ending = without_packing(name).lower().rpartition(".")
    return ending if dot and ending in ENDINGS else ""


def as_spelled(names: Iterable[str]) -> Spellings:
    return {name: [name] for name in names}


def name_columns(titles: Sequence[str], spellings: Spellings) -> list[str]:
    """The column that each title names, or else the title. An exact title wins over a loose one.

    `Unit Price` and Hive's `prices.unit_price` both name `unit_price`.
    """
    exact = {spelling: name for name, known in spellings.items() for spelling in known}
    exact |= {name: name for name in spellings}
    taken = {exact[title] for title in titles if title in exact}
    free = {spelling: name for spelling, name in exact.items() if name not in taken}
    loose = {_loosely(spelling): name for spelling, name in free.items()}
    loose |= {spelling.casefold(): name for spelling, name in free.items()}
    prefixes = {title.partition(".")[0] + "." if "." in title else "" for title in titles if title}
    prefix = prefixes.pop() if len(prefixes) == 1 else ""
    return [
        exact.get(title)
        or loose.get(title.casefold())
        or loose.get(_loosely(title))
        or loose.get(_loosely(title.removeprefix(prefix)), title)
        for title in titles
    ]


def known_count(titles: Sequence[str], spellings: Spellings) -> int:
    return len(spellings.keys() & name_columns(titles, spellings))


def _loosely(title: str) -> str:
    return re.sub(r"[\s._-]+", "_", title.casefold())
