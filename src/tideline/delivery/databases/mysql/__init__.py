"""MariaDB and MySQL."""

from tideline.delivery.control import Control
from tideline.delivery.databases.base import Database
from tideline.delivery.databases.mysql.catalog import MySqlCatalog
from tideline.delivery.databases.mysql.reader import MySqlReader
from tideline.delivery.databases.mysql.session import MySqlSession
from tideline.delivery.databases.mysql.statements import MySqlStatements
from tideline.delivery.databases.mysql.types import MySqlTypes
from tideline.delivery.urls import ServerUrl


class MySql(Database):
    url: ServerUrl
    reader: MySqlReader

    def __init__(self, url: ServerUrl, control: Control) -> None:
        self.url = url
        self.session = session = MySqlSession(url, control)
        self.catalog = MySqlCatalog(session)
        self.types = types = MySqlTypes(session)
        self.reader = MySqlReader(session)
        self.statements = MySqlStatements(types, self.reader)
