"""A user's project of many dumps, so that one build tries them all."""

import json

from support.project import ROOT

from tideline.dumps.report import HISTORY_MODELS

PROFILE = """
shop:
  outputs:
    default:
      type: duckdb
      path: state/warehouse.duckdb
      settings: {TimeZone: Asia/Tokyo}
      plugins: [{module: tideline.plugins.files}, {module: tideline.plugins.database}]
"""
DELIVERY = """
{{ config(post_hook={'sql': '{{ tideline.deliver_dump() }}', 'transaction': false}) }}
"""


def new_shop(new_project, **options):
    project = new_project(**options)
    project.project_dir = project.folder
    project.env = {"DBT_PROFILES_DIR": str(project.folder)}
    (project.folder / "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    (project.folder / "packages.yml").write_text(f"packages: [local: {ROOT / 'macros'}]\n")
    (project.folder / "profiles.yml").write_text(PROFILE)
    (project.folder / "dbt_packages").mkdir()
    (project.folder / "dbt_packages/tideline").symlink_to(ROOT / "macros")
    return project


def add_model(project, name, sql):
    (project.project_dir / "models").mkdir(exist_ok=True)
    (project.project_dir / f"models/{name}.sql").write_text(sql)


def declare(project, name, key, fields, **options):
    """The dump `name`, from the folder of that name."""
    arguments = ", ".join(f"{option}={value!r}" for option, value in options.items())
    add_model(project, f"stg_{name}__files", f"{{{{ tideline.dump_files('{name}') }}}}")
    call = f"newest_dump(ref('stg_{name}__files'), {key!r}, {fields!r}, {arguments})"
    add_model(project, name, f"{{{{ tideline.{call} }}}}")


def add_history(project, name):
    """The models of its changes, as `<name>__changes` and so on, and `<name>_versions`."""
    for model, call in {**HISTORY_MODELS, "{0}_versions": "dump_versions(ref('{0}'))"}.items():
        add_model(project, model.format(name), f"{{{{ tideline.{call.format(name)} }}}}")


def deliver(project, name, table, lists=()):
    """`table`, with a table `<table>_<list>` for each list."""
    for one in lists:
        add_model(
            project, f"{table}_{one}", f"{{{{ tideline.dump_list(ref('{name}'), '{one}') }}}}"
        )
    needs = "".join(f"-- depends_on: {{{{ ref('{table}_{one}') }}}}\n" for one in lists)
    add_model(project, table, f"{needs}{DELIVERY}select * from {{{{ ref('{name}') }}}}")


def messages(project):
    """What the last command said of each model."""
    results = json.loads((project.folder / "target/run_results.json").read_text())["results"]
    return {one["unique_id"].split(".")[-1]: one["message"] for one in results}
