"""Sets up a user's project with one dump, and builds it or tideline's own."""

import json
import os
import shutil
from pathlib import Path

from daily.measure import run

ROOT = Path(__file__).parents[2]


def declare(folder, checkout, source, model, key, fields):
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages/tideline").symlink_to(checkout / "macros")
    (folder / "models").mkdir()
    output = {"type": "duckdb", "path": f"{folder}/state/warehouse.duckdb"}
    output["plugins"] = [{"module": f"tideline.plugins.{one}"} for one in ("files", "database")]
    for name, text in {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "packages.yml": f"packages: [local: {checkout / 'macros'}]",
        "profiles.yml": json.dumps({"shop": {"outputs": {"default": output}}}),
        "models/files.sql": f"{{{{ tideline.dump_files({source!r}) }}}}",
        f"models/{model}.sql": f"{{{{ tideline.newest_dump(ref('files'), {key!r}, {fields!r}) }}}}",
    }.items():
        (folder / name).write_text(text)


def build(folder, checkout, *selection, **settings):
    """Gives the cost. The day's files are deleted afterwards."""
    project = folder if (folder / "dbt_project.yml").exists() else checkout
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TIDELINE_")} | settings
    environment |= {"TIDELINE_DATA": str(folder / "data"), "TIDELINE_STATE": str(folder / "state")}
    dbt = checkout / ".venv/bin/dbt"
    profiles = project / "profiles" if project != folder else folder
    command = [dbt, "build", "--project-dir", project, "--profiles-dir", profiles, *selection]
    cost = run([*command, "--target-path", folder / "target", "--log-path", folder], environment)
    shutil.rmtree(folder / "data")
    return cost
