"""A data folder with a sample of every source."""

from pathlib import Path

from tideline.errors import TidelineError
from tideline.sample import ip_feed, page_summaries, pageviews, telemetry

WRITERS = {
    "ip_feed": ip_feed.write,
    "pageviews": pageviews.write,
    "page_summaries": page_summaries.write,
    "telemetry": telemetry.write,
}


def write_sample(folder: Path, rows: int, seed: int) -> None:
    """Fill the folder, unless it has files already: real dumps must not gain synthetic days."""
    for source in WRITERS:
        if any(path.is_file() for path in (folder / source).rglob("[!.]*")):
            raise TidelineError(
                f"{folder / source} already has files, and synthetic data must not mix with them."
                " Choose another folder, or empty this one."
            )
    for source, write in WRITERS.items():
        (folder / source).mkdir(parents=True, exist_ok=True)
        write(folder / source, rows, seed)
