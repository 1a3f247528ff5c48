"""Planning for a table whose rows have no key, or not all of them."""

from tideline.delivery.compare.changes import Action, Changes
from tideline.delivery.compare.collation import add_tokens
from tideline.delivery.compare.download import field_names
from tideline.delivery.compare.pair import DELETE, DELETE_COPY, INSERT, UPDATE, Sides
from tideline.delivery.compare.plan import Plan, count_filled, filled_marks, with_blanks_kept
from tideline.delivery.compare.rendering import written_row
from tideline.delivery.compare.row_filter import require_inside
from tideline.delivery.schema import Column, Kind


def plan_keyless(sides: Sides, counts_values: bool) -> Plan:
    """Diff as multisets. Every insert comes first, so that a changed row is never missing."""
    layout, held, changed = sides.layout, sides.temp("held"), sides.temp("changed")
    # A view has none. It can be compared, but no row of it will be deleted.
    hidden = () if layout.table.unwritable else sides.database.hidden_columns
    columns = [*dict.fromkeys([*layout.columns, *layout.watched]), *hidden]
    held_count = sides.read_back(held, columns, "*")
    held_values = sides.held_values(columns)
    fields = filter(None, [sides.aliased(held_values), sides.aliased(held_values, sides.old_names)])
    held_rows = f"(select {sides.first_id} + rowid as id, *, {', '.join(fields)} from {held})"

    names = sides.names.values()
    row = ", ".join(names)
    sides.create(
        "differences",
        f"""
        select {row}, count(is_held) as copies, count(*) - 2 * count(is_held) as missing
        from (
            select {row}, true as is_held from {held_rows}
            union all
            select *, null from {sides.wanted}
        )
        group by {row}
        having missing != 0
        """,
    )
    [(gain,)] = sides.rows("select coalesce(sum(missing), 0) from differences")
    is_same = " and ".join(f"held.{name} is not distinct from surplus.{name}" for name in names)
    sides.create(
        changed,
        f"""
        select held.*, if(copies > 1, {DELETE_COPY}, {DELETE}) as change
        from {held_rows} as held
        join (select *, rowid as number from differences where missing < 0) as surplus on {is_same}
        qualify row_number() over (partition by number) <= -missing
        union all by name
        select {sides.first_id + held_count} + row_number() over () as id,
            {row}, {INSERT} as change
        from (select *, unnest(range(missing)) from differences where missing > 0)
        """,
    )
    if layout.source.where:
        require_inside(sides, changed)
    if layout.key:
        _pair_by_key(sides)
    if layout.watched:
        sides.rows(f"""
            create or replace temp view {sides.temp("pairs")} as
            from {changed} union all by name from {held_rows} anti join {changed} using (id)
        """)
        sides = with_blanks_kept(sides)

    probe = _most_telling(sides)
    written = {column: field_names(columns)[column] for column in (*layout.columns, *hidden)}
    handle = "''" if layout.table.unwritable else sides.database.row_handle(written, probe)
    query = f"""
        select change as action, null as first_key, id,
            if(change in ({INSERT}, {UPDATE}), {written_row(sides)}, {handle}) as text
        from {changed}
        order by change != {INSERT}, change, text
    """
    actions = Action.usual(sides.layout, probe)
    changes = Changes.store(sides.duck, sides.database, sides.temp("changes"), actions, query)
    filled = {}
    if counts_values:
        marks = f"(select {filled_marks(sides, held_values)} from {held})"
        filled = count_filled(sides, marks, sides.wanted)
    if not layout.watched:
        sides.rows(f"drop table {held}; drop table {changed}")
    return Plan(sides, changes, held_count, held_count + gain, filled, handle=handle)


def _pair_by_key(sides: Sides) -> None:
    """A row that goes and one that comes with the same key, and no NULL in it, are one update."""
    changed, layout = sides.temp("changed"), sides.layout
    assert layout.index
    named = {column: sides.names[column] for column in layout.key}
    add_tokens(sides, "keyed", f"from {changed}", layout.index.parts, named)
    assignments = ", ".join(f"{name} = new.{name}" for name in sides.names.values())
    sides.rows(f"""
        create or replace temp table couples as
        select distinct on (old.id) old.id as old_id, new.*
        from keyed as old join keyed as new using (token)
        where old.change = {DELETE} and new.change = {INSERT};

        update {changed} set change = {UPDATE}, {assignments}
        from couples as new where {changed}.id = old_id;

        delete from {changed} where id in (select id from couples)
    """)


def _most_telling(sides: Sides) -> Column | None:
    """The short column that varies most among the rows that differ."""
    candidates = [
        column
        for column in sides.layout.columns
        if column.type_name.endswith(("int", "char")) and (column.max_characters or 0) <= 255
    ]
    if not candidates:
        return None
    counts = ", ".join(f"approx_count_distinct({sides.names[column]})" for column in candidates)
    [distinct] = sides.rows(f"select {counts} from differences")
    # Comparing integers costs the server less than comparing text.
    scores = [
        n * (4 if c.kind is Kind.INTEGER else 1) for c, n in zip(candidates, distinct, strict=True)
    ]
    return candidates[scores.index(max(scores))]
