"""Reading a large table over two connections, since one leaves a core idle at each end in turn."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

from tideline.delivery.databases.base import Packs
from tideline.delivery.inspect.layout import Layout
from tideline.delivery.schema import Column, Kind

# Below this many values in the source, a second connection costs more than it saves.
LEAST_VALUES = 1_000_000


def column_to_halve_by(layout: Layout) -> Column | None:
    """The first column of the key by which the table is read, if any value of it can be a bound."""
    if layout.where or not layout.has_row_key or layout.index != layout.table.row_keys[0]:
        return None
    [column] = layout.table.named(layout.table.row_keys[0].columns[:1])
    is_plain = column.kind in (Kind.INTEGER, Kind.TEXT) and not column.members
    return column if is_plain and not column.server_format else None


def side_by_side(*readers: Packs) -> Packs:
    """The packs of all, as they come. Each reader fetches its next while the last is used."""
    with ExitStack() as stack:
        for reader in readers:
            stack.enter_context(closing(reader))
        threads = stack.enter_context(ThreadPoolExecutor(len(readers)))
        fetching = {threads.submit(next, reader, None): reader for reader in readers}
        while fetching:
            for done in wait(fetching, return_when=FIRST_COMPLETED).done:
                reader = fetching.pop(done)
                if pack := done.result():
                    fetching[threads.submit(next, reader, None)] = reader
                    yield pack
