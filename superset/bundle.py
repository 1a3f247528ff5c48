"""Turns the published marts and dashboards/*.yml into a folder that Superset imports."""

import argparse
import colorsys
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from uuid import NAMESPACE_URL, UUID, uuid5

import datasets
import duckdb
import yaml
from charts import KINDS, PALETTE
from datasets import Asset, Choice

DASHBOARDS = Path(__file__).with_name("dashboards")
GRID_COLUMNS = 12

# Superset 6.1 gives a chart's description only to screen readers. This shows it under the title.
# On a phone, a row of numbers becomes a column.
CSS = """
.chart-slice:not([data-test-viz-type=big_number_total]) .dashboard-chart::before {
  content: attr(aria-label); display: block; margin-bottom: 8px; font-size: 12px; opacity: 0.75;
}
.dashboard:not(.dashboard--editing) .resizable-container { height: 100% !important; }
.dashboard:not(.dashboard--editing) .grid-row { align-items: stretch; }
@media (max-width: 700px) {
  .grid-row:has([data-test-viz-type=big_number_total]) {
    flex-direction: column; gap: 8px;
    .resizable-container, .dragdroppable-column, .chart-slice, .slice_container, .dashboard-chart {
      width: 100% !important; max-width: none !important; margin-right: 0 !important;
    }
    .header-line { font-size: 28px !important; }
    .subtitle-line { font-size: 12px !important; }
  }
}
"""

# The catalog's temporary folder is the one with the Parquet files, so nothing may spill there.
READER_CONFIG = {
    "enable_external_access": False,
    "lock_configuration": True,
    "max_temp_directory_size": "0B",
    "memory_limit": "2GB",
    # Milliseconds. A query must end well within the hour for which a replaced generation is kept,
    # and Superset's own timeout does nothing in a threaded server.
    "max_execution_time": 300_000,
}


def build(catalog: Path) -> dict[str, str]:
    """The bundle's files by name."""
    if not catalog.exists():
        sys.exit(f"{catalog} does not exist. Run make run, or dbt build on your own dumps.")
    assets = [("databases", "marts", _database(catalog))]
    with duckdb.connect(catalog, read_only=True) as marts:
        views = "select view_name, comment from duckdb_views() where not internal order by all"
        for name, description in marts.execute(views).fetchall():
            assets.append(("datasets", name, datasets.of_mart(marts, name, description)))
        for path in sorted(DASHBOARDS.glob("*.yml")):
            spec = yaml.safe_load(path.read_text("utf-8"))
            try:
                assets += list(_dashboard(marts, path.stem, spec))
            except (duckdb.CatalogException, duckdb.BinderException) as error:
                reason = str(error).splitlines()[0]
                print(f"Left out {path.name}, until dbt build publishes its marts. {reason}")
    for folder, _, asset in assets:
        if folder == "datasets":
            asset["database_uuid"] = _uuid("databases", "marts")
    return {"metadata.yaml": yaml.safe_dump({"version": "1.0.0", "type": "assets"})} | {
        f"{folder}/{name}.yaml": yaml.safe_dump(
            asset | {"uuid": _uuid(folder, name), "version": "1.0.0"}, sort_keys=False
        )
        for folder, name, asset in assets
    }


def _uuid(folder: str, name: str) -> str:
    """The same in every bundle, so that an import updates what the last one made."""
    return str(uuid5(NAMESPACE_URL, f"tideline:{folder}/{name}"))


def _database(catalog: Path) -> Asset:
    connect_args = {"read_only": True, "config": READER_CONFIG}
    return {
        "database_name": "tideline",
        "sqlalchemy_uri": f"duckdb:///{catalog}",
        "expose_in_sqllab": True,
        "allow_dml": False,
        "allow_csv_upload": False,
        "extra": {
            "allows_virtual_table_explore": True,
            "engine_params": {"connect_args": connect_args},
        },
    }


