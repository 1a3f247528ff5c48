"""Any valid state of any schema is delivered, or refused for a reason that really holds.

`SCHEMA_DRAWS=5000` runs more draws than the few that every test run can afford.
"""

import os
import random
import re
import sqlite3
from collections import Counter
from contextlib import closing

from schemas import draw_schema, draw_state, folded, names, point_rows
from support.delivery import SqliteFile

from tideline.errors import TidelineError

FIRST, DRAWS = int(os.environ.get("SCHEMA_SEED", 0)), int(os.environ.get("SCHEMA_DRAWS", 50))
# Draws with rare kinds of cycle: through a row that points to itself, and one that is reinserted.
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


def draw(rng):
    """The tables to deliver, the one outside or None, and the rows before and after."""
    tables, outside = draw_schema(rng)
    before = draw_state(rng, tables)
    after = draw_state(rng, tables, before)
    if outside:
        before["outside"] = [{"k0": number, "v": 0} for number in range(rng.randint(0, 2))]
        point_rows(rng, outside, before)
    return tables, outside, before, after


def play(either, seed):
    rng = random.Random(seed)
    tables, outside, before, after = draw(rng)
    every = [*tables, *[outside] * bool(outside)]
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


def missing_rows(table, before, after):
    """The rows that a plain delivery would delete."""
    keys = [Counter(tuple(r[c.name] for c in table.key) for r in rows) for rows in (before, after)]
    is_multiset = any(count > 1 for counts in keys for count in counts.values())

    def identity(row):
        key = tuple(row[c.name] for c in table.key)
        if table.style == "none" or (None in key and is_multiset):
            return tuple(row[c.name] for c in table.columns)
        return key if None in key or table.style == "unindexed" else folded(row, table.key)

    left, missing = Counter(map(identity, after)), []
    for row in before:
        left[identity(row)] -= 1
        missing += [row] * (left[identity(row)] < 0)
    return missing


def kept_rows(tables, before, after, options):
    """By table, the missing rows that stay: by its own options, or as children of such a row."""
    missing = {t.name: missing_rows(t, before[t.name], after[t.name]) for t in tables}
    keeps = {name for name, given in options.items() if given.keys() - {"stamp"}}
    kept, last = {name: rows * (name in keeps) for name, rows in missing.items()}, None
    while kept != last:
        last = dict(kept)
        for table in (table for table in tables if table.name not in keeps):
            kept[table.name] = [
                row
                for row in missing[table.name]
                if any(points_to(row, p, last[p.parent.name]) for p in table.pointers)
            ]
    return kept


def points_to(row, pointer, parents):
    values = folded(row, pointer.columns)
    return None not in values and values in [folded(one, pointer.referenced) for one in parents]


def breaks_a_key(table, state):
    rows = state[table.name]
    unique = [*table.targets, *(p.columns for p in table.pointers if p.is_unique)]
    values = Counter((n, folded(row, key)) for n, key in enumerate(unique) for row in rows)
    return any(count > 1 and None not in one for (_, one), count in values.items()) or any(
        None not in folded(row, p.columns) and not points_to(row, p, state[p.parent.name])
        for p in table.pointers
        for row in rows
    )


def play_with_options(either, seed):
    """Missing rows are kept or marked, and written rows are stamped."""
    rng = random.Random(seed)
    tables, outside, before, after = draw(rng)
    moment, options = either.pick(maria="datetime(6)", other="timestamp"), {}
    for table in tables:
        table.more = [f"gone {moment}", "is_gone boolean default false", f"written {moment}"]
        missing = [
            {},
            {"keep_missing": True},
            {"mark_missing": "gone"},
            {"mark_missing": "is_gone"},
        ]
        drawn = rng.choice(missing) | rng.choice([{}, {"stamp": "written"}])
        options[table.name] = {} if table.style == "none" else drawn
    every = [*tables, *[outside] * bool(outside)]
    fill(either, every, before)

    def contents():
        return {t.name: Counter(either.query(f"select * from {t.name}")) for t in every}

    def deliver(**settings):
        first, *others = (
            (model(t, after[t.name]), [c.name for c in t.key] * (t.style != "none")) for t in tables
        )
        related = {
            t.name: (*one, options[t.name]) for t, one in zip(tables[1:], others, strict=True)
        }
        own = options[tables[0].name]
        either.deliver(first[0], key=first[1], related=related, patience=0, **own, **settings)
        return either.counts

    held, kept = contents(), kept_rows(tables, before, after, options)
    final = {table.name: after[table.name] + kept[table.name] for table in tables}
    is_possible = not any(breaks_a_key(table, final) for table in tables)
    try:
        counts = deliver()
    except TidelineError as error:
        assert contents() == held, error
        if "no longer has" in str(error):
            assert not is_possible, error
            return "clash"
        assert re.search("wait for each other|with NULL|no key that identifies|outside", str(error))
        return "no order" if "wait for each other" in str(error) else "refused"

    assert contents().get("outside") == held.get("outside")
    for table in tables:
        given, wanted = options[table.name], Counter()
        for place, row in enumerate(final[table.name]):
            mark = place >= len(after[table.name]) and given.get("mark_missing")
            is_stamped = "stamp" in given and bool(mark or row not in before[table.name])
            values = (row[column.name] for column in table.columns)
            wanted[*values, mark == "gone", mark == "is_gone", is_stamped] += 1
        filled = "gone is not null, is_gone, written is not null"
        rows = either.query(f"select {names(table.columns)}, {filled} from {table.name}")
        assert Counter(rows) == wanted
        assert counts[table.name].row_count == len(rows)
    assert not any(one.written for one in deliver(dry_run=True).values())
    return "equal"


def play_all(either, monkeypatch, game, seeds):
    outcomes = Counter()
    for seed in seeds:
        # Every other draw is sorted as a large delivery would be.
        monkeypatch.setattr("tideline.delivery.order.stages.FEW_EDGES", 1000 * (seed % 2))
        try:
            outcomes[game(either, seed)] += 1
        except BaseException as error:
            error.add_note(f"SCHEMA_SEED={seed} SCHEMA_DRAWS=1 repeats this.")
            raise
    print(dict(outcomes))
    assert outcomes["no order"] <= 1 + DRAWS // 25
    return outcomes


def test_the_tables_end_equal_or_untouched(either, monkeypatch):
    play_all(either, monkeypatch, play, [*range(FIRST, FIRST + DRAWS), *RARE])


def test_missing_rows_are_kept_or_marked_and_written_ones_stamped(either, monkeypatch):
    seeds = range(FIRST, FIRST + (DRAWS + 1) // 2)
    assert play_all(either, monkeypatch, play_with_options, seeds)["equal"] >= len(seeds) // 4
