"""The `erase_history` operation: the one way to drop what only the warehouse holds of a dump."""

from tideline.dumps.build import files_of
from tideline.dumps.graph import Graph
from tideline.dumps.older_formats import FORMER_HISTORY
from tideline.dumps.readings import shown_days
from tideline.dumps.retention import HISTORY_ROLES
from tideline.dumps.tables import NAMES, Tables


def erase(tables: Tables, graph: Graph, is_confirmed: bool) -> str:
    """Gives what went or, unless it is confirmed, what would go."""
    warehouse, name = tables.warehouse, tables.dump.name
    models = graph.in_role(tables.node, *HISTORY_ROLES)
    files = files_of(warehouse, graph.files_of(tables.node))
    present = {file.checksum for file in files if file.is_present}
    days = shown_days(tables.readings)
    lost = [
        one.snapshot_date
        for one in days
        if any(part.checksum not in present and not part.is_replaced for part in one.parts)
    ]
    what = f"the {len(days)} days of {name}"
    if models:
        what += f", and all rows of {', '.join(sorted(model['name'] for model in models))}"
    what += (
        f". The files of {len(lost)} of those days ({lost[0]} to {lost[-1]}) are gone, so no build"
        " can bring them back."
        if lost
        else ". The files of all those days are still there, for the next build to read."
    )
    if not is_confirmed:
        command = warehouse.operation("erase_history", f"dump: {name}, confirm: true")
        return f"This would erase {what} Nothing was changed. To erase them, run: {command}"

    for model in models:
        warehouse.drop(warehouse.relation(model))
        warehouse.drop(warehouse.relation(model, "partitions"))
    warehouse.drop(tables.model)
    for suffix in (*FORMER_HISTORY.values(), *NAMES):
        warehouse.drop(tables[suffix])
    warehouse.commit()
    return f"Erased {what}"
