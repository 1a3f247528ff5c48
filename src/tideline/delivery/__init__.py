"""Makes a table in a database equal to a DuckDB relation, writing only changes.

`run` leads a delivery: `layout` matches the model to the table, `plan*` read the table back and
diff it, `guards` and `cascades` may refuse the result, `ordering/` sorts it for the table's
constraints, `writer` applies it at the speed that `pacing` sets, and `recheck` reads it back.
Only `databases/` knows a dialect.
"""
