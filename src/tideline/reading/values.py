"""The value of a text under a dialect, as DuckDB expressions.

`plain_…` give a value's plain spelling, or else the text as it came, for the caller to refuse.
Each begins with one cheap test, which passes a cell that is plain already.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tideline.reading.dialect import Dialect

TRUE, FALSE = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0")
PADDING = " \t\xa0"

PLAIN_NUMBER = r"-?(?:0|[1-9]\d*)(?:\.\d+)?"
EXPONENT = r"(?:[eE][-+]?\d+)?"
# What Excel leaves of a long id. Its last digits are lost, so it is no whole number.
ROUNDED_ID = r"\d[.,]\d{1,5}E\+(?:09|[1-9]\d)"
# Besides the mark that is not the decimal one: spaces of any width, and Swiss apostrophes.
GROUP_MARKS = r"\pZ'’"  # noqa: RUF001
MINUS = "\N{MINUS SIGN}"

DAY = r"\d{4}-\d\d-\d\d"
CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d"
OFFSET = r"[-+]\d\d(?::?\d\d){0,2}"
# A day, a clock, AM or PM, and a zone.
TIME_PARTS = (
    r"^(.+?)(?:(?:T|,? +)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?) *([AaPp][Mm]\b)?"
    rf" *({OFFSET}|[A-Za-z][\w/+-]*)?)?$"
)
# A date whose day and month could be either way round.
SLASHED = r"(\d\d?)[/-](\d\d?)[/-](\d{4})"
DAY_FORMATS = {
    r"\d{4}[-/.]\d\d?[-/.]\d\d?": ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"],
    r"\d\d?\.\d\d?\.\d{4}": ["%d.%m.%Y"],
    r"\d{14}|\d{8}|\d{4}-\d\d": ["%Y%m%d%H%M%S", "%Y%m%d", "%Y-%m"],
    r".*[a-zA-Z]{3}.*\d{4}": ["%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"],
}
TIME_MACRO_NAMES = ("as_timestamp", "as_midnight")


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {quoted(pattern)})"


def trimmed(text: str) -> str:
    """Outside a text column, padding means nothing and an empty text is NULL."""
    return f"nullif(trim({text}, '{PADDING}'), '')"


def with_sign_first(text: str) -> str:
    """Trimmed. Accountants write -5 as `(5)`, SAP as `5-`, and typesetters with a longer sign."""
    digits = rf"([\d.,{GROUP_MARKS}]*\d)"
    negative = quoted(rf"^(?:\({digits}\)|{digits}-|{MINUS}{digits})$")
    return rf"regexp_replace({trimmed(text)}, {negative}, '-\1\2\3')"


def number_pattern(mark: str) -> str:
    """Every way to write a number with this decimal mark. Indian groups have two digits."""
    group = f"[{',' if mark == '.' else '.'}{GROUP_MARKS}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
    return rf"[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+){EXPONENT}"


def plain_number(text: str, dialect: Dialect, keeps_exponent: bool = True) -> str:
    """With a point, no groups and no leading zeros. Every digit is kept."""
    mark = dialect.decimal or "."
    is_plain = matches(text, PLAIN_NUMBER.replace(r"\.", f"[{mark}]"))
    quick = text if mark == "." else f"replace({text}, ',', '.')"
    careful = _any_number(text, mark, keeps_exponent)
    return f"case when {is_plain} then {quick} when {text} is not null then {careful} end"


def plain_whole(text: str, dialect: Dialect) -> str:
    """`007`, `7.0` and `0.7e1` are `7`."""
    number = _any_number(text, dialect.decimal or ".", keeps_exponent=False)
    careful = rf"regexp_replace({number}, '^(?:-(0)|(-?\d+))(?:\.0+)?$', '\1\2')"
    is_rounded = matches(text, ROUNDED_ID)
    return f"""case
        when try_cast({text} as bigint)::varchar = {text} then {text}
        when {is_rounded} then {text}
        when {text} is not null then {careful}
    end"""


def plain_boolean(text: str, true: str = "true", false: str = "false") -> str:
    return f"""case
        when {text} = 'true' then '{true}'
        when {text} = 'false' then '{false}'
        when lower({trimmed(text)}) in {TRUE} then '{true}'
        when lower({trimmed(text)}) in {FALSE} then '{false}'
        else {trimmed(text)}
    end"""


def plain_time(text: str, dialect: Dialect, is_date: bool = False) -> str:
    """A date, or a time in UTC. A date that has a time of day keeps it, and so is refused."""
    spelled = f"({timestamp('moment', dialect, is_date)})::varchar"
    spelled = f"replace({spelled}, ' 00:00:00', '')" if is_date else spelled
    is_too_fine = r"regexp_matches(moment, '[.,]\d{6}\d*[1-9]')"
    careful = let("moment", trimmed(text), f"coalesce(if({is_too_fine}, null, {spelled}), moment)")
    if reorders_iso(dialect) or (dialect.timezone and not is_date):
        return careful
    is_plain = matches(text, DAY if is_date else rf"{DAY} {CLOCK}(?:\.\d{{1,6}})?")
    return f"case when {is_plain} then {text} when {text} is not null then {careful} end"


def timestamp(text: str, dialect: Dialect, is_date: bool = False) -> str:
    """The time in UTC, or NULL if the text is none. No `timezone` moves a date."""
    zone = None if is_date else dialect.timezone
    cases = []
    if not reorders_iso(dialect):
        iso = rf"{DAY}[T ]{CLOCK}(?:\.\d+)?"
        naive = f"try_cast({text} as timestamp)"
        zoned = _in_utc(f"try_cast({text} as timestamptz)")
        cases += [
            f"when {matches(text, f'{iso}|{DAY}')} then {_from_local(naive, zone)}",
            f"when {matches(text, f'{iso}(?:Z| UTC)')} then {naive}",
            f"when {matches(text, iso + OFFSET)} then {zoned}",
        ]
    if format := dialect.date_format:
        whole = f"try_strptime(trim({text}), {quoted(format)})"
        in_utc = _in_utc(whole) if "%z" in format else _from_local(whole, zone)
        cases.append(f"when year({whole}) >= 1000 then {in_utc}")
    names = "['day', 'clock', 'half', 'zone']"
    parts = f"regexp_extract({trimmed(text)}, {quoted(TIME_PARTS)}, {names})"
    local = let("wall", f"{_day('t.day', dialect)} + {_clock('t.clock', 't.half')}", _zoned(zone))
    return f"case {' '.join(cases)} when {text} is not null then {let('t', parts, local)} end"


def time_macros(dialect: Dialect) -> str:
    """Statements that let a model's SQL read times as `sync` does."""
    return "".join(
        f"create or replace temp macro {name}(cell) as {timestamp('cell', dialect, is_date)};"
        for name, is_date in zip(TIME_MACRO_NAMES, (False, True), strict=True)
    )


