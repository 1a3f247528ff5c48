"""dbt-spark, with what dbt-duckdb has and it lacks: a way for macros to reach Python."""

from pathlib import Path

from dbt.adapters.base.plugin import AdapterPlugin

from tideline.plugins.spark.adapter import SparkAdapter
from tideline.plugins.spark.connections import Credentials

Plugin = AdapterPlugin(
    adapter=SparkAdapter,  # type: ignore[arg-type]
    credentials=Credentials,
    include_path=str(Path(__file__).parent),
    dependencies=["spark"],
    project_name="dbt_tideline_spark",
)
