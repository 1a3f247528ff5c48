"""Planning for a table whose rows have no key, or not all of them."""

from tideline.delivery.compare.changes import Action, Changes
from tideline.delivery.compare.collation import add_index_values
from tideline.delivery.compare.download import field_names
from tideline.delivery.compare.pair import DELETE, DELETE_COPY, INSERT, UPDATE, TablePair
from tideline.delivery.compare.plan import Plan, count_filled, filled_marks, with_blanks_kept
from tideline.delivery.compare.rendering import written_row
from tideline.delivery.compare.row_filter import require_inside
from tideline.delivery.schema import Column, Kind
from tideline.errors import TidelineError


def plan_keyless(pair: TablePair, counts_values: bool) -> Plan:
    """Diff as multisets. Every insert comes first, so that a changed row is never missing."""
    layout, target, changed = pair.layout, pair.temp("target"), pair.temp("changed")
    if layout.source.keep_missing or layout.source.filled_columns:
        raise TidelineError(
            f"{layout.table.name} has no key that identifies every row, so a changed row cannot be"
            " told from a missing and a new one. Nothing was written. To keep, mark or stamp rows,"
            " give one with --key or deliver's key."
        )
    # A view has none. It can be compared, but no row of it will be deleted.
    hidden = () if layout.table.unwritable else pair.database.statements.hidden_columns
    columns = [*dict.fromkeys([*layout.columns, *layout.ordering_columns]), *hidden]
    target_count = pair.read_back(target, columns, "*")
    target_values = pair.target_values(columns)
    fields = filter(
        None, [pair.aliased(target_values), pair.aliased(target_values, pair.old_names)]
    )
    target_rows = f"(select {pair.first_id} + rowid as id, *, {', '.join(fields)} from {target})"

    names = pair.names.values()
    row = ", ".join(names)
    pair.create(
        "differences",
        f"""
        select {row}, count(in_target) as copies, count(*) - 2 * count(in_target) as missing
        from (
            select {row}, true as in_target from {target_rows}
            union all
            select *, null from {pair.source_rows}
        )
        group by {row}
        having missing != 0
        """,
    )
    [(gain,)] = pair.rows("select coalesce(sum(missing), 0) from differences")
    is_same = " and ".join(f"target.{name} is not distinct from surplus.{name}" for name in names)
    pair.create(
        changed,
        f"""
        select target.*, if(copies > 1, {DELETE_COPY}, {DELETE}) as change
        from {target_rows} as target
        join (select *, rowid as number from differences where missing < 0) as surplus on {is_same}
        qualify row_number() over (partition by number) <= -missing
        union all by name
        select {pair.first_id + target_count} + row_number() over () as id,
            {row}, {INSERT} as change
        from (select *, unnest(range(missing)) from differences where missing > 0)
        """,
    )
    if layout.where:
        require_inside(pair, changed)
    if layout.key:
        _find_updates(pair)
    if layout.ordering_columns:
        pair.rows(f"""
            create or replace temp view {pair.temp("pairs")} as
            from {changed} union all by name from {target_rows} anti join {changed} using (id)
        """)
        pair = with_blanks_kept(pair)

    probe = _most_varied_column(pair)
    written = {column: field_names(columns)[column] for column in (*layout.columns, *hidden)}
    handle = (
        "''" if layout.table.unwritable else pair.database.statements.row_handle(written, probe)
    )
    query = f"""
        select change as action, null as first_key, id,
            if(change in ({INSERT}, {UPDATE}), {written_row(pair)}, {handle}) as text
        from {changed}
        order by change != {INSERT}, change, text
    """
    actions = Action.usual(pair.layout, probe)
    changes = Changes.store(pair.duck, pair.database, pair.temp("changes"), actions, query)
    filled = {}
    if counts_values:
        marks = f"(select {filled_marks(pair, target_values)} from {target})"
        filled = count_filled(pair, marks, pair.source_rows)
    if not layout.ordering_columns:
        pair.rows(f"drop table {target}; drop table {changed}")
    return Plan(pair, changes, target_count, target_count + gain, filled, handle=handle)


def _find_updates(pair: TablePair) -> None:
    """A row that goes and one that comes with the same key, and no NULL in it, are one update."""
    changed, layout = pair.temp("changed"), pair.layout
    assert layout.index
    named = {column: pair.names[column] for column in layout.key}
    add_index_values(pair, "keyed", f"from {changed}", layout.index.parts, named)
    assignments = ", ".join(f"{name} = new.{name}" for name in pair.names.values())
    pair.rows(f"""
        create or replace temp table couples as
        select distinct on (old.id) old.id as old_id, new.*
        from keyed as old join keyed as new using (index_value)
        where old.change = {DELETE} and new.change = {INSERT};

        update {changed} set change = {UPDATE}, {assignments}
        from couples as new where {changed}.id = old_id;

        delete from {changed} where id in (select id from couples)
    """)


def _most_varied_column(pair: TablePair) -> Column | None:
    """The short column that varies most among the rows that differ."""
    candidates = [
        column
        for column in pair.layout.columns
        if column.type_name.endswith(("int", "char")) and (column.max_characters or 0) <= 255
    ]
    if not candidates:
        return None
    counts = ", ".join(f"approx_count_distinct({pair.names[column]})" for column in candidates)
    [distinct] = pair.rows(f"select {counts} from differences")
    # Comparing integers costs the server less than comparing text.
    scores = [
        n * (4 if c.kind is Kind.INTEGER else 1) for c, n in zip(candidates, distinct, strict=True)
    ]
    return candidates[scores.index(max(scores))]