def let(name: str, value: str, body: str) -> str:
    """Works `value` out once, however often `body` mentions it."""
    return f"list_transform([{value}], lambda {name}: {body})[1]"


def _any_number(text: str, mark: str, keeps_exponent: bool) -> str:
    plain = rf"replace(regexp_replace(number, '[^-\deE{mark}]', '', 'g'), ',', '.')"
    for pattern, replacement in (
        ("^(-?)", r"\10"),
        (r"^(-?)0+(\d)", r"\1\2"),
        (r"\.($|[eE])", r"\1"),
    ):
        plain = f"regexp_replace({plain}, '{pattern}', '{replacement}')"
    if not keeps_exponent:
        plain = let("plain", plain, _without_exponent("plain"))
    is_number = matches("number", number_pattern(mark))
    return let("number", with_sign_first(text), f"if({is_number}, {plain}, number)")


def _without_exponent(number: str) -> str:
    """A plain number with its point moved, so that `1.5e3` is `1500`."""
    pattern = r"^(-?)(\d+)\.?(\d*)[eE]([-+]?\d{1,3})$"
    parts = f"regexp_extract({number}, '{pattern}', ['sign', 'whole', 'fraction', 'power'])"
    digits, point = "(p.whole || p.fraction)", "(strlen(p.whole) + p.power::int)"
    moved = f"""case
        when {point} <= 0 then '0.' || repeat('0', -{point}) || {digits}
        when {point} >= strlen({digits}) then rpad({digits}, {point}::int, '0')
        else {digits}[:{point}] || '.' || {digits}[{point} + 1:]
    end"""
    spelled = let("p", parts, rf"p.sign || regexp_replace({moved}, '^0+(\d)', '\1')")
    return f"if({matches(number, pattern)}, {spelled}, {number})"


