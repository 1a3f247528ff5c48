"""The type for a field: one that holds every value so far unchanged, with room for tomorrow's."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation

from tideline.add.survey import Node, Value
from tideline.dumps.declaration import FieldType
from tideline.reading import Options
from tideline.reading.evidence import EITHER
from tideline.reading.options import DATE_ORDERS
from tideline.reading.values import ROUNDED_ID

# For a field of JSON that has had no value yet, or values of several kinds.
ANYTHING = "any"
DIGITS, PLACES = 38, 9
# In a cell, the digits under such a name are no quantity: tomorrow's may start with a zero.
CODE = re.compile(
    r"\b(zip|zipcode|postcode|postal|plz|phone|telephone|tel|mobile|fax|code|barcode|sku|ean|upc"
    r"|gtin|isbn|iban|ssn|fips|version)( (number|no|nr))?$"
)
# Under such a name, whole numbers are whole by chance.
AMOUNT = re.compile(
    r"\b(price|amount|cost|balance|revenue|salary|fee|tax|discount|rate|ratio|percent|weight|total"
    r"|score|lat|latitude|lon|lng|longitude)( (usd|eur|gbp|net|gross|kg))?$"
)
# A key that is a number, a date, a long id or an address.
LIKE_DATA = re.compile(r"[\W\d_T]+|[-{}\da-fA-F]{16,}|\S+@\S+\.\S+|\w+://.*")


@dataclass(frozen=True)
class Choice:
    type: FieldType
    # Why, if a user might expect another. It follows the field's name and its type.
    reason: str = ""


@dataclass(frozen=True)
class Typer:
    """Chooses types under one dialect."""

    options: Options
    # Whether `1.000` is one until a cell proves otherwise, as in a file with commas between cells.
    has_points: bool

    def with_proved_dialect(self, record: Node) -> Typer:
        """Only a field whose every value fits a mark, or an order of day and month, proves it."""
        marks, orders = set(), set()
        for name, node in _leaves("", record):
            fitting = [
                mark
                for mark in ("." if self.has_points else ".,")
                if Typer(replace(self.options, decimal=mark), False)._number(name, node).type
                != "text"
            ]
            marks |= {mark for mark in fitting if any(_proves(v, mark) for v in node.values)}
            formats = _formats(node)
            orders |= formats if len(formats) == 1 and "" not in formats else set()
        return replace(
            self,
            options=replace(
                self.options,
                decimal=self.options.decimal or (marks.pop() if len(marks) == 1 else None),
                date_format=self.options.date_format
                or (orders.pop() if len(orders) == 1 else None),
            ),
        )

    def choose(self, name: str, node: Node) -> Choice:
        """For an object, the type is an empty dict: each of its fields has a choice of its own."""
        kinds = node.kinds
        if decimals := [one for one in node.parquet_types if re.fullmatch(r"DECIMAL\S+\)", one)]:
            places = max(int(one[:-1].split(",")[1]) for one in decimals)
            if len(decimals) == len(node.parquet_types) and kinds <= {"number"}:
                return Choice(f"decimal({DIGITS},{places})")
        if not kinds:
            return Choice("text" if node.is_column else ANYTHING, "it has had no value yet")
        if kinds == {"object"}:
            return _object(node)
        if kinds == {"list"}:
            return self._list(name, node)
        if kinds <= {"object", "list"}:
            return Choice("json", "it is a list in some records and an object in others")

        reason = ""
        if all(value.kind == "boolean" or value.look == "boolean" for value in node.values):
            return Choice("boolean")
        for choice in (self._time(node), self._number(name, node)):
            if choice.type != "text":
                return choice
            reason = reason or choice.reason
        if kinds <= {"cell", "text"} or node.is_cell:
            return Choice("text", reason or self._null_advice(name, node))
        return Choice(ANYTHING, reason or "its values are of several kinds")

    def _list(self, name: str, node: Node) -> Choice:
        members = node.members
        if node.is_too_large:
            return Choice("json", "it is nested too deeply")
        if not members or not members.values:
            return Choice("json", "it has had no member yet")
        choice = self.choose(name, members)
        member = choice.type
        if members.kinds == {"object"}:
            return Choice([{}]) if member == {} else choice
        if members.kinds == {"number"}:
            return Choice("json", "a list of numbers keeps its order")
        if members.kinds != {"text"}:
            return Choice("json", "its members are neither all texts nor all records")
        if member == "text" and node.has_repeated_members:
            return Choice("json", "it repeats members, so it keeps them and their order")
        return Choice([member])

    def _time(self, node: Node) -> Choice:
        formats, format = _formats(node), self.options.date_format or ""
        if not formats & {"", format}:
            advice = self.options.named("date_format", *DATE_ORDERS.values())
            return Choice("text", f"its dates need {advice}" * bool(formats))
        has_clock = any(":" in value.text for value in node.values) or re.search("%[HI]", format)
        return Choice("timestamp" if has_clock else "date")

    def _number(self, name: str, node: Node) -> Choice:
        mark, words = self.options.decimal, _words(name)
        cells = [value for value in node.values if value.kind == "cell"]
        if not node.values or not all(value.numbers for value in node.values):
            return Choice("text")
        if any(re.match(rf"\s*(\+|-?0\d|\d+[eE]\d+$|{ROUNDED_ID}$)", v.text) for v in cells):
            return Choice("text")
        if cells and CODE.search(words):
            return Choice("text", "its name says that its digits are a code")

        texts = []
        for value in node.values:
            numbers = dict(value.numbers)
            is_usual = value.kind != "cell" or (self.has_points and "," not in value.text)
            own = "." if value.kind != "cell" else mark or ("." if is_usual else None)
            if own is None and len(numbers) == 2 and numbers["."] == numbers[","]:
                own = "."
            if own not in numbers:
                advice = self.options.named("decimal", ".", ",")
                return Choice("text", f"its numbers need {advice}" * (own is None))
            texts.append(numbers[own])
        choice = _fitting_number(texts, bool(cells), bool(AMOUNT.search(words)), node)
        if choice.type == "integer" and any("," in value.text for value in cells):
            return Choice("integer", "its commas may group digits. If they part a list, use text")
        return choice

    def _null_advice(self, name: str, node: Node) -> str:
        nulls = {value for value in node.values if value.look == "like null"}
        others = replace(node, values=node.values - nulls)
        if not nulls or not others.values or self.choose(name, others).type == "text":
            return ""
        null = nulls.pop().text.strip()
        return (
            f"it has {null}. If that stands for no value, give {self.options.named('null', null)}"
        )


def _fitting_number(texts: list[str], has_cells: bool, is_amount: bool, node: Node) -> Choice:
    """`texts` are numbers in their plain spelling."""
    try:
        numbers = list(map(Decimal, texts))
    except InvalidOperation:
        numbers = [Decimal("NaN")]
    if not all(map(math.isfinite, numbers)):
        return Choice("text", "it has numbers that are not finite")
    places = {max(0, -int(number.as_tuple().exponent)) for number in numbers}
    whole_digits = max(number.adjusted() + 1 for number in numbers)
    too_long = Choice("text", "no type of number holds all its digits")

    if all(re.fullmatch(r"-?\d+", text) for text in texts):
        if not all(-(2**63) <= number < 2**63 for number in numbers):
            is_id = has_cells or whole_digits > DIGITS
            return too_long if is_id else Choice(f"decimal({DIGITS},0)")
        if not is_amount or node.parquet_types or whole_digits > 15:
            return Choice("integer")
    fits_a_float = node.parquet_types and node.parquet_types <= {"FLOAT", "DOUBLE"}
    fits_a_float = fits_a_float or all(
        len(number.as_tuple().digits) <= (17 if abs(number) < 10**9 else 15) for number in numbers
    )
    # As programs print floats, no fraction but .0 ends in a zero.
    is_padded = has_cells and any(re.search(r"\.\d+0$", text) for text in texts)
    is_fixed = has_cells and len(places - {0}) == 1 and 2 <= max(places) <= 4
    if is_padded and len(places - {0}) > 1 and not is_amount and 1 in places:
        return Choice("text", "as in versions, 1.10 may differ from 1.1")
    if fits_a_float and not (is_fixed or (is_padded and is_amount and max(places) <= 4)):
        return Choice("number")
    for scale in (max(PLACES, max(places) + 4), max(places)):
        if whole_digits + scale <= DIGITS:
            return Choice(f"decimal({DIGITS},{scale})")
    return too_long


def _object(node: Node) -> Choice:
    keys = node.children
    if node.is_too_large:
        return Choice("json", "it has too many fields, or is nested too deeply")
    if not keys:
        return Choice("json", "it has had no field yet")
    is_sparse = len(keys) > 50 and sum(c.count for c in keys.values()) < node.count * len(keys) / 20
    if is_sparse or 2 * sum(bool(LIKE_DATA.fullmatch(key)) for key in keys) > len(keys):
        return Choice("json", "its keys look like data, and not like the names of fields")
    if len({key.lower() for key in keys}) < len(keys):
        return Choice("json", "two of its keys differ only in letter case")
    if any(not key.isprintable() or key[-1:] in ("", "\\") for key in keys):
        return Choice("json", "one of its keys cannot name a column")
    return Choice({})


def _leaves(name: str, node: Node) -> Iterator[tuple[str, Node]]:
    yield name, node
    for key, child in node.children.items():
        yield from _leaves(key, child)
    if node.members:
        yield from _leaves(name, node.members)


def _formats(node: Node) -> set[str]:
    """Those under which every value is a time."""
    fitting = [set(v.formats) for v in node.values if v.look not in ("date", "time")]
    return set.intersection(*fitting) if fitting else {""} if node.values else set()


def _proves(value: Value, mark: str) -> bool:
    fits_only_it = [one for one, _ in value.numbers] == [mark]
    return value.kind == "cell" and fits_only_it and not re.fullmatch(EITHER, value.text.strip())


def _words(name: str) -> str:
    """`unitPrice` and `Unit_Price (1)` are `unit price`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))
