"""What Superset needs to give DuckDB's own answers. Any Superset's config can load this."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .statements import allow_only_queries

if TYPE_CHECKING:
    from flask import Flask

__all__ = ["allow_only_queries", "mend"]


def mend(app: Flask) -> None:
    """A FLASK_APP_MUTATOR."""
    # Superset's modules can only be imported once there is an application.
    from sqlalchemy import event
    from sqlalchemy.engine import Engine
    from superset.db_engine_specs.duckdb import DuckDBEngineSpec
    from superset.sql.parse import SQLGLOT_DIALECTS, LimitMethod

    from . import addresses, dialect, tables, values

    SQLGLOT_DIALECTS["duckdb"] = dialect.AsTyped
    app.config["CUSTOM_TEMPLATE_PROCESSORS"].setdefault("duckdb", dialect.KeepsText)
    # Superset's row limit goes around a query, and so leaves the query's own limit to DuckDB.
    DuckDBEngineSpec.limit_method = LimitMethod.WRAP_SQL
    DuckDBEngineSpec.get_limit_from_sql = staticmethod(lambda sql: None)
    DuckDBEngineSpec.fetch_data = staticmethod(values.fetch)
    event.listen(Engine, "before_cursor_execute", values.keep_offered_ids_whole, retval=True)

    app.config["JINJA_CONTEXT_ADDONS"] |= {
        "address_keys": addresses.keys_sql,
        "address_lookups": addresses.lookups_sql,
    }
    app.before_request(tables.drill_with_filters)
    app.before_request(tables.tidy_columns)
    app.after_request(tables.name_download)
