"""The shortcut for any source: rows that both sides print alike are equal, and are only counted.

Whole texts are compared, not hashes of them. Just the other rows are parsed and checked.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tideline.delivery import values
from tideline.delivery.compare.download import field_of, fields_of, load_texts
from tideline.delivery.compare.pair import Narrowing, TablePair
from tideline.delivery.databases.base.reader import NULL, USUAL
from tideline.delivery.inspect import money_arrays_bits
from tideline.delivery.request import RowTexts
from tideline.delivery.schema import Column, Kind, is_nested, kind_of

SAMPLE_ROWS = 2000
# A value goes into its row's text as it is if the table prints this share of the sample alike.
PRINTED_ALIKE = 0.98


def by_row_texts(pair: TablePair, ignored: Sequence[Column]) -> Narrowing | None:
    layout, copy = pair.layout, pair.layout.source.row_texts
    columns = [column for column in layout.columns if column not in ignored]
    if copy:
        theirs = [(column.name.lower(), column.kind) for column in copy.columns]
        if set(theirs) != {(column.name.lower(), column.kind) for column in columns}:
            return None
        if any(_reads_differently(pair, column) for column in columns):
            return None
        columns = list(layout.table.named(name for name, _ in theirs))

    texts, unmatched = pair.temp("texts"), pair.temp("unmatched")
    target_count = load_texts(pair.duck, texts, pair.read(columns), pair.check, is_temporary=True)
    if not target_count:
        return None
    relation, source_count = pair.temp("unequal"), _match(pair, columns, texts, copy)
    held = pair.temp("unequal_held")
    not_in_source = f"(select text, is_usual from {unmatched} where is_held)"
    equal_count = target_count - pair.create(
        held, f"from {_parsed(pair, columns, not_in_source, layout.columns)}"
    )
    source_count -= pair.create(relation, f"from {_unmatched_source_rows(pair, copy)}")
    equal = f"(from {texts} anti join {not_in_source} as unmatched using (text))"
    narrowing = Narrowing(
        relation, held, equal_count, equal_rows=partial(_parsed, pair, columns, equal)
    )
    # The whole comparison says what is wrong with a source that repeats a key.
    if source_count != equal_count or _repeats_a_key(replace(pair, narrowing=narrowing), columns):
        return None
    return narrowing


def _match(pair: TablePair, columns: Sequence[Column], texts: str, copy: RowTexts | None) -> int:
    """Fill `unmatched` with the rows that only one side has, and count the source's rows."""
    if copy:
        rows = copy.table()
        source = f"(select text, {{'text': text, 'is_usual': is_usual}} as handle from {rows})"
    else:
        pair.layout.source.wait_for_rows()
        rows, handle = _source_rows(pair)
        chosen = _values_to_print(pair, rows, columns)
        reader, names = pair.database.reader, pair.names
        printed = (f"coalesce({reader.printed(c, names[c])}, '{NULL}')" for c in columns)
        source = (
            f"(select concat_ws('{USUAL.field}', {', '.join(printed)}) as text, handle"
            f" from (select {pair.aliased(chosen)}, {handle} as handle from {rows}))"
        )
    pair.create(
        pair.temp("unmatched"),
        f"""
        select held.*, source.text is null as is_held, handle
        from {source} as source full join {texts} as held on source.text = held.text
        where source.text is null or held.text is null
        """,
    )
    return int(pair.rows(f"select count(*) from {rows}")[0][0])


def _unmatched_source_rows(pair: TablePair, copy: RowTexts | None) -> str:
    unmatched = f"{pair.temp('unmatched')} where not is_held"
    if copy:
        return copy.rows_of(f"(select handle.* from {unmatched})")
    if cells := pair.layout.source.cells:
        return cells.rows_of(f"select handle from {unmatched}")
    rows, handle = _source_rows(pair)
    return f"{rows} where coalesce({handle} in (select handle from {unmatched}), false)"


def _source_rows(pair: TablePair) -> tuple[str, str]:
    """The source's relation, and a value by which to find a row of it again."""
    if cells := pair.layout.source.cells:
        return cells.relation, "tideline_row"
    key = (f"{pair.names[c]} := {values.identifier(c.name)}" for c in pair.layout.key)
    return pair.relation, f"struct_pack({', '.join(key)})"


def _values_to_print(pair: TablePair, rows: str, columns: Sequence[Column]) -> dict[Column, str]:
    """Each column's comparable value or, where a sample shows that it will do, its bare text."""
    source, converted = pair.layout.source, {c: pair.layout.expressions[c] for c in columns}
    cells = source.cells.plain if source.cells else {}
    types = {name.lower(): type for name, type, *_ in pair.rows(f"describe from {pair.relation}")}
    bare = {
        c: f'({cells.get(c.name.lower(), values.identifier(c.name))}::varchar collate "binary")'
        for c in columns
        if _means_what_it_prints(pair, c, types.get(c.name.lower()))
    }
    if not bare:
        return converted
    printed, names = pair.database.reader.printed, pair.names
    others = {column: f"bare_{name}" for column, name in names.items()}
    both = f"{pair.aliased({c: converted[c] for c in bare})}, {pair.aliased(bare, others)}"
    alike = (f"{printed(c, names[c])} is not distinct from {printed(c, others[c])}" for c in bare)
    [shares] = pair.rows(
        f"select {', '.join(f'avg(({one})::int)' for one in alike)}"
        f" from (select {both} from (from {rows} limit {SAMPLE_ROWS}))"
    )
    found = zip(bare, shares, strict=True)
    return converted | {c: bare[c] for c, share in found if (share or 0) >= PRINTED_ALIKE}


def _means_what_it_prints(pair: TablePair, column: Column, duckdb_type: str | None) -> bool:
    """Whether a value whose text is that of the table's value is sure to be equal to it."""
    if not duckdb_type or is_nested(duckdb_type) or _reads_differently(pair, column):
        return False
    if column == pair.layout.mark or column.kind in (Kind.BINARY, Kind.FLOAT):
        return False
    return duckdb_type == "VARCHAR" or kind_of(duckdb_type) is column.kind


def _reads_differently(pair: TablePair, column: Column) -> bool:
    original = pair.layout.source.original
    return bool(
        original and money_arrays_bits.reads_differently(column, original.column(column.name))
    )


def _parsed(
    pair: TablePair, columns: Sequence[Column], texts: str, wanted: Sequence[Column]
) -> str:
    """Comparable values from the table's texts, which have `columns`. Any other is NULL."""
    if len(wanted) == 1 and wanted[0] in columns:
        value = values.held(wanted[0], field_of(columns.index(wanted[0])))
        return f"(select {pair.aliased({wanted[0]: value})} from {texts})"
    read = pair.target_values(columns)
    chosen = {c: read.get(c, f"null::{values.comparable_type(c)}") for c in wanted}
    return f"(select {pair.aliased(chosen)} from {fields_of(texts, columns)})"


def _repeats_a_key(pair: TablePair, columns: Sequence[Column]) -> bool:
    """Whether a row that seems new has the key of one that was passed over."""
    assert pair.narrowing
    if not pair.create(
        "new_keys",
        f"select {pair.key} from {pair.source_rows} as source anti join"
        f" {pair.narrowing.target_rows} as target on {pair.same_key('source', 'target')}",
    ):
        return False
    keys = _parsed(pair, columns, pair.temp("texts"), pair.layout.key)
    return bool(pair.rows(f"from {keys} where {pair.is_among(pair.names, 'new_keys')} limit 1"))
