"""What is published: each mart's Parquet files, and the view that reads them."""

import glob
import hashlib
from dataclasses import dataclass
from pathlib import Path

from tideline.delivery.values import identifier, quoted


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str


@dataclass(frozen=True)
class Part:
    """Some rows of a warehouse relation. `version` changes whenever they do.

    `source` is the relation in SQL. A part with `joined_on` is no rows of its mart but a `list`,
    which picks them from the other parts by that condition.
    """

    relation: str
    row_filter: str
    version: str
    source: str = ""
    joined_on: str | None = None

    @property
    def file_name(self) -> str:
        digest = hashlib.sha256(repr((self.relation, self.row_filter, self.version)).encode())
        return f"{self.relation}-{digest.hexdigest()[:20]}.parquet"


@dataclass(frozen=True)
class Mart:
    """`derivation` is the `create view` of a mart that reads only other marts."""

    name: str
    description: str
    columns: tuple[Column, ...]
    parts: tuple[Part, ...]
    derivation: str | None

    def statements(self, folder: Path) -> list[str]:
        """Creates the mart, with its descriptions, over the files in this folder."""
        view = identifier(self.name)
        return [
            f"create view {view} as {self._query(folder)}",
            f"comment on view {view} is {quoted(self.description)}",
            *(
                f"comment on column {view}.{identifier(one.name)} is {quoted(one.description)}"
                for one in self.columns
            ),
        ]

    def _query(self, folder: Path) -> str:
        lists = [part for part in self.parts if part.joined_on]
        rows = [part for part in self.parts if not part.joined_on]
        if rows:
            # Parquet lacks some of DuckDB's types, so each column is cast back.
            names = [(identifier(column.name), column.type) for column in self.columns]
            columns = ", ".join(f"{name}::{type_} as {name}" for name, type_ in names)
            joins = [f"join {_files(folder, [one])} as list on {one.joined_on}" for one in lists]
            return " ".join([f"select {columns} from {_files(folder, rows)}", *joins])
        if self.derivation:
            return self.derivation.split(" AS ", 1)[1]
        nulls = (f"null::{column.type} as {identifier(column.name)}" for column in self.columns)
        return f"select {', '.join(nulls)} where false"


def _files(folder: Path, parts: list[Part]) -> str:
    paths = sorted(parquet_pattern(folder / part.file_name) for part in parts)
    return f"read_parquet([{', '.join(paths)}], hive_partitioning = false)"


def parquet_pattern(path: Path) -> str:
    """How DuckDB names a Parquet file, or the folder of them that Spark writes in its place."""
    return quoted(glob.escape(str(path)) + ("/*.parquet" if path.is_dir() else ""))
