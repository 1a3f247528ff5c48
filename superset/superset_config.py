"""Superset's settings. `serve.py` makes the secret key and sets SUPERSET_HOME."""

import logging
import os
import sys
from pathlib import Path

from superset.config import CSV_EXPORT, THEME_DARK

sys.path.append(str(Path(__file__).parent))
import hooks

_home = Path(os.environ["SUPERSET_HOME"])

SECRET_KEY = (_home / "secret_key").read_text()
SQLALCHEMY_DATABASE_URI = f"sqlite:///{_home / 'superset.db'}?check_same_thread=false&timeout=30"
LOG_LEVEL = logging.WARNING

# The browser waits as long as DuckDB lets a query run.
SQLLAB_TIMEOUT = SUPERSET_WEBSERVER_TIMEOUT = 300

# A dataset asks which country, wikis or address were chosen, and has a default for none.
FEATURE_FLAGS = {"ENABLE_TEMPLATE_PROCESSING": True}

# Superset's dark theme leaves a mixed chart's grid lines white, and brighter than its data.
THEME_DARK["echartsOptionsOverridesByChartType"] = {
    "mixed_timeseries": {"yAxis": {"splitLine": {"lineStyle": {"color": "#303030"}}}},
}

# pandas makes fractions of the whole numbers in a column that has a null.
CSV_EXPORT["float_format"] = lambda number: str(number).removesuffix(".0")

SQL_QUERY_MUTATOR = hooks.allow_only_queries
FLASK_APP_MUTATOR = hooks.mend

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
        # The grids work out their row numbers with eval.
        "script-src": ["'self'", "'strict-dynamic'", "'unsafe-eval'"],
    },
    "content_security_policy_nonce_in": ["script-src"],
    "force_https": False,
    "session_cookie_secure": False,
}
