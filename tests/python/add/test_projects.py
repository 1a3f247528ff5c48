"""What `tideline add` writes beside the files that a folder has already."""

import pytest
import yaml

from tideline.errors import TidelineError

DECLARATION = "models/x/stg_x__records.sql"
OWN_PROJECT = "name: shop\nprofile: warehouse\nmodel-paths: [sql]\n"


@pytest.fixture(autouse=True)
def first_day(folder):
    folder.write("data/x/2024-06-01.csv", "id;name\n1;a\n")


def test_run_again_it_writes_only_what_is_missing(folder):
    folder.add("x", "--key", "id")
    first = folder.files()
    assert "No field is new. No file is missing" in folder.add("x")

    edited = dict.fromkeys(["models/x/x.sql", "models/x/_x.yml", "profiles.yml"], "# mine\n")
    for name, text in edited.items():
        folder.write(name, text)
    (folder.path / "models/x/x_changes.sql").move(folder.path / "models/x_changes.sql")
    moved = {"models/x_changes.sql": first.pop("models/x/x_changes.sql")}
    (folder.path / "packages.yml").unlink()
    said = folder.add("x", "--key", "name", "--null", "NA")
    assert "stays so. To change it, give it key=['name'], null='NA'." in said
    assert "Wrote: packages.yml Add this profile to profiles.yml" in said
    assert folder.files() == first | edited | moved

    (folder.path / DECLARATION).unlink()
    folder.add("x", "--key", "id")
    assert folder.files()[DECLARATION] == first[DECLARATION]


def test_new_fields_are_printed_as_they_are_to_be_declared(folder):
    folder.add("x", "--key", "id")
    before = folder.files()
    record = {"id": 1, "size": {"cm": 1.5}, "parts": [{"n": 1}], "secret": "a"}
    folder.write("data/x/2024-06-02.jsonl", [record])
    lines = "'size.cm': 'number', 'parts': [{'n': 'integer'}],"
    assert f"fields={{ {lines} 'secret': 'text', }}" in folder.add("x")
    assert folder.files() == before

    text = before[DECLARATION].replace("fields={", f"leave_out=['secret'], fields={{{lines}")
    folder.write(DECLARATION, text)
    assert "No field is new. Wrote: models/x/x_parts.sql models/x/x_parts.yml" in folder.add("x")
    folder.write("data/x/2024-06-03.jsonl", [{"id": 1, "parts": [{"kind": "a"}]}])
    assert "parts[].kind: 'text'" in folder.add("x")


def test_a_dump_that_was_written_by_hand_gains_the_models_that_it_lacks(folder):
    folder.write("dbt_project.yml", OWN_PROJECT)
    folder.write("sql/stg_x__files.sql", "{{ tideline.dump_files('x') }}")
    fields = "{% set fields = {'ID': 'integer', 'name': 'text', 'tags': ['text']} %}"
    call = "{{ tideline.newest_dump(ref('stg_x__files'), 'ID', fields) }}"
    folder.write("sql/catalogue.sql", fields + call)
    folder.write("sql/labels.sql", "{{ tideline.dump_list(ref('catalogue'), 'tags') }}")
    folder.write("sql/schema.yml", "models: [{name: catalogue}]")
    assert "No field is new" in folder.add("x")
    files = folder.files()
    assert files["sql/x/x_versions.sql"] == "{{ tideline.dump_versions(ref('catalogue')) }}\n"
    assert "ref('labels')" in files["sql/x/x.sql"]
    assert not {"sql/x/stg_x__records.sql", "sql/x/x_tags.sql"} & files.keys()
    described = {model["name"] for model in yaml.safe_load(files["sql/x/_x.yml"])["models"]}
    assert {"x", "catalogue"} & described == {"x"}


def test_a_user_is_told_what_their_own_files_lack(folder):
    own = {
        "dbt_project.yml": OWN_PROJECT,
        "packages.yml": "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]",
        "home/.dbt/profiles.yml": "warehouse: {outputs: {dev: {type: duckdb}}}",
    }
    for name, text in own.items():
        folder.write(name, text)
    said = folder.add("x", "--key", "id")
    assert "Add tideline to the packages in packages.yml: - local:" in said
    assert "profiles.yml: - module: tideline.plugins.files - module:" in said
    assert {name: text for name, text in folder.files().items() if name[:6] != "sql/x/"} == own


def test_a_copy_of_tidelines_own_project_needs_only_the_models(folder):
    folder.write("dbt_project.yml", "name: tideline\nprofile: tideline\n")
    assert folder.add("x", "--key", "id").endswith("Next: dbt build --profiles-dir profiles")
    assert [name for name in folder.files() if name[:9] != "models/x/"] == ["dbt_project.yml"]


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("models/marts/x.sql", "select 1", "has the name of a model that x needs"),
        ("seeds/x_changes.csv", "a\n1", "has the name of a model that x needs"),
        ("models/stg_x__files.sql", "select 1", "is no model of a dump"),
        ("models/stg_x__records.sql", "{{ own_macro() }}", "only dbt can read"),
        ("profiles.yml", "a: [\npassword: secret", r"profiles.yml line 2 cannot be read as YAML\."),
    ],
)
def test_a_file_that_stands_in_the_way_is_named(folder, path, text, message):
    folder.write(path, text)
    with pytest.raises(TidelineError, match=message):
        folder.add("x", "--key", "id")
    assert folder.files() == {path: text}


@pytest.mark.parametrize("name", ["../x", "a/b", "{{ x }}", "it's", "1st", "x" * 41])
def test_a_name_that_suits_no_table_is_refused(folder, name):
    with pytest.raises(TidelineError, match="must start with a letter"):
        folder.add(name, "--key", "id")
