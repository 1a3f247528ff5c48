"""Finding out whether tables equal their sources, with no lock, guard or write."""

from tideline.delivery.databases.base import Database
from tideline.delivery.report.dry_run import planned_counts
from tideline.delivery.request import DoesNotFit
from tideline.delivery.run import Delivery


class Check(Delivery):
    is_equal = False

    def run(self) -> bool:
        try:
            return super().run()
        except DoesNotFit as reason:
            self._control.log(f"Different: {reason}")
            return True

    def _attempt(self, database: Database) -> None:
        plans = self._compare(database, self._status_table(database), self._other_writers(database))
        self.counts.update(planned_counts(plans))
        self._reshaped = {plan.name for plan in plans if plan.layout.is_new or plan.layout.added}
        self.is_equal = not (self._reshaped or self._tally.written)

    def _log_counts(self) -> None:
        for counts in self.counts.values():
            found = f"equal, {counts.row_count:,} rows"
            if counts.written or counts.table in self._reshaped:
                found = (
                    f"different, {counts.inserted:,} to insert, {counts.updated:,} to update,"
                    f" {counts.deleted:,} to delete"
                ) + ", and a table or column to create" * (counts.table in self._reshaped)
            self._control.log(f"{counts.table}: {found}")
