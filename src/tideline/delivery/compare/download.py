"""Bringing a database's rows into DuckDB."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import batched
from typing import Any

from duckdb import DuckDBPyConnection

from tideline.delivery.databases.base import Pack, Packs
from tideline.delivery.databases.base.reader import NULL, RARE, USUAL
from tideline.delivery.schema import Column, Kind

PACK_ROWS = 50_000
# The rows of a pack, each as one text. `is_usual` says which separators it has.
TEXTS = "(select unnest(string_split(unnest, $2)) as text, $3 as is_usual from unnest($1))"
SEPARATOR = f"if(is_usual, '{USUAL.field}', '{RARE.field}')"
NO_TEXTS = "(select '' as text, true as is_usual limit 0)"


def field_names(columns: Sequence[Column]) -> dict[Column, str]:
    """The names under which `fields_of` offers each column's text."""
    return {column: f"f{number}" for number, column in enumerate(columns)}


def fields_of(texts: str, columns: Sequence[Column], places: Iterable[int] | None = None) -> str:
    """A relation of rows as `load_texts` stores them, split into their columns."""
    numbered = zip(places or range(1, len(columns) + 1), field_names(columns).values(), strict=True)
    fields = ", ".join(f"nullif(fields[{n}], '{NULL}') as {name}" for n, name in numbered)
    split = f"(select string_split(text, {SEPARATOR}) as fields from {texts})"
    return f"(select {fields} from {split})"


def field_of(place: int) -> str:
    """One field, from 0, of a row as `load_texts` stores it."""
    # The first is found without splitting the row. A slice that ends at -1 is the whole text.
    first = f"text[:instr(text, {SEPARATOR}) - 1]"
    return f"nullif({f'split_part(text, {SEPARATOR}, {place + 1})' if place else first}, '{NULL}')"


def load(
    duck: DuckDBPyConnection,
    into: str,
    columns: Sequence[Column],
    selected: str,
    packs: Packs,
    check: Callable[[], None] = lambda: None,
    overlap: bool = True,
) -> int:
    """Fill a temporary table with expressions over the packs' fields, and count its rows.

    Packs that use `duck` themselves cannot `overlap` with their storing.
    """
    empty = f"select {selected} from {fields_of(NO_TEXTS, columns)} limit 0"
    duck.execute(f"create or replace temp table {into} as {empty}")

    def store(pack: Pack) -> int:
        rows = fields_of(TEXTS, columns, pack.places)
        return _insert(duck, f"insert into {into} select {selected} from {rows}", pack)

    return _store_while_reading(store, packs, check) if overlap else sum(map(store, packs))


def load_texts(
    duck: DuckDBPyConnection, into: str, packs: Packs, check: Callable[[], None], is_temporary: bool
) -> int:
    """As `load`, with each row left as one text, which takes a quarter of the time."""
    duck.execute(f"create or replace {'temp ' * is_temporary}table {into} as from {NO_TEXTS}")
    insert = f"insert into {into} from {TEXTS}"
    return _store_while_reading(lambda pack: _insert(duck, insert, pack), packs, check)


def load_rows(
    duck: DuckDBPyConnection, into: str, selected: str, rows: Sequence[Sequence[Any]]
) -> None:
    """As `load`, for rows that Python holds. There must be at least one."""
    columns = [Column(str(number), Kind.TEXT, "text") for number in range(len(rows[0]))]
    packs = (Pack.of_rows(some) for some in batched(rows, PACK_ROWS, strict=False))
    load(duck, into, columns, selected, packs)


def _insert(duck: DuckDBPyConnection, insert: str, pack: Pack) -> int:
    given = [list(pack.pieces()), pack.separators.row, pack.separators == USUAL]
    return int(duck.execute(insert, given).fetchall()[0][0])


def _store_while_reading(
    store: Callable[[Pack], int], packs: Packs, check: Callable[[], None]
) -> int:
    with closing(packs), ThreadPoolExecutor(1) as background:
        count, storing = 0, background.submit(int)
        for pack in packs:
            count += storing.result()
            check()
            storing = background.submit(store, pack)
        return count + storing.result()
