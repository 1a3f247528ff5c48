"""Database URLs. Nothing here ever repeats a password."""

import os
import re
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from tideline.errors import TidelineError

SERVER = r"(?:\[([\da-fA-F:.]+)\]|([\w.%-]*))(?::(\d{1,5}))?"
# The password runs to the last @, so that only % has to be escaped in it.
SERVER_URL = re.compile(
    r"(?:mysql|mariadb|(?P<postgres>postgres(?:ql)?))://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    rf"(?P<servers>{SERVER}(?(postgres)(?:,{SERVER})*))"
    r"(?:/(?P<database>[^/?]*)(?:/(?P<table>[^/?]+))?)?(?:\?(?P<options>.*))?",
    re.DOTALL,
)
FILE_URL = re.compile(r"sqlite:(?://)?(?P<path>[^?]+)(?:\?table=(?P<table>.+))?")
TLS_OPTIONS = ("ssl", "ssl_ca", "ssl_cert", "ssl_key")
# Those that the URLs of PostgreSQL's hosts come with.
LIBPQ_OPTIONS = (
    *("host", "port", "sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding"),
    *("options", "application_name", "connect_timeout", "target_session_attrs"),
)
TLS_MODES = ("verify", "verify_ca", "off")


@dataclass(frozen=True)
class ServerUrl:
    # For PostgreSQL, empty and 0 leave the choice to libpq. Several servers are in `options`.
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
        host = self.options.get("host") or self.host or os.environ.get("PGHOST") or "localhost"
        port = self.options.get("port") or self.port or os.environ.get("PGPORT") or 5432
        hosts, ports = host.split(","), str(port).split(",")
        servers = (f"{host}:{port or 5432}" for host, port in zip(hosts, cycle(ports)))
        server = self.options.get("socket") or ",".join(servers)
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
    hosts, ports = zip(*map(_host_and_port, found["servers"].split(",")), strict=True)
    if len(hosts) > 1:
        options = {"host": ",".join(hosts), "port": ",".join(ports) if any(ports) else ""} | options
    return ServerUrl(
        host=hosts[0] or ("" if found["postgres"] else "localhost"),
        port=int(ports[0] or (0 if found["postgres"] else 3306)),
        user=unquote(found["user"] or ""),
        password=unquote(found["password"] or ""),
        database=unquote(found["database"] or ""),
        options=options,
        table=found["table"] and unquote(found["table"]),
        is_postgres=bool(found["postgres"]),
    )


def _host_and_port(server: str) -> tuple[str, str]:
    ipv6, host, port = re.findall(SERVER, server)[0]
    return ipv6 or unquote(host), port


def source_url() -> Url:
    if text := os.environ.get("TIDELINE_SOURCE_URL"):
        return parse_url(text, "TIDELINE_SOURCE_URL")
    raise TidelineError("TIDELINE_SOURCE_URL is not set. Set it to the database to read from.")
