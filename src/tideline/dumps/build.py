"""What the `dump` materialization does, in order.

Each step leaves the tables in a state that the next build can go on from, since Spark has no
transactions. The models see a new day only once `accepted_days` lists it.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date

from tideline.delivery.settings import Settings
from tideline.dumps import older_formats, retention
from tideline.dumps.days import Day, File, data_files, plan_days
from tideline.dumps.graph import Graph, Node, role
from tideline.dumps.loading import Loader
from tideline.dumps.readings import Reading, newest
from tideline.dumps.reshaping import drop_unneeded_columns, follow_declaration
from tideline.dumps.retention import HistoryModel
from tideline.dumps.tables import NAMES, Layout, Tables
from tideline.dumps.verdicts import Judge
from tideline.dumps.warehouse import Warehouse
from tideline.errors import TidelineError


@dataclass(frozen=True)
class Build:
    tables: Tables
    graph: Graph
    today: date
    # Days to read although they have not changed, as YYYYMMDD, or `all`.
    read_again: Collection[str]

    @property
    def folder(self) -> str:
        return self.graph.folder_of(self.tables.node)

    def prepare(self) -> None:
        """Bring the private tables to today's format and declaration, and make the model's view."""
        tables = self.tables
        self._refuse_taken_names()
        layout = tables.layout
        tables.create_missing()
        follow_declaration(tables)
        older_formats.adopt(tables, layout, self.graph)
        if tables.layout != layout or not tables.warehouse.find(tables["accepted_days"]):
            tables.save_accepted_days(tables.stored_ids())
        tables.warehouse.replace_view(tables["new_lines"], tables.empty("new_lines"))
        tables.warehouse.replace_view(
            tables.model, tables.macros.records_of_days(tables.model, "is_newest")
        )

    def prepare_empty(self) -> None:
        """`--empty` changes nothing that is stored. Only the view may get new columns."""
        tables = self.tables
        found = tables.warehouse.find(tables.model)
        is_current = tables.layout and tables.layout.types == Layout.of(tables.dump, {}).types
        if not found or (found.is_view and not is_current):
            tables.warehouse.replace_view(
                tables.model, tables.macros.records_of_days(tables.model, "is_newest")
            )

    def run(self, query: str) -> int:
        """Read, judge and prune. Gives the number of new or changed days."""
        tables, dump = self.tables, self.tables.dump
        judge = self._judge()
        days = self._plan(judge)
        loader = Loader(tables, query, self.folder, judge, trusts_seen_lines=not self.read_again)

        stored = tables.stored_ids()
        unread = [day for day in days.values() if self._must_be_read(day, stored)]
        for day in unread:
            loader.read(day)
        stored = tables.stored_ids() if unread else stored
        tables.save_readings(judge.judged(retention.still_needed(tables.readings, stored)))

        models = [
            self._history(node)
            for node in self.graph.in_role(tables.node, *retention.HISTORY_ROLES)
        ]
        accepted = retention.accepted_days(dump, tables.readings)
        at_hand = {
            one.snapshot_date
            for one in accepted
            if one.reading.is_wanted and days[one.snapshot_date].can_be_read
        }
        if again := retention.days_to_read_again(accepted, models, stored, at_hand):
            for snapshot_date in again:
                loader.read(days[snapshot_date])
            stored = tables.stored_ids()

        readings = retention.still_needed(tables.readings, stored)
        kept = retention.readings_to_store(dump, readings, models, stored)
        tables.save_readings(retention.still_needed(readings, kept))
        tables.save_accepted_days(kept)
        tables.prune(stored - kept)
        drop_unneeded_columns(tables, kept)
        return len(unread)

    def _plan(self, judge: Judge) -> Mapping[date, Day]:
        tables = self.tables
        files = files_of(tables.warehouse, self.graph.files_of(tables.node))
        files, _ = data_files(files, tables.dump)
        days, readings = plan_days(files, tables.readings, self.today)
        if confirmed := self._confirmed_without_files(judge, readings):
            readings = [
                replace(one, is_accepted=True, problem=None) if one.reading_id in confirmed else one
                for one in readings
            ]
            days, readings = plan_days(files, readings, self.today)
        tables.save_readings(readings)
        return days

    def _confirmed_without_files(self, judge: Judge, readings: Sequence[Reading]) -> set[int]:
        """Deleting a held-back day's files sets it aside, unless this very build confirms it."""
        was_newest = newest(one for one in self.tables.readings if one.is_wanted)
        confirmed = {
            one.reading_id
            for one in readings
            if one.problem and not (one.is_wanted or one.is_withdrawn or one.is_misdated)
            if judge.confirms(
                one, is_new=bool(was_newest and was_newest.reading_id == one.reading_id)
            )
        }
        return confirmed and confirmed & self.tables.stored_ids()

    def _must_be_read(self, day: Day, stored: Collection[int]) -> bool:
        last = newest(
            one
            for one in self.tables.readings
            if one.snapshot_date == day.snapshot_date and one.is_wanted and not one.is_misdated
        )
        if last is None:
            return True
        is_asked_for = bool({"all", f"{day.snapshot_date:%Y%m%d}"} & set(self.read_again))
        is_outdated = is_asked_for or last.recipe != self.tables.dump.recipe
        return is_outdated and day.can_be_read and last.reading_id in stored

    def _judge(self) -> Judge:
        dump, allowed = self.tables.dump, Settings.from_environment(os.environ).allow_removal
        names = [dump.name, *self.graph.tables_delivered_from(self.tables.node)] if allowed else []
        return Judge(
            dump.max_shrink, dump.max_loss, allowed, any(name in allowed for name in names)
        )

    def _history(self, node: Node) -> HistoryModel:
        return HistoryModel(role(node) or "", built_days(self.tables.warehouse, node))

    def _refuse_taken_names(self) -> None:
        node = self.tables.node
        for name in (*NAMES, *older_formats.FORMER_HISTORY.values()):
            if other := self.graph.model_at(node["schema"], f"{node['alias']}__{name}"):
                raise TidelineError(
                    f"The model {other['name']} is named as a table that {node['name']} keeps for"
                    " itself. Rename that model."
                )


def files_of(warehouse: Warehouse, files_model: Node) -> list[File]:
    columns = ", ".join(field.name for field in fields(File))
    rows = warehouse.rows(f"select {columns} from {warehouse.relation(files_model)}")
    return list(map(File.from_row, rows))


def built_days(warehouse: Warehouse, model: Node) -> dict[date, str]:
    """The version of each day that a model was built from."""
    ledger = warehouse.relation(model, "partitions")
    if not (warehouse.find(ledger) and warehouse.find(warehouse.relation(model))):
        return {}
    rows = warehouse.rows(f"select snapshot_date, version from {ledger}")
    return {date.fromisoformat(row["snapshot_date"]): row["version"] for row in rows}
