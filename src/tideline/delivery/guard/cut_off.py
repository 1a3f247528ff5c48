"""Refusing a file that ends in the middle of a cell, however few rows it has lost."""

from tideline.delivery.compare.download import load
from tideline.delivery.compare.plan import Plan
from tideline.delivery.databases.base import Change
from tideline.errors import TidelineError
from tideline.limits import looks_cut_off


def refuse_cut_off(plan: Plan) -> None:
    pair, layout = plan.pair, plan.layout
    if layout.is_multiset or not (plan.found[Change.DELETE] or plan.kept_count):
        return
    for name, relation in layout.source.open_rows:
        column, row = layout.table.column(name), pair.comparable(relation)
        if not column or column not in pair.names:
            continue
        held = pair.read([column], keys=list(pair.key_batches(row)))
        selected = pair.aliased(pair.target_values([column]))
        load(pair.duck, "last_held", [column], selected, held, pair.check)
        value = pair.names[column]
        for before, after in pair.rows(
            f"select held.{value}, given.{value} from last_held as held, {row} as given"
        ):
            if looks_cut_off(before, after):
                raise TidelineError(
                    f"{layout.source.file_name} looks cut off: it lacks rows, its last line has no"
                    f" end, and that line's {name} is only the start of '{str(before)[:80]}', which"
                    f" {plan.name} has. Nothing was written. Fetch the file again. If it is right"
                    f" as it is, run once with TIDELINE_ALLOW_REMOVAL={plan.name}"
                    " (--allow-removal)."
                )
