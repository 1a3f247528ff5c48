"""Splits a script into statements and tells queries from the rest, with DuckDB's own parser."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import duckdb

EXPLAIN = re.compile(r"explain\s*(analy[sz]e\b|\((format|analy[sz]e)[\w\s,]*\))?", re.IGNORECASE)
COPY = re.compile(rb"copy\b", re.IGNORECASE)

# It holds no data, and lends a cursor to each thread.
_parser = duckdb.connect(config={"enable_external_access": False, "threads": 1})


def syntax_error(sql: str) -> str | None:
    try:
        _parser.cursor().extract_statements(sql)
    except duckdb.Error as error:
        return str(error)
    return None


def split(script: str) -> Iterator[str]:
    """Each statement without the comments after it, and on the lines where it was typed."""
    text = script.encode()  # Tokens are placed by bytes.
    tokens = duckdb.tokenize(script)
    ends = [at for at, _ in tokens[1:]] + [len(text)]
    spans = [
        (at, end, kind == duckdb.token_type.comment)
        for (at, kind), end in zip(tokens, ends, strict=False)
    ]
    for is_semicolon, group in groupby(spans, key=lambda span: text.startswith(b";", span[0])):
        statement = list(group)
        code_ends = [end for _, end, is_comment in statement if not is_comment]
        if code_ends and not is_semicolon:
            start = statement[0][0]
            yield "\n" * text.count(b"\n", 0, start) + text[start : code_ends[-1]].decode().rstrip()


def is_subquery(statement: str) -> bool:
    """DuckDB gives a pivot no type of its own, but only a query can stand in a from clause."""
    return not syntax_error(f"from ({statement})")


def mean_the_same(one: str, other: str) -> bool:
    """Whether DuckDB reads two selects alike. Of other statements it cannot tell."""
    read = "json_deserialize_sql(json_serialize_sql(?::text))"
    try:
        [(same,)] = _parser.cursor().execute(f"select {read} = {read}", [one, other]).fetchall()
    except duckdb.Error:
        return False
    return bool(same)


def allow_only_queries(sql: str, database: Any, **_: object) -> str:
    """A SQL_QUERY_MUTATOR. A read-only DuckDB would still `copy` over a published file."""
    if database.backend == "duckdb":
        if error := syntax_error(sql):
            raise ValueError(error)
        if not all(map(_only_reads, split(sql))):
            raise PermissionError(
                "The published marts are read-only. SQL Lab runs select, pivot, unpivot,"
                " describe, summarize, show and explain, and nothing with the word copy."
            )
    return sql


def _only_reads(statement: str) -> bool:
    text = statement.encode()
    starts = [at for at, kind in duckdb.tokenize(statement) if kind != duckdb.token_type.comment]
    if any(COPY.match(text, start) for start in starts):
        return False  # It may stand inside a query's `with`.
    query = text[starts[0] :].decode()
    explain = EXPLAIN.match(query)
    return is_subquery(query[explain.end() :] if explain else query)
