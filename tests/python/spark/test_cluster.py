"""Two incremental builds on a cluster of two executors give what they give on DuckDB."""

import pytest
from ip_feed import naive
from support.project import ROOT

from spark import arrivals
from spark.engines import SPARK_ENV, differences, published
from tideline.sample.folder import write_sample

CLUSTER = SPARK_ENV | {"TIDELINE_SPARK_MASTER": "local-cluster[2,1,2048]"}
VARS = {"keep_snapshots": 2, "ignored_fields": ["client.concentration.skew"]}
# The status marts tell of each engine's own runs. ip_versions is off, and test_history.py has it.
MARTS = sorted(
    path.stem
    for path in ROOT.glob("models/marts/*/*.sql")
    if path.parent.name != "status" and path.stem != "ip_versions"
)


@pytest.fixture(scope="module")
def serving(mariadb_server):
    return mariadb_server.new_database()


@pytest.fixture(scope="module")
def built(new_project, serving, tmp_path_factory):
    """After each of Spark's builds, DuckDB reads the same folder and serves the same database."""
    sample = tmp_path_factory.mktemp("sample")
    write_sample(sample, rows=1000, seed=8)
    spark, duck = new_project(), new_project()
    duck.env = {"TIDELINE_DATA": str(spark.data), "TIDELINE_SERVING_URL": serving.url}
    spark.env = duck.env | CLUSTER

    arrivals.first(sample, spark.data)
    spark.dbt("build", vars=VARS)
    duck.dbt("build", vars=VARS)
    arrivals.second(sample, spark)
    log = spark.dbt("build", vars=VARS).log
    delivered = naive.stored(serving.query)
    duck.dbt("build", vars=VARS)
    return {"spark": published(spark), "duck": published(duck), "log": log}, duck, delivered


@pytest.mark.parametrize("mart", MARTS)
def test_a_mart_has_the_same_rows(built, mart):
    found = built[0]
    assert found["duck"][mart]
    assert differences(found["spark"][mart], found["duck"][mart])[:3] == []


def test_mariadb_gets_the_newest_day(built):
    _, duck, delivered = built
    wanted = naive.stored(duck.query, "marts.")
    for record in (*delivered.values(), *wanted.values()):
        del record["client.concentration.skew"]
    assert delivered == wanted


def test_changing_engine_rewrites_no_serving_row(built):
    def written(engine):
        return [
            row["inserted"] + row["updated"] + row["deleted"]
            for row in built[0][engine]["deliveries"]
            if row["table_name"] == "ip_records"
        ]

    assert [count > 0 for count in written("spark")] == [True, True]
    assert {
        row[name] for row in built[0]["duck"]["deliveries"] for name in ("inserted", "updated")
    } == {0}
    assert written("duck") == [0, 0]


def test_warnings_reach_the_operator(built):
    log = built[0]["log"]
    assert "has the unknown field client.speed," in log
    assert "has the unknown field novelty" in log
