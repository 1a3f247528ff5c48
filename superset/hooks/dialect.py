"""Hands SQL to DuckDB as it was typed.

Superset parses all SQL with sqlglot, and runs what sqlglot writes from the tree. That changes what
some operators, joins and samples mean. Here a tree keeps its text, and gives it back. The tree
still serves Superset's checks of who may read which table.
"""

import re
from contextlib import suppress
from typing import Any

from flask import has_request_context, request
from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.errors import SqlglotError
from superset.exceptions import SupersetParseError
from superset.jinja_context import JinjaTemplateProcessor

from superset import is_feature_enabled

from . import statements

# The tree of a statement that only DuckDB can parse. No grant on a table or schema covers it.
UNKNOWN_TABLES = "select * from unknown.unknown.unknown"
# The group is Jinja or a comment, where a quote opens no text.
QUOTED = re.compile(
    r"""(?s)(\{%\W*raw\b.*?endraw|\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}|--[^\n]*)|'[^']*'|"[^"]*\""""
)


class AsTyped(DuckDB):
    def parse(self, sql: str, **options: Any) -> list[exp.Expression]:
        if error := statements.syntax_error(sql):
            return [self._parse_clause(sql, error)]
        if trees := [self._parse_statement(text) for text in statements.split(sql)]:
            return trees
        raise SupersetParseError(sql, "duckdb", message="There is no query here, only comments.")

    def generate(self, expression: exp.Expression, copy: bool = True, **options: Any) -> str:
        if text := _typed(expression):
            if options.get("comments") is False:
                # Superset parses this as Jinja once more, to look for unset parameters.
                return DuckDB().generate(expression, **options).replace("{#", "")
            return _formatted(text, expression) if _wants_formatting() else text
        source = expression.find(exp.Subquery)
        if source and expression.args.get("limit") and (text := _typed(source.this)):
            # Superset's row limit. No line goes before the text, so an error names the typed line.
            limit = expression.args["limit"].sql()
            return f"from ({text}\n) {limit}" if statements.is_subquery(text) else text
        return DuckDB().generate(expression, **options)

    def _parse_statement(self, text: str) -> exp.Expression:
        with suppress(SqlglotError, ValueError):
            [tree] = DuckDB().parse(text)
            if not isinstance(tree, exp.Command):  # Only its first word was understood.
                return _with_text(tree, text)
        if is_feature_enabled("RLS_IN_SQLLAB"):
            message = "Row-level security is on, and Superset cannot find this statement's tables."
            raise SupersetParseError(text, "duckdb", message=f"{message} Write it as a select.")
        return _with_text(DuckDB().parse(UNKNOWN_TABLES)[0], text)

    def _parse_clause(self, sql: str, error: str) -> exp.Expression:
        """A chart's filter or metric is no statement, but could follow `select`."""
        if not statements.syntax_error(f"select {sql}"):
            with suppress(SqlglotError, ValueError):
                [tree], [text] = DuckDB().parse(sql), statements.split(sql)
                return _with_text(tree, text)
        line = re.search(r"^LINE (\d+)", error, re.MULTILINE)
        raise SupersetParseError(sql, "duckdb", message=error, line=line and int(line[1]))


class KeepsText(JinjaTemplateProcessor):
    """Takes nothing in quotes for a Jinja comment.

    Also puts back the empty lines that SQL Lab strips from the top, for the places in errors.
    """

    def process_template(self, sql: str, **parameters: Any) -> str:
        typed = self._query.sql if self._query else ""
        top = typed[: len(typed) - len(typed.lstrip())]
        sql = QUOTED.sub(lambda found: found[1] or found[0].replace("{#", "{{ '{#' }}"), sql)
        return "\n" * top.count("\n") + super().process_template(sql, **parameters)


def _with_text(tree: exp.Expression, text: str) -> exp.Expression:
    tree.meta.update(text=text, hash=_hash(tree))
    return tree


def _typed(tree: exp.Expression) -> str | None:
    """The tree's text, unless Superset has changed the tree, as for row-level security."""
    return tree.meta["text"] if tree.meta.get("hash") == _hash(tree) else None


def _hash(tree: exp.Expression) -> int:
    # A tree keeps its hash when Superset replaces the limit.
    return hash((tree, tree.args.get("limit")))


def _wants_formatting() -> bool:
    return has_request_context() and request.endpoint == "SqlLabRestApi.format_sql"


def _formatted(text: str, tree: exp.Expression) -> str:
    """For SQL Lab's Format button, which leaves a statement alone if its meaning would change."""
    pretty = DuckDB().generate(tree, pretty=True)
    return pretty if statements.mean_the_same(text, pretty) else text.strip()
