"""Refusing changes that the table cannot take, before the server has taken some others."""

from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change
from tideline.delivery.schema import Column
from tideline.errors import TidelineError


def refuse_unwritable(plan: Plan) -> None:
    layout, table, found = plan.layout, plan.layout.table, plan.found
    required = [column.name for column in layout.left_to_server if not column.fills_itself]
    if table.unwritable:
        problem = table.unwritable
    elif table.append_only and (found[Change.UPDATE] or found[Change.DELETE] or plan.unused_count):
        problem = f"takes only inserts: it {table.append_only}"
    elif required and found[Change.INSERT]:
        problem = (
            f"lacks {found[Change.INSERT]:,} rows, and a new row needs {', '.join(required)}."
            " Add that to --columns"
        )
    elif changed := [column.name for column in layout.fixed if _is_updated(plan, column)]:
        problem = (
            f"always generates {', '.join(changed)}, and the source has other values there for"
            " rows that it holds. Leave that column out, or make it the key"
        )
    elif lost := _lost_by_replacing(plan):
        problem = (
            "has no key, so a changed row would be deleted and inserted, and lose its"
            f" {', '.join(lost)}. Give --key, add that to --columns, or accept it with --keyless"
        )
    else:
        return
    raise TidelineError(f"{plan.name} {problem}. Nothing was written.")


def _is_updated(plan: Plan, column: Column) -> bool:
    pair = plan.pair
    is_update = f"change = {Change.UPDATE.value} and {pair.has_moved([column])}"
    return bool(pair.rows(f"from {pair.temp('changed')} where {is_update} limit 1"))


def _lost_by_replacing(plan: Plan) -> list[str]:
    """The columns that --columns promises to leave alone, where rows are replaced."""
    layout, source = plan.layout, plan.layout.source
    replaces = layout.is_multiset and plan.found[Change.INSERT] and plan.found[Change.DELETE]
    if not (replaces and source.columns) or source.keyless:
        return []
    return [column.name for column in layout.left_to_server if not column.is_bookkeeping]
