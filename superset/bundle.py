"""Turns the published marts and dashboards/*.yml into a folder that Superset imports."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

import duckdb
import yaml
from charts import KINDS

Asset = dict[str, Any]
DASHBOARDS = Path(__file__).with_name("dashboards")
GRID_COLUMNS = 12

# The catalog's temporary folder is the one with the Parquet files, so nothing may spill there.
READER_CONFIG = {
    "enable_external_access": False,
    "lock_configuration": True,
    "max_temp_directory_size": "0B",
    "memory_limit": "2GB",
}


def build(catalog: Path) -> dict[str, str]:
    """The bundle's files by name."""
    if not catalog.exists():
        sys.exit(f"{catalog} does not exist. Run make run, or dbt build on your own dumps.")
    assets = [("databases", "marts", _database(catalog))]
    with duckdb.connect(catalog, read_only=True) as marts:
        views = "select view_name, comment from duckdb_views() where not internal order by all"
        for name, description in marts.execute(views).fetchall():
            assets.append(("datasets", name, _dataset(marts, name, description)))
        for path in sorted(DASHBOARDS.glob("*.yml")):
            spec = yaml.safe_load(path.read_text("utf-8"))
            try:
                assets += list(_dashboard(marts, path.stem, spec))
            except duckdb.CatalogException as error:
                reason = str(error).splitlines()[0]
                print(f"Left out {path.name}, whose marts are not all published. {reason}")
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


def _dataset(
    marts: duckdb.DuckDBPyConnection, name: str, description: str, sql: str | None = None
) -> Asset:
    comments = "select column_name, comment from duckdb_columns() where table_name = ?"
    described = dict(marts.execute(comments, [name]).fetchall())
    columns = [
        {
            "column_name": column,
            # Superset has no type for lists and maps, and shows them as text.
            "type": "VARCHAR" if re.search(r"\]$|^(MAP|STRUCT)", type_) else type_,
            "is_dttm": type_.startswith(("DATE", "TIMESTAMP")),
            "description": described.get(column),
            "groupby": True,
            "filterable": True,
        }
        for column, type_, *_ in marts.execute(f"describe {sql or name}").fetchall()
    ]
    return {
        "table_name": name,
        "schema": "main",
        "sql": sql,
        "description": description,
        "main_dttm_col": next((one["column_name"] for one in columns if one["is_dttm"]), None),
        "cache_timeout": -1,
        "columns": columns,
        "metrics": [{"metric_name": "count", "verbose_name": "Rows", "expression": "count(*)"}],
        "database_uuid": _uuid("databases", "marts"),
    }


def _dashboard(
    marts: duckdb.DuckDBPyConnection, slug: str, spec: Asset
) -> Iterator[tuple[str, str, Asset]]:
    for name, query in spec.get("datasets", {}).items():
        dataset = _dataset(marts, name, query["description"], query["sql"])
        for metric, sql in query.get("metrics", {}).items():
            dataset["metrics"].append({"metric_name": metric, "expression": sql})
        yield "datasets", name, dataset

    position: Asset = {"DASHBOARD_VERSION_KEY": "v2"}
    _place(position, "ROOT", "ROOT_ID", parents=[])
    _place(position, "GRID", "GRID_ID", parents=["ROOT_ID"])
    unfiltered = []
    for row_number, row in enumerate(spec["rows"]):
        parents = ["ROOT_ID", "GRID_ID", f"ROW-{row_number}"]
        _place(position, "ROW", parents[-1], parents[:-1], background="BACKGROUND_TRANSPARENT")
        for chart in row["charts"]:
            marts.execute(f"describe {_source(spec, chart['dataset'])}")
            name = slug + "_" + re.sub(r"\W+", "_", chart["title"].lower())
            number = len(position)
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
            if chart.get("unfiltered"):
                unfiltered.append(number)

    metadata = {
        "label_colors": spec.get("colors", {}),
        "cross_filters_enabled": False,
        "filter_bar_orientation": "HORIZONTAL" if "filters" in spec else "VERTICAL",
        "native_filter_configuration": [
            _filter(one, unfiltered) for one in spec.get("filters", [])
        ],
    }
    dashboard = {"dashboard_title": spec["title"], "slug": slug, "published": True}
    yield "dashboards", slug, dashboard | {"position": position, "metadata": metadata}


def _source(spec: Asset, dataset: str) -> str:
    return str(spec.get("datasets", {}).get(dataset, {}).get("sql", dataset))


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


def _filter(choice: Asset, unfiltered: list[int]) -> Asset:
    """With `first_by`, a metric, exactly one value is chosen: at first, the one that leads it."""
    is_single = "first_by" in choice
    dataset = _uuid("datasets", choice["dataset"])
    return {
        "id": f"NATIVE_FILTER-{choice['column']}",
        "type": "NATIVE_FILTER",
        "filterType": "filter_select",
        "name": choice["title"],
        "targets": [{"datasetUuid": dataset, "column": {"name": choice["column"]}}],
        "sortMetric": choice.get("first_by"),
        "controlValues": {
            "multiSelect": not is_single,
            "defaultToFirstItem": is_single,
            "enableEmptyFilter": is_single,
            "sortAscending": not is_single,
        },
        "requiredFirst": is_single,
        "defaultDataMask": {"extraFormData": {}, "filterState": {}, "ownState": {}},
        "cascadeParentIds": [],
        "scope": {"rootPath": ["ROOT_ID"], "excluded": [*unfiltered]},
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
