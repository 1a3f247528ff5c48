"""A folder for each kind of database. Each has the same parts, which `base` describes.

A new kind also needs its URL in `urls.py` and `sync/command.py`, and a branch in `connect`. Search
for `dialect` and `is_postgres` to find the few places outside this folder that tell kinds apart.
"""

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.databases.base.session import Replica
from tideline.delivery.databases.mysql import MySql
from tideline.delivery.databases.mysql.replica import MySqlReplica
from tideline.delivery.databases.sqlite import Sqlite
from tideline.delivery.urls import FileUrl, ServerUrl, Url
from tideline.errors import TidelineError


def connect(url: Url, control: Control, read_only: bool = False) -> Database:
    if isinstance(url, FileUrl):
        return Sqlite(url, read_only)
    if not url.database:
        raise TidelineError(f"The URL of {url} names no database. Add it after the last slash.")
    if url.is_postgres:
        # Imported here, because psycopg adds a tenth of a second to the start of any command.
        from tideline.delivery.databases.postgres import Postgres

        return Postgres(url, control, read_only)
    return MySql(url, control)


def connect_replica(url: ServerUrl, primary: Url, control: Control, timeout: float) -> Replica:
    if not url.is_postgres:
        return MySqlReplica(url, control, timeout)
    from tideline.delivery.databases.postgres.replica import Standby

    assert isinstance(primary, ServerUrl)
    return Standby(url, primary, control, timeout)
