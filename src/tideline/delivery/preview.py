"""What a dry run shows."""

from collections.abc import Callable, Sequence

from tideline.delivery.databases.base import Change, Database, Statement
from tideline.delivery.plan import Plan
from tideline.delivery.request import Counts

SHOWN_ROWS = 20
SHOWN_CHARACTERS = 20_000


def preview(
    database: Database,
    definitions: Sequence[Statement],
    plans: Sequence[Plan],
    log: Callable[[str], None],
) -> dict[str, Counts]:
    """Log the SQL for the first rows of each kind of change, and count them all."""

    def show(statements: Sequence[Statement]) -> None:
        for statement in statements:
            sql = statement.sql.decode().strip()
            log(f"{sql[:SHOWN_CHARACTERS]}{' …' * (len(sql) > SHOWN_CHARACTERS)};")

    show(definitions)
    counts = {}
    for plan in plans:
        table, found = plan.layout.table.name, plan.changes.counts
        for change in (Change.INSERT, Change.UPDATE, Change.DELETE, Change.DELETE_COPY):
            if found[change]:
                show(plan.changes.statements(database, plan.changes.first(change, SHOWN_ROWS)))
            if found[change] > SHOWN_ROWS:
                log(f"-- and {found[change] - SHOWN_ROWS:,} more rows like these")
        deleted = found[Change.DELETE] + found[Change.DELETE_COPY] + plan.unwanted_count
        counts[table] = Counts(
            table, plan.wanted_count, found[Change.INSERT], found[Change.UPDATE], deleted
        )
    return counts
