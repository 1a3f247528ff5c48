"""How many rows and values a source may lose. The warehouse and deliveries share these limits."""

import math
import re
from collections.abc import Mapping

# A table may lose this many rows, and a column that has no more values than this may lose all.
FEW_ROWS = 20
# The share of its rows that any table may lose.
REMOVAL_LIMIT = 0.25
# The same for a dump, which is a file or has a date. Real days differ in size by about 1%.
DUMP_SHRINK_LIMIT = 0.05
# The share of its values that a dump's column may lose.
LOSS_LIMIT = 0.8
# Values in a smaller share of the rows come and go by chance.
RARE_VALUES = 0.01
# A table or a group of this many rows does not vanish by chance; nor does any group of a table
# that is large.
LARGE_GROUP, LARGE_TABLE = 10, 100


def loses_too_many_rows(before: int, after: int, max_shrink: float | None) -> bool:
    """Whether a dump has too few rows."""
    limit = DUMP_SHRINK_LIMIT if max_shrink is None else max_shrink
    return before - after > max(FEW_ROWS, limit * before)


def loses_too_many_values(
    column: str, before: float, after: float, rows: int, max_loss: Mapping[str, float]
) -> bool:
    """Whether a column that had `before` values in so many rows has too few left."""
    limits = {name.lower(): limit for name, limit in max_loss.items()}
    limit = limits.get(column.lower(), LOSS_LIMIT)
    return is_common(before, rows) and round((before - after) / before, 9) > limit


def may_lose_too_many_values(
    column: str, before: int, after: int, rows: int, max_loss: Mapping[str, float]
) -> bool:
    """As `loses_too_many_values`, from counts that leave out some rows which are unchanged."""
    uncounted = max(0, FEW_ROWS + 1 - before, math.ceil(RARE_VALUES * rows) - before)
    return loses_too_many_values(column, before + uncounted, after + uncounted, rows, max_loss)


def looks_cut_off(before: object, after: object) -> bool:
    """Whether a value is only the start of what it was, as 14.00 is of 1490.50.

    A file is taken to be cut off if that holds for the cell in which it ends, with no line end,
    and it also lacks rows. Each of the three signs is common alone.
    """
    old, new = map(_without_padding, (before, after))
    return old != new and old.startswith(new)


def _without_padding(value: object) -> str:
    """Without the zeros with which a type fills up a number or a time."""
    text = "" if value is None else str(value)
    if re.fullmatch(r"-?\d+\.\d+", text):
        return text.rstrip("0").removesuffix(".")
    return re.sub(r"( 00)?(:00)+$", "", text)


def is_common(value_count: float, row_count: int) -> bool:
    return value_count > FEW_ROWS and value_count >= RARE_VALUES * row_count


def is_large_group(group_size: int, row_count: int) -> bool:
    """Whether a group of rows is too large to vanish by chance."""
    return group_size >= LARGE_GROUP or row_count >= LARGE_TABLE
