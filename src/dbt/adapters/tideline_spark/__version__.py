import importlib.metadata

version = importlib.metadata.version("dbt-spark")
