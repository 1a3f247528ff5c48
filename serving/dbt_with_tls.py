"""dbt, with the TLS options that dbt-mysql has no profile settings for. `run.py` starts it."""

import json
import os
from functools import partial

import mysql.connector
from dbt.cli.main import cli

if __name__ == "__main__":
    tls = json.loads(os.environ["SERVING_TLS"])
    mysql.connector.connect = partial(mysql.connector.connect, **tls)
    cli(prog_name="dbt")
