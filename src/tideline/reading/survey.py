"""What a delimited file proves, in all its length, about its line ends, quotes and backslashes."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import islice

from tideline.reading.header import Header
from tideline.reading.options import Options
from tideline.reading.parts import CHUNK_BYTES, LINE_BYTES, Part
from tideline.reading.rows import Malformed, Syntax, is_blank

# Lines of spaces come from editing by hand, so they are sought only at the two ends of a file.
EDITED_CHUNKS = 4
END_BYTES = 1 << 16
LINE_OF_SPACES = re.compile(rb"\n[ \t]+(\r|\n|\Z)")


@dataclass
class Survey:
    """What a quick pass over all of a file's bytes finds."""

    line_ends: set[str]
    has_line_of_spaces: bool = False
    # One that may be past the limit.
    has_long_line: bool = False
    has_quote: bool = False
    # Other than that of \N.
    has_backslash: bool = False
    has_null_row: bool = False
    # The file's last bytes.
    end: bytes = b""


def survey_of(part: Part, syntax: Syntax, width: int) -> Survey:
    survey, quote = Survey(set()), syntax.quote.encode()
    null_row = syntax.separator.join([r"\N"] * width).encode()
    is_inside, chunk = False, b""
    with part.binary() as file:
        for count, chunk in enumerate(iter(partial(file.read, CHUNK_BYTES), b"")):
            chunk += (rest := file.readline(LINE_BYTES - CHUNK_BYTES))
            survey.has_long_line |= len(rest) == LINE_BYTES - CHUNK_BYTES
            survey.end = (survey.end + chunk[-END_BYTES:])[-END_BYTES:]
            if count < EDITED_CHUNKS:
                survey.has_line_of_spaces |= bool(LINE_OF_SPACES.search(b"\n" + chunk))
            if b"\\" in chunk:
                survey.has_backslash |= chunk.count(b"\\") > chunk.count(rb"\N")
                survey.has_null_row |= null_row in chunk
            has_quote = bool(quote) and quote in chunk
            survey.has_quote |= has_quote
            ends = _line_ends(chunk)
            # Excel ends a row with CRLF, and a line inside a cell with LF. In a file with tabs,
            # whether quotes count is not settled yet.
            if "\r\n" in ends | survey.line_ends and syntax.separator != "\t":
                if ends - {"\r\n"} and quote:
                    ends = _line_ends(b'"'.join(chunk.split(quote)[is_inside::2]))
                is_inside ^= has_quote and chunk.count(quote) % 2 == 1
            survey.line_ends |= ends
    survey.has_line_of_spaces |= bool(LINE_OF_SPACES.search(chunk))
    return survey


def tabs_are_quoted(part: Part, options: Options, syntax: Syntax, header: Header) -> bool:
    """Hive and PostgreSQL never quote, so their quotes are text. Excel and pandas do."""
    width, first = len(header.titles), header.skipped + 1
    is_proved, is_always, count = part.encoding == "utf-16", True, 0
    # The first lines that make as much sense with quotes as without.
    across_rows = with_comma = 0
    try:
        for line, cells in syntax.rows(islice(part.lines(), header.skipped, None), first):
            quoted = [cell for cell in cells if cell.startswith('"')]
            if line == first and not options.header:
                if quoted:
                    return True
            elif not is_blank(cells):
                count, is_always = count + 1, is_always and bool(quoted)
            if any(re.search("[\t\r\n]", cell) for cell in quoted):
                lines = re.split("\r\n?|\n", "\t".join(cells))
                if any(one.count("\t") != width - 1 for one in lines):
                    return True
                if len(cells) != width:
                    return False
                across_rows = across_rows or line
            elif not syntax.escape and any('"' in cell for cell in cells if cell[:1] != '"'):
                return False
            is_proved |= any('""' in cell[1:-1] or cell == '""' for cell in quoted)
            if not with_comma and any("," in cell for cell in quoted):
                with_comma = line
    except Malformed:
        return False
    is_proved |= is_always and count > 1
    if line := across_rows or (0 if is_proved else with_comma):
        part.refuse(
            f"line {line} has a quote that may be text, or may enclose a cell."
            f" Say which: {options.named('quote', 'none', '"')}"
        )
    return is_proved


def check_backslashes(part: Part, options: Options, syntax: Syntax, survey: Survey) -> None:
    """Refuse a file in which every backslash could be an escape, and some would matter."""
    separator, quote = syntax.separator, syntax.quote
    escapes = re.compile(rf"(?s)\\[\\tnrbfv0Z\t\r\n{re.escape(separator + quote)}]")
    nulls = re.compile(rf"(^|(?<={re.escape(separator)}))\\N(?={re.escape(separator)}|\r?$)")
    doubt, has_null = 0, False
    for number, line in enumerate(part.lines(), 1):
        if "\\" not in line:
            continue
        rest, count = nulls.subn("", line)
        has_null |= bool(count)
        if "\\" in escapes.sub("", rest):
            return
        doubt = doubt or ("\\" in rest and number)
    is_like_a_copy = has_null or (separator == "\t" and not (quote and survey.has_quote))
    if doubt and is_like_a_copy:
        part.refuse(
            f"line {doubt} has a backslash that may be text, or an escape as COPY TO and"
            f" INTO OUTFILE write. Say which: {options.named('escape', 'none', '\\')}"
        )


def _line_ends(chunk: bytes) -> set[str]:
    if b"\r" not in chunk:
        return {"\n"} if b"\n" in chunk else set()
    both = chunk.count(b"\r\n")
    counts = {"\r\n": both, "\r": chunk.count(b"\r") - both, "\n": chunk.count(b"\n") - both}
    return {end for end, count in counts.items() if count}
