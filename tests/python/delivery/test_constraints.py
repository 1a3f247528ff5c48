"""Tables with second unique keys, foreign keys, triggers and columns of their own."""

import pytest
from support.delivery import Harness, SqliteFile, sequence
from support.mariadb import MYSQLD

from tideline.delivery.databases.mysql_session import Session
from tideline.errors import TidelineError

SELF = "id int primary key, parent int {}, foreign key (parent) references t (id) {}"


def rows(columns, values):
    return f"from (values {values}) as given ({columns})"


def held(harness, table="t", columns="*"):
    return sorted(harness.query(f"select {columns} from {table}"), key=repr)


def become(harness, columns, values, **options):
    """Deliver these rows, and check that the table then holds them."""
    counts = harness.deliver(rows(columns, values), **options)
    wanted = harness.duck.sql(rows(columns, values)).fetchall()
    assert held(harness, columns=columns) == sorted(wanted, key=repr)
    return counts


def blind_text(harness):
    return "text collate nocase" if isinstance(harness.database, SqliteFile) else "varchar(9)"


@pytest.fixture
def transactions(monkeypatch):
    """The statements of each transaction that goes to a server."""
    sent, write = [], Session.write
    monkeypatch.setattr(Session, "write", lambda *call: sent.append(call[1]) or write(*call))
    return sent


def test_an_update_uses_up_no_auto_increment_value(maria):
    maria.query("create table t (id smallint auto_increment primary key, sku int unique, v int)")
    maria.query(f"insert into t select seq, seq, 0 from {sequence(1, 3000)}")
    assert maria.deliver("select i as sku, 1 as v from range(1, 3001) as r(i)") == (0, 3000, 0)
    maria.query("insert into t (sku) values (0)")
    assert maria.query("select max(id) from t") == [(3001,)]


def test_long_texts_and_every_digit_survive_an_update_that_is_no_upsert(maria):
    maria.query(
        "create table t (id int primary key, note int, words longtext charset utf8mb4,"
        " bytes longblob, x double, d decimal(38, 19))"
    )
    maria.query(f"insert into t (id) select seq from {sequence(0, 299)}")
    model = """
        select i as id, repeat(if(i % 2, 'a', '🌊'), if(i < 38, 2 ** (i // 2), 1)::int) as words,
            encode(words) as bytes, (1 - i % 3) * 1.2345678901234567 * 10.0 ** (i % 21 - 5) as x,
            if(i % 2, '9999999999999999999', '-0.0000000000000000001')::decimal(38, 19) as d
        from range(300) as r(i)
    """
    assert maria.deliver(model) == (0, 300, 0)
    assert maria.query("select id, words, bytes, x, d from t") == sorted(
        maria.duck.sql(model).fetchall()
    )


@pytest.mark.parametrize("null", ["", "not null"])
def test_unique_values_swap_rotate_and_shift(either, null):
    either.query(f"create table t (id int primary key, login {blind_text(either)} {null} unique)")
    become(either, "id, login", "(1, 'kim'), (2, 'lee'), (3, '1')")
    assert become(either, "id, login", "(1, 'LEE'), (2, 'Kim'), (3, '1')") == (0, 2, 0)
    assert become(either, "id, login", "(1, 'kim'), (2, '1'), (3, 'lee')") == (0, 3, 0)
    assert become(either, "id, login", "(1, '1'), (2, 'lee'), (3, 'lee_old')") == (0, 3, 0)
    assert become(either, "id, login", "(0, '1'), (1, 'lee'), (3, 'lee_old')") == (1, 1, 1)


SWAPPED = {
    "date": "'1971-01-01', '1971-01-02'",
    "datetime": "'1971-01-01 00:00:00', '1971-01-01 00:00:01'",
    "time": "'00:00:00', '00:00:01'",
    "decimal(2, 1)": "'1', '2'",
    "float": "1, 2",
    "year": "1901, 1902",
    "binary(2)": "'0-', '1-'",
    "char(1)": "'0', '1'",
    "bit(1)": "0, 1",
    "enum('a', 'b')": "'a', 'b'",
    "int check (u between 1 and 2)": "1, 2",
    "varchar(9) check (u like '%@%')": "'a@', 'b@'",
}


def test_a_swap_works_for_any_type_even_with_no_value_to_spare(maria):
    for declared, pair in SWAPPED.items():
        one, other = pair.split(", ")
        maria.query("drop table if exists t")
        declared = (
            declared.replace(" check", " not null check")
            if "check" in declared
            else f"{declared} not null"
        )
        maria.query(f"create table t (id int primary key, u {declared}, note text, unique (u))")
        maria.query(f"insert into t values (1, {one}, 'first'), (2, {other}, 'second')")
        [(was_one,), (was_other,)] = maria.query("select u from t order by id")
        assert maria.deliver(rows("id, u", f"(1, {other}), (2, {one})")) == (0, 2, 0), declared
        assert held(maria) == [(1, was_other, "first"), (2, was_one, "second")], declared


