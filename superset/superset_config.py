"""Superset's settings. `serve.py` makes the secret key and sets SUPERSET_HOME."""

import logging
import os
from pathlib import Path

import duckdb

_home = Path(os.environ["SUPERSET_HOME"])

SECRET_KEY = (_home / "secret_key").read_text()
SQLALCHEMY_DATABASE_URI = f"sqlite:///{_home / 'superset.db'}?check_same_thread=false&timeout=30"
LOG_LEVEL = logging.WARNING

# A query must end well within the hour for which a replaced generation is kept.
SQLLAB_TIMEOUT = SUPERSET_WEBSERVER_TIMEOUT = 300

# Superset's pages ask for a tracking pixel. This policy lets them reach no host but their own.
TALISMAN_ENABLED = True
TALISMAN_CONFIG = {
    "content_security_policy": {
        "base-uri": ["'self'"],
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "worker-src": ["'self'", "blob:"],
        "object-src": ["'none'"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "script-src": ["'self'", "'strict-dynamic'"],
    },
    "content_security_policy_nonce_in": ["script-src"],
    "force_https": False,
    "session_cookie_secure": False,
}


def SQL_QUERY_MUTATOR(sql: str, database, **_: object) -> str:
    """Lets only queries through. A read-only DuckDB would still `copy` over a published file."""
    if database.backend == "duckdb":
        for statement in duckdb.connect().extract_statements(sql):
            if statement.type != duckdb.StatementType.SELECT:
                raise PermissionError("The published marts are read-only: only select is allowed.")
    return sql
