"""The local files behind a sync's SOURCE: a file, a folder, a pattern, a URL or a pipe."""

import glob
import re
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tideline.files import list_files
from tideline.reading import Options, Refusal
from tideline.reading.names import ending_of, is_data
from tideline.reading.packing import PACKED_ENDING, explained
from tideline.reading.parts import CHUNK_BYTES, Part, Scratch, data_among
from tideline.storage import downloaded, is_url, shown_url

STANDARD_INPUT = "-"


def is_file(argument: str) -> bool:
    """Any other argument names a table."""
    has_ending = ending_of(argument) or PACKED_ENDING.search(argument)
    return argument == STANDARD_INPUT or bool(has_ending or re.search(r"[/\\*]|\.xls$", argument))


def shown_name(given: str) -> str:
    return (
        "standard input"
        if given == STANDARD_INPUT
        else shown_url(given)
        if is_url(given)
        else given
    )


def local_files(
    given: str, options: Options, scratch: Scratch, stack: ExitStack
) -> list[tuple[Path, str]]:
    """Each with the name to show. Copies last as long as `scratch` and `stack`."""
    name, choose = shown_name(given), partial(data_among, holder=shown_name(given), options=options)
    if is_url(given):
        return stack.enter_context(downloaded(given, choose))
    path = Path(given).expanduser().absolute()
    with explained(name):
        if given == STANDARD_INPUT or path.is_fifo() or path.is_char_device():
            pipe = (
                sys.stdin.buffer
                if given == STANDARD_INPUT
                else stack.enter_context(path.open("rb"))
            )
            chunks = iter(partial(pipe.read, CHUNK_BYTES), b"")
            return [(scratch.copy(Part(name, path, ""), chunks).path, name)]
        if path.is_dir():
            names = [one["file_name"] for one in list_files(path)]
            return [(path / one, f"{name.rstrip('/')}/{one}") for one in choose(names)]
        if path.exists() or not glob.has_magic(given):
            return [(path, name)]
        found = glob.glob(str(Path(given).expanduser()), recursive=True)  # noqa: PTH207
    files = [one for one in sorted(found) if Path(one).is_file() and is_data(Path(one).name)]
    if not files:
        raise Refusal(f"{name} matches no data file")
    return [(Path(one).absolute(), one) for one in files]
