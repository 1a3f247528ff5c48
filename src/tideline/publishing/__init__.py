"""The copy of the marts that analysts read, so that they never open the warehouse.

    published/marts.duckdb                  a link to the current generation's catalog
    published/generations/<n>/marts.duckdb  a view for each mart, over a fixed list of files
    published/files/<domain>/*.parquet      named after their content, and never changed

Moving the link switches every mart of a domain at once. A query keeps the generation that it
opened, whose files stay until it is long over.
"""
