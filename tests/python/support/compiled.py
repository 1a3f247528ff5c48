"""Runs a model's compiled SQL again without dbt, so that one more case costs milliseconds."""

import duckdb

from tideline.plugins.reading import TIME_MACROS


def compiled_rows(project, model, setup=""):
    """The model's rows as dicts, from its files as they are now and the tables made by `setup`."""
    (path,) = (project.folder / "target" / "compiled").rglob(f"{model}.sql")
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(f"set TimeZone = 'UTC'; attach ':memory:' as warehouse; {setup}")
        connection.execute(TIME_MACROS)
        result = connection.sql(path.read_text())
        return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
