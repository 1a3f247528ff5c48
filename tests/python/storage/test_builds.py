"""dbt with a bucket in TIDELINE_DATA."""

import json
from datetime import UTC, datetime

import duckdb
from support.project import ROOT
from support.s3 import KEY_ID, SECRET

from tideline.sample import ip_feed, page_summaries, telemetry

STAGED = {
    "ip_records": "select count(*) from marts.ip_records",
    "stg_pageviews__city_hours": "select sum(view_count) from staging.stg_pageviews__city_hours",
    "stg_page_summaries__pages": "select count(*) from staging.stg_page_summaries__pages",
    "stg_telemetry__pings": "select count(*) from staging.stg_telemetry__pings",
}
STAGE = ("run", "--select", *(f"+{model}" for model in STAGED))
CATALOGUE = """{{ tideline.newest_dump(
    ref('stg_products__files'), key='sku', fields=fromjson(env_var('FIELDS'))
) }}"""


def copies(project):
    return [path.name.partition("-")[2] for path in project.state.glob("downloads/*/*")]


def take(keys):
    taken = sorted(keys)
    keys.clear()
    return taken


def test_every_source_gives_what_it_does_from_a_folder_and_is_downloaded_once(
    bucket, project, new_project
):
    for source in (ip_feed, page_summaries, telemetry):
        folder = project.data / source.__name__.rpartition(".")[2]
        folder.mkdir()
        source.write(folder, 200, 0)
    views = "year,month,day,hour,country_code,city,view_count\n2025,2,11,0,DE,Bonn,5\n"
    project.write("pageviews/a [1].csv", views)
    project.write("pageviews/a [1].csv.gz", views)
    hive = project.write("pageviews/year=2025/month=2/day=11/hour=1/000000_0", b"")
    duckdb.sql("select 'DE' country_code, 'Bonn' city, 7 view_count").write_parquet(str(hive))
    keys = bucket.upload(project.data)

    def staged(project):
        return [project.query(query)[0][0] for query in STAGED.values()]

    project.dbt(*STAGE)
    expected = staged(project)
    assert expected[1] == 12 and all(expected)

    remote = new_project(keeps_artifacts=True)
    remote.env["TIDELINE_DATA"] = bucket.url
    remote.dbt("run", "--select", "stg_ip_feed__files", "stg_pageviews__files")
    assert len(copies(remote)) == len(bucket.downloads) > 0
    remote.dbt(*STAGE)
    assert (staged(remote), take(bucket.downloads), copies(remote)) == (expected, keys, [])
    assert remote.files_with(KEY_ID, SECRET) == []

    # The folder's warehouse moves to the bucket, and has to check each file once.
    project.env["TIDELINE_DATA"] = bucket.url
    project.dbt(*STAGE)
    assert (staged(project), take(bucket.downloads), copies(project)) == (expected, keys, [])

    bucket.peeks.clear()
    remote.dbt("run", "--select", *(f"stg_{key.split('/')[0]}__files" for key in keys))
    bucket.write(f"telemetry/{datetime.now(UTC):%Y%m%d}.json", "{}")
    remote.dbt("source", "freshness", ok=False)
    results = json.loads((remote.folder / "target/sources.json").read_text())["results"]
    assert {one["unique_id"].split(".")[-1]: one["status"] for one in results} == {
        "ip_feed": "error",
        "page_summaries": "error",
        "pageviews": "pass",
        "telemetry": "pass",
    }
    assert bucket.downloads == bucket.peeks == []


def test_a_users_dump_survives_failures_and_is_fetched_again_on_demand(
    bucket, new_project, tmp_path
):
    (tmp_path / "models").mkdir()
    for name, text in {
        "dbt_project.yml": "{name: shop, profile: tideline}",
        "packages.yml": f"packages: [local: {ROOT / 'macros'}]",
        "models/stg_products__files.sql": "{{ tideline.dump_files('products') }}",
        "models/catalogue.sql": CATALOGUE,
    }.items():
        (tmp_path / name).write_text(text)
    shop = new_project(project_dir=tmp_path, keeps_artifacts=True)
    fields = {"sku": "text"}
    shop.env = {"TIDELINE_DATA": f"{bucket.url}/daily", "FIELDS": json.dumps(fields)}
    shop.dbt("deps")
    first, second = (f"daily/products/2024-06-01/{part}.json" for part in "ab")

    bucket.write(first, '{"sku": "A1", "name": "Kettle"}')
    bucket.write(second, '{"sku": ')
    shop.dbt("build", ok=False)
    bucket.write(second, '{"sku": "B2"}')
    shop.dbt("build")
    assert shop.query("select sku from catalogue order by sku") == [("A1",), ("B2",)]
    assert (take(bucket.downloads), copies(shop)) == ([first, second, second], [])

    shop.env["FIELDS"] = json.dumps(fields | {"name": "text"})
    shop.dbt("build")
    assert shop.query("select name from catalogue order by sku") == [("Kettle",), (None,)]
    assert (take(bucket.downloads), copies(shop)) == ([first, second], [])

    url = f"s3://{KEY_ID}:{SECRET}@{bucket.name}/daily"
    assert "takes no key" in shop.dbt("build", env={"TIDELINE_DATA": url}, ok=False).log
    assert shop.query("select bool_and(is_present) from stg_products__files") == [(True,)]
    assert shop.files_with(KEY_ID, SECRET) == []
