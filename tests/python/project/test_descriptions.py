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


def test_a_columns_description_stands_on_its_own(manifest):
    leans_on_another = re.compile(r"(The same|As in|Its|Their|Those|See|One of them)\b")
    assert [
        f"{thing['name']}.{name}: {column['description']}"
        for thing in [*manifest["sources"].values(), *manifest["nodes"].values()]
        for name, column in thing["columns"].items()
        if len(column["description"].split()) < 3 or leans_on_another.match(column["description"])
    ] == []


def test_every_public_macro_has_an_example_call(manifest):
    examples = {
        re.sub(r"materialization_(\w+)_default", r"\1", macro["name"]): "".join(
            re.findall(r"```.*?```", macro["description"], re.DOTALL)
        )
        for macro in manifest["macros"].values()
        if macro["package_name"] == "tideline"
    }
    public = [path.stem for path in ROOT.glob("macros/*.sql")]
    assert public
    assert [name for name in public if not re.search(rf"\b{name}\b", examples[name])] == []


def test_each_source_lists_the_fields_that_are_read(manifest):
    def read(macro, pattern):
        return set(re.findall(pattern, manifest["macros"][f"macro.tideline.{macro}"]["macro_sql"]))

    listed = {one["name"]: set(one["columns"]) for one in manifest["sources"].values()}
    assert listed["ip_feed"] == {"ip", "network"} | read("ip_feed_fields", r"'path': '(.+?)'")
    page_fields = read("page_summary_fields", r"'(\w+)': ")
    assert listed["page_summaries"] == {"snapshot", "wiki_db"} | page_fields
    [columns] = read("read_pageviews", r"set columns = (\[.+\])")
    assert listed["pageviews"] == set(re.findall(r"\w+", columns))
    # A ping's field has several spellings, and is listed under one.
    assert len(listed["telemetry"]) == len(read("ping_paths", r"'(\w+)': "))


def test_the_address_that_the_docs_look_up_is_in_the_sample(built):
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    addresses = {one for page in pages for one in re.findall(r"ip = '(.+?)'", page.read_text())}
    assert addresses
    proxies = "select proxy from marts.ip_records join marts.ip_proxies using (proxies_id)"
    assert [one for one in addresses if not built.query(f"{proxies} where ip = ?", [one])] == []


def test_the_overview_links_to_what_exists(manifest):
    links = re.findall(r"#!/\w+/([\w.]+)", (ROOT / "models/overview.md").read_text())
    assert links
    assert set(links) <= {*manifest["nodes"], *manifest["exposures"], *manifest["macros"]}


def test_each_dashboard_has_an_exposure(manifest):
    urls = [one["url"] for one in manifest["exposures"].values() if one["type"] == "dashboard"]
    assert {url.split("/")[-2] for url in urls} == {
        path.stem for path in (ROOT / "superset/dashboards").glob("*.yml")
    }
