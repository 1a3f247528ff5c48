"""Refusing changes that would reach, through foreign keys, rows outside the delivery."""

from collections.abc import Collection, Sequence

from tideline.delivery.compare.pair import INSERT, UPDATE, TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change
from tideline.delivery.schema import ForeignKey
from tideline.errors import TidelineError

# InnoDB follows a cascade no deeper.
MAX_DEPTH = 15


def check_cascades(plan: Plan, allowed: Collection[str]) -> bool:
    """Whether the changes reach other tables. Raises unless those are all `allowed`."""
    pair, is_reached = plan.pair, False
    for key in plan.layout.outside:
        old = [(c, pair.old_names[c]) for c in plan.layout.table.named(key.referenced)]
        is_value = " and ".join(f"{name} is not null" for _, name in old)
        for is_delete, rows in _leaving(plan, key):
            for batch in pair.in_batches(
                f"select distinct {pair.literal(old)} from ({rows}) where {is_value}"
            ):
                listed = b",".join(batch)
                points_there = pair.database.statements.is_one_of(
                    key.child_sql, key.columns, listed
                ).decode()
                is_reached |= _follow(pair, key, points_there, is_delete, allowed, MAX_DEPTH)
    return is_reached


def unseen_cascade_warning(plans: Sequence[Plan]) -> str | None:
    exposed = [
        plan.name
        for plan in plans
        if plan.found[Change.DELETE] or (plan.found[Change.UPDATE] and plan.layout.watched)
    ]
    if not (exposed and plans[0].pair.database.catalog.hides_foreign_keys):
        return None
    return (
        "This user's rights are on single tables, so tideline cannot see whether foreign keys of"
        f" other tables point to {', '.join(exposed)}, and cannot hold back a cascade into them."
        " Grant SELECT on the whole database to let it check."
    )


def _leaving(plan: Plan, key: ForeignKey) -> list[tuple[bool, str]]:
    """Queries for the rows that take a value away from under the key: deleted, then updated."""
    pair, changed = plan.pair, plan.pair.temp("changed")
    deleted = f"from {changed} where change not in ({INSERT}, {UPDATE})"
    if plan.unused_count:
        deleted += f" union all by name from {pair.temp('held')}"
        deleted += f" semi join {pair.temp('unwanted')} using ({pair.key})"
    columns = plan.layout.table.named(key.referenced)
    if not pair.database.catalog.sees_case_changes:
        columns = tuple(column for column in columns if column not in plan.layout.key)
    return [
        (True, deleted),
        (False, f"from {changed} where change = {UPDATE} and {pair.has_moved(columns)}"),
    ]


def _follow(
    pair: TablePair,
    key: ForeignKey,
    where: str,
    is_delete: bool,
    allowed: Collection[str],
    depth: int,
) -> bool:
    database = pair.database
    where += f" and {key.only}" if key.only else ""
    if not depth or not database.session.query(
        f"select 1 from {key.child_sql} where {where} limit 1"
    ):
        return False
    rule = key.rule(is_delete)
    problem = (
        f"This delivery would {'delete' if is_delete else 'change'} rows of {key.parent} that"
        f" {key.child} points to with ({', '.join(key.columns)})"
    )
    together = f"deliver {key.child} together with {pair.layout.table.name}"
    if key.only:
        problem, together = f"{problem} from outside --where", "widen --where"
    if not key.acts(is_delete):
        raise TidelineError(
            f"{problem}, which its foreign key forbids. Nothing was written. Check that the source"
            f" is right; if it is, {together}, or change those rows of {key.child} first."
        )
    if not key.is_from(allowed):
        raise TidelineError(
            f"{problem}, and ON {'DELETE' if is_delete else 'UPDATE'} {rule} would cascade into"
            f" {key.child}. Nothing was written. Check that the source is right; if it is,"
            f" {together}, or accept the cascade with TIDELINE_ALLOW_CASCADE={key.child}."
        )
    deletes_child = is_delete and rule == "CASCADE"
    for further in database.catalog.foreign_keys:
        if further.parent == key.child and (
            deletes_child or {*further.referenced} & {*key.columns}
        ):
            ours, theirs = map(database.statements.listed, (further.columns, further.referenced))
            points_there = f"({ours}) in (select {theirs} from {key.child_sql} where {where})"
            _follow(pair, further, points_there, deletes_child, allowed, depth - 1)
    return True
