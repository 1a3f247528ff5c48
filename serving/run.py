"""Runs this project's dbt on TIDELINE_SERVING_URL, which a dbt profile cannot take apart."""

import json
import os
import ssl
import sys
from contextlib import closing
from pathlib import Path

from tideline.delivery.control import Control
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.databases.postgres.session import PostgresSession
from tideline.delivery.destination import serving_url
from tideline.delivery.urls import ServerUrl, Url
from tideline.delivery.values import identifier
from tideline.errors import TidelineError

FOLDER = Path(__file__).absolute().parent


def create_postgres_functions(url: ServerUrl) -> None:
    """PostgreSQL gets just the lookup, which takes one file of SQL and no dbt adapter."""
    with closing(PostgresSession(url, Control(print, print))) as session:
        schema = identifier(session.names.place("ip_records")[0])
        session.query(f"set search_path = {schema}")
        session.query("select 1 from ip_records limit 0")
        session.query((FOLDER / "postgresql/ip_key.sql").read_text())
    print(f"Created the function {schema}.ip_key in {url}.")


def profile_variables(url: Url) -> dict[str, str]:
    if not isinstance(url, ServerUrl) or url.is_postgres:
        raise TidelineError("The reader views need a mysql:// URL in TIDELINE_SERVING_URL.")
    with closing(MySqlSession(url, Control(print, print))) as session:
        adapter = "mariadb" if session.is_mariadb else "mysql"
    return {
        "SERVING_ADAPTER": adapter,
        "SERVING_HOST": "" if "socket" in url.options else url.host,
        "SERVING_PORT": str(url.port),
        "SERVING_SOCKET": url.options.get("socket", ""),
        "SERVING_DATABASE": url.database,
        "SERVING_USER": url.user,
        "DBT_ENV_SECRET_PASSWORD": url.password,
        "SERVING_TLS": json.dumps(tls_arguments(url)),
    }


def tls_arguments(url: ServerUrl) -> dict[str, object]:
    """The URL's TLS options, as MySQL Connector/Python takes them."""
    if not url.checks_certificate:
        return {"ssl_disabled": url.options.get("ssl") == "off"}
    files = {name: path for name, path in url.options.items() if name.startswith("ssl_")}
    return {
        "ssl_ca": ssl.get_default_verify_paths().cafile,
        **{name: str(Path(path).absolute()) for name, path in files.items()},
        "ssl_verify_cert": True,
        "ssl_verify_identity": url.checks_host_name,
        "use_pure": True,  # Python's own checks, the same as a delivery's.
    }


if __name__ == "__main__":
    try:
        target = serving_url()
        if isinstance(target, ServerUrl) and target.is_postgres and not sys.argv[1:]:
            create_postgres_functions(target)
            sys.exit()
        os.environ.update(profile_variables(target))
    except TidelineError as error:
        sys.exit(str(error))
    os.environ.update(DBT_PROJECT_DIR=str(FOLDER), DBT_PROFILES_DIR=str(FOLDER))
    python = FOLDER / ".venv/bin/python"
    os.execv(python, [python, FOLDER / "dbt_with_tls.py", *(sys.argv[1:] or ["build"])])
