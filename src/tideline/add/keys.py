"""Whether some fields tell a dump's records apart, and which would."""

from collections.abc import Iterator, Sequence
from itertools import batched, combinations

from tideline.add.source import Batch, FieldPath
from tideline.add.survey import Node
from tideline.reading import Refusal
from tideline.reading.names import as_spelled, name_columns
from tideline.reading.refusal import excerpt

type Key = tuple[FieldPath, ...]

# A key that the first records refute needs no scan of the others.
FIRST_RECORDS = 10_000
# How many of the first fields are tried in twos and in threes, if none is unique alone.
COMBINED = {2: 16, 3: 8}
KEYS_IN_A_SCAN = 8


def single_values(node: Node, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Node]]:
    """The fields that are no list or object, and lie in no list."""
    for key, child in node.children.items():
        if child.kinds == {"object"}:
            yield from single_values(child, (*path, key))
        elif child.kinds - {"object", "list"} or not child.kinds:
            yield (*path, key), child


def find_key(names: Sequence[str], record: Node) -> Key:
    """As a column of a file is matched with a field: `unit_price` also finds `Unit Price`."""
    paths = {".".join(path): path for path, _ in reversed(list(single_values(record)))}
    found = name_columns(names, as_spelled(paths))
    if missing := [name for name in found if name not in paths]:
        known = list(map(excerpt, reversed(paths)))
        raise Refusal(
            f"The key {excerpt(missing[0])} is no field with a single value. Those are"
            f" {', '.join(known[:40])}{', ...' * (len(known) > 40)}"
        )
    return tuple(dict.fromkeys(paths[name] for name in found))


def check_key(batch: Batch, key: Key, record: Node) -> None:
    """As a build does: each record has a key, and those that share one are equal."""
    names = [f"v{number}" for number in range(len(key))]
    values, joined = ", ".join(names), ",".join(map(".".join, key))
    is_missing = " or ".join(f"{name} is null" for name in names)
    doubtful = f"from ({batch.values(key)}) group by all having count(*) > 1 or {is_missing}"
    if not batch.run(f"select {values} {doubtful} limit 1"):
        return
    paths = [*key, *_compared(record)]
    for texts in batch.run(f"""
        select {values}
        from (select {values}, hash(*columns(*)) as whole from ({batch.values(paths)}))
        group by all having min(whole) != max(whole) or {is_missing}
        order by all nulls first limit 1
    """):
        places = batch.places(dict(zip(key, texts, strict=True)))
        if None in texts:
            raise Refusal(f"{places[0]} has no {excerpt('.'.join(key[texts.index(None)]))}")
        shown = ", ".join(excerpt(str(text)) for text in texts)
        raise Refusal(
            f"{excerpt(joined)} is not unique: different records have the key ({shown}), as in"
            f" {' and '.join(places)}"
        )


def possible_keys(batch: Batch, record: Node) -> list[Key]:
    """The unique fields, or else the smallest unique groups of the first few."""
    fields = [
        path
        for path, node in single_values(record)
        # A measurement is unique only by chance.
        if not any(v.look == "fraction" and "." in v.text for v in node.values)
        if node.count == record.count
    ]
    found = unique_among(batch, [(path,) for path in fields], record)
    for size, count in COMBINED.items():
        found = found or unique_among(batch, list(combinations(fields[:count], size)), record)
    return found


def unique_among(batch: Batch, keys: Sequence[Key], record: Node) -> list[Key]:
    if not keys:
        return []
    paths = list(dict.fromkeys([*(path for key in keys for path in key), *_compared(record)]))

    def unique(some: Sequence[Key], limit: str = "") -> list[Key]:
        columns = [[f"v{paths.index(path)}" for path in key] for key in some]
        hashes = ", ".join(
            f"if({' or '.join(f'{one} is null' for one in key)}, null, hash({', '.join(key)}))"
            for key in columns
        )
        refuted = batch.run(f"""
            select distinct number from (
                select unnest(range({len(some)})) as number, unnest([{hashes}]) as key, whole
                from (select *, hash(*columns(*)) as whole from ({batch.values(paths)}) {limit})
            )
            group by number, key having key is null or min(whole) != max(whole)
        """)
        return [key for number, key in enumerate(some) if (number,) not in refuted]

    likely = unique(keys, f"limit {FIRST_RECORDS}")
    return [key for some in batched(likely, KEYS_IN_A_SCAN, strict=False) for key in unique(some)]


def _compared(node: Node, path: FieldPath = ()) -> Iterator[FieldPath]:
    """Every field, so that the order of a record's keys and its white space make no difference."""
    for key, child in node.children.items():
        if child.kinds == {"object"} and child.children:
            yield from _compared(child, (*path, key))
        else:
            yield (*path, key)
