"""What a dry run shows."""

from collections.abc import Callable, Sequence

from tideline.delivery.changes import Changes
from tideline.delivery.databases.base import Change, Database, Statement
from tideline.delivery.plan import Plan
from tideline.delivery.request import Counts

SHOWN_ROWS = 20
SHOWN_CHARACTERS = 20_000


def preview(
    database: Database,
    definitions: Sequence[Statement],
    plans: Sequence[Plan],
    script: Sequence[Changes],
    log: Callable[[str], None],
) -> dict[str, Counts]:
    """Log the SQL for the first rows of each kind of change, and count them all."""

    def show(statements: Sequence[Statement]) -> None:
        for statement in statements:
            sql = statement.sql.decode().strip()
            log(f"{sql[:SHOWN_CHARACTERS]}{' …' * (len(sql) > SHOWN_CHARACTERS)};")

    show(definitions)
    for changes in filter(None, script):
        rows = changes.first(SHOWN_ROWS)
        if changes.is_staged:
            show(changes.statements(database, rows))
        for action in dict.fromkeys(row[0] for row in rows if not changes.is_staged):
            show(changes.statements(database, [row for row in rows if row[0] == action]))
        if len(changes) > len(rows):
            log(f"-- and {len(changes) - len(rows):,} more rows like these")
    return {
        plan.name: Counts(
            plan.name,
            plan.wanted_count,
            plan.found[Change.INSERT],
            plan.found[Change.UPDATE],
            plan.found[Change.DELETE] + plan.unwanted_count,
        )
        for plan in plans
    }
