"""Keep a live database equal to a daily dump, with dbt and DuckDB."""
