"""Any valid state of any schema is delivered, or refused for a reason that really holds.

`SCHEMA_DRAWS=5000` runs more draws than the few that every test run can afford.
"""

import os
import random
import sqlite3
from collections import Counter
from contextlib import closing

from schemas import draw_schema, draw_state, folded, names, point_rows
from support.delivery import SqliteFile

from tideline.errors import TidelineError

FIRST, DRAWS = int(os.environ.get("SCHEMA_SEED", 0)), int(os.environ.get("SCHEMA_DRAWS", 50))
# Draws with rare kinds of cycle: through a row that points to itself, and one that is lifted.
RARE = [1330, 1376, 5817]


def literal(value):
    return "null" if value is None else repr(value)


def fill(either, tables, state):
    """Set the scene, with foreign keys not checked or not yet there."""
    database, is_sqlite = either.database, isinstance(either.database, SqliteFile)
    statements = either.pick(maria=["set foreign_key_checks = 0"], other=[])
    drop = either.pick(pg="drop table if exists {} cascade", other="drop table if exists {}")
    statements += map(drop.format, ("t", "u", "w", "outside"))
    for table in tables:
        statements.append(table.definition(either.pick)[0])
        for number, row in enumerate(state[table.name]):
            values = row | ({"note": 100 + number} if table.has_extra else {})
            listed = ", ".join(map(literal, values.values()))
            statements.append(f"insert into {table.name} ({', '.join(values)}) values ({listed})")
    statements += [later for table in tables for later in table.definition(either.pick)[1:]]
    with closing(sqlite3.connect(database.path) if is_sqlite else database.connect()) as connection:
        for statement in statements:
            connection.cursor().execute(statement)
        connection.commit()


def model(table, rows):
    fields = ", ".join(
        f"{c.name}::{'int' if c.kind in ('int', 'tiny') else 'text'} as {c.name}"
        for c in table.columns
    )
    listed = [[row[c.name] for c in table.columns] for row in rows] or [[None] * len(table.columns)]
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in listed)
    return f"select {fields} from (values {values}) as r({names(table.columns)}) limit {len(rows)}"


def own_values(either, table):
    """What only the table knows about each row, by the key as the table compares it."""
    own = ["serial"] * (table.style in ("surrogate", "unindexed")) + ["note"] * table.has_extra
    columns = [column.name for column in table.key] + own
    rows = either.query(f"select {', '.join(columns)} from {table.name}")
    found = {}
    for row in rows:
        key = row[: len(table.key)]
        if table.style != "unindexed":
            key = folded(dict(zip(columns, row, strict=True)), table.key)
        if table.style != "none" and None not in key:
            found[key] = row[len(table.key) :]
    return found


def disturbs_outside(outside, before, after, is_sqlite):
    """Whether a row that an outside row points to is deleted, or changes what is pointed to."""
    [pointer] = outside.pointers
    parent = pointer.parent
    pointed_to = {folded(row, pointer.columns) for row in before["outside"]}

    def mark(row):
        key = [row[c.name] for c in parent.key]
        values = [row[c.name] for c in pointer.referenced]
        if None in key:  # Such a row may have no identity but its values.
            return sorted(row.items())
        same_row = key if parent.style == "unindexed" else folded(row, parent.key)
        is_key = pointer.referenced is parent.key
        return same_row, folded(row, pointer.referenced) if is_sqlite and is_key else values

    staying = [mark(row) for row in after[parent.name]]
    return any(
        folded(row, pointer.referenced) in pointed_to and mark(row) not in staying
        for row in before[parent.name]
        if None not in folded(row, pointer.referenced)
    )


def has_no_way_out(table):
    """Whether a row can be stuck: it must point somewhere, or has no key to be found by."""
    must_point = any(not pointer.columns[0].nullable for pointer in table.pointers)
    return must_point or (table.style == "nullable" and bool(table.pointers or table.second))


def play(either, seed):
    rng = random.Random(seed)
    tables, outside = draw_schema(rng)
    before = draw_state(rng, tables)
    after = draw_state(rng, tables, before)
    every = [*tables, *[outside] * bool(outside)]
    if outside:
        before["outside"] = [{"k0": number, "v": 0} for number in range(rng.randint(0, 2))]
        point_rows(rng, outside, before)
    fill(either, every, before)

    def contents():
        return {t.name: Counter(either.query(f"select * from {t.name}")) for t in every}

    held, kept = contents(), {table.name: own_values(either, table) for table in tables}
    rng.shuffle(tables)
    first, *others = (
        (model(t, after[t.name]), [c.name for c in t.key] * (t.style != "none")) for t in tables
    )
    related = dict(zip([table.name for table in tables[1:]], others, strict=True))
    try:
        either.deliver(first[0], table=tables[0].name, key=first[1], related=related, patience=0)
    except TidelineError as error:
        assert contents() == held, error
        if "wait for each other" in str(error):
            assert any(map(has_no_way_out, tables)), error
            return "no order"
        if "several rows with NULL" in str(error):
            keys = (
                Counter(folded(row, t.key) for row in state[t.name])
                for t in tables
                for state in (before, after)
                if t.style == "nullable"
            )
            assert any(count > 1 for counts in keys for count in counts.values()), error
            return "no key"
        assert "outside" in str(error), error
        assert disturbs_outside(outside, before, after, isinstance(either.database, SqliteFile))
        return "cascade"

    assert contents().get("outside") == held.get("outside")
    for table in tables:
        wanted = Counter(tuple(row[c.name] for c in table.columns) for row in after[table.name])
        assert Counter(either.query(f"select {names(table.columns)} from {table.name}")) == wanted
        now = own_values(either, table)
        assert [key for key, own in kept[table.name].items() if now.get(key, own) != own] == []
        if table.style in ("surrogate", "unindexed"):
            highest = either.query(f"select coalesce(max(serial), 0) from {table.name}")[0][0]
            assert highest <= len(before[table.name]) + 2 * either.counts[table.name].inserted
    return "equal"


def test_the_tables_end_equal_or_untouched(either, monkeypatch):
    outcomes = Counter()
    for seed in [*range(FIRST, FIRST + DRAWS), *RARE]:
        # Every other draw is sorted as a large delivery would be.
        monkeypatch.setattr("tideline.delivery.order.stages.FEW_EDGES", 1000 * (seed % 2))
        try:
            outcome = play(either, seed)
        except BaseException as error:
            error.add_note(f"SCHEMA_SEED={seed} SCHEMA_DRAWS=1 repeats this.")
            raise
        outcomes[outcome] += 1
    print(dict(outcomes))
    assert outcomes["no order"] <= 1 + DRAWS // 25
