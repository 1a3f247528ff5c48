"""What a dry run shows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change, Database
from tideline.delivery.request import Counts
from tideline.delivery.write.ddl import Definitions, Transaction

SHOWN_ROWS = 20
SHOWN_CHARACTERS = 20_000
SAVED_BATCH = 1000


def planned_counts(plans: Sequence[Plan]) -> dict[str, Counts]:
    return {
        plan.name: Counts(
            plan.name,
            plan.row_count,
            plan.found[Change.INSERT],
            plan.found[Change.UPDATE],
            plan.found[Change.DELETE] + plan.unused_count,
        )
        for plan in plans
    }


def show(
    definitions: Definitions,
    script: Sequence[Changes],
    file: BinaryIO | None,
    log: Callable[[str], None],
) -> None:
    """Write all the SQL to `file`, or without one log its beginning."""
    if file:
        _save_sql(definitions, script, file)
    else:
        _log_sql(definitions, script, log)


def _log_sql(
    definitions: Definitions, script: Sequence[Changes], log: Callable[[str], None]
) -> None:
    """Log the SQL for the first rows of each kind of change."""
    firsts = (_first(definitions.database, changes, log) for changes in filter(None, script))
    for statement in chain.from_iterable(_around(definitions, chain.from_iterable(firsts))):
        sql = statement.sql.decode().strip()
        log(f"{sql[:SHOWN_CHARACTERS]}{' …' * (len(sql) > SHOWN_CHARACTERS)};")


def _save_sql(definitions: Definitions, script: Sequence[Changes], file: BinaryIO) -> None:
    """Write every transaction, after the settings under which its literals mean what they say."""
    database = definitions.database
    file.write("".join(f"{sql};\n" for sql in database.statements.session_sql).encode())
    batches = (
        changes.statements(database, rows)
        for changes in script
        for rows in changes.batches(lambda: SAVED_BATCH, SAVED_BATCH)
    )
    for transaction in _around(definitions, batches):
        lines = [statement.sql.strip() for statement in transaction]
        if transaction[0].is_transactional:
            lines = [database.statements.begin_sql.encode(), *lines, b"commit"]
        file.write(b"\n%b;\n" % b";\n".join(lines))


def _around(definitions: Definitions, batches: Iterable[Transaction]) -> Iterator[Transaction]:
    return chain(
        definitions.creations.values(), definitions.additions, batches, definitions.finishes
    )


def _first(
    database: Database, changes: Changes, log: Callable[[str], None]
) -> Iterator[Transaction]:
    rows = changes.first(SHOWN_ROWS)
    if changes.is_staged:
        yield changes.statements(database, rows)
    for action in dict.fromkeys(row[0] for row in rows if not changes.is_staged):
        yield changes.statements(database, [row for row in rows if row[0] == action])
    if len(changes) > len(rows):
        log(f"-- and {len(changes) - len(rows):,} more rows like these")
