"""What differs on Spark for a dump's bookkeeping: its tables are files, with no transactions."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from typing import Any

from tideline.dumps.days import File, refusal
from tideline.dumps.declaration import Dump
from tideline.dumps.graph import Node
from tideline.dumps.lines import Lines, OpenDay
from tideline.dumps.warehouse import Relation, Warehouse
from tideline.errors import TidelineError
from tideline.reading import Dialect

FORMATS = ("json", "ndjson", "jsonl", "table")


class SparkWarehouse(Warehouse):
    quote = "`"
    # On a cluster, shuffling every line to find its twin costs more than parsing it.
    skips_seen_lines = False
    unknown_types = ("json", "any")
    is_local = False

    def drop_partitions(self, relation: Relation, column: str, values: Collection[Any]) -> None:
        if values:
            partitions = ", ".join(f"partition ({column} = {self.text(one)})" for one in values)
            self.run(f"alter table {relation} drop if exists {partitions}")

    def overwrite_partitions(
        self, relation: Relation, column: str, values: Collection[Any], rows: str
    ) -> None:
        self.run(f"insert overwrite table {relation} by name select * from {rows}")

    def replace_rows(self, relation: Relation, outdated: str, rows: str) -> None:
        columns = ", ".join(map(self.name, self.column_types(relation)))
        self.replace(
            relation,
            f"select * from {relation} as stored where not ({outdated})"
            f" union all select {columns} from ({rows}\n) as new_rows",
        )

    def scratch(self, beside: Node, name: str, sql: str, is_numbered: bool = False) -> str:
        if is_numbered:
            sql = f"select *, monotonically_increasing_id() as rowid from ({sql}\n) as numbered"
        relation = self.relation(beside, name)
        self.context["write_draft"](relation, sql)
        return str(self.context["draft_of"](relation))

    def open_day(
        self, files: Sequence[File], dump: Dump, remembered: Dialect
    ) -> AbstractContextManager[OpenDay]:
        if options := dump.options.to_declaration():
            raise TidelineError(
                f"In the declaration of {dump.name}, {', '.join(options)} cannot be given on Spark,"
                " where a dump is JSON lines in UTF-8."
            )
        parts = {}
        for number, file in enumerate(files, start=1):
            is_plain = file.file_name.removeprefix(file.source_file).lower() in ("", ".gz")
            if file.file_format not in FORMATS or not is_plain:
                raise refusal(
                    f"{file.shown} is not JSON lines, plain or gzipped, which is all that a dump"
                    " may be on Spark"
                )
            parts[number] = Lines(file.shown, number, self.context["spark_lines"]([asdict(file)]))
        return nullcontext(OpenDay(parts))

    def text(self, value: object) -> str:
        return super().text(str(value).replace("\\", "\\\\"))
