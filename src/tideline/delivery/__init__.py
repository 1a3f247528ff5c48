"""Makes a table in a database equal to a DuckDB relation, writing only the rows that differ.

`run.py` takes a `Request` through these steps, each of which is a folder:

1. `inspect/` reads the target's tables and keys, and matches the source's columns to them.
2. `compare/` reads the target's rows, and finds those to insert, update and delete.
3. `guard/` refuses a plan that looks like a broken source, before the first write.
4. `order/` sorts the changes so that no unique key or foreign key objects.
5. `write/` sends them in short transactions.
6. `report/` shows the progress, keeps the status rows and prints dry runs.

A step imports only earlier steps. `databases/` has all that differs between kinds of database.
"""
