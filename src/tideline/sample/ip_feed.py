"""A synthetic IP reputation feed, with the real feed's churn and only reserved addresses."""

from dataclasses import dataclass
from datetime import date, timedelta
from importlib.resources import files
from pathlib import Path

import duckdb

FIRST_DAY = date(2024, 6, 1)
SAMPLE_DAYS = 4


@dataclass(frozen=True)
class Feed:
    """A feed's size on its first day, and the shares of it that move each day."""

    rows: int
    seed: int = 0
    removed: float = 0.09
    inserted: float = 0.097
    changed: float = 0.225
    reordered: float = 0.07
    longest_list: int = 5

    def write_day(self, folder: Path, day: int, *, gzipped: bool = True) -> list[Path]:
        """Write day 0, 1, … as Spur serves it: a folder with an IPv4 and an IPv6 file."""
        day_folder = folder / f"{FIRST_DAY + timedelta(days=day):%Y%m%d}"
        day_folder.mkdir(parents=True, exist_ok=True)
        suffix = ".json.gz" if gzipped else ".json"
        parts = {day_folder / f"feed{suffix}": False, day_folder / f"feed-ipv6{suffix}": True}
        with duckdb.connect() as connection:
            connection.execute("set enable_progress_bar = false")
            for name, value in self._variables(day).items():
                connection.execute(f"set variable {name} = ?", [value])
            connection.execute(files(__package__).joinpath("ip_feed.sql").read_text("utf-8"))
            for path, is_ipv6 in parts.items():
                lines = connection.sql(f"select line from feed where is_ipv6 = {is_ipv6}")
                if lines.limit(1).fetchall():
                    lines.write_csv(str(path), header=False, quotechar="", sep="\t")
        return [path for path in parts if path.exists()]

    def _variables(self, day: int) -> dict[str, object]:
        kept = 1 - self.removed
        # Only a record with two members in some list can be reordered.
        reorderable = (kept - self.changed) * (1 - 0.4 / self.longest_list)
        return {
            "seed": self.seed,
            "day": day,
            "first_id": round(self.rows * self.removed * day),
            "end_id": round(self.rows * (1 + self.inserted * day)),
            # The address that the docs look up: of the first day's records, the last to be removed.
            "example_id": self.rows - 1,
            "change_chance": self.changed / kept,
            "reorder_chance": self.reordered / reorderable,
            "longest_list": self.longest_list,
            "proxy_names": [f"EXAMPLE{number}_PROXY" for number in range(61)],
        }


def write(folder: Path, rows: int, seed: int) -> None:
    for day in range(SAMPLE_DAYS):
        Feed(rows, seed).write_day(folder, day)
