"""What `make docs` shows is complete."""

import json
import re

import pytest
from support.project import ROOT


@pytest.fixture(scope="module")
def manifest(built):
    return json.loads((built.folder / "target/manifest.json").read_text())


def test_every_source_model_seed_and_macro_is_described(manifest):
    things = {**manifest["sources"], **manifest["nodes"], **manifest["macros"]}
    assert [
        name
        for name, thing in things.items()
        if thing["package_name"] == "tideline"
        and thing["resource_type"] in ("source", "model", "seed", "macro")
        and not thing["description"].strip()
    ] == []


def test_the_described_columns_are_the_built_ones(built, manifest):
    columns = built.query("select table_name, list(column_name) from duckdb_columns() group by 1")
    nodes = {node["name"]: node for node in manifest["nodes"].values()}
    differences = {
        table: set(names)
        ^ {c["name"] for c in nodes[table]["columns"].values() if c["description"]}
        for table, names in columns
        if table in nodes
    }
    assert {table: names for table, names in differences.items() if names} == {}


def test_the_overview_links_to_what_exists(manifest):
    links = re.findall(r"#!/\w+/([\w.]+)", (ROOT / "models/overview.md").read_text())
    assert links
    assert set(links) <= {*manifest["nodes"], *manifest["exposures"], *manifest["macros"]}


def test_each_dashboard_has_an_exposure(manifest):
    urls = [one["url"] for one in manifest["exposures"].values() if one["type"] == "dashboard"]
    assert {url.split("/")[-2] for url in urls} == {
        path.stem for path in (ROOT / "superset/dashboards").glob("*.yml")
    }
