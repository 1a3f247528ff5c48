"""Mends a chart's rows as an analyst gets them: drilled to, viewed as a table, or downloaded."""

import json
from typing import Any

from flask import Response, g, request
from superset.daos.chart import ChartDAO
from werkzeug.utils import secure_filename

CHART_DATA = "ChartDataRestApi.data"
BAND_ENDS = {"__yhat_lower": ", at least", "__yhat_upper": ", at most"}
LONGEST_NAME = 150


def drill_with_filters() -> None:
    """Shows a dataset's template the dashboard's choices, which Drill to detail keeps from it."""
    if request.endpoint == "Datasource.samples" and (asked := request.get_json(silent=True)):
        # The clicked point comes as `==`, and narrows the chart's rows without choosing others.
        g.form_data = {"filters": _choices(asked)}


def tidy_columns() -> None:
    """Leaves out of a table what only the drawing needs, and puts the metrics in their order."""
    asked = _chart_request()
    if asked.get("result_type") != "results" and asked.get("result_format", "json") == "json":
        return
    for query in asked.get("queries", []):
        match query.get("post_processing"):
            case [{"operation": "rank"}] if not asked.get("form_data", {}).get("normalized"):
                query["post_processing"] = []
            case [{"operation": "pivot", "options": {"columns": []} as pivot}, last] if last == {
                "operation": "flatten"
            }:
                pivot["drop_missing_columns"] = False
                query["post_processing"].append(_select([*pivot["index"], *pivot["aggregates"]]))
    if not request.is_json:
        request.form = request.form.copy()
        request.form["form_data"] = json.dumps(asked)


def name_download(response: Response) -> Response:
    """Names a chart's download after the chart and the chosen values, not after the time."""
    attachment = response.headers.get("Content-Disposition")
    asked = _chart_request() if attachment else {}
    if asked and (chart := ChartDAO.find_by_id((asked.get("form_data") or {}).get("slice_id"))):
        chosen = [str(value) for one in _choices(asked["queries"][0]) for value in one["val"]]
        name = secure_filename(" - ".join([chart.slice_name, *chosen]).replace(":", "-"))
        extension = attachment.rstrip('"').rpartition(".")[2]
        filename = f"{name[:LONGEST_NAME] or 'chart'}.{extension}"
        response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response


def _chart_request() -> dict[str, Any]:
    """Empty for any other request, and for a broken one, which Superset itself refuses."""
    if request.endpoint != CHART_DATA:
        return {}
    try:
        asked = request.get_json(silent=True) or json.loads(request.form.get("form_data", ""))
    except ValueError:
        return {}
    return asked if isinstance(asked, dict) else {}


def _choices(query: dict[str, Any]) -> list[dict[str, Any]]:
    return [one for one in query.get("filters", []) if one.get("op") == "IN"]


def _select(columns: list[str]) -> dict[str, Any]:
    names = {
        column: column.removesuffix(suffix) + words
        for column in columns
        for suffix, words in BAND_ENDS.items()
        if column.endswith(suffix)
    }
    return {"operation": "select", "options": {"columns": columns, "rename": names}}
