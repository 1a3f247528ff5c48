"""Models read as SQL: what one does stands in its own text."""

import gc
import json
import re
import shutil
import sys
from itertools import chain
from types import SimpleNamespace

import pytest
from support.project import ROOT

from tideline.plugins import files

HISTORY = {
    *("dump_days", "dump_history", "dump_change_log", "dump_change_counts", "dump_changes"),
    *("dump_snapshots", "dump_field_changes", "dump_changed_values", "dump_versions"),
}
API = {
    *("dump_files", "fetch_files", "newest_dump", "withdraw", "deliver", "reason_to_hold"),
    *("record_hash", "canonical_set", "set_id", "set_members", "diff_records"),
    *("incremental_partitions", "is_stale", "built_partitions", "refuse", "warn"),
    *("alert", "alerts", "dump_list", "dump_table", "deliver_dump", "erase_history"),
    *HISTORY,
}
LOOP = "ref('ip_' ~ list)"
# These name in a comment what their hook or materialization reads.
READS_MORE = {"stg_ip_feed__records", "serve_ip_records", "published_ip_feed"}
FILE_READERS = {"stg_page_summaries__pages", "stg_pageviews__city_hours", "stg_telemetry__pings"}


@pytest.fixture(scope="module")
def compiled(built, new_project):
    project = new_project(keeps_artifacts=True)
    shutil.copytree(built.state, project.state, symlinks=True)
    project.dbt("compile")
    manifest = json.loads((project.folder / "target/manifest.json").read_text())
    models = [
        SimpleNamespace(**node)
        for node in manifest["nodes"].values()
        if node["resource_type"] == "model"
    ]
    log = (project.folder / "logs/dbt.log").read_text()
    return SimpleNamespace(manifest=manifest, models=models, log=log)


def test_a_models_text_shows_its_inputs_and_hooks(compiled):
    lists = [model.name for model in compiled.models if "dump_list" in model.config["meta"]]
    for model in compiled.models:
        shown = [f"ref('{ref['name']}')" for ref in model.refs]
        shown += [f"source('{source}', '{table}')" for source, table in model.sources]
        assert shown, model.name
        shown += [hook["sql"] for hook in model.config["pre-hook"] + model.config["post-hook"]]
        # The feed's lists are named in a loop, so that a new one needs no edit there.
        text = model.raw_code + "".join(f"ref('{name}')" for name in lists) * (
            LOOP in model.raw_code
        )
        assert [one for one in shown if one not in text] == [], model.name


def test_lineage_has_no_edge_that_a_model_does_not_use(compiled):
    for model in compiled.models:
        query = (
            model.compiled_code
            if model.name in READS_MORE
            else re.sub(r"--.*", "", model.compiled_code)
        )
        query += str(model.config["meta"])
        assert [ref["name"] for ref in model.refs if ref["name"] not in query] == [], model.name


def test_only_file_readers_ask_the_warehouse_and_compile_to_a_stub(compiled):
    asking = {
        model.name for model in compiled.models if f"On {model.unique_id}: /*" in compiled.log
    }
    stubs = {
        model.name
        for model in compiled.models
        if re.search(r"(where|and)\s+\(?false\b", model.compiled_code)
    }
    assert asking == FILE_READERS
    assert stubs <= FILE_READERS


def test_every_mart_has_a_contract_and_a_test_of_its_grain(compiled):
    tested = {
        node["attached_node"]
        for node in chain(
            compiled.manifest["nodes"].values(), *compiled.manifest["disabled"].values()
        )
        if node.get("test_metadata", {}).get("name") == "has_grain"
    }
    marts = [model for model in compiled.models if model.path.startswith("marts/")]
    assert marts
    assert [m.name for m in marts if not m.contract["enforced"] or m.unique_id not in tested] == []


def test_the_package_is_its_api_and_the_hidden_helpers_that_it_needs(compiled):
    macros = {
        re.sub(r"materialization_(\w+)_default", r"\1", macro["name"]): macro
        for macro in compiled.manifest["macros"].values()
        if macro["package_name"] == "tideline"
    }
    package = {name for name, m in macros.items() if m["original_file_path"].startswith("macros/")}
    assert {path.stem for path in ROOT.glob("macros/*.sql")} == API
    assert {name for name in package if macros[name]["docs"]["show"]} == API

    def calls(sql):
        return set(re.findall(r"tideline\.(\w+)\(", sql))

    on_spark = ROOT.glob("src/tideline/plugins/spark/macros/*.sql")
    needed = API.union(["dump", "incremental_versions"], *(calls(p.read_text()) for p in on_spark))
    for path in ROOT.glob("src/tideline/dumps/*.py"):
        needed |= set(re.findall(r"macros\.(\w+)\(", path.read_text()))
    while more := set().union(*(calls(macros[name]["macro_sql"]) for name in needed)) - needed:
        needed |= more
    assert needed == package


def test_no_macro_configures_its_caller_or_hides_a_ref():
    found = {
        path.stem
        for folder in ("macros", "project_macros")
        for path in (ROOT / folder).rglob("*.sql")
        if re.search(r"\bconfig\(|\b(ref|source)\('\w", path.read_text())
    }
    # withdraw is an operation. The others are whole models.
    assert found == {"dump_files", "newest_dump", "dump_list", *HISTORY, "withdraw"}


def test_the_plugin_leaves_a_users_process_and_folder_alone(tmp_path, monkeypatch):
    def settings():
        return gc.get_threshold(), gc.get_freeze_count(), sys.getswitchinterval()

    monkeypatch.chdir(tmp_path)
    before = settings()
    files.Plugin("files", {}).update_connection_config(SimpleNamespace(path="shop.duckdb"), {})
    assert settings() == before
    assert list(tmp_path.iterdir()) == []
