"""A delivery that is limited to some rows, by a condition in the database's own SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tideline.delivery import values
from tideline.delivery.compare.collation import add_index_values
from tideline.delivery.compare.download import load
from tideline.delivery.compare.pair import INSERT, TablePair
from tideline.delivery.schema import Column, KeyPart, mentioned
from tideline.errors import TidelineError


def with_file_filtered(pair: TablePair) -> TablePair:
    """A file has no server of its own, so the target's says which of its rows are meant."""
    layout, source, chosen = pair.layout, pair.layout.source, pair.temp("chosen")
    if not (source.where and source.file_name):
        return pair
    used = _file_values(pair, source.where) or dict([*layout.expressions.items()][:1])
    names = {column: f"c{number}" for number, column in enumerate(used)}
    rows = (
        f"select tideline_row, {pair.aliased(used, names)} from {source.relation} as tideline_row"
    )
    _keep_inside(pair, chosen, rows, names)
    source = replace(source, relation=f"(select tideline_row.* from {chosen})")
    return replace(pair, layout=replace(layout, source=source))


def add_rows_that_move_in(
    pair: TablePair, target: str, columns: Sequence[Column], selected: str
) -> int:
    """Add to `target` the rows outside the condition whose key the source has inside it."""
    layout, is_outside = pair.layout, f"{pair.layout.where} is not true"
    if layout.is_new or not pair.create(
        "absent",
        f"select {pair.key} from {pair.source_rows} as source"
        f" anti join {target} as target on {pair.same_key('source', 'target')}",
    ):
        return 0
    has_null = " or ".join(f"{pair.names[column]} is null" for column in layout.key)
    is_listed = not (layout.is_scanned or pair.rows(f"from absent where {has_null} limit 1"))
    packs = pair.read(columns, is_outside, keys=pair.key_batches("absent") if is_listed else None)
    load(pair.duck, "outside", columns, selected, packs, pair.check, overlap=not is_listed)
    # What a unique index finds for a key is that row, even in another case.
    is_meant = f"semi join absent on {pair.same_key('outside', 'absent')}"
    found = "" if is_listed and layout.has_inexact_key else is_meant
    return int(pair.rows(f"insert into {target} select outside.* from outside {found}")[0][0])


def require_inside(pair: TablePair, changed: str) -> None:
    """With no key to find it by, a row that lands outside would be inserted again in every run."""
    layout, rows = pair.layout, f"from {changed} where change = {INSERT}"
    [(count,)] = pair.rows(f"select count(*) {rows}")
    if not count or layout.source.file_name:
        return
    used = layout.table.named(mentioned((c.name for c in layout.table.columns), str(layout.where)))
    named = {c: pair.names.get(c, "") for c in used or layout.columns[:1]}
    # What a new row gets in a column that is not sent is unknown.
    if not all(named.values()) or _keep_inside(pair, "inside", rows, named) < count:
        raise TidelineError(
            f"Some rows meet --where in the source, but might not in {layout.table.name}, which"
            " has no key to find them by. Nothing was written. Give a key, or a condition that"
            " means the same to both."
        )


def _file_values(pair: TablePair, where: str) -> dict[Column, str]:
    """The file's values in the columns that the condition uses, whether or not they are sent."""
    layout, source, types = pair.layout, pair.layout.source, pair.database.types
    in_file = {row[0]: row[1] for row in pair.rows(f"describe from {source.relation}")}
    sent = layout.table.named(mentioned((column.name for column in layout.columns), where))
    found = {column: layout.expressions[column] for column in sent}
    for name in filter(source.leaves_out, mentioned(in_file, where)):
        column = layout.table.column(name) or (
            types.declared_column(name, source.types[name])
            if name in source.types
            else types.new_column(name, in_file[name], 0)
        )
        column = replace(column, nullable=True)
        found[column] = values.from_model(
            column, values.identifier(name), in_file[name], layout.table.name
        )
    return found


def _keep_inside(pair: TablePair, into: str, rows: str, named: Mapping[Column, str]) -> int:
    meets = f"case when {pair.layout.source.where} then 1 end"
    return add_index_values(pair, into, rows, [KeyPart(tuple(c.name for c in named), meets)], named)
