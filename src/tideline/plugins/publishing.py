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
        marts = [_mart(found, call["nodes"][found["name"]]) for found in call["marts"]]
        folder = state_folder() / "published"
        try:
            call["answer"] = Store(folder).publish(
                call["domain"],
                marts,
                lambda part, path: call["write"](
                    call["nodes"][part.relation]["relation"], part.row_filter, str(path)
                ),
            )
        except (OSError, duckdb.Error) as error:
            raise DbtRuntimeError(
                f"{call['domain']} could not be published to {folder}: {error}."
                " Analysts still see the last published copy. Mend the cause, then run dbt build."
            ) from None


def _mart(found: Mapping[str, Any], node: Mapping[str, Any]) -> Mart:
    described = {name: column["description"].strip() for name, column in node["columns"].items()}
    return Mart(
        name=found["name"],
        description=node["description"].strip(),
        columns=tuple(
            Column(column["name"], column["type"], described.get(column["name"], ""))
            for column in found["columns"]
        ),
        parts=tuple(Part(**part) for part in found["parts"] or ()),
        derivation=found["view_sql"] if node["reads_only_marts"] else None,
    )
