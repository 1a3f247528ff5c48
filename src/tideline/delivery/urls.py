"""Database URLs. Nothing here ever repeats a password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from tideline.errors import TidelineError

# The password runs to the last @, so that only % has to be escaped in it.
SERVER_URL = re.compile(
    r"(?:mysql|mariadb)://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?:\[(?P<ipv6>[\da-fA-F:.]+)\]|(?P<host>[\w.-]*))(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<database>[^/?]*)(?:/(?P<table>[^/?]+))?)?(?:\?(?P<options>.*))?",
    re.DOTALL,
)
FILE_URL = re.compile(r"sqlite:(?://)?(?P<path>[^?]+)(?:\?table=(?P<table>.+))?")
OPTIONS = ("socket", "ssl", "ssl_ca", "ssl_cert", "ssl_key")
TLS_MODES = ("verify", "verify_ca", "off")


@dataclass(frozen=True)
class ServerUrl:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    database: str
    options: dict[str, str]
    table: str | None = None

    @property
    def checks_certificate(self) -> bool:
        return self.options.get("ssl") != "off" and any(o.startswith("ssl") for o in self.options)

    @property
    def checks_host_name(self) -> bool:
        return self.checks_certificate and self.options.get("ssl") != "verify_ca"

    def __str__(self) -> str:
        return f"{self.options.get('socket') or f'{self.host}:{self.port}'}/{self.database}"


@dataclass(frozen=True)
class FileUrl:
    path: Path
    table: str | None = None

    def __str__(self) -> str:
        return str(self.path)


Url = ServerUrl | FileUrl


def without_password(text: str) -> str:
    """An argument or a setting as a message may show it, in case it is a misplaced URL."""
    return re.sub(r"(?s):(?!//).*@|(?<=://).*@|(?<=password=).*", "…", text)


def parse_url(text: str, origin: str) -> Url:
    """`origin` names the variable or argument, for messages."""
    if found := FILE_URL.fullmatch(text):
        # sqlite:///name.db is how other tools spell a file in the current folder.
        path = re.sub(r"^/(?=[^/]+$|\.\.?/)|^/+(?=/)", "", unquote(found["path"]))
        return FileUrl(Path(path).absolute(), found["table"] and unquote(found["table"]))
    found = SERVER_URL.fullmatch(text)
    if not found:
        raise TidelineError(
            f"{origin} must look like mysql://user:password@host:port/database or sqlite:///path."
        )
    options = dict(parse_qsl(found["options"] or "", keep_blank_values=True))
    if set(options) - set(OPTIONS) or options.get("ssl", "verify") not in TLS_MODES:
        raise TidelineError(
            f"{origin} has an option that tideline does not know. It takes socket, ssl_ca,"
            " ssl_cert, ssl_key, and ssl=verify, ssl=verify_ca or ssl=off."
        )
    return ServerUrl(
        host=found["ipv6"] or found["host"] or "localhost",
        port=int(found["port"] or 3306),
        user=unquote(found["user"] or ""),
        password=unquote(found["password"] or ""),
        database=unquote(found["database"] or ""),
        options=options,
        table=found["table"] and unquote(found["table"]),
    )


def source_url() -> Url:
    if text := os.environ.get("TIDELINE_SOURCE_URL"):
        return parse_url(text, "TIDELINE_SOURCE_URL")
    raise TidelineError("TIDELINE_SOURCE_URL is not set. Set it to the database to read from.")
