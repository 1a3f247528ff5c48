"""Refusing changes that would reach, through foreign keys, rows outside the delivery."""

from collections.abc import Collection, Iterable, Mapping

from tideline.delivery.compare.collation import add_index_values
from tideline.delivery.compare.pair import INSERT, UPDATE, TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Denied
from tideline.delivery.schema import Column, ForeignKey
from tideline.errors import TidelineError

# InnoDB follows a cascade no deeper.
MAX_DEPTH = 15
ACCEPT_ANY = "As a last resort, TIDELINE_ALLOW_CASCADE='*' accepts every cascade."
KEEP_ROWS = (
    "To keep the rows that the source lacks, give --mark-missing COLUMN or --keep-missing"
    " (mark_missing or keep_missing in a hook)."
)


def refuse_cascades(plan: Plan, allowed: Collection[str]) -> bool:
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
    return _check_hidden_keys(plan, allowed) or is_reached


def _check_hidden_keys(plan: Plan, allowed: Collection[str]) -> bool:
    """Whether the changes could reach tables that this user cannot see."""
    pair, table = plan.pair, plan.layout.table
    # A foreign key can only point to an index.
    if not (table.indexes and (plan.changes or plan.unused_count)) or plan.layout.is_new:
        return False
    if not pair.database.catalog.hides_foreign_keys:
        return False
    if is_delete := bool(plan.deletes_rows or plan.unused_count):
        change = "delete rows"
    elif plan.layout.ordering_columns and pair.rows(
        f"{_updated(plan, _unique_columns(plan))} limit 1"
    ):
        change = "change unique values"
    else:
        return False
    if "*" in allowed:
        return True
    raise _refusal(
        f"This delivery would {change} of {plan.name}. This user's rights are on single tables, so"
        " tideline cannot see whether a foreign key would cascade into another",
        f"ask the DBA to grant SELECT on the whole database. {ACCEPT_ANY}",
        is_delete and not pair.layout.source.keeps_rows,
    )


def _refusal(problem: str, advice: str, could_keep_rows: bool) -> TidelineError:
    advice = (
        f"{KEEP_ROWS} Otherwise {advice}" if could_keep_rows else advice[0].upper() + advice[1:]
    )
    return TidelineError(f"{problem}. Nothing was written. {advice}")


def _unique_columns(plan: Plan) -> list[Column]:
    unique = {name for key in plan.layout.table.unique_keys for name in key.columns}
    return [column for column in plan.layout.ordering_columns if column.name in unique]


def _updated(plan: Plan, columns: Iterable[Column]) -> str:
    """A query for the rows that stay, with another value in one of these columns."""
    pair = plan.pair
    return f"from {pair.temp('changed')} where change = {UPDATE} and {pair.has_moved(columns)}"


def _leaving(plan: Plan, key: ForeignKey) -> list[tuple[bool, str]]:
    """Queries for the rows that take a value away from under the key: deleted, then updated."""
    pair, table = plan.pair, plan.layout.table
    deleted = f"from {pair.temp('changed')} where change not in ({INSERT}, {UPDATE})"
    if plan.unused_count:
        deleted += f" union all by name from {pair.temp('target')}"
        deleted += f" semi join {pair.temp('unused')} using ({pair.key})"
    columns = table.named(key.referenced)
    if not pair.database.catalog.sees_case_changes:
        columns = tuple(column for column in columns if column not in plan.layout.key)
    updated = _updated(plan, columns)
    if partition := key.partition:
        placing = table.named(partition.columns)

        def inside(name: str, rows: str, names: Mapping[Column, str]) -> str:
            add_index_values(pair, name, rows, [partition], {c: names[c] for c in placing})
            return f"select * exclude (input_0, weight, index_value) from {name}"

        # The server moves a row to another partition by deleting it from this one.
        moved = _updated(plan, placing)
        moved = f"from ({moved}) anti join ({inside('stays', moved, pair.new_names)}) using (id)"
        deleted = inside("deleted", f"{deleted} union all by name {moved}", pair.old_names)
        updated = inside("updated", updated, pair.old_names)
    return [(True, deleted), (False, updated)]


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
    query = f"select 1 from {key.child_sql} where {where} limit 1"
    try:
        if not (depth and database.session.query(query)):
            return False
    except Denied:
        if "*" in allowed:
            return True
        raise _refusal(
            f"This delivery would {'delete' if is_delete else 'change'} rows of {key.parent}, and"
            f" this user cannot see whether rows of {key.child} point to them",
            f"ask the DBA to grant SELECT on every row of {key.child}. {ACCEPT_ANY}",
            is_delete,
        ) from None
    rule = key.rule(is_delete)
    problem = (
        f"This delivery would {'delete' if is_delete else 'change'} rows of {key.parent} that"
        f" {key.child} points to with ({', '.join(key.columns)})"
    )
    together = f"deliver {key.child} together with {pair.layout.table.name}"
    if key.only:
        problem, together = f"{problem} from outside --where", "widen --where"
    if not key.acts(is_delete):
        raise _refusal(
            f"{problem}, which its foreign key forbids",
            f"check that the source is right; if it is, {together}, or change those rows of"
            f" {key.child} first.",
            is_delete,
        )
    if not key.is_from(allowed):
        raise _refusal(
            f"{problem}, and ON {'DELETE' if is_delete else 'UPDATE'} {rule} would cascade into"
            f" {key.child}",
            f"check that the source is right; if it is, {together}, or accept the cascade with"
            f" TIDELINE_ALLOW_CASCADE={key.child}.",
            is_delete,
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
