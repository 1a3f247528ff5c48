"""Which table a name means in PostgreSQL, given the search path or the URL's schema."""

from tideline.delivery.databases.base.session import ServerSession
from tideline.delivery.schema import Table
from tideline.delivery.values import identifier, quoted
from tideline.errors import TidelineError

NAME_BYTES = 63
RELATIONS = "pg_class join pg_namespace on pg_namespace.oid = relnamespace"


class Names:
    def __init__(self, session: ServerSession) -> None:
        self._session = session
        self._places: dict[str, tuple[str, str]] = {}
        [(path, self._schemas)] = session.query(
            "select current_schemas(false)::text[], array(select nspname::text from pg_namespace)"
        )
        named = session.url.options.get("schema")
        self.path: list[str] = [named] if named else path
        if not self.path or self.path[0] not in self._schemas:
            raise TidelineError(
                f"{session.url} has no {f'schema {named}' if named else 'schema for this user'}."
                " Create it, or name another with ?schema= in the URL."
            )

    def split(self, name: str) -> tuple[str | None, str]:
        schema, dot, table = name.partition(".")
        return (schema, table) if dot and schema in self._schemas else (None, name)

    def place(self, name: str) -> tuple[str, str]:
        """Where a table is, or would be created. As in SQL, `Orders` also finds `orders`."""
        if name not in self._places:
            schema, table = self.split(name)
            schemas, names = (
                [schema] if schema else self.path,
                [require_short(table), table.lower()],
            )
            found = self._session.query(
                f"select nspname::text, relname::text from {RELATIONS}"
                f" where relname in ({', '.join(map(quoted, names))})"
            )
            places = [(schema, name) for name in names for schema in schemas]
            self._places[name] = next(filter(found.__contains__, places), places[0])
        return self._places[name]

    def quote_table(self, name: str) -> str:
        return ".".join(map(identifier, self.place(name)))

    def rows_of(self, table: Table) -> str:
        """A table as it stands after FROM."""
        return "only " * bool(table.heirs and not table.includes_heirs) + self.quote_table(
            table.name
        )


def require_short(name: str) -> str:
    if len(name.encode()) > NAME_BYTES:
        raise TidelineError(
            f"PostgreSQL would cut the name {name} to {NAME_BYTES} bytes. Nothing was written."
            " Choose a shorter one."
        )
    return name
