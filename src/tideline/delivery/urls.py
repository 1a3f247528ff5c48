"""Database URLs. Nothing here ever repeats a password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from tideline.errors import TidelineError

# The password runs to the last @, so that only % has to be escaped in it.
SERVER_URL = re.compile(
    r"(?:mysql|mariadb|(?P<postgres>postgres(?:ql)?))://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?:\[(?P<ipv6>[\da-fA-F:.]+)\]|(?P<host>[\w.-]*))(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<database>[^/?]*)(?:/(?P<table>[^/?]+))?)?(?:\?(?P<options>.*))?",
    re.DOTALL,
)
FILE_URL = re.compile(r"sqlite:(?://)?(?P<path>[^?]+)(?:\?table=(?P<table>.+))?")
TLS_OPTIONS = ("ssl", "ssl_ca", "ssl_cert", "ssl_key")
# Those that the URLs of PostgreSQL's hosts come with.
LIBPQ_OPTIONS = (
    *("host", "sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding", "options"),
    *("application_name", "connect_timeout", "target_session_attrs"),
)
TLS_MODES = ("verify", "verify_ca", "off")


@dataclass(frozen=True)
class ServerUrl:
    # Empty where PostgreSQL's client is to use its own socket.
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    database: str
    options: dict[str, str]
    table: str | None = None
    is_postgres: bool = False

    @property
    def checks_certificate(self) -> bool:
        return self.options.get("ssl") != "off" and any(o in TLS_OPTIONS for o in self.options)

    @property
    def checks_host_name(self) -> bool:
        return self.checks_certificate and self.options.get("ssl") != "verify_ca"

    def __str__(self) -> str:
        host = self.options.get("host") or self.host or "localhost"
        server = self.options.get("socket") or f"{host}:{self.port}"
        schema = f"?schema={self.options['schema']}" if "schema" in self.options else ""
        return f"{server}/{self.database}{schema}"


@dataclass(frozen=True)
class FileUrl:
    path: Path
    table: str | None = None

    def __str__(self) -> str:
        return str(self.path)


Url = ServerUrl | FileUrl


def without_password(text: str) -> str:
    """An argument or a setting as a message may show it, in case it is a misplaced URL."""
    hidden = re.sub(r"(?s):(?!//).*@|(?<=://).*@|(?<=password=).*", "…", text)
    # The query of a link to a file may be its signature.
    return re.sub(r"(?s)(://.*?\?).*", r"\1…", hidden)


def parse_url(text: str, origin: str) -> Url:
    """`origin` names the variable or argument, for messages."""
    if found := FILE_URL.fullmatch(text):
        # sqlite:///name.db is how other tools spell a file in the current folder.
        path = re.sub(r"^/(?=[^/]+$|\.\.?/)|^/+(?=/)", "", unquote(found["path"]))
        return FileUrl(Path(path).absolute(), found["table"] and unquote(found["table"]))
    found = SERVER_URL.fullmatch(text)
    if not found:
        raise TidelineError(
            f"{origin} must look like mysql://user:password@host:port/database, the same with"
            " postgresql://, or sqlite:///path."
        )
    options = dict(parse_qsl(found["options"] or "", keep_blank_values=True))
    more = ["socket", *(["schema", *LIBPQ_OPTIONS] if found["postgres"] else [])]
    if set(options) - {*TLS_OPTIONS, *more} or options.get("ssl", "verify") not in TLS_MODES:
        raise TidelineError(
            f"{origin} has an option that tideline does not know. It takes {', '.join(more)},"
            " ssl_ca, ssl_cert, ssl_key, and ssl=verify, ssl=verify_ca or ssl=off."
        )
    return ServerUrl(
        host=found["ipv6"] or found["host"] or ("" if found["postgres"] else "localhost"),
        port=int(found["port"] or (5432 if found["postgres"] else 3306)),
        user=unquote(found["user"] or ""),
        password=unquote(found["password"] or ""),
        database=unquote(found["database"] or ""),
        options=options,
        table=found["table"] and unquote(found["table"]),
        is_postgres=bool(found["postgres"]),
    )


def source_url() -> Url:
    if text := os.environ.get("TIDELINE_SOURCE_URL"):
        return parse_url(text, "TIDELINE_SOURCE_URL")
    raise TidelineError("TIDELINE_SOURCE_URL is not set. Set it to the database to read from.")
