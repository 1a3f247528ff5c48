"""Comparing two tables of MariaDB or MySQL as the texts of their rows, a range of keys at a time.

Rows that both servers print alike are only counted. Just the others are parsed and planned.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import filterfalse

from tideline.delivery.compare.download import TableCopy, storer
from tideline.delivery.compare.pair import Narrowing, TablePair
from tideline.delivery.databases.base import Packs
from tideline.delivery.databases.mysql import MySql
from tideline.delivery.databases.mysql.reader import pack_of_texts
from tideline.delivery.schema import Column, Table


def can_sift(pair: TablePair, original: Table) -> bool:
    """Whether the target is large, equal texts are equal rows, and the tables share their key."""
    layout, target = pair.layout, pair.database
    return (
        isinstance(target, MySql)
        and layout.can_be_narrowed
        and target.reader.range_key(layout.table) == layout.index
        and any(layout.index and key.parts == layout.index.parts for key in original.row_keys)
        and _ordering(layout.key) == _ordering(_their(original, layout.key))
        and _printing(layout.columns) == _printing(_their(original, layout.columns))
        and target.reader.has_several_ranges(layout.table, layout.columns)
    )


def sifted(pair: TablePair, source: MySql, copy: TableCopy) -> TablePair:
    """Fill the copy with the rows that the target lacks, and keep those that the source lacks."""
    assert isinstance(pair.database, MySql)
    target, table, held = pair.database.reader, pair.layout.table, pair.temp("unmatched")
    columns, theirs = pair.layout.columns, _their(copy.table, pair.layout.columns)
    store_held = storer(pair.duck, held, columns, pair.aliased(pair.target_values(columns)))
    equal_count = 0

    def unmatched(background: ThreadPoolExecutor) -> Packs:
        nonlocal equal_count

        def both(keys: str) -> tuple[str, list[bytes] | None, list[bytes] | None]:
            wanted = background.submit(source.reader.row_texts, copy.table, theirs, keys)
            return keys, target.row_texts(table, columns, keys), wanted.result()

        for keys, held_texts, wanted_texts in target.in_ranges(table, columns, both):
            pair.check()
            if held_texts is None or wanted_texts is None:
                held_packs = target.read(table, columns, within=keys)
                yield from source.reader.read(copy.table, theirs, within=keys)
            else:
                lacking = set(wanted_texts)
                held_packs = pack_of_texts([*filterfalse(lacking.__contains__, held_texts)])
                lacking.difference_update(held_texts)
                equal_count += len(wanted_texts) - len(lacking)
                yield from pack_of_texts(lacking)
            for pack in held_packs:
                store_held(pack)

    with ThreadPoolExecutor(1) as background:
        copy.load(unmatched(background), theirs)
    return replace(pair, narrowing=Narrowing(copy.into, held, equal_count))


def _their(table: Table, columns: Iterable[Column]) -> tuple[Column, ...]:
    return table.named(column.name for column in columns)


def _ordering(columns: Iterable[Column]) -> list[object]:
    return [(column.kind, column.collation, column.members) for column in columns]


def _printing(columns: Iterable[Column]) -> list[object]:
    return [(column.kind, column.scale, column.is_binary_json) for column in columns]
