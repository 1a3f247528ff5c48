"""When a day is too short or too hollow to believe. The warehouse and deliveries share these."""

from collections.abc import Mapping

# The share of its rows that any table of this size may lose.
REMOVAL_LIMIT, TINY_TABLE = 0.25, 100
# Real days differ in size by about 1%, so a dated dump may shrink by less, or by a few rows.
DATED_SHRINK_LIMIT, FEW_ROWS = 0.05, 20
# The share of its values that a column may lose in a dated dump, if it had this many, in this
# share of the rows. Rarer values come and go by chance.
LOSS_LIMIT, FEW_VALUES, RARE_VALUES = 0.8, 50, 0.01
# A table or a group of this many rows does not vanish by chance.
TINY_GROUP = 10


def loses_too_many_rows(before: int, after: int, max_shrink: float | None) -> bool:
    """Whether a dated dump has too few rows."""
    limit = DATED_SHRINK_LIMIT if max_shrink is None else max_shrink
    return before - after > max(FEW_ROWS, limit * before)


def loses_too_many_values(
    column: str, before: float, after: float, rows: int, max_loss: Mapping[str, float]
) -> bool:
    """Whether a column that had `before` values in so many rows has too few left."""
    limits = {name.lower(): limit for name, limit in max_loss.items()}
    limit = limits.get(column.lower(), LOSS_LIMIT)
    return is_common(before, rows) and round((before - after) / before, 9) > limit


def is_common(value_count: float, row_count: int) -> bool:
    return value_count >= max(FEW_VALUES, RARE_VALUES * row_count)


def is_large_group(group_size: int, row_count: int) -> bool:
    """Whether a group of rows is too large to vanish by chance."""
    return group_size >= TINY_GROUP or row_count >= TINY_TABLE