def reorders_iso(dialect: Dialect) -> bool:
    return (dialect.date_format or "").startswith("%Y-%d")


def _day(text: str, dialect: Dialect) -> str:
    slashed = f"replace({text}, '-', '/')"
    format = dialect.date_format
    cases = [
        f"when {matches(text, pattern)} then try_strptime({text}, {formats})"
        for pattern, formats in DAY_FORMATS.items()
    ]
    if format and "%z" not in format:
        for spelled in (slashed, text):
            parsed = f"try_strptime({spelled}, {quoted(format)})"
            cases.insert(0, f"when year({parsed}) >= 1000 then {parsed}")
    # 01/01/2026 is the same day either way round.
    one, other = (f"try_strptime({slashed}, '{order}')" for order in ("%d/%m/%Y", "%m/%d/%Y"))
    cases.append(f"when {matches(text, SLASHED)} and {one} = {other} then {one}")
    return f"(case {' '.join(cases)} end)"


def _clock(clock: str, half: str) -> str:
    time = f"(try_cast(replace({clock}, ',', '.') as time))"
    since_midnight = f"to_microseconds(epoch_us({time}))"
    return f"""(case
        when {clock} = '' then interval 0 hour
        when {half} = '' then {since_midnight}
        when hour({time}) between 1 and 12 then {since_midnight}
            + to_hours(if(lower({half}) = 'pm', 12, 0) - if(hour({time}) = 12, 12, 0))
    end)"""


def _zoned(zone: str | None) -> str:
    """The time `wall` in the zone `t.zone`. An abbreviation such as BST has several meanings, so it
    counts only if it is one of `timezone`'s own."""
    named = "try(timezone(t.zone, wall))"
    cases = [
        f"when t.zone = '' then {_from_local('wall', zone)}",
        "when upper(t.zone) in ('Z', 'UTC', 'GMT') then wall",
        f"when contains(t.zone, '/') then {_in_utc(named)}",
        f"when {matches('t.zone', OFFSET)}"
        f" then {_in_utc('try_cast(wall::varchar || t.zone as timestamptz)')}",
    ]
    if zone:
        late = _from_local("wall", zone)
        early = f"{late} - interval 1 hour"
        is_twice = f"timezone({quoted(zone)}, timezone('UTC', {early})) = wall"
        seasons = [
            datetime(datetime.now().year, month, 1, tzinfo=ZoneInfo(zone)) for month in (1, 7)
        ]
        winter, summer = sorted(seasons, key=lambda moment: moment.utcoffset() or timedelta())
        cases += [
            f"when t.zone = '{winter.tzname()}' then {late}",
            f"when t.zone = '{summer.tzname()}' then if({is_twice}, {early}, {late})",
        ]
    return f"case {' '.join(cases)} end"


def _from_local(time: str, zone: str | None) -> str:
    """As in PostgreSQL, the hour that comes twice in autumn is taken for the second."""
    return _in_utc(f"timezone({quoted(zone)}, {time})") if zone else time


def _in_utc(time: str) -> str:
    return f"make_timestamp(epoch_us({time}))"
