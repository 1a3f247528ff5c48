"""Finding the updates that need to send only a few columns.

A server's cost follows the columns that a statement names, and hardly rises from one to five. So
one set of columns serves all these updates, and the rest send whole rows.
"""

from collections.abc import Sequence

from tideline.delivery.compare.pair import UPDATE, TablePair
from tideline.delivery.schema import Column


def mark_patches(pair: TablePair, ignored: Sequence[Column]) -> tuple[Column, ...]:
    """Give `differences` the column `is_patch` if any can be one, and the columns to send."""
    layout, day = pair.layout, pair.narrowing and pair.narrowing.day
    if not (day and day.lightly_changed) or layout.ordering_columns or layout.may_alter:
        return ()
    sent = {*layout.table.named([*day.restless, *layout.source.compare]), *ignored}
    key = pair.aliased({column: layout.expressions[column] for column in layout.key})
    differences = pair.temp("differences")
    pair.create(
        differences,
        f"""
        select found.*, change = {UPDATE} and is_light is not null as is_patch
        from {differences} as found
        left join (select {key}, true as is_light from {day.lightly_changed}) as light
            on {pair.same_key("found", "light")}
        """,
    )
    return tuple(column for column in layout.updated if column in sent)
