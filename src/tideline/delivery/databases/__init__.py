"""One module for each kind of database, behind the interface in `base`."""

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.databases.mysql.database import MySql
from tideline.delivery.databases.sqlite.database import Sqlite
from tideline.delivery.urls import FileUrl, Url
from tideline.errors import TidelineError


def connect(url: Url, control: Control, read_only: bool = False) -> Database:
    if isinstance(url, FileUrl):
        return Sqlite(url, read_only)
    if not url.database:
        raise TidelineError(f"The URL of {url} names no database. Add it after the last slash.")
    if url.is_postgres:
        # Imported here, because psycopg adds a tenth of a second to the start of any command.
        from tideline.delivery.databases.postgres.database import Postgres

        return Postgres(url, control, read_only)
    return MySql(url, control)
