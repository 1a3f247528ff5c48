"""PostgreSQL."""

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.databases.postgres.catalog import PostgresCatalog
from tideline.delivery.databases.postgres.reader import PostgresReader
from tideline.delivery.databases.postgres.session import PostgresSession
from tideline.delivery.databases.postgres.statements import PostgresStatements
from tideline.delivery.databases.postgres.types import PostgresTypes
from tideline.delivery.urls import ServerUrl


class Postgres(Database):
    def __init__(self, url: ServerUrl, control: Control, read_only: bool) -> None:
        self.url = url
        self.session = session = PostgresSession(url, control)
        self.catalog = PostgresCatalog(session)
        self.types = PostgresTypes(session)
        self.reader = PostgresReader(session)
        self.statements = PostgresStatements(self.types, self.catalog, session.names, read_only)
