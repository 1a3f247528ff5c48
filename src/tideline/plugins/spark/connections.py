"""dbt-spark's connections, with the settings that the models rely on and readable errors."""

import re
from dataclasses import dataclass
from typing import Any

from dbt.adapters.spark.connections import SparkConnectionManager, SparkCredentials
from dbt_common.exceptions import DbtDatabaseError

from tideline.folders import state_folder
from tideline.plugins import gate

TYPE = "tideline_spark"
SQL_SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.sources.partitionOverwriteMode": "dynamic",
    # Some metastores cannot filter partitions by a date. Spark then does so itself.
    "spark.sql.hive.metastorePartitionPruningFallbackOnException": "true",
    # Or parsing is repeated inside the not-null filters that Spark infers.
    "spark.sql.constraintPropagation.enabled": "false",
    # Or ${…} in a file's name or a var would be replaced.
    "spark.sql.variable.substitute": "false",
    # Or a file that cannot be read would be staged as empty.
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
}


@dataclass
class Credentials(SparkCredentials):
    master: str = "local[*]"
    warehouse: str = ""
    schema_prefix: str = ""
    memory_limit: str = "2GB"
    poll_interval: float = 0.05  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        # PyHive refuses these, even empty, unless the kind of authentication uses them.
        self.password = self.password or None
        self.kerberos_service_name = self.kerberos_service_name or None
        settings = self.server_side_parameters | SQL_SETTINGS
        if self.method == "session":
            self.server_side_parameters = self._session_settings() | settings
        else:
            # Spark's Thrift server ignores a setting that lacks this prefix.
            self.server_side_parameters = {
                "set:hiveconf:" + name.removeprefix("set:hiveconf:"): value
                for name, value in settings.items()
            }

    @property
    def type(self) -> str:
        return TYPE

    def _connection_keys(self) -> tuple[str, ...]:
        return "method", "host", "port", "master", "schema", "schema_prefix"

    def _session_settings(self) -> dict[str, str]:
        folder = state_folder() / "spark"
        settings = {
            "spark.master": self.master,
            "spark.sql.warehouse.dir": self.warehouse or f"file:{folder}/warehouse",
            # Used only when no hive-site.xml names a metastore.
            "spark.hadoop.javax.jdo.option.ConnectionURL": (
                f"jdbc:derby:{folder}/metastore;create=true"
            ),
            "spark.log.level": "FATAL",
            "spark.ui.showConsoleProgress": "false",
        }
        if self.master.startswith("local"):
            settings |= {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
        return settings


class Connections(SparkConnectionManager):
    TYPE = TYPE

    def execute(self, *arguments: Any, **options: Any) -> Any:
        gate.watch()
        try:
            return super().execute(*arguments, **options)
        except Exception as error:
            # A message about bad input would drown in Java's stack trace.
            raised = re.search(
                r"\[USER_RAISED_EXCEPTION] ((?!org\.).*?) SQLSTATE", str(error), re.S
            )
            if raised:
                raise DbtDatabaseError(raised[1]) from None
            raise

    def commit(self) -> None:
        """Spark has no transactions, but `deliver` asks whether the model is complete."""
        self.get_thread_connection().transaction_open = False
