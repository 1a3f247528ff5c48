from support.project import ROOT


def test_a_profile_that_still_sets_tune_python_connects(project, tmp_path):
    plugin = "- module: tideline.plugins.files"
    profile = (ROOT / "profiles/profiles.yml").read_text()
    assert plugin in profile
    (tmp_path / "profiles.yml").write_text(
        profile.replace(plugin, f"{plugin}\n          config: {{tune_python: true}}")
    )
    log = project.dbt("debug", "--connection", "--profiles-dir", str(tmp_path)).log
    assert "Connection test: [OK connection ok]" in log


def test_a_schema_that_exists_is_not_created_again(moved):
    moved.keeps_artifacts = True
    moved.dbt("run", "--select", "alerts")
    queries = (moved.folder / "logs/dbt.log").read_text()
    assert "create view" in queries
    assert "create schema" not in queries


def test_a_first_parse_warns_of_nothing(project):
    assert "WARNING" not in project.dbt("parse", "--no-partial-parse").log
