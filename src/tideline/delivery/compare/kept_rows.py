"""Rows that the source lacks and the table keeps, as they are or with a mark.

A plan that has any lists them in its temporary table `kept`. A row that is yet to be marked is
planned, guarded and counted as a delete, and only written as an update.
"""

from collections.abc import Sequence
from dataclasses import replace

from tideline.delivery.compare.changes import Changes
from tideline.delivery.compare.foreign_key import key_ends
from tideline.delivery.compare.pair import DELETE, DELETE_COPY, UPDATE, TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.unused_sets import without_sets_in_use
from tideline.delivery.databases.base import Change
from tideline.delivery.inspect.last_delivery import now
from tideline.delivery.inspect.mark_and_stamp import is_flag
from tideline.delivery.schema import ForeignKey, Kind

GOES = f"change in ({DELETE}, {DELETE_COPY})"


def keep_missing_rows(pair: TablePair) -> str:
    """List the missing rows in `kept`, and take those that need no write out of `differences`.

    Gives the rows of `target` that the guards are to judge: those with no mark, or else those that
    the source has.
    """
    target, differences, kept = map(pair.temp, ("target", "differences", "kept"))
    rows = pair.temp("changed") if pair.layout.ordering_columns else differences
    pair.create(kept, f"from {rows} where {GOES}")
    is_kept = pair.same_key("target", "kept")
    judged = f"(from {target} as target anti join {kept} as kept on {is_kept})"
    left_alone = kept
    if pair.layout.mark:
        judged = f"(from {target} where not is_marked)"
        left_alone = (
            f"(from {kept} as kept semi join {target} as target on {is_kept} and is_marked)"
        )
    if pair.layout.ordering_columns:
        _keep_old_values(pair, f"id in (select id from {left_alone})", "change = null")
    is_same = pair.same_key(differences, "kept")
    pair.rows(f"delete from {differences} using {left_alone} as kept where {is_same}")
    return judged


def with_related_rows_kept(plans: Sequence[Plan], set_count: int) -> list[Plan]:
    """A kept row keeps its sets, and the rows of the delivery's other tables that point to it."""
    sets = list(plans[:set_count])
    tables = {plan.layout.table.id or plan.name: plan for plan in plans[set_count:]}
    waiting = [id for id, plan in tables.items() if plan.kept_count]
    for id in waiting:
        _show_marks_as_updates(tables[id].pair)
    while waiting:
        parent = waiting.pop()
        for key in tables[parent].layout.links:
            if key.parent != parent:
                continue
            if child := _keep_children(tables[parent], tables[key.child], key):
                tables[key.child] = child
                waiting.append(key.child)
    first, *others = tables.values()
    return [*(without_sets_in_use(first.pair, sets) if first.kept_count else sets), first, *others]


def drop_kept_rows(plan: Plan, table: str) -> None:
    """Delete the kept rows from a temporary table of the target's rows."""
    pair = plan.pair
    if plan.kept_count:
        names = [
            pair.names[c] for c in (pair.names if plan.layout.is_multiset else plan.layout.key)
        ]
        same = " and ".join(f"{table}.{name} is not distinct from kept.{name}" for name in names)
        pair.rows(f"delete from {table} using {pair.temp('kept')} as kept where {same}")


def _show_marks_as_updates(pair: TablePair) -> None:
    """So constraints see them. A unique index may leave marked rows out, or include the mark."""
    if (mark := pair.layout.mark) and pair.layout.ordering_columns:
        moment = now().date() if mark.kind is Kind.DATE else now().replace(microsecond=0)
        value = "1" if is_flag(mark) else f"'{moment}'"
        _keep_old_values(pair, GOES, f"change = {UPDATE}")
        pair.rows(
            f"update {pair.temp('changed')} set {pair.names[mark]} = {value}"
            f" where change = {UPDATE} and id in (select id from {pair.temp('kept')})"
        )


def _keep_children(parent: Plan, child: Plan, key: ForeignKey) -> Plan | None:
    """The child's plan without the deletes of rows that point to a kept row, if it has any."""
    if child.layout.source.keeps_rows or not child.found[Change.DELETE]:
        return None
    pair, changes = child.pair, child.changes
    parents, children = key_ends(key, parent.pair, pair)
    parents.store("kept_parents", "kept", "true", is_old=True)
    children.store("leaving", "changed", GOES, is_old=True)
    if not (
        count := pair.create("staying", "from leaving semi join kept_parents using (index_value)")
    ):
        return None
    stays, kept = "id in (select id from staying)", pair.temp("kept")
    earlier = f" union all from {kept}" * bool(child.kept_count)
    pair.create(kept, f"from {pair.temp('changed')} where {stays}{earlier}")
    _keep_old_values(pair, stays, "change = null")
    others = f"from {changes.name} where not {stays} order by rowid"
    return replace(
        child,
        changes=Changes.store(pair.duck, pair.database, changes.name, changes.actions, others),
        target_count=child.target_count - count,
        kept_count=child.kept_count + count,
    )


def _keep_old_values(pair: TablePair, where: str, change: str) -> None:
    """Turn deletes in `changed` into rows whose watched columns stay as they are."""
    old = [f"{pair.names[c]} = {name}" for c, name in pair.old_names.items() if c in pair.names]
    pair.rows(f"update {pair.temp('changed')} set {', '.join([change, *old])} where {where}")