def test_a_table_of_sets_and_its_parent_can_each_have_a_cycle(either):
    either.query("create table t (id int primary key, s_id int, place int not null unique)")
    either.query("create table s (s_id int, n int, place int unique, primary key (s_id, n))")
    for first, second in ((1, 2), (2, 1)):
        values = f"(1, 1, {first}), (2, 1, {second})"
        sets = {"s": (rows("n, s_id, place", values), ["s_id", "n"])}
        become(either, "id, s_id, place", values, sets=sets)
    assert held(either, "s") == [(1, 1, 2), (1, 2, 1)]


def test_a_key_on_a_prefix_or_an_expression_is_planned_for(either):
    either.query(
        "create table t (id int primary key, name varchar(9) not null, is_main int not null)"
    )
    if isinstance(either.database, SqliteFile):
        either.query("create unique index start on t (substr(name, 1, 2) desc)")
        either.query("create unique index main on t (is_main) where is_main = 1")
    else:
        either.query("create unique index start on t (name(2))")
        either.query("alter table t add main int as (if(is_main = 1, 1, null)) unique")
    become(either, "id, name, is_main", "(1, 'aa1', 0), (2, 'bb1', 1)")
    become(either, "id, name, is_main", "(1, 'aa1', 1), (2, 'bb1', 0)")
    become(either, "id, name, is_main", "(1, 'bb2', 0), (2, 'aa2', 1)")


def test_only_the_rows_of_one_cycle_make_a_transaction_long(maria, transactions):
    maria.query("create table t (id int primary key, place int not null unique)")
    maria.query(f"insert into t select seq, seq from {sequence(0, 1199)}")
    for places, is_one_cycle in {
        "xor(i, 1)": False,
        "xor(i, 1) + 1": False,
        "(xor(i, 1) + 1) % 1200 + 1": True,
    }.items():
        transactions.clear()
        model = f"select i as id, {places} as place from range(1200) as r(i)"
        assert maria.deliver(model) == (0, 1200, 0)
        assert held(maria) == sorted(maria.duck.sql(model).fetchall(), key=repr)
        assert (len(transactions) == 1) == is_one_cycle


@pytest.mark.parametrize("nulls", ["", ", (null, 1)", ", (null, 1), (null, 1), (null, 2)"])
def test_a_nullable_unique_key_finds_the_rows_that_have_it(either, nulls):
    either.query("create table t (u int unique, v int)")
    become(either, "u, v", f"(1, 1), (2, 1){nulls}")
    assert become(either, "u, v", f"(1, 2), (2, 1){nulls}") == (0, 1, 0)
    become(either, "u, v", "(2, 1), (null, 2)")


@pytest.mark.parametrize("rule", ["on delete cascade", "on delete set null", ""])
def test_a_tree_is_rearranged_without_losing_a_branch(either, rule):
    either.query(f"create table t ({SELF.format('', rule)})")
    become(either, "id, parent", "(1, 2), (2, null), (3, 1), (4, 3)")
    assert become(either, "id, parent", "(2, null), (3, 2), (4, 3)") == (0, 1, 1)
    become(either, "id, parent", "(2, null), (5, 6), (6, 5), (7, 7)")
    become(either, "id, parent", "(2, null)")


@pytest.mark.parametrize("rule", ["on delete cascade", ""])
def test_rows_that_must_point_somewhere_can_point_at_each_other(either, rule):
    either.query(f"create table t ({SELF.format('not null', rule)})")
    become(either, "id, parent", "(1, 2), (2, 1)")
    become(either, "id, parent", "(3, 4), (4, 3)")


def test_a_source_that_drops_a_parent_and_keeps_its_child_is_refused(either):
    either.query(f"create table t ({SELF.format('', 'on delete cascade')})")
    become(either, "id, parent", "(1, null), (2, 1)")
    with pytest.raises(TidelineError, match=r"points with \(parent\) to 1, which the source of t"):
        either.deliver(rows("id, parent", "(2, 1)"))
    assert either.count() == 2


def add_orders(harness, rule, key="int"):
    harness.query(f"create table t (k {key} primary key, v int)")
    harness.query(
        f"create table orders (id int primary key, k {key},"
        f" foreign key (k) references t (k) {rule})"
    )


@pytest.mark.parametrize("rule", ["on delete cascade", "on delete set null"])
def test_a_cascade_outside_the_delivery_needs_naming_at_every_level(either, rule):
    add_orders(either, rule)
    either.query(
        "create table items (o int, foreign key (o) references orders (id) on delete cascade)"
    )
    become(either, "k, v", "(1, 0), (2, 0), (3, 0)")
    either.query("insert into orders values (1, 1)")
    either.query("insert into items values (1)")
    assert become(either, "k, v", "(1, 1), (2, 0)") == (0, 1, 1)
    refusals = {(): "orders", ("t",): "orders"} | (
        {("orders",): "items"} if "cascade" in rule else {}
    )
    for allowed, table in refusals.items():
        with pytest.raises(TidelineError, match=f"TIDELINE_ALLOW_CASCADE={table}"):
            either.deliver(rows("k, v", "(2, 9)"), allow_cascade=allowed)
    assert (held(either), held(either, "orders")) == ([(1, 1), (2, 0)], [(1, 1)])
    become(either, "k, v", "(2, 9)", allow_cascade=("orders", "items"))
    assert held(either, "orders") == ([] if "cascade" in rule else [(1, None)])


def test_a_child_that_arrives_after_the_planning_is_not_deleted(maria):
    add_orders(maria, "on delete cascade")
    become(maria, "k, v", "(1, 0), (2, 0)")
    delivery = maria.prepare(rows("k, v", "(2, 0)"))
    maria.control.log = lambda line: maria.query("insert ignore into orders values (1, 1)")
    with pytest.raises(TidelineError, match="ALLOW_CASCADE=orders"):
        delivery.run()
    assert held(maria, "orders") == [(1, 1)]


def test_a_key_that_changes_only_in_case_keeps_its_row(either):
    add_orders(either, "on delete cascade on update cascade", blind_text(either))
    become(either, "k, v", "('de', 0), ('fr', 0)")
    either.query("insert into orders values (1, 'de')")
    assert become(either, "k, v", "('de', 0), ('FR', 0)") == (0, 1, 0)
    if not isinstance(either.database, SqliteFile):  # There the orders need not change.
        with pytest.raises(TidelineError, match="ON UPDATE CASCADE would cascade into orders"):
            either.deliver(rows("k, v", "('DE', 0), ('FR', 0)"))
    assert become(either, "k, v", "('DE', 0), ('FR', 0)", allow_cascade=("orders",)) == (0, 1, 0)
    assert either.count(table="orders") == 1


def test_the_only_parent_is_renamed_under_children_that_have_children(either):
    either.query("create table t (id int primary key, code int not null unique)")
    either.query(
        "create table c (id int primary key, code int not null,"
        " foreign key (code) references t (code) on update cascade)"
    )
    either.query("create table outside (c int, foreign key (c) references c (id))")
    for code in (1, 2):
        related = {"c": (rows("id, code", f"(1, {code})"), ["id"])}
        become(either, "id, code", f"(1, {code})", related=related)
        either.query("insert into outside values (1)")
    assert held(either, "c") == [(1, 2)]


def test_the_documented_rights_show_foreign_keys_and_narrower_ones_are_reported(maria):
    add_orders(maria, "on delete cascade")
    become(maria, "k, v", "(1, 0), (2, 0), (3, 0)")
    maria.query("insert into orders values (1, 1)")
    root = maria.url
    for user, tables in {"wide": ["*"], "pair": ["t", "orders"], "narrow": ["t"]}.items():
        maria.query(f"create user {user}@'127.0.0.1'")
        for table in tables:
            rights = f"select, insert, update, delete on {maria.database.name}.{table}"
            maria.query(f"grant {rights} to {user}@'127.0.0.1'")
    for user in ("wide", "pair"):
        maria.url = root.replace("root", user)
        with pytest.raises(TidelineError, match="ALLOW_CASCADE=orders"):
            maria.deliver(rows("k, v", "(2, 0)"))
    maria.url = root.replace("root", "wide")
    become(maria, "k, v", "(1, 0), (2, 0)", day=1)
    assert "cannot see" not in maria.log
    assert "gets no row in tideline_deliveries" in maria.log
    maria.url = root.replace("root", "narrow")
    become(maria, "k, v", "(1, 0)")
    assert "cannot see whether foreign keys of other tables point to t" in maria.log


def test_a_table_with_a_primary_key_is_not_taken_for_keyless(either):
    serial = "integer primary key" + " auto_increment" * (
        not isinstance(either.database, SqliteFile)
    )
    either.query(f"create table t (id {serial}, sku {blind_text(either)}, price int)")
    either.query("insert into t values (7, 'a', 1), (8, 'A', 1), (9, null, 1)")
    with pytest.raises(TidelineError, match="Say which key"):
        either.deliver(rows("sku, price", "('a', 2)"))
    assert become(either, "sku, price", "('a', 2), (null, 3)", key=["sku"]) == (0, 2, 1)
    assert held(either) == [(7, "a", 2), (9, None, 3)]
    with pytest.raises(TidelineError, match="t has several rows for the key 2"):
        either.query("update t set price = 2")
        either.deliver(rows("sku, price", "('a', 2)"), key=["price"])


def test_columns_that_only_the_table_has_are_kept(either):
    either.query(
        "create table t (id int primary key, v int, note text,"
        " made timestamp not null default current_timestamp)"
    )
    either.query("insert into t values (1, 0, 'mine', '2020-01-01 00:00:00')")
    become(either, "id, v", "(1, 1), (2, 1)")
    assert either.query("select id, note from t where made < '2021-01-01'") == [(1, "mine")]
    either.query("create table strict (id int primary key, v int not null)")
    with pytest.raises(TidelineError, match="has the column v, which the source lacks"):
        either.deliver("select 1 as id", table="strict")


@pytest.mark.parametrize("key", ["primary key", ""])
def test_a_trigger_that_alters_a_value_is_an_error_that_names_the_column(either, key):
    either.query(f"create table t (id int {key}, same text, name text)")
    if isinstance(either.database, SqliteFile):
        body = "after insert on t begin update t set name = upper(name) where id = new.id; end"
    else:
        body = "before insert on t for each row set new.name = upper(new.name)"
    either.query(f"create trigger shout {body}")
    become(either, "id, same, name", "(1, 'x', 'A')")
    with pytest.raises(TidelineError, match=r"other values than it was sent in name\."):
        either.deliver(rows("id, same, name", "(1, 'x', 'A'), (2, 'x', 'b')"))


def test_an_update_fires_no_insert_trigger(maria):
    maria.query("create table t (id int primary key, v int)")
    become(maria, "id, v", "(1, 1)")
    maria.query("create trigger zero before insert on t for each row set new.v = 0")
    become(maria, "id, v", "(1, 2)")


@pytest.mark.skipif(bool(MYSQLD), reason="Only MariaDB has system versioning.")
def test_a_table_with_named_period_columns_keeps_its_history(maria):
    maria.query(
        "create table t (id int primary key, v int, since timestamp(6) as row start,"
        " till timestamp(6) as row end, period for system_time (since, till))"
        " with system versioning"
    )
    become(maria, "id, v", "(1, 1), (2, 1)")
    assert become(maria, "id, v", "(1, 2)") == (0, 1, 1)
    assert maria.count(table="t for system_time all") == 3


def test_an_enum_that_holds_no_member_may_go_on_holding_it(maria):
    maria.query("create table t (id int primary key, e enum('a', 'b'), v int)")
    maria.query("insert ignore into t values (1, 'other', 0), (2, 'a', 0)")
    assert become(maria, "id, e, v", "(1, '', 1), (2, 'b', 1)") == (0, 2, 0)
    assert become(maria, "id, e, v", "(1, null, 1), (2, 'b', 1)") == (0, 1, 0)


def test_sqlite_is_not_given_text_that_it_would_store_as_a_number(duck, tmp_path):
    sqlite = Harness(duck, SqliteFile(tmp_path / "loose.sqlite"))
    sqlite.query("create table t (j json, u uuid)")
    for column, values in {"j": "'1.10', 'x'", "u": "'{}', '12e4567'"}.items():
        with pytest.raises(TidelineError, match=rf"t\.{column} .*cannot hold this value unchanged"):
            sqlite.deliver(rows("j, u", f"({values})"))
    assert sqlite.deliver(rows("j, u", "('12', 'e4'), ('1.5', '[1.10]')")) == (2, 0, 0)
    assert sqlite.deliver(rows("j, u", "('12', 'e4'), ('1.5', '[1.10]')")) == (0, 0, 0)


def test_a_table_that_tideline_failed_to_create_is_not_owned(maria):
    requirement = "sql_require_primary_key" if MYSQLD else "innodb_force_primary_key"
    maria.deliver("select 1 as id", table="other", key=["id"])
    maria.query(f"set global {requirement} = 1")
    try:
        with pytest.raises(TidelineError, match="primary key"):
            maria.deliver("select 1 as id", day=1)
    finally:
        maria.query(f"set global {requirement} = 0")
    maria.query("create table t (id int primary key)")
    with pytest.raises(TidelineError, match="does not own it"):
        maria.deliver("select 1 as id, 2 as more")
