"""Asking the database how it will give back the values of types that parse their text."""

from dataclasses import replace

from tideline.delivery.compare.collation import add_index_values
from tideline.delivery.compare.pair import TablePair
from tideline.delivery.databases.base import OutOfTouch
from tideline.delivery.request import DoesNotFit
from tideline.delivery.schema import ANYTHING, Column, KeyPart, Kind, ServerFormat
from tideline.delivery.values import quoted
from tideline.errors import TidelineError

SENT = Column("sent", Kind.TEXT, "text")


def with_server_formats(pair: TablePair) -> TablePair:
    """The source's values as the table will spell them, so that equal ones compare as equal."""
    spelled = {
        column: _spelled(pair, column, column.server_format)
        for column in pair.layout.columns
        if column.server_format and column.server_format.plain != ANYTHING
    }
    expressions = {**pair.layout.expressions, **spelled}
    return replace(pair, layout=replace(pair.layout, expressions=expressions))


def _spelled(pair: TablePair, column: Column, spelling: ServerFormat) -> str:
    layout, answers = pair.layout, pair.temp(f"spelled_{pair.names[column]}")
    value = layout.expressions[column]
    is_plain = f"regexp_full_match(sent, {quoted(spelling.plain)})" if spelling.plain else "false"
    if not pair.narrowing:
        layout.source.wait_for_rows()
    if not pair.create(
        "sent",
        f"select distinct sent from (select {value} as sent from {pair.relation})"
        f" where sent is not null and not {is_plain}",
    ):
        return value
    place = f"{layout.table.name}.{column.name} ({column.declared})"
    try:
        add_index_values(
            pair, "known", "from sent", [KeyPart(("sent",), spelling.sql)], {SENT: "sent"}
        )
    except OutOfTouch:
        raise
    except TidelineError as error:
        raise DoesNotFit(f"{place} cannot hold a value. {error} Nothing was written.") from None
    for (lost,) in pair.rows("from sent anti join known using (sent) limit 1"):
        raise DoesNotFit(
            f"{place} cannot hold this value unchanged: '{lost[:80]}'. Nothing was written. Spell"
            " it as the server prints it."
        )
    pair.create(
        answers,
        "select sent as tideline_sent, decode(unhex(index_value[1])) as tideline_kept from known",
    )
    return f"coalesce((select tideline_kept from {answers} where tideline_sent = {value}), {value})"
