"""Makes a table in a database equal to a DuckDB relation, writing only the rows that differ.

`run.py` takes a `Request` through these steps, each of which is a folder:

1. `inspect/` reads the target's tables and keys, and matches the source's columns to them.
2. `compare/` reads the target's rows, and finds those to insert, update and delete.
3. `guard/` refuses, before the first write, a plan that would damage a table.
4. `order/` sorts the changes so that no unique key or foreign key objects.
5. `write/` sends them in short transactions.
6. `report/` shows the progress, keeps the status rows and prints dry runs.

A step imports only earlier steps. `databases/` has most of what differs between kinds of
database. A new column type needs a `Kind` in `schema.py`, a conversion in `values.py`, and each
database's types, reader and statements.
"""
