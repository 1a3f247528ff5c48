"""Runs this project's dbt on TIDELINE_SERVING_URL, which a dbt profile cannot take apart."""

import json
import os
import ssl
import sys
from contextlib import closing
from pathlib import Path

from tideline.delivery.control import Control
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.destination import serving_url
from tideline.delivery.urls import ServerUrl
from tideline.errors import TidelineError

FOLDER = Path(__file__).absolute().parent


def profile_variables() -> dict[str, str]:
    url = serving_url()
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
        os.environ.update(profile_variables())
    except TidelineError as error:
        sys.exit(str(error))
    os.environ.update(DBT_PROJECT_DIR=str(FOLDER), DBT_PROFILES_DIR=str(FOLDER))
    python = FOLDER / ".venv/bin/python"
    os.execv(python, [python, FOLDER / "dbt_with_tls.py", *(sys.argv[1:] or ["build"])])
