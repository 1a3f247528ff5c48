"""What a user can say about how a file is written. This imports nothing that is slow to load."""

import argparse
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from tideline.errors import TidelineError

FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx")
DELIMITER_NAMES = {"tab": "\t", r"\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
DATE_ORDERS = {"mdy": "%m/%d/%Y", "dmy": "%d/%m/%Y"}
DATE_LETTERS = {"YYYY": "%Y", "YY": "%y", "MMM": "%b", "MM": "%m", "DD": "%d", "M": "%m", "D": "%d"}
COMMAND = "--{dashed} {value}"
DECLARATION = "{name}={value} in the dump's declaration"


def _format(text: str) -> str:
    name = text.lower().replace("ndjson", "jsonl")
    if name not in FORMATS:
        raise ValueError(f"must be one of {', '.join(FORMATS)}")
    return name


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except LookupError, UnicodeError:
        raise ValueError("must name an encoding, such as cp1252 or utf-16-le") from None
    return text


def _delimiter(text: str) -> str:
    text = DELIMITER_NAMES.get(text, text)
    if not 1 <= len(text.encode()) <= 4 or re.search('[\r\n"]', text):
        raise ValueError("must be tab, or up to four bytes such as ';' or '||'")
    return text


def _character(text: str) -> str:
    if text in ("none", ""):
        return ""
    if not re.fullmatch(r"[!-/:-@\[-`{-~]", text):
        raise ValueError("must be one punctuation mark, or none")
    return text


def _header(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in text.split(","))
    if not all(names):
        raise ValueError("must name every column, as in id,name,city")
    return names


def _decimal(text: str) -> str:
    mark = {"point": ".", "comma": ","}.get(text, text)
    if mark not in (".", ","):
        raise ValueError("must be '.' or ','")
    return mark


def _date_format(text: str) -> str:
    text = DATE_ORDERS.get(text.lower(), text)
    if "%" not in text:
        text = re.sub("|".join(DATE_LETTERS), lambda found: DATE_LETTERS[found[0]], text.upper())
    letters = set(re.findall("%-?(.?)", text))
    if not (letters & set("Yy") and letters & set("mbBj")) or letters - set("YymbBdjaAHIMSfpz%"):
        raise ValueError("must be a pattern with a year and a month, such as %m/%d/%Y")
    return text


def _timezone(text: str) -> str:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(text).key
    except KeyError, ValueError, OSError:
        raise ValueError("must name a time zone, such as Europe/London or UTC") from None


# For each option: what checks its text, the word for it in --help, and its help.
KNOWN: dict[str, tuple[Callable[[str], Any], str, str]] = {
    "format": (_format, "NAME", f"{', '.join(FORMATS)}; by default, as its name and start say"),
    "encoding": (_encoding, "NAME", "such as cp1252; by default UTF-8, or UTF-16 with its mark"),
    "delimiter": (_delimiter, "CHAR", "what stands between cells, such as ';' or tab"),
    "quote": (_character, "CHAR", "what stands around a cell, or none"),
    "escape": (_character, "CHAR", r"'\' for what COPY TO and INTO OUTFILE write, or none"),
    "null": (str, "TEXT", r"the cell that means NULL; by default, an empty one and \N"),
    "header": (_header, "A,B", "the columns' names, for a file that has no header"),
    "decimal": (_decimal, "MARK", "'.' or ',', where the file's numbers do not prove it"),
    "date_format": (
        _date_format,
        "PATTERN",
        "such as %%m/%%d/%%Y, where the dates do not prove it",
    ),
    "timezone": (_timezone, "ZONE", "of times that have none, such as Europe/London; default UTC"),
    "records": (str, "A.B", "the list that holds the records, inside a JSON object"),
    "sheet": (str, "NAME", "the sheet of a workbook"),
}


@dataclass(frozen=True)
class Options:
    """None leaves a question to the file. An empty `quote` or `escape` says that it has none."""

    NAMES: ClassVar = tuple(KNOWN)

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quote: str | None = None
    escape: str | None = None
    null: str | None = None
    header: tuple[str, ...] | None = None
    decimal: str | None = None
    date_format: str | None = None
    timezone: str | None = None
    records: str | None = None
    sheet: str | None = None
    # How this user would give an option, for messages.
    given_as: str = field(default=COMMAND, compare=False)

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        return cls(**{name: getattr(arguments, name) for name in KNOWN})

    @classmethod
    def from_declaration(cls, declared: Mapping[str, Any], given_as: str = DECLARATION) -> Self:
        checked = {}
        for name, value in declared.items():
            if name not in KNOWN:
                raise TidelineError(f"{name} is no option. Files are read by {', '.join(KNOWN)}")
            if value is not None:
                text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
                try:
                    checked[name] = KNOWN[name][0](text)
                except ValueError as error:
                    raise TidelineError(f"{name} is {value!r}, but {error}") from None
        return cls(**checked, given_as=given_as)

    def to_declaration(self) -> dict[str, Any]:
        """The options that were given, as `from_declaration` takes them."""
        given = {name: value for name in KNOWN if (value := getattr(self, name)) is not None}
        return given | ({"header": list(self.header)} if self.header else {})

    def named(self, name: str, *values: str) -> str:
        """An option with an example, or with a choice of them, as this user would write it."""
        if self.given_as == COMMAND:
            written = [v if re.fullmatch(r"\w[\w,./-]*", v) else f"'{v}'" for v in values]
        else:
            written = list(map(repr, values))
        dashed = name.replace("_", "-")
        return self.given_as.format(name=name, dashed=dashed, value=" or ".join(written))


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to read a file")
    for name, (check, word, help) in KNOWN.items():
        flag = "--" + name.replace("_", "-")
        group.add_argument(flag, metavar=word, type=_for_argparse(check), help=help)


def _for_argparse(check: Callable[[str], Any]) -> Callable[[str], Any]:
    def checked(text: str) -> Any:
        try:
            return check(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked
