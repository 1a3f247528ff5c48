"""Random schemas as people design them, and random states that they can hold."""

from dataclasses import dataclass, field

ACTIONS = ["restrict", "no action", "cascade", "set null"]
WORDS = ["de", "fr", "it", "no", "se", "es", "pl", "uk", "at", "ie", "dk", "fi"]
TYPES = {
    "int": {"other": "int"},
    "tiny": {"pg": "smallint", "other": "tinyint"},
    "blind": {
        "maria": "varchar(4) collate utf8mb4_general_ci",
        "pg": "citext",
        "sqlite": "text collate nocase",
    },
    "exact": {"maria": "varchar(4) collate utf8mb4_bin", "other": "text"},
}
COUNTS = {
    "maria": "auto_increment",
    "pg": "generated always as identity",
    "sqlite": "autoincrement",
}


@dataclass
class Column:
    name: str
    kind: str  # int, tiny, blind (text that ignores case) or exact
    nullable: bool = False

    def declared(self, pick):
        return f"{self.name} {pick(**TYPES[self.kind])}{'' if self.nullable else ' not null'}"

    def domain(self):
        return list(range(1, 13)) if self.kind in ("int", "tiny") else WORDS

    def folded(self, value):
        return value.lower() if self.kind == "blind" and value else value

    def spelled(self, value, rng):
        return value.swapcase() if self.kind == "blind" and value and rng.random() < 0.15 else value


@dataclass
class Pointer:
    columns: list
    parent: Table
    referenced: list
    on_delete: str
    on_update: str
    is_unique: bool


@dataclass
class Table:
    name: str
    # primary, surrogate (beside an auto-increment key), nullable, unindexed or none
    style: str
    key: list
    second: list
    has_extra: bool
    pointers: list = field(default_factory=list)
    # More column definitions, for what the source does not fill.
    more: list = field(default_factory=list)

    @property
    def columns(self):
        pointing = [column for pointer in self.pointers for column in pointer.columns]
        return [*self.key, *self.second, *pointing, Column("v", "int", nullable=True)]

    @property
    def targets(self):
        """The unique keys that a foreign key may point to."""
        own = [self.key] if self.style in ("primary", "surrogate", "nullable") else []
        return own + ([self.second] if self.second else [])

    def definition(self, pick):
        """Statements that create it. Any after the first must wait for all tables and rows."""
        parts = [column.declared(pick) for column in self.columns] + self.more
        if self.style in ("surrogate", "unindexed"):
            parts.append(f"serial integer primary key {pick(**COUNTS)}")
        if self.has_extra:
            parts.append("note int default 7")
        if self.style == "primary":
            parts.append(f"primary key ({names(self.key)})")
        unique = [key for key in self.targets if key is not self.key or self.style != "primary"]
        unique += [pointer.columns for pointer in self.pointers if pointer.is_unique]
        parts += [f"unique ({names(key)})" for key in unique]
        keys = [
            f"foreign key ({names(p.columns)}) references {p.parent.name} ({names(p.referenced)})"
            f" on delete {p.on_delete} on update {p.on_update}"
            for p in self.pointers
        ]
        now, later = pick(pg=([], keys), other=(keys, []))
        creation = f"create table {self.name} ({', '.join(parts + now)})"
        return creation, *(f"alter table {self.name} add {key}" for key in later)


def names(columns):
    return ", ".join(column.name for column in columns)


def folded(row, columns):
    return tuple(column.folded(row[column.name]) for column in columns)


def draw_schema(rng):
    """The tables to deliver, and one outside the delivery or None."""
    tables = [_draw_table(rng, name) for name in ["t", "u", "w"][: rng.choice([1, 1, 2, 2, 3])]]
    for place, table in enumerate(tables):
        for other, parent in enumerate(tables):
            if parent.targets and rng.random() < (0.7 if other < place else 0.3):
                # No server could fill two tables that each need a row of the other first.
                _point(rng, table, parent, must_allow_null=other > place)
    outside = Table("outside", "primary", [Column("k0", "int")], [], False)
    parent = rng.choice(tables)
    if not parent.targets or rng.random() < 0.7:
        return tables, None
    _point(rng, outside, parent, must_allow_null=True)
    return tables, outside


def _draw_table(rng, name):
    style = rng.choice(
        ["primary"] * 4 + ["surrogate", "surrogate", "nullable", "unindexed", "none"]
    )

    def columns(prefix, nullable):
        kinds = rng.choices(["int", "tiny", "blind", "exact"], k=rng.choice([1, 1, 1, 2]))
        return [Column(f"{prefix}{n}", kind, nullable) for n, kind in enumerate(kinds)]

    second = columns("s", rng.random() < 0.4) if style != "none" and rng.random() < 0.6 else []
    return Table(name, style, columns("k", style == "nullable"), second, rng.random() < 0.3)


def _point(rng, table, parent, must_allow_null):
    referenced = rng.choice(parent.targets)
    nullable = must_allow_null or any(c.nullable for c in referenced) or rng.random() < 0.5
    prefix = f"p{len(table.pointers)}"
    columns = [Column(prefix + c.name, c.kind, nullable) for c in referenced]
    actions = rng.choices(ACTIONS if nullable else ACTIONS[:3], k=2)
    is_unique = table.style != "none" and table is not parent and rng.random() < 0.15
    table.pointers.append(Pointer(columns, parent, referenced, *actions, is_unique))


def draw_state(rng, tables, before=None):
    """Rows by table. Most of the rows `before` stay, and most of their values."""
    while True:
        state = {t.name: _draw_rows(rng, t, (before or {}).get(t.name, [])) for t in tables}
        if all(point_rows(rng, table, state) for table in tables):
            return state


def _draw_rows(rng, table, before):
    restlessness = rng.choice([0.1, 0.5, 1])
    rows = [dict(row) for row in before if rng.random() > restlessness / 3]
    rows += [{} for _ in range(rng.randint(0, min(9 - len(rows), 3 if before else 9)))]
    for columns in filter(None, (table.key, table.second)):
        is_unique = table.style != "none"
        # Values that are in use come first, so that rows take each other's.
        pool = [tuple(row[c.name] for c in columns) for row in before]
        rng.shuffle(pool)
        taken = set()
        for row in sorted(rows, key=lambda row: columns[0].name not in row):
            keeps = columns[0].name in row and (columns is table.key or rng.random() > restlessness)
            values = tuple(row[c.name] for c in columns) if keeps else None
            while values is None or (is_unique and _fold(columns, values) in taken):
                values = pool.pop() if pool and rng.random() < 0.8 else _fresh(rng, columns)
            if None not in values:
                taken.add(_fold(columns, values))
            row.update({c.name: c.spelled(v, rng) for c, v in zip(columns, values, strict=True)})
    for row in rows:
        if "v" not in row or rng.random() < restlessness / 2:
            row["v"] = rng.choice([None, 1, 2])
    return rows


def _fresh(rng, columns):
    return tuple(
        None if column.nullable and rng.random() < 0.15 else rng.choice(column.domain())
        for column in columns
    )


def _fold(columns, values):
    return tuple(column.folded(value) for column, value in zip(columns, values, strict=True))


def point_rows(rng, table, state):
    """Make each row's foreign keys valid. False if there are too few parents for that."""
    for pointer in table.pointers:
        free = [folded(row, pointer.referenced) for row in state[pointer.parent.name]]
        free = [values for values in free if None not in values]
        for row in state[table.name]:
            had = pointer.columns[0].name in row and folded(row, pointer.columns)
            if had not in free or rng.random() < 0.25:
                choices = free + [(None,) * len(pointer.columns)] * pointer.columns[0].nullable
                if not choices:
                    return False
                had = rng.choice(choices)
                row.update(
                    {c.name: c.spelled(v, rng) for c, v in zip(pointer.columns, had, strict=True)}
                )
            if pointer.parent is table and had == folded(row, pointer.referenced):
                # SQLite finds that a row points to itself only if the bytes are the same.
                pairs = zip(pointer.columns, pointer.referenced, strict=True)
                row.update({ours.name: row[theirs.name] for ours, theirs in pairs})
            if pointer.is_unique and had in free:
                free.remove(had)
    return True
