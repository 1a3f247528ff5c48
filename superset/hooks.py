"""What Superset needs mended to read DuckDB well. Any Superset's config can load these."""

import json
import re
from typing import Any

import duckdb
from flask import Flask, Response, request
from werkzeug.utils import secure_filename

EXPLAIN = re.compile(r"explain\s*(analy[sz]e\b|\((format|analy[sz]e)[\w\s,]*\))?", re.IGNORECASE)
COPY = re.compile(rb"copy\b", re.IGNORECASE)
LONGEST_NAME = 150


def allow_only_queries(sql: str, database: Any, **_: object) -> str:
    """A SQL_QUERY_MUTATOR. A read-only DuckDB would still `copy` over a published file."""
    if database.backend == "duckdb":
        for statement in duckdb.connect().extract_statements(sql):
            if not _is_query(statement.query):
                raise PermissionError(
                    "The published marts are read-only. SQL Lab runs select, pivot, unpivot,"
                    " describe, summarize, show and explain, and nothing with the word copy."
                )
    return sql


def _is_query(statement: str) -> bool:
    text = statement.encode()  # Tokens are placed by bytes.
    starts = [at for at, kind in duckdb.tokenize(statement) if kind != duckdb.token_type.comment]
    if any(COPY.match(text, start) for start in starts):
        return False  # It may stand inside a query's `with`.
    query = text[starts[0] :].decode().rstrip("; \n")
    if explain := EXPLAIN.match(query):
        query = query[explain.end() :]
    # DuckDB gives a pivot no type of its own, but only a query can stand in a from clause.
    try:
        duckdb.connect().extract_statements(f"from ({query}\n)")
    except duckdb.ParserException:
        return False
    return True


def mend(app: Flask) -> None:
    """A FLASK_APP_MUTATOR."""
    from superset.db_engine_specs.duckdb import DuckDBEngineSpec

    DuckDBEngineSpec.fetch_data = staticmethod(_fetch)
    app.after_request(_name_download)


def _fetch(cursor: Any, limit: int | None = None) -> Any:
    """Superset's own pins the first statement's column names on the cursor, and has no limit."""
    return cursor.fetchmany(limit) if limit else cursor.fetchall()


def _name_download(response: Response) -> Response:
    """Names a chart's download after the chart and the chosen values, not after the time."""
    attachment = response.headers.get("Content-Disposition")
    if not attachment or request.endpoint != "ChartDataRestApi.data":
        return response
    from superset.daos.chart import ChartDAO

    asked = request.get_json(silent=True) or json.loads(request.form["form_data"])
    if chart := ChartDAO.find_by_id((asked.get("form_data") or {}).get("slice_id")):
        filters = asked["queries"][0].get("filters", [])
        chosen = [str(value) for one in filters if one["op"] == "IN" for value in one["val"]]
        name = secure_filename(" - ".join([chart.slice_name, *chosen]).replace(":", "-"))
        extension = attachment.rstrip('"').rpartition(".")[2]
        filename = f"{name[:LONGEST_NAME] or 'chart'}.{extension}"
        response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response
