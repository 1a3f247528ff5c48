"""Refusing a day for its first faulty line, and finding the fields that are not declared."""

from tideline.dumps.days import refusal
from tideline.dumps.lines import OpenDay
from tideline.dumps.tables import Tables
from tideline.errors import TidelineError

MOST_UNKNOWN_FIELDS = 200
LONGEST_EXCERPT = 200


def check_lines(tables: Tables, day: OpenDay, parsed: str, known: str | None) -> list[str]:
    """Gives the unknown fields, if no line has a fault."""
    warehouse, sources = tables.warehouse, day.parts
    parts = warehouse.rows(f"""
        select part, count(fault) as fault_count, count(shape) as shape_count
        from (
            select part, fault, shape from {parsed}
            {f"union all select part, null, null from {known}" if known else ""}
        ) as lines
        group by part
    """)
    for number in sorted(sources.keys() - {part["part"] for part in parts}):
        if not (parts and sources[number].may_be_empty):
            raise refusal(f"{sources[number].name} has no records")

    shapes = tables.macros.shape_faults(parsed, tables.dump.line_type)
    fields = []
    if any(part["shape_count"] for part in parts):
        fields = warehouse.rows(
            f"select distinct field, expected from ({shapes}) as shapes"
            f" order by expected nulls last, field limit {MOST_UNKNOWN_FIELDS}"
        )
    if any(part["fault_count"] for part in parts) or any(field["expected"] for field in fields):
        raise _first_fault(tables, day, parsed, shapes)
    unknown = {field["field"] for field in fields}
    return sorted(unknown.union(*(source.unknown for source in sources.values())), key=str.lower)


def _first_fault(tables: Tables, day: OpenDay, parsed: str, shapes: str) -> TidelineError:
    warehouse = tables.warehouse
    faults = f"""(
        select part, line_hash, coalesce(fault, wrong_type) as fault
        from {parsed} as parsed
        left join (
            select
                shape,
                min('has a value for ' || field || ' that is not ' || expected) as wrong_type
            from ({shapes}) as shapes
            group by shape
        ) as wrong_types using (shape)
        where coalesce(fault, wrong_type) is not null
    )"""
    [found] = warehouse.rows(f"select min(part) as part, count(*) as count from {faults} as faults")
    source = day.parts[found["part"]]
    # Lines are read in parallel and unnumbered, so the faulty one is looked up again.
    [line] = warehouse.rows(f"""
        select number, left(line, {LONGEST_EXCERPT}) as excerpt, fault
        from (
            select line, {"row_number() over ()" if source.place else "0"} as number
            from ({source.sql}\n) as lines
        ) as lines
        inner join {faults} as faults on {tables.macros.line_hash("line")} = line_hash
        order by number
        limit 1
    """)
    place = source.place(line["number"]) if source.place else "has a line that"
    excerpt = " ".join(line["excerpt"].split())
    problem = f"{source.name} {place} {line['fault']}: {excerpt}"
    problem += f" ({found['count']} faulty records in all)" if found["count"] > 1 else ""
    problem = ". ".join(filter(None, [problem, day.advice(excerpt)]))
    if line["fault"].startswith("has a value for"):
        return refusal(problem, f"Correct the file, or the field's type in {tables.dump.name}")
    return refusal(problem)
