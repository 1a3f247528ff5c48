"""The parts that every database has: their interfaces, and the code that all of them share."""

from typing import Self

from tideline.delivery.databases.base.catalog import Catalog
from tideline.delivery.databases.base.errors import (
    Busy,
    Denied,
    Duplicate,
    OutOfTouch,
    TooSlow,
    Unready,
)
from tideline.delivery.databases.base.reader import Pack, Packs, Reader
from tideline.delivery.databases.base.session import Session
from tideline.delivery.databases.base.statements import Change, Records, Statement, Statements
from tideline.delivery.databases.base.types import Types
from tideline.delivery.urls import Url

__all__ = [
    "Busy",
    "Change",
    "Database",
    "Denied",
    "Duplicate",
    "OutOfTouch",
    "Pack",
    "Packs",
    "Reader",
    "Records",
    "Session",
    "Statement",
    "TooSlow",
    "Unready",
]


class Database:
    """One connection, and the parts that work over it."""

    url: Url
    session: Session
    catalog: Catalog
    types: Types
    reader: Reader
    statements: Statements

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()
