"""Synthetic page summaries: six months of five wikis, with one of each alert in the last."""

import gzip
import json
import random
from datetime import date
from pathlib import Path
from typing import Any

SNAPSHOTS = [date(2024, month, 1) for month in range(1, 7)]
# Each wiki's share of the pages, and of its pages the share that has references.
WIKIS = {
    "enwiki": (0.4, 0.85),
    "dewiki": (0.25, 0.7),
    "frwiki": (0.2, 0.75),
    "svwiki": (0.1, 0.9),
    "cywiki": (0.05, 0.45),
}
MISSING_WIKI, CUT_OFF_WIKI, BROKEN_WIKI, SUBREF_WIKI = "cywiki", "svwiki", "frwiki", "dewiki"
REF_TEMPLATES = ["Sfn", "Infobox settlement", "Efn", "Taxobox", "R", "Population", "Harvnp"]
CITE_TEMPLATES = ["Cite web", "Cite news", "Cite book", "Cite journal", "Webarchive"]
ERRORS = [
    "cite_error_references_no_text",
    "cite_error_references_duplicate_key",
    "cite_error_group_refs_without_references",
    "cite_error_ref_no_input",
]


def write(folder: Path, rows: int, seed: int) -> None:
    """Write about `rows` pages a snapshot, in a gzipped file for each wiki."""
    folder.mkdir(parents=True, exist_ok=True)
    for wiki, (size, cited_share) in WIKIS.items():
        for month, snapshot in enumerate(SNAPSHOTS):
            last_wiki = wiki if snapshot == SNAPSHOTS[-1] else None
            if last_wiki == MISSING_WIKI:
                continue
            page_count = max(rows * size, 20) * (1 + 0.015 * month)
            if last_wiki == CUT_OFF_WIKI:
                page_count *= 0.6
            # The same draws every month, so that pages last and only the trends move the totals.
            chance = random.Random(f"{seed} {wiki}")
            path = folder / f"{wiki}-{snapshot:%Y%m%d}-page-summary.ndjson.gz"
            with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
                for page_id in range(1, round(page_count) + 1):
                    page = _page(
                        random.Random(chance.getrandbits(32)),
                        page_id,
                        cited_share=cited_share + 0.008 * month,
                        error_share=0.25 if last_wiki == BROKEN_WIKI else 0.03,
                        subref_share=0.02 * month if wiki == SUBREF_WIKI else 0,
                    )
                    file.write(json.dumps(page, separators=(",", ":")) + "\n")


def _page(
    chance: random.Random, page_id: int, cited_share: float, error_share: float, subref_share: float
) -> dict[str, Any]:
    def part_of(count: int, usual_share: float) -> int:
        return min(count, int(count * usual_share * 2 * chance.random() + chance.random()))

    def spread(count: int, names: list[str]) -> dict[str, int]:
        counts = {}
        for name in names:
            if taken := count if name == names[-1] else part_of(count, 0.45):
                counts[name] = taken
                count -= taken
        return counts

    is_cited = chance.random() < cited_share
    has_errors = chance.random() < error_share
    has_subrefs = chance.random() < subref_share
    refs = is_cited * (1 + int(chance.lognormvariate(1.4, 1.1)))
    named = part_of(refs, 0.3)
    reuses = [chance.randint(2, 3) for _ in range(part_of(named // 3, 0.5))]
    by_templates = part_of(refs, 0.12)
    with_templates = part_of(refs, 0.55)
    ref_templates = spread(by_templates, REF_TEMPLATES)
    automatic = part_of(len(reuses), 0.3)
    length = 600 + 420 * refs + chance.randrange(4000)
    return {
        "page_id": page_id,
        "page_namespace": 0,
        "page_title": f"Synthetic article {page_id}",
        "revision_id": chance.randrange(10**8, 10**9),
        "revision_timestamp": f"2023-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        f"T{chance.randrange(24):02}:{chance.randrange(60):02}:00Z",
        "html_length": length * 6 + chance.randrange(9000),
        "wikitext_length": length,
        "automatic_ref_names_count": automatic,
        "automatic_ref_name_usages_count": sum(reuses[:automatic]),
        "identical_ref_count": part_of(refs, 0.02),
        "list_defined_ref_count": part_of(named, 0.04),
        "nested_ref_count": part_of(refs, 0.005),
        "ref_by_top_ref_transclusion_count": ref_templates.get("Sfn", 0),
        "ref_by_transclusion_count": by_templates,
        "ref_count": refs,
        "reflist_count": int(is_cited),
        "refs_with_solely_transclusion_count": part_of(with_templates, 0.8),
        "refs_with_transclusions_count": with_templates,
        "ref_with_name_count": named,
        "similar_ref_count": part_of(refs, 0.05),
        "subref_count": has_subrefs * part_of(refs, 0.4),
        "transclusion_count": with_templates + by_templates + chance.randrange(12),
        "unique_name_count": named - sum(reuses) + len(reuses),
        "potential_ref_transclusions": ref_templates,
        "potential_transclusions_with_top_level_refs": {
            name: count for name, count in ref_templates.items() if name == "Sfn"
        },
        "ref_error_counts_by_type": spread(has_errors * min(refs, chance.randint(1, 3)), ERRORS),
        "transclusions_inside_refs": spread(with_templates, CITE_TEMPLATES),
        "ref_reuse_counts": reuses,
    }
