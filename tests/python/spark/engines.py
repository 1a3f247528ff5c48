"""The same project on DuckDB and on Spark, and whether the two agree."""

import math
from decimal import Decimal
from pathlib import Path

import duckdb
import pyspark

SPARK_ENV = {
    "DBT_TARGET": "spark",
    "SPARK_CONF_DIR": str(Path(__file__).with_name("conf")),
    "SPARK_HOME": str(Path(pyspark.__file__).parent),
    "SPARK_LOCAL_IP": "127.0.0.1",
}


def published(project):
    """Each mart's rows, read as Superset reads them: with no access to other files."""
    catalog = (project.state / "published/marts.duckdb").resolve()
    config = {"enable_external_access": False}
    with duckdb.connect(catalog, read_only=True, config=config) as marts:
        return {
            name: records(marts.execute(f"select * from {name}"))
            for (name,) in marts.execute("show tables").fetchall()
        }


def records(cursor):
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def differences(ours, theirs):
    """Pairs of rows that differ, duplicates included. Fractions may differ in their last digits."""
    if len(ours) != len(theirs):
        return [(len(ours), len(theirs))]
    pairs = zip(sorted(ours, key=_exact_part), sorted(theirs, key=_exact_part), strict=True)
    return [
        (one, other)
        for one, other in pairs
        if one.keys() != other.keys() or not all(_same(one[name], other[name]) for name in one)
    ]


def _exact_part(row):
    return repr(
        [
            sorted(value.items()) if isinstance(value, dict) else value
            for _, value in sorted(row.items())
            if value is not None and not isinstance(value, float | Decimal)
        ]
    )


def _same(one, other):
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
    return one == other and type(one) is type(other)
