"""The kinds of chart that a dashboard file can use, each as Superset's parameters.

A `metrics` argument maps a label to an SQL aggregate. Formats are d3's.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

Params = dict[str, Any]
Labelled = Mapping[str, str]
DAY = "%Y-%m-%d"
# For series that a dashboard gives no colour. All ten can be read on white and on black.
COLORS = "d3Category10"
PALETTE = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd"),
    *("#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf"),
)
# A date is left out where it, with the spaces around it, would touch another. So is the last one,
# which Superset would shift to the left of its day.
DATE_LABELS = {"formatter": "  {yyyy}-{MM}-{dd}  ", "hideOverlap": True, "showMaxLabel": False}
TEXT_LABELS = {"formatter": "  {value}  ", "interval": "auto", "showMaxLabel": True}


def number(metric: str, note: str = "", format: str = ",d", alarm: bool = False) -> Params:
    """One large number, or a day if the format is `%Y-%m-%d`. An `alarm` is red above zero."""
    red = {"column": "value", "operator": ">", "targetValue": 0, "colorScheme": "#e63946"}
    return {
        "viz_type": "big_number_total",
        "metric": _metrics({"value": metric})[0],
        "subtitle": note,
        "y_axis_format": format,
        "time_format": DAY,
        "force_timestamp_formatting": format == DAY,
        "conditional_formatting": [red] if alarm else [],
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
        "echart_options": json.dumps({"xAxis": {"axisLabel": {"show": False}}}),
        "show_legend": False,
        "color_scheme": COLORS,
    }


def over_time(
    day: str,
    metrics: Labelled,
    bars: bool = False,
    by: str | None = None,
    band: Sequence[str] = (),
    marks: Labelled | None = None,
    marks_by: str | None = None,
    format: str = "SMART_NUMBER",
    unit: str = "",
    from_zero: bool = True,
    day_is_text: bool = False,
) -> Params:
    """Lines or stacked bars, one for each metric or for each group of `by`.

    `band` names the dataset's metrics for a shaded range, which end in `__yhat_lower` and
    `__yhat_upper`. `marks` are dots where they are not null, a colour for each group of `marks_by`.
    Days that are text are evenly spaced, and the newest always has its label.
    """
    labels = TEXT_LABELS if day_is_text else DATE_LABELS
    params = {
        "viz_type": "echarts_timeseries_bar" if bars else "echarts_timeseries_line",
        "x_axis": day,
        "time_grain_sqla": "P1D",
        "metrics": [*_metrics(metrics), *band],
        "groupby": [by] if by else [],
        "truncate_metric": True,
        "stack": "Stack" if bars else None,
        "markerEnabled": not bars and not marks,
        "color_scheme": COLORS,
        "y_axis_format": format,
        "y_axis_title": unit,
        "y_axis_title_position": "Left",
        "y_axis_title_margin": 55,
        "truncateYAxis": not from_zero,
        "echart_options": json.dumps({"xAxis": {"axisLabel": labels}}),
        "tooltipTimeFormat": DAY,
        "rich_tooltip": True,
        # Only what is stacked adds up.
        "showTooltipTotal": bars and len(metrics) > 1,
        "showTooltipPercentage": False,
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
        "groupby_b": [marks_by] if marks_by else [],
        "truncate_metric_b": True,
        "seriesTypeB": "scatter",
        "markerEnabledB": True,
        "markerSizeB": 8,
        "yAxisIndex": 0,
        "yAxisIndexB": 0,
        "y_axis_format_secondary": format,
    }


def grid(
    across: str,
    down: str,
    metrics: Labelled,
    format: str,
    usual: float | None = None,
) -> Params:
    """A cell for each pair of groups, which shows one metric and is darker the larger that is.

    With `usual`, the cells have only a colour: white for that value, red below it and blue above.
    """
    return {
        "viz_type": "heatmap_v2",
        "x_axis": across,
        "groupby": down,
        "metric": _metrics(metrics)[0],
        "row_limit": 50000,
        "sort_x_axis": "alpha_asc",
        "sort_y_axis": "alpha_desc",
        "normalize_across": "heatmap",
        "linear_color_scheme": "schemeRdBu" if usual else "schemeBlues",
        "value_bounds": [0, 2 * usual if usual else None],
        "show_legend": False,  # Its text cannot be read in the dark theme.
        "show_values": not usual,
        "show_percentage": False,
        "xscale_interval": -1 if usual else 1,
        "yscale_interval": 1,
        "left_margin": 10,
        "bottom_margin": 10,
        "border_color": {"r": 128, "g": 128, "b": 128, "a": 0.3},
        "border_width": 0 if usual else 1,
        "y_axis_format": format,
        "x_axis_time_format": DAY,
    }


def table(
    columns: Labelled,
    order: Sequence[str],
    formats: Labelled | None = None,
    widths: Mapping[str, int] | None = None,
) -> Params:
    """Rows as they are. `columns` maps a heading to SQL; `order` has `column` or `column desc`.

    `widths` gives a column at least so many pixels, so that its text does not wrap.
    """
    return {
        "viz_type": "table",
        "query_mode": "raw",
        "all_columns": [_expression(label, sql) for label, sql in columns.items()],
        "order_by_cols": [json.dumps([one.split()[0], not one.endswith(" desc")]) for one in order],
        "column_config": {
            label: {
                "d3NumberFormat": (formats or {}).get(label, ",d"),
                "columnWidth": (widths or {}).get(label),
            }
            for label in columns
        },
        "table_timestamp_format": DAY,
        "show_cell_bars": False,
        "allow_render_html": False,
        "row_limit": 1000,
    }


KINDS = {kind.__name__: kind for kind in (number, ranking, over_time, grid, table)}


def _metrics(metrics: Labelled) -> list[Params]:
    return [_expression(label, sql) | {"hasCustomLabel": True} for label, sql in metrics.items()]


def _expression(label: str, sql: str) -> Params:
    return {"expressionType": "SQL", "label": label, "sqlExpression": sql}
