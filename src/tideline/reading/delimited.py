"""CSV, TSV and their kin. How a file is written is settled first; then DuckDB scans it strictly."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import batched, islice, pairwise, takewhile
from typing import NoReturn

from tideline.reading.footer import may_have_footer, without_footer
from tideline.reading.header import Header, find_header
from tideline.reading.names import Spellings
from tideline.reading.options import Options
from tideline.reading.parts import CHUNK_BYTES, LINE_BYTES, Part, Scratch
from tideline.reading.rows import Malformed, Syntax, is_blank
from tideline.reading.survey import check_backslashes, survey_of, tabs_are_quoted
from tideline.reading.table import Table
from tideline.reading.values import quoted

HEAD_LINES = 50


@dataclass(frozen=True)
class Layout:
    """The arguments of a scan. Files that have the same can share one."""

    separator: str
    quote: str
    nulls: tuple[str, ...]
    width: int
    line_end: str
    skipped: int
    has_header: bool
    compression: str
    # What to take off each cell: "" for nothing, "first" for one space, "all" for all around it.
    padding: str

    def scan(self, patterns: str, also: str = "") -> str:
        """`also` is more for the select list, such as `, file_index`."""
        cells = ", ".join(f"{self.unpadded(f'c{n}')} as c{n}" for n in range(self.width))
        return f"""select {cells}{also} from read_csv(
            {patterns},
            columns = { ({f"c{n}": "text" for n in range(self.width)}) },
            auto_detect = false,
            hive_partitioning = false,
            compression = '{self.compression}',
            header = {self.has_header},
            skip = {self.skipped},
            delim = {quoted(self.separator)},
            quote = {quoted(self.quote)},
            escape = {quoted(self.quote)},
            new_line = {self.line_end!r},
            nullstr = [{", ".join(map(quoted, self.nulls))}],
            allow_quoted_nulls = false,
            max_line_size = {LINE_BYTES},
            buffer_size = {2 * LINE_BYTES}
        )"""

    def unpadded(self, cell: str) -> str:
        if not self.padding:
            return cell
        bare = f"trim({cell})" if self.padding == "all" else f"regexp_replace({cell}, '^ ', '')"
        is_null = f"{bare} in ({', '.join(map(quoted, self.nulls))})"
        return f"case when {bare} = {cell} then {cell} when not {is_null} then {bare} end"


class Delimited(Table):
    def __init__(self, part: Part, options: Options, known: Spellings) -> None:
        """Reads the head and settles the syntax. `prepare` makes it ready to scan."""
        self.part, self.options = part, options
        self._head = list(takewhile(_is_short, islice(self.part.lines(), HEAD_LINES)))
        self.header: Header = find_header(part, self._head or [""], options, known)
        self.names = self.header.titles
        if any(re.search("[\udc80-\udcff]", title) for title in self.names):
            part.check_text(options)
        separator = self.header.separator
        self.has_points = separator == ","
        quote = '"' if options.quote is None else options.quote
        escape = "" if options.escape == quote else options.escape or ""
        self.syntax = Syntax(separator, quote, escape)
        self._survey = survey_of(part, self.syntax, len(self.names))
        self._may_have_footer = len(self.names) > 1 and may_have_footer(
            self._survey.end, self.syntax
        )
        if self._survey.has_long_line:
            self.explain()
        if separator == "\t" and options.quote is None and self._survey.has_quote:
            is_quoted = tabs_are_quoted(part, options, self.syntax, self.header)
            self.syntax = replace(self.syntax, quote='"' * is_quoted)
        if self._survey.has_backslash and options.escape is None:
            check_backslashes(part, options, self.syntax, self._survey)
        self._written = [] if options.header else next(self._rows(with_header=True))[1]

    @property
    def head_lines(self) -> list[str]:
        """The titles and the header, as they are written."""
        count = self.header.skipped + bool(self._written)
        return [line.rstrip("\r\n") for line in self._head[:count]]

    @property
    def padding(self) -> str:
        """Spaces around the names tell that those around the values are padding too."""
        written = self._written
        pairs = list(pairwise(written))
        if not pairs or not all(a.endswith(" ") or b.startswith(" ") for a, b in pairs):
            return ""
        return "first" if all(re.fullmatch(r"(?s) ?(\S(.*\S)?)?", c) for c in written) else "all"

    def prepare(self, scratch: Scratch) -> None:
        syntax, survey, null = self.syntax, self._survey, self.options.null
        nulls = (null,) if null is not None else (r"\N",) if syntax.escape else ("", r"\N")
        self.scanned = self.part
        self.layout = Layout(
            separator=syntax.separator,
            quote=syntax.quote,
            nulls=nulls,
            width=len(self.names),
            line_end=min(survey.line_ends, default="\n"),
            skipped=self.header.skipped,
            has_header=bool(self._written),
            compression=self.part.compression,
            padding=self.padding,
        )
        titles = "".join(self._head[: self.header.skipped])
        is_untidy = len(survey.line_ends) > 1 or survey.has_line_of_spaces or self._may_have_footer
        if is_untidy or syntax.escape or (syntax.quote and syntax.quote in titles):
            self.scanned = scratch.copy(self.part, self._tidied(nulls))
            self.layout = replace(
                self.layout,
                quote=syntax.quote or '"' * bool(syntax.escape),
                line_end="\n",
                skipped=0,
                has_header=False,
                compression="uncompressed",
            )
        self.scan = self.layout.scan(self.scanned.pattern)
        self.is_row = self.is_row_by(range(len(self.names)))
        self.open_row = self._open_row()

    def _open_row(self) -> str | None:
        """A line end or a closing quote shows that the last cell is whole."""
        line = re.split(b"[\r\n]", self._survey.end)[-1].decode(errors="replace")
        if not line or "\0" in line:
            return None
        try:
            [(_, cells)] = self.syntax.rows([line])
        except Malformed:
            return None
        if len(cells) != len(self.names) or self.syntax.is_quoted(cells[-1]):
            return None
        texts = ("null" if c in self.layout.nulls else quoted(self.syntax.text(c)) for c in cells)
        row = (f"{self.layout.unpadded(f'{text}::text')} as c{n}" for n, text in enumerate(texts))
        return f"select {', '.join(row)}"

    def first_rows(self, count: int) -> list[list[str]]:
        """Their cells, as they are written."""
        return [cells for _, cells in islice(self._scanned_rows(), count)]

    def place(self, number: int) -> str:
        return f"line {next(islice(self._scanned_rows(), number - 1, None))[0]}"

    def explain(self) -> None:
        self.part.check_text(self.options)
        for _ in self._scanned_rows():
            pass

    def _rows(self, with_header: bool = False) -> Iterator[tuple[int, list[str]]]:
        skipped = self.header.skipped
        rows = self.syntax.rows(islice(self.part.lines(), skipped, None), skipped + 1)
        try:
            yield from islice(rows, int(not (with_header or self.options.header)), None)
        except Malformed as error:
            self._refuse(str(error), error.is_about_quotes)

    def _scanned_rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that DuckDB gives. It passes over empty lines, unless there is one column."""
        width = len(self.names)
        rows = without_footer(self._rows(), self.syntax) if self._may_have_footer else self._rows()
        for line, cells in rows:
            if len(cells) != width and is_blank(cells):
                continue
            if len(cells) < width or any(cells[width:]):
                counted = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
                names = (
                    f"{width} names were given" if self.options.header else f"{width} in its header"
                )
                has_quote = self.syntax.separator == "\t" and any('"' in cell for cell in cells)
                cause = f"line {line} has {counted}, and {names}"
                if len(cells) < width and not next(rows, None):
                    cause += ". It is the last line, so the file may be cut off"
                self._refuse(cause, has_quote)
            yield line, cells[:width]

    def _refuse(self, cause: str, is_about_quotes: bool) -> NoReturn:
        named, said = self.options.named, [cause]
        if is_about_quotes and self.syntax.quote:
            said.append(f"If its quotes are plain text, give {named('quote', 'none')}")
        elif is_about_quotes:
            said.append(f"If its cells are quoted, give {named('quote', '"')}")
        if len(self.names) == 1:
            said.append(f"If it has several columns, give {named('delimiter', ';')}")
        if self._survey.has_backslash and self.options.escape is None:
            said.append(f"If a backslash escapes what follows it, give {named('escape', '\\')}")
        self.part.refuse(". ".join(said))

    def _tidied(self, nulls: Sequence[str]) -> Iterator[bytes]:
        """The rows alone, with one kind of line end, and with quotes in place of escapes."""
        syntax = self.syntax
        quote = syntax.quote or '"'

        def unescaped(cell: str) -> str:
            if cell in nulls or not (syntax.escape in cell or quote in cell):
                return cell
            return quote + syntax.text(cell).replace(quote, quote * 2) + quote

        for rows in batched(self._scanned_rows(), 1000, strict=False):
            lines = (map(unescaped, cells) if syntax.escape else cells for _, cells in rows)
            text = "".join(syntax.separator.join(cells) + "\n" for cells in lines)
            yield text.encode(errors="surrogateescape")

    def is_row_by(self, numbers: Sequence[int]) -> str:
        """`is_row`, by these columns alone. A scan is quicker for each that it need not give."""
        cells = [f"c{number}" for number in numbers]
        filled = [f"trim({cell}) != ''" for cell in cells]
        # Where only some cells are quoted, `"",""` was written on purpose.
        quotes_all = bool(self._written) and all(map(self.syntax.is_quoted, self._written))
        if not quotes_all and (self.options.null is None or self.syntax.escape):
            filled += [f"{cell} = ''" for cell in cells]
        null = self.options.null
        if null or (null is None and self._survey.has_null_row):
            filled.append(f"coalesce({', '.join(cells)}) is null")
        # Files that were joined end to end repeat their header, perhaps after a byte-order mark.
        first, *others = self._written or self.names
        forms = [{self.syntax.text(cell), cell.strip()} for cell in (first, *others)]
        forms[0] |= {"\ufeff" + first, "\ufeff" + self.syntax.text(first)}
        differs = [
            f"coalesce({cell}, '') not in ({', '.join(map(quoted, sorted(known)))})"
            for cell, known in zip(cells, (forms[number] for number in numbers), strict=True)
        ]
        is_data = " or ".join(differs) if others or self.options.header else "true"
        return f"({' or '.join(filled)}) and ({is_data})"


def _is_short(line: str) -> bool:
    return len(line) < CHUNK_BYTES
