"""Comparing some rows in every column, where a hash stands for the rest."""

from collections.abc import Sequence
from dataclasses import replace

from tideline import limits
from tideline.delivery.compare.download import load
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.compare.plan import count_filled, filled_marks
from tideline.delivery.schema import Column

# Each run compares the next slices in every column: at least one, and about this many rows.
SLICES, SLICE_ROWS = 30, 100_000
# A slice only estimates how full a column is, so it raises its doubt this much early.
MARGIN = 1.3


def next_slices(done: int, row_count: int) -> range:
    return range(done, done + max(1, SLICES * SLICE_ROWS // row_count))


def reason_to_doubt(
    pair: TablePair,
    slices: range,
    ignored: Sequence[Column],
    patched: Sequence[Column],
    counts_values: bool,
) -> str | None:
    """Why `target` and `differences` are not enough to go by, from some slices of the rows."""
    day = pair.narrowing and pair.narrowing.day
    rows = pair.comparable(day.relation) if day else pair.temp("target")
    is_chosen = f"hash({pair.key}) % {SLICES} in {[number % SLICES for number in slices]}"
    size = pair.create("slice", f"select {pair.key} from {rows} where {is_chosen}")
    read_both_sides(replace(pair, narrowing=None), "slice", are_few=True)
    is_changed = f"join {pair.temp('differences')} as found on {pair.same_key('side', 'found')}"
    columns = differing_columns(pair, ignored, f"anti {is_changed}")
    if patched and not columns:
        columns = differing_columns(pair, [*ignored, *patched], f"semi {is_changed} and is_patch")
    if columns:
        return f"rows with an equal hash differ in {', '.join(columns)}"
    if counts_values:
        seen = f"(select {filled_marks(pair, pair.names)} from seen)"
        for column, (held, wanted) in count_filled(pair, seen, "meant").items():
            if limits.loses_too_many_values(
                column.name, held * MARGIN, wanted / MARGIN, size, pair.layout.source.max_loss
            ):
                return f"{column.name} seems to have lost most of its values"
    return None


def read_both_sides(pair: TablePair, keys: str | None, are_few: bool = False) -> None:
    """Fill `seen` from the table and `meant` from the source, for the rows with these keys."""
    # By now the table has been created, or given its new columns.
    layout = replace(pair.layout, is_new=False, added=())
    batches = pair.key_batches(keys) if keys else None
    # Keys that fit in memory leave `duck` free to store one pack while the next is read.
    batches = list(batches) if batches and are_few else batches
    packs = replace(pair, layout=layout).read(layout.columns, keys=batches)
    selected = pair.aliased(pair.target_values(layout.columns))
    load(
        pair.duck,
        "seen",
        layout.columns,
        selected,
        packs,
        pair.check,
        overlap=are_few or not keys,
    )
    pair.create("meant", f"from {pair.source_rows_for(keys) if keys else pair.source_rows}")


def differing_columns(pair: TablePair, ignored: Sequence[Column], narrowed: str = "") -> list[str]:
    """The columns in which `seen` and `meant` differ, by sums of hashes."""
    compared = {c: name for c, name in pair.names.items() if c not in ignored}
    key = [f"side.{pair.names[column]}" for column in pair.layout.key]
    each = [[*key, f"side.{name}"] for name in compared.values()]
    whole = [f"side.{name}" for name in compared.values()]
    sums = ", ".join(f"sum(hash(hash({', '.join(part)})))" for part in (whole, *each))
    seen, meant = (
        pair.rows(f"select {sums} from {side} as side {narrowed}")[0] for side in ("seen", "meant")
    )
    if seen == meant:
        return []
    pairs = zip(compared, seen[1:], meant[1:], strict=True)
    return [c.name for c, one, other in pairs if one != other] or [c.name for c in compared]
