"""JSON records: one on each line, one after another, in an array, or in a list inside an object."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

from tideline.reading.json_text import DECODER, Broken, Path, Walker
from tideline.reading.names import Spellings, known_count
from tideline.reading.options import Options
from tideline.reading.parts import CHUNK_BYTES, LINE_BYTES, Part, Scratch
from tideline.reading.refusal import excerpt
from tideline.reading.table import Table

# The longest line that is scanned as text. `inspect_files` holds a dump's lines to it.
TEXT_LINE_BYTES = 4_000_000


class JsonFile(Table):
    has_points = True

    def __init__(self, part: Part, options: Options, known: Spellings, scratch: Scratch) -> None:
        """Finds the records. Its scan gives each as one text, and `JsonColumns` makes a table."""
        self.part = self.scanned = part
        self.options = options
        # DuckDB's names, but for `lines`.
        self.layout = "array"
        self.is_wrapped = False
        # Whether each line is taken to hold one record, which lets every core scan the file.
        self.is_by_line = False
        if _start(part) == "[" and not options.records:
            self._check_end()
        elif wrapped := self._find_list(known):
            self.scanned = scratch.copy(part, self._unwrapped(wrapped))
            self.layout, self.is_wrapped = "newline_delimited", True
        self.names, self.scan = [], self.records()

    def records(self, patterns: str | None = None, also: str = "") -> str:
        """A query for each record's text, as `record`. By line, that is null if it has not one."""
        arguments = f"{self.arguments(patterns)}, ignore_errors = {self.is_by_line}"
        return f"select json as record{also} from read_json_objects({arguments})"

    def arguments(self, patterns: str | None = None) -> str:
        of_lines = "newline_delimited" if self.is_by_line else "unstructured"
        return f"""
            {patterns or self.scanned.pattern},
            format = '{of_lines if self.layout == "lines" else self.layout}',
            compression = '{self.scanned.compression}',
            hive_partitioning = false,
            maximum_object_size = {LINE_BYTES}
        """

    def lines(self) -> str:
        """As `line`, and unparsed where each record has a line to itself."""
        if self.layout != "lines":
            return f"select record::string as line from ({self.records()})"
        # One column of text, with a separator that no line of JSON can hold.
        return f"""select line from read_csv(
            {self.part.pattern},
            compression = '{self.part.compression}',
            hive_partitioning = false,
            columns = {{ 'line': 'text' }},
            delim = chr(1) || chr(2) || chr(3) || chr(4), quote = '', escape = '',
            header = false, auto_detect = false, strict_mode = false,
            max_line_size = {TEXT_LINE_BYTES}, buffer_size = {4 * TEXT_LINE_BYTES}
        )"""

    def place(self, number: int) -> str:
        if self.layout != "lines":
            return f"record {number}"
        with self.part.text() as file:
            walker = Walker(file)
            for _ in range(number - 1):
                walker.value()
            walker.peek()
            return f"line {walker.line}"

    def explain(self) -> None:
        self.part.check_text(self.options)
        with self.part.text() as file:
            walker = Walker(file)
            try:
                if self.layout == "array":
                    deque(walker.members(), maxlen=0)
                    if walker.peek():
                        raise Broken(f"line {walker.line} has more text after the array")
                while not self.is_wrapped and walker.peek():
                    walker.value()
            except Broken as error:
                self.part.refuse(str(error))

    def _check_end(self) -> None:
        """DuckDB takes an array that is cut off after a comma for a whole one."""
        with self.part.binary() as file:
            if not self.part.is_gzip:
                file.seek(max(0, self.part.path.stat().st_size - CHUNK_BYTES))
            end = b"".join(deque(iter(partial(file.read, CHUNK_BYTES), b""), maxlen=2))
        if not end.rstrip().endswith(b"]"):
            self.explain()

    def _find_list(self, known: Spellings) -> Path | None:
        """Sets the layout. If the file is one object that wraps its records, gives their path."""
        self.layout = "unstructured"
        if self.options.records:
            return tuple(self.options.records.split("."))
        head = self.part.start(TEXT_LINE_BYTES).decode("utf-8-sig", "replace").lstrip()
        line = head.partition("\n")[0].partition("\r")[0]
        try:
            first, end = DECODER.raw_decode(head)
        except ValueError, RecursionError:
            # Broken, or too long to tell. In a file of lines, the scan will name the broken one.
            goes_on = line.startswith("{") and not line.rstrip().endswith("}")
            if not head or (line != head and not goes_on):
                self.layout = "lines"
                return None
        else:
            if end == len(line.rstrip()):
                self.layout = "lines"
            if head[end:].strip() or _is_record(first, known):
                return None
        return None if self.options.format == "jsonl" else self._walk_to_list(known)

    def _walk_to_list(self, known: Spellings) -> Path | None:
        # For each list of objects, the fields of its first.
        lists: dict[Path, list[str]] = {}
        outer: list[str] = []
        with self.part.text() as file:
            walker = Walker(file)
            try:
                for path, is_list in walker.fields():
                    outer.append(".".join(path))
                    if is_list:
                        members = walker.members()
                        member, text = next(members, (None, ""))
                        if isinstance(member, dict) or not text:
                            lists[path] = list(member or ())
                        deque(members, maxlen=0)
            except Broken as error:
                self.part.check_text(self.options)
                self.part.refuse(str(error))
            return None if walker.peek() else self._choose_list(lists, outer, known)

    def _choose_list(
        self, lists: dict[Path, list[str]], outer: list[str], known: Spellings
    ) -> Path | None:
        around = known_count(outer, known)
        inside = {
            path: known_count(fields, known)
            for path, fields in lists.items()
            if not known_count([path[0]], known) or known_count(fields, known) > around
        }
        if around:  # It may be a single record, with lists of its own.
            best = max(inside.values(), default=0)
            likely = [path for path, count in inside.items() if count == best > around]
            if not likely and best == around == 1:
                likely = [(), *inside]
        elif any(inside.values()):
            likely = [path for path, count in inside.items() if count]
        elif self.part.ending in ("jsonl", "ndjson") and outer[1:]:
            return None
        else:
            likely = [path for path in inside if lists[path]]
            likely = likely or (list(inside) if known or not outer[1:] else [])
        if likely[1:]:
            names = [excerpt(".".join(path)) for path in likely if path][:5]
            self.part.refuse(
                f"is one object, whose records could be in more than one place. Say where:"
                f" {self.options.named('records', *names)}. If the object is itself the only"
                f" record, give {self.options.named('format', 'jsonl')}"
            )
        return likely[0] if likely else None

    def _unwrapped(self, wanted: Path) -> Iterator[bytes]:
        """Several objects may follow each other, as the pages of an API's answer do."""
        with self.part.text() as file:
            walker = Walker(file)
            try:
                while walker.peek():
                    line, is_found = walker.line, False
                    for path, is_list in walker.fields() if walker.peek() == "{" else ():
                        if is_list and ".".join(path) == ".".join(wanted):
                            is_found = True
                            for _, text in walker.members():
                                one_line = text.replace("\n", " ").replace("\r", " ")
                                yield one_line.encode(errors="surrogateescape") + b"\n"
                    if not is_found:
                        asked = self.options.named("records", ".".join(wanted))
                        raise Broken(f"line {line} starts no object with the list of {asked}")
            except Broken as error:
                self.part.refuse(str(error))


def is_json(part: Part, options: Options) -> bool:
    if format := options.format or (part.ending if part.ending != "txt" else ""):
        return "json" in format
    return bool(options.records) or (_start(part) in ("[", "{") and not options.delimiter)


def _is_record(value: Any, known: Spellings) -> bool:
    """Whether a value plainly wraps no records. This spares most files a walk through them."""
    if not isinstance(value, dict):
        return True
    has_list = any(
        isinstance(one, list) and one and isinstance(one[0], dict) for one in value.values()
    )
    return known_count(list(value), known) > 1 and not has_list


def _start(part: Part) -> str:
    with part.text() as file:
        return Walker(file).peek()
