"""Several whole dumps in one day: which files a later one replaces."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import time

from tideline.dumps.days import Day, File
from tideline.dumps.lines import Lines
from tideline.dumps.tables import Tables

# The number under which a day's deleted files are compared with its new ones.
DELETED = 0
BITS_IN_A_MASK = 62


def replaced_files(
    times: Mapping[int, time | None], key_counts: Mapping[frozenset[int], int]
) -> set[int]:
    """The files that share most of their keys with those of a later time. Others are parts.

    `times` has the time in each file's name, by its number. `key_counts` says how many keys are in
    exactly these files. "Most" goes by the smaller side, so that a dump that is cut short still
    replaces the one before it, and is then held back.
    """

    def keys_in(*sides: Collection[int]) -> int:
        return sum(n for files, n in key_counts.items() if not any(map(files.isdisjoint, sides)))

    batches = {
        at: {file for file in times if times[file] == at} for at in times.values() if at is not None
    }
    return {
        file
        for file, own_time in times.items()
        for at, batch in batches.items()
        if own_time is not None and own_time < at
        if 2 * keys_in([file], batch) > min(keys_in([file]), keys_in(batch))
    }


def replaced_in(
    tables: Tables,
    day: Day,
    files: Sequence[File],
    sources: Mapping[int, Lines],
    parsed: str,
    known: str | None,
) -> set[int]:
    """The numbers of the day's replaced files. `store_day` describes `parsed` and `known`."""
    times = {number: file.part.time for number, file in enumerate(files, start=1)}
    deleted = [p.time for p in day.deleted if p.time is not None and not p.is_replaced]
    if deleted:
        times[DELETED] = max(deleted)
    if len(set(times.values()) - {None}) < 2:
        return set()

    key = f"{tables.macros.quick_hash([tables.dump.stored_key])} as key_hash"
    keys = [f"select part, {key} from {parsed}"]
    if known:
        records = f"{known} as known inner join {tables.records} using (record_id)"
        keys.append(f"select part, {key} from {records}")
    unchanged = set()
    if deleted and day.earlier:
        records = tables.records_in(tables.list_of(day.earlier.reading_id))
        keys.append(f"select {DELETED}, {key} from {records} as records")
        unchanged = {n for n, file in enumerate(files, start=1) if file.part in day.earlier.parts}

    key_counts: Counter[frozenset[int]] = Counter()
    for parts, count in _keys_by_parts(tables, " union all ".join(keys), len(sources)):
        numbers = {sources[part].file if part else DELETED for part in parts}
        # The stored day has the keys of the files that are still there, too.
        key_counts[frozenset(numbers - {DELETED} if numbers & unchanged else numbers)] += count
    replaced = replaced_files(times, key_counts)
    # Deleted files can only be judged together, and one new file does not replace two.
    later = [at for at in times.values() if at is not None and all(at > one for one in deleted)]
    return replaced - {DELETED} if len(later) < len(deleted) else replaced


def _keys_by_parts(tables: Tables, keys: str, part_count: int) -> Iterator[tuple[set[int], int]]:
    """Each combination of parts, with the number of keys that are in just those."""
    starts = range(0, part_count + 1, BITS_IN_A_MASK)
    masks = ", ".join(
        f"bit_or(if(part - {start} between 0 and {BITS_IN_A_MASK - 1},"
        f" 1::bigint << (part % {BITS_IN_A_MASK})::integer, 0)) as mask_{start}"
        for start in starts
    )
    for row in tables.warehouse.rows(f"""
        select {", ".join(f"mask_{start}" for start in starts)}, count(*) as key_count
        from (select {masks} from ({keys}) as keys group by key_hash) as masks
        group by all
    """):
        mask = sum(row[f"mask_{start}"] << start for start in starts)
        yield {part for part in range(part_count + 1) if mask >> part & 1}, row["key_count"]
