"""Runs this project's dbt on TIDELINE_SERVING_URL, which a dbt profile cannot take apart."""

import os
import sys
from contextlib import closing
from pathlib import Path

from tideline.delivery.databases.mysql_session import Session
from tideline.delivery.urls import ServerUrl, serving_url
from tideline.errors import TidelineError

FOLDER = Path(__file__).absolute().parent


def profile_variables() -> dict[str, str]:
    url = serving_url()
    if not isinstance(url, ServerUrl):
        raise TidelineError("The reader views need a mysql:// URL in TIDELINE_SERVING_URL.")
    if url.checks_certificate:
        raise TidelineError(
            "dbt-mysql cannot check a certificate, which TIDELINE_SERVING_URL asks for. Run this"
            " over a socket or a tunnel, with a URL that has no TLS options."
        )
    with closing(Session(url)) as session:
        adapter = "mariadb" if session.is_mariadb else "mysql"
    return {
        "SERVING_ADAPTER": adapter,
        "SERVING_HOST": "" if "socket" in url.options else url.host,
        "SERVING_PORT": str(url.port),
        "SERVING_SOCKET": url.options.get("socket", ""),
        "SERVING_DATABASE": url.database,
        "SERVING_USER": url.user,
        "DBT_ENV_SECRET_PASSWORD": url.password,
    }


if __name__ == "__main__":
    try:
        os.environ.update(profile_variables())
    except TidelineError as error:
        sys.exit(str(error))
    os.environ.update(DBT_PROJECT_DIR=str(FOLDER), DBT_PROFILES_DIR=str(FOLDER))
    dbt = FOLDER / ".venv/bin/dbt"
    os.execv(dbt, [dbt, *(sys.argv[1:] or ["build"])])
