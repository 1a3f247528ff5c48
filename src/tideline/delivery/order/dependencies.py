"""Finding which changes must wait for which, and refusing a source that the tables cannot hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tideline.delivery.compare.collation import add_index_values, roughly
from tideline.delivery.compare.foreign_key import KeyEnd, key_ends
from tideline.delivery.compare.pair import INSERT, UPDATE, TablePair
from tideline.delivery.compare.plan import Plan
from tideline.delivery.schema import Column, ForeignKey, UniqueKey
from tideline.errors import TidelineError

EDGES = "edges"
STAYS = f"change in ({INSERT}, {UPDATE})"


class Reason(Enum):
    # The first row gives up a unique value that the second takes.
    FREES = auto()
    # The first row stops pointing to a value that the second gives up.
    LETS_GO = auto()
    # The first row takes a value that the second points to.
    PROVIDES = auto()


@dataclass(frozen=True, eq=False)
class Link:
    """Why one row comes before another, and the columns of each that this is about."""

    reason: Reason
    first: tuple[Column, ...]
    second: tuple[Column, ...]
    foreign_key: ForeignKey | None = None


def find_dependencies(plans: Sequence[Plan]) -> list[Link]:
    """Fill `EDGES` with the ids `first` and `second`, and the number of their link."""
    links: list[Link] = []
    plans[0].pair.rows(
        f"create or replace temp table {EDGES} (first bigint, second bigint, link int)"
    )
    by_id = {plan.layout.table.id: plan.pair for plan in plans}
    for plan in filter(lambda plan: plan.changes, plans):
        layout = plan.layout
        for key in layout.table.unique_keys:
            if key is not layout.index or layout.has_inexact_key or layout.is_multiset:
                _add_unique_key(plan, key, links)
        for link in layout.links:
            if link.parent == layout.table.id:
                _add_foreign_key(by_id[link.child], plan.pair, link, links)
    return links


def _add_unique_key(plan: Plan, key: UniqueKey, links: list[Link]) -> None:
    """A part that is left to the server is unknown, so rows may clash whatever it holds."""
    pair, table = plan.pair, plan.layout.table
    parts = [p for p in key.parts if any(c in pair.names for c in table.named(p.columns))]
    every = table.named(key.columns)
    if not parts or any(c.auto_increment and c not in pair.names for c in every):
        return
    columns = tuple(column for column in every if column in pair.names)
    moved = f"{pair.temp('changed')} where {pair.has_moved(columns)}"
    unknown = dict.fromkeys(every, "null::varchar")
    old, new = (
        {**unknown, **{c: names[c] for c in columns}} for names in (pair.old_names, pair.names)
    )
    if not pair.rows(f"from {moved} and {STAYS} limit 1"):
        return
    if columns == every and not key.is_computed:
        _require_distinct(pair, key, new)
    if columns == every and plan.kept_count:
        _require_free_of_kept(pair, key, f"{moved} and {STAYS}", new)
    if add_index_values(pair, "freed", f"from {moved} and change != {INSERT}", parts, old):
        add_index_values(pair, "taken", f"from {moved} and {STAYS}", parts, new)
        _add_edges(
            pair,
            links,
            Link(Reason.FREES, columns, columns),
            "select freed.id, taken.id from freed join taken using (index_value)"
            " where freed.id != taken.id",
        )


def _require_distinct(pair: TablePair, key: UniqueKey, named: Mapping[Column, str]) -> None:
    """Ask the database about values that look alike. Any that this misses fail their batch."""
    alike = _alike(key, named)
    listed = ", ".join(named.values())
    rows = f"select {listed} from {pair.source_rows}"
    if pair.narrowing and pair.narrowing.equal_rows:
        is_alike = f"hash({alike}) in (select hash({alike}) from {pair.source_rows})"
        equal = pair.narrowing.equal_rows(list(named))
        rows += f" union all select {listed} from {equal} where {is_alike}"
    suspects = f"from ({rows}) qualify count(*) over (partition by {alike}) > 1"
    add_index_values(pair, "suspects", suspects, key.parts, named)
    for clash in pair.rows(
        f"select {listed} from suspects qualify count(*) over (partition by index_value) > 1"
        " limit 1"
    ):
        how = "repeat" if key.is_exact else "collide under the collation"
        raise TidelineError(
            f"The source has values that {how} in the unique key ({', '.join(key.columns)}) of"
            f" {pair.layout.table.name}, such as {', '.join(map(repr, clash))}. Nothing was"
            " written. Merge those rows in the source, or change the key."
        )


def _require_free_of_kept(
    pair: TablePair, key: UniqueKey, taking: str, named: Mapping[Column, str]
) -> None:
    """A row that the table keeps never gives up its unique values."""
    listed, alike = ", ".join(named.values()), "1" if key.is_computed else _alike(key, named)
    kept = f"{pair.temp('changed')} where id in (select id from {pair.temp('kept')})"
    suspects = (
        f"select id, {listed}, true as is_kept from {kept}"
        f" and hash({alike}) in (select hash({alike}) from {taking})"
        f" union all select id, {listed}, false from {taking}"
        f" and hash({alike}) in (select hash({alike}) from {kept})"
    )
    add_index_values(pair, "suspects", suspects, key.parts, named)
    for clash in pair.rows(
        f"select {listed} from suspects as kept where is_kept and exists (from suspects as other"
        " where other.index_value = kept.index_value and other.id != kept.id"
        " and not other.is_kept) limit 1"
    ):
        raise TidelineError(
            f"{pair.layout.table.name} keeps a row that the source no longer has, and another row"
            f" needs its value {', '.join(map(repr, clash))} in the unique key"
            f" ({', '.join(key.columns)}). Nothing was written. Change that value in the kept row,"
            " or delete the row."
        )


def _alike(key: UniqueKey, named: Mapping[Column, str]) -> str:
    """Expressions that are equal for rows which the key may take for equal."""
    return ", ".join(
        roughly(column, value, part.prefix) if part.sql else value
        for (column, value), part in zip(named.items(), key.parts, strict=True)
    )


def _add_foreign_key(
    child: TablePair, parent: TablePair, key: ForeignKey, links: list[Link]
) -> None:
    parents, children = key_ends(key, parent, child)
    referenced, pointers = parents.columns, children.columns

    moved = parent.has_moved(referenced)
    freed_count = parents.store("freed", "changed", moved, is_old=True)
    if not parents.store("taken", "changed", moved, is_old=False) and not freed_count:
        return
    if not parent.database.catalog.sees_case_changes:
        parent.rows(
            "delete from freed using taken where freed.id = taken.id"
            " and freed.index_value = taken.index_value"
        )

    # A row that does not change must still make way if the row that it points to does.
    # Where the key has a period too, it may well point to another of the rows with that value.
    rows = "pairs" if freed_count and not key.is_temporal else "changed"
    children.store("pointing", rows, "true", is_old=False)
    if freed_count:
        _require_parents(parents, children)
        children.store("pointed", rows, "true", is_old=True)
        _add_edges(
            child,
            links,
            Link(Reason.LETS_GO, pointers, referenced, key),
            "select pointed.id, freed.id from pointed join freed using (index_value)",
        )
    _add_edges(
        child,
        links,
        Link(Reason.PROVIDES, referenced, pointers, key),
        f"""
        select freed.id, pointing.id from freed join pointing using (index_value)
        union
        select taken.id, pointing.id from taken join pointing using (index_value)
        where case
            when pointing.change is null then index_value in (select index_value from freed)
            else pointing.change = {UPDATE} or pointing.id != taken.id
        end
        """,
    )


def _require_parents(parents: KeyEnd, children: KeyEnd) -> None:
    """Left to the server, such a row would be deleted or altered by a cascade, with no error."""
    pair = children.pair
    orphans = (
        "pointing semi join freed using (index_value) anti join {} using (index_value) limit 1"
    )
    if not pair.rows(f"from {orphans.format('taken')}"):
        return
    parents.store("provided", "pairs", "true", is_old=False)
    listed = ", ".join(pair.new_names[column] for column in children.columns)
    for orphan in pair.rows(f"select {listed} from {orphans.format('provided')}"):
        raise TidelineError(
            f"A row of {pair.layout.table.name} points with"
            f" ({', '.join(column.name for column in children.columns)}) to"
            f" {', '.join(map(repr, orphan))}, which the source of"
            f" {parents.pair.layout.table.name} no longer has. Nothing was written. Mend"
            " the source; or, if that row is one that its table keeps, keep the other's rows too."
        )


def _add_edges(pair: TablePair, links: list[Link], link: Link, query: str) -> None:
    if pair.rows(f"insert into {EDGES} select *, {len(links)} from ({query})")[0][0]:
        links.append(link)
