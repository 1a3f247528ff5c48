"""The glue to dbt-duckdb: the only modules that import dbt."""
