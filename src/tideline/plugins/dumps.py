"""The SQL functions through which the dump engine reaches `tideline.dumps`."""

import json
import os
from typing import Any

import duckdb

from tideline.delimited import Layout, line_of_row
from tideline.delivery.settings import Settings
from tideline.dumps import heads
from tideline.dumps.verdicts import Judge, Reading

LAYOUT = (
    "struct(separator text, quote text, is_spaced boolean, line_end text, head text[],"
    " titles text[], header text[], problem text)"
)


def add_functions(conn: duckdb.DuckDBPyConnection) -> None:
    functions: dict[str, tuple[Any, list[str], str]] = {
        "json_layout": (heads.json_layout, ["text"], "text"),
        "find_dump_layout": (_table_layout, ["text", "text"], LAYOUT),
        "name_columns": (_name_columns, ["text[]", "text"], "text[]"),
        "line_of_row": (line_of_row, ["text", "text", "text", "bigint", "bigint"], "bigint"),
        "judge_readings": (_judge, ["text"], "struct(reading_id bigint, problem text)[]"),
    }
    for name, (function, parameters, result) in functions.items():
        conn.create_function(name, function, [*parameters], result, side_effects=True)


def _table_layout(path: str, spellings: str) -> Layout:
    return heads.table_layout(path, json.loads(spellings))


def _name_columns(titles: list[str], spellings: str) -> list[str]:
    return heads.name_columns(titles, json.loads(spellings))


def _judge(text: str) -> list[dict[str, Any]]:
    question = json.loads(text)
    allowed = Settings.from_environment(os.environ).allow_removal
    judge = Judge(
        question["max_shrink"],
        question["max_loss"],
        confirmed_days=allowed,
        confirms_newest=any(name in allowed for name in question["names"]),
    )
    problems = judge.problems(map(Reading.from_row, question["readings"]))
    return [{"reading_id": id, "problem": problem} for id, problem in problems.items()]
