"""Every guard, in the order in which a run applies them. A new guard is called from here.

Bad columns, values and keys are refused where they are found: in `inspect`, `compare` and `order`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from tideline.delivery.compare.plan import Plan
from tideline.delivery.compare.unused_sets import pointer
from tideline.delivery.guard.cascades import refuse_cascades
from tideline.delivery.guard.cut_off import refuse_cut_off
from tideline.delivery.guard.notes import DATES, UNFINISHED, Note
from tideline.delivery.guard.removal import Removal
from tideline.delivery.guard.unwritable import refuse_unwritable
from tideline.delivery.inspect.last_delivery import Status
from tideline.delivery.request import Request
from tideline.delivery.settings import Settings
from tideline.delivery.urls import Url
from tideline.errors import TidelineError


@dataclass(frozen=True)
class Guards:
    url: Url
    request: Request
    settings: Settings
    statuses: Mapping[str, Status]

    def refuse_older_data(self) -> None:
        """This one needs no plan, so it comes before the tables are read."""
        as_of = self.request.as_of
        for table in (source.table for source in (self.request.parent, *self.request.related)):
            if not as_of or table in self.settings.allow_older:
                continue
            last = self._last_date(table)
            if last and as_of < last and last.date() not in self.request.misdated:
                raise TidelineError(
                    f"{table} holds the data of {_shown(last)}, and this data is older"
                    f" ({_shown(as_of)}). Nothing was written. Bring the source up to date. To go"
                    f" back on purpose, run once with TIDELINE_ALLOW_OLDER={table}."
                )

    def refuse_unsafe(self, sets: Sequence[Plan], tables: Sequence[Plan]) -> bool:
        """Gives whether a cascade that the user has allowed will change other tables."""
        plans = [*sets, *tables]
        for plan in plans:
            refuse_unwritable(plan)
        lists = [(pointer(tables[0].layout, plan.layout), plan) for plan in sets]
        for plan in tables:
            if plan.name not in self.settings.allow_removal:
                noted = Note(UNFINISHED, self.url, plan.name).read()
                self._removal(plan).refuse_if_large(
                    lists if plan is tables[0] else [], int(noted) if noted else None
                )
                refuse_cut_off(plan)
        cascades = [refuse_cascades(plan, self.settings.allow_cascade) for plan in plans]
        return any(cascades)

    def leave_notes(self, tables: Sequence[Plan], is_finished: bool, has_status: bool) -> None:
        """Leave what the next run's guards need. `has_status` says if status rows are written."""
        for plan in tables:
            size, date = (Note(topic, self.url, plan.name) for topic in (UNFINISHED, DATES))
            if not is_finished and self._removal(plan).may_look_large_halfway:
                size.write(plan.source_count)
            else:
                size.delete()
            if self.request.as_of and has_status:
                date.delete()
            elif self.request.as_of:
                date.write(self.request.as_of)

    def _removal(self, plan: Plan) -> Removal:
        return Removal(plan, self.statuses.get(plan.name), self.request.as_of)

    def _last_date(self, table: str) -> datetime | None:
        status, noted = self.statuses.get(table), Note(DATES, self.url, table).read()
        dates = [status.as_of if status else None, datetime.fromisoformat(noted) if noted else None]
        return max(filter(None, dates), default=None)


def _shown(moment: datetime) -> str:
    return str(moment).removesuffix(" 00:00:00")
