"""The kinds of chart that a dashboard file can use, each as Superset's parameters.

A `metrics` argument maps a label to an SQL aggregate. Formats are d3's.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

Params = dict[str, Any]
Labelled = Mapping[str, str]
DAY = "%Y-%m-%d"


def number(metric: str, note: str = "", format: str = ",d") -> Params:
    """One large number, or a day if the format is `%Y-%m-%d`."""
    return {
        "viz_type": "big_number_total",
        "metric": _metrics({"value": metric})[0],
        "subtitle": note,
        "y_axis_format": format,
        "time_format": DAY,
        "force_timestamp_formatting": format == DAY,
        "header_font_size": 0.4,
        "subtitle_font_size": 0.15,
    }


def ranking(by: str, metrics: Labelled, limit: int = 10, format: str = "SMART_NUMBER") -> Params:
    """Horizontal bars for the largest groups."""
    return {
        "viz_type": "echarts_timeseries_bar",
        "orientation": "horizontal",
        "x_axis": by,
        "metrics": _metrics(metrics),
        "row_limit": limit,
        "order_desc": True,
        "x_axis_sort": next(iter(metrics)),
        "x_axis_sort_asc": True,
        "xAxisLabelInterval": "0",
        "y_axis_format": format,
        "show_value": True,
        "show_legend": False,
    }


def over_time(
    day: str,
    metrics: Labelled,
    bars: bool = False,
    by: str | None = None,
    largest: str = "count(*)",
    marks: Labelled | None = None,
    format: str = "SMART_NUMBER",
    from_zero: bool = True,
) -> Params:
    """Lines or stacked bars, one for each metric or for the ten `largest` groups of `by`.

    `marks` are drawn as dots on the days where they are not null.
    """
    params = {
        "viz_type": "echarts_timeseries_bar" if bars else "echarts_timeseries_line",
        "x_axis": day,
        "time_grain_sqla": "P1D",
        "metrics": _metrics(metrics),
        "groupby": [by] if by else [],
        "limit": 10 if by else 0,
        "timeseries_limit_metric": _metrics({"size": largest})[0] if by else None,
        "order_desc": True,
        "truncate_metric": bool(by),
        "stack": "Stack" if bars else None,
        "markerEnabled": not bars and not marks,
        "y_axis_format": format,
        "truncateYAxis": not from_zero,
        "x_axis_time_format": DAY,
        "tooltipTimeFormat": DAY,
        "rich_tooltip": True,
        "show_legend": bool(by or marks) or len(metrics) > 1,
        "legendOrientation": "right" if len(metrics) > 6 else "top",
        # Numbers in names sort as numbers, which stacks bands in their order.
        "sort_series_type": "name",
        "sort_series_ascending": True,
    }
    if not marks:
        return params
    return params | {
        "viz_type": "mixed_timeseries",
        "seriesType": "bar" if bars else "line",
        "stack": bars,
        "metrics_b": _metrics(marks),
        "seriesTypeB": "scatter",
        "markerEnabledB": True,
        "markerSizeB": 10,
        "yAxisIndex": 0,
        "yAxisIndexB": 0,
        "y_axis_format_secondary": format,
    }


def table(columns: Labelled, order: Sequence[str], formats: Labelled | None = None) -> Params:
    """Rows as they are. `columns` maps a heading to SQL; `order` has `column` or `column desc`."""
    return {
        "viz_type": "table",
        "query_mode": "raw",
        "all_columns": [_expression(label, sql) for label, sql in columns.items()],
        "order_by_cols": [json.dumps([one.split()[0], not one.endswith(" desc")]) for one in order],
        "column_config": {
            label: {"d3NumberFormat": (formats or {}).get(label, ",d")} for label in columns
        },
        "table_timestamp_format": DAY,
        "show_cell_bars": False,
        "allow_render_html": False,
        "row_limit": 1000,
    }


KINDS = {kind.__name__: kind for kind in (number, ranking, over_time, table)}


def _metrics(metrics: Labelled) -> list[Params]:
    return [_expression(label, sql) | {"hasCustomLabel": True} for label, sql in metrics.items()]


def _expression(label: str, sql: str) -> Params:
    return {"expressionType": "SQL", "label": label, "sqlExpression": sql}
