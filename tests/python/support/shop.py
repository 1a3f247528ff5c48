"""A small project of a user's own."""

import pytest

from support.project import ROOT

PROJECT = "name: shop\nprofile: shop\nvars: {muted_alerts: [noise]}\n"
PROFILE = """
shop:
  outputs:
    default:
      type: duckdb
      path: state/warehouse.duckdb
      threads: 2
      plugins: [{module: tideline.plugins.files}, {module: tideline.plugins.database}]
"""


@pytest.fixture
def new_shop(new_project, tmp_path):
    """Makes a project of a few models that loads tideline as a package, and so builds quickly."""

    def make(**models):
        (tmp_path / "dbt_project.yml").write_text(PROJECT)
        (tmp_path / "profiles.yml").write_text(PROFILE)
        (tmp_path / "packages.yml").write_text(f"packages: [{{local: {ROOT}/macros}}]\n")
        (tmp_path / "dbt_packages").mkdir()
        (tmp_path / "dbt_packages/tideline").symlink_to(ROOT / "macros")
        (tmp_path / "models").mkdir()
        for name, sql in models.items():
            (tmp_path / f"models/{name}.sql").write_text(sql)
        project = new_project(project_dir=tmp_path)
        project.env = {"DBT_PROFILES_DIR": str(tmp_path), "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
        return project

    return make