def _dashboard(
    marts: duckdb.DuckDBPyConnection, slug: str, spec: Asset
) -> Iterator[tuple[str, str, Asset]]:
    filters, queries = spec.get("filters", []), spec.get("datasets", {})
    choices = [Choice.of_filter(one, queries) for one in filters]
    for name, query in queries.items():
        yield "datasets", name, datasets.of_query(marts, name, query, choices)

    position: Asset = {"DASHBOARD_VERSION_KEY": "v2"}
    _place(position, "ROOT", "ROOT_ID", parents=[])
    _place(position, "GRID", "GRID_ID", parents=["ROOT_ID"])
    charts = {}
    for row_number, row in enumerate(spec["rows"]):
        parents = ["ROOT_ID", "GRID_ID", f"ROW-{row_number}"]
        _place(position, "ROW", parents[-1], parents[:-1], background="BACKGROUND_TRANSPARENT")
        for chart in row["charts"]:
            name, number = _chart_name(slug, chart["title"]), len(position)
            charts[number] = chart
            yield "charts", name, _chart(chart)
            _place(
                position,
                "CHART",
                f"CHART-{name}",
                parents,
                chartId=number,
                uuid=_uuid("charts", name),
                sliceName=chart["title"],
                width=chart.get("width", GRID_COLUMNS // len(row["charts"])),
                height=row["height"],
            )

    # A filter reaches the charts whose dataset has its column, or asks for it.
    known = {
        number: datasets.names_in(marts, chart["dataset"], queries, choices)
        for number, chart in charts.items()
    }
    metadata = {
        "label_colors": _option_colors(marts, filters, queries) | spec.get("colors", {}),
        "cross_filters_enabled": False,
        "filter_bar_orientation": "HORIZONTAL" if filters else "VERTICAL",
        "native_filter_configuration": [_filter(one, known) for one in filters],
    }
    dashboard = {"dashboard_title": spec["title"], "slug": slug, "published": True, "css": CSS}
    yield "dashboards", slug, dashboard | {"position": position, "metadata": metadata}


def _option_colors(
    marts: duckdb.DuckDBPyConnection, filters: list[Asset], queries: Asset
) -> dict[str, str]:
    """A fixed colour for each option of a `colored` filter. Superset deals them out anew."""
    colors = {}
    for one in (one for one in filters if one.get("colored")):
        options = f"select {one['column']} from ({queries[one['dataset']]['sql']}) order by rank"
        for place, (option,) in enumerate(marts.execute(options).fetchall()):
            # Steps of the golden ratio never come back to a hue.
            parts = colorsys.hls_to_rgb(place * 0.618034 % 1, 0.5, 0.55)
            spare = "#" + bytes(round(255 * part) for part in parts).hex()
            colors[str(option)] = PALETTE[place] if place < len(PALETTE) else spare
    return colors


def _chart_name(slug: str, title: str) -> str:
    return slug + "_" + re.sub(r"\W+", "_", title.lower())


def is_bundled(chart_uuid: UUID, title: str) -> bool:
    """Whether this or an earlier bundle made the chart. A user's copy has an id of its own."""
    names = (_chart_name(path.stem, title) for path in DASHBOARDS.glob("*.yml"))
    return str(chart_uuid) in (_uuid("charts", name) for name in names)


def _place(position: Asset, kind: str, key: str, parents: list[str], **meta: object) -> None:
    position[key] = {"type": kind, "id": key, "children": [], "parents": [*parents], "meta": meta}
    if parents:
        position[parents[-1]]["children"].append(key)


def _chart(chart: Asset) -> Asset:
    [kind] = KINDS.keys() & chart.keys()
    params = KINDS[kind](**chart[kind])
    return {
        "slice_name": chart["title"],
        "description": chart.get("description"),
        "viz_type": params["viz_type"],
        "params": params,
        "dataset_uuid": _uuid("datasets", chart["dataset"]),
    }


def _filter(choice: Asset, known: dict[int, set[str]]) -> Asset:
    """Nothing is required or chosen here, since the datasets have a default of their own."""
    dataset = _uuid("datasets", choice["dataset"])
    unfiltered = [number for number, names in known.items() if choice["column"] not in names]
    return {
        "id": f"NATIVE_FILTER-{choice['column']}",
        "type": "NATIVE_FILTER",
        "filterType": "filter_select",
        "name": choice["title"],
        "description": choice.get("description", ""),
        "targets": [{"datasetUuid": dataset, "column": {"name": choice["column"]}}],
        "controlValues": {
            "multiSelect": choice.get("most", 1) > 1,
            "creatable": choice.get("typed", False),
            "sortAscending": True,
        },
        "defaultDataMask": {"extraFormData": {}, "filterState": {}, "ownState": {}},
        "cascadeParentIds": [],
        "scope": {"rootPath": ["ROOT_ID"], "excluded": unfiltered},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", type=Path, help="the state folder")
    parser.add_argument("folder", type=Path, help="where to write the bundle")
    options = parser.parse_args()
    files = build(options.state.absolute() / "published" / "marts.duckdb")
    for name, text in files.items():
        (options.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (options.folder / name).write_text(text, "utf-8")
    print(f"Wrote the bundle. To import it: superset import-directory -o {options.folder}")


if __name__ == "__main__":
    main()
