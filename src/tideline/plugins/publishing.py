"""The dbt side of publishing: answers the `publish` macro, which passes its call as `config`."""

from collections.abc import Mapping
from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt_common.exceptions import DbtRuntimeError

from tideline.folders import state_folder
from tideline.publishing.marts import Column, Mart, Part
from tideline.publishing.store import Store


class Plugin(BasePlugin):
    def store(self, target_config: TargetConfig) -> None:
        call = target_config.config
        marts = [_mart(name, call) for name in call["marts"]]
        folder = state_folder() / "published"
        try:
            call["answer"] = Store(folder).publish(
                call["domain"],
                marts,
                lambda part, path: call["write"](part.source, part.row_filter, str(path)),
            )
        except (OSError, duckdb.Error, DbtRuntimeError) as error:
            raise DbtRuntimeError(
                f"{call['domain']} could not be published to {folder}: {error}."
                " Analysts still see the last published copy. Mend the cause, then run dbt build."
            ) from None


def _mart(name: str, call: Mapping[str, Any]) -> Mart:
    mart = call["marts"][name]
    described = {key: one["description"].strip() for key, one in mart["described_columns"].items()}
    return Mart(
        name=name,
        description=mart["description"].strip(),
        columns=tuple(
            Column(column["name"], column["type"], described.get(column["name"], ""))
            for column in mart["columns"]
        ),
        parts=tuple(
            _part(part, mart)
            for part in call["parts"]
            if part["mart"] == name and not mart["is_derived"]
        ),
        derivation=mart["view_sql"] if mart["is_derived"] else None,
    )


def _part(part: Mapping[str, Any], mart: Mapping[str, Any]) -> Part:
    """Where the mart itself is the source, new columns or new SQL make a new version."""
    own_version = repr((part["version"], mart["columns"], mart["view_sql"]))
    return Part(
        part["relation"],
        part["row_filter"],
        part["version"] if part["source"] else own_version,
        part["source"] or mart["relation"],
        part["joined_on"],
    )
