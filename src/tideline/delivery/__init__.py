"""Makes a table in MariaDB, MySQL or SQLite equal to a DuckDB relation, writing only changes.

`run` leads a delivery: `layout` matches the model to the table, `plan*` read the table back and
diff it, `guards` may refuse the result, and `writer` applies it at the speed that `pacing` sets.
Only `databases/` knows a dialect.
"""
