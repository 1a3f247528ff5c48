"""SQLite."""

from tideline.delivery.databases.base import Database
from tideline.delivery.databases.sqlite.catalog import SqliteCatalog
from tideline.delivery.databases.sqlite.reader import SqliteReader
from tideline.delivery.databases.sqlite.session import SqliteSession
from tideline.delivery.databases.sqlite.statements import SqliteStatements
from tideline.delivery.databases.sqlite.types import SqliteTypes
from tideline.delivery.urls import FileUrl


class Sqlite(Database):
    def __init__(self, url: FileUrl, read_only: bool) -> None:
        self.url = url
        self.session = session = SqliteSession(url, read_only)
        self.types = SqliteTypes()
        self.catalog = SqliteCatalog(session, self.types)
        self.reader = SqliteReader(session)
        self.statements = SqliteStatements(self.types, read_only)
