"""`tideline sync`: a delivery with no dbt project.

`options` is the command line and `command` carries it out. `tables` and `files` bring the source
into DuckDB, and `texts` gives a file's values their types.
"""
