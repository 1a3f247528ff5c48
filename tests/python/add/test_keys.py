import pytest

from tideline.add import keys
from tideline.errors import TidelineError


def refusal(folder, *arguments):
    with pytest.raises(TidelineError) as raised:
        folder.add("x", *arguments)
    assert not folder.files()
    return str(raised.value)


def test_with_no_key_it_names_the_fields_that_are_unique_on_every_day(folder, monkeypatch):
    monkeypatch.setattr(keys, "FIRST_RECORDS", 2)
    header = "id,email,late_twin,twin_later,gap,share\n"
    folder.write("data/x/2024-06-01.csv", header + "1,a,p,p,p,0.1\n2,b,q,q,q,0.2\n3,c,p,r,,0.3\n")
    folder.write("data/x/2024-06-02.csv", header + "1,a,p,p,p,0.1\n2,b,q,p,q,0.2\n" * 2)
    assert "Unique:\n  id\n  email\nFor instance: tideline add x --key id" in refusal(folder)


def test_with_no_unique_field_it_names_those_that_are_unique_together(folder):
    records = [{"shop": {"id": n // 2}, "sku": n % 2, "same": 1} for n in range(4)]
    folder.write("data/x/2024-06-01.json", records)
    assert "together:\n  shop.id,sku\nFor instance" in refusal(folder)
    folder.add("x", "--key", "sku,shop.id")
    assert folder.declared("x")["key"] == ["sku", "shop.id"]


@pytest.mark.parametrize(
    ("second_part", "key", "message"),
    [
        ([{"id": 1}], "id", "(1), as in x/2024-06-01/a.csv line 2 and x/2024-06-01/b.json line 1"),
        ([{"id": 2}, {"name": "b"}], "id", "x/2024-06-01/b.json line 2 has no id"),
        ([{"id": 2}], "di", "The key di is no field with a single value. Those are id, name."),
        ([{"id": 2, "tags": ["a"]}], "tags", "The key tags is no field with a single value"),
    ],
)
def test_a_key_that_does_not_hold_is_refused(folder, second_part, key, message):
    folder.write("data/x/2024-06-01/a.csv", "id,name\n1,a\n")
    folder.write("data/x/2024-06-01/b.json", second_part)
    assert message in refusal(folder, "--key", key)


def test_a_key_may_come_again_with_an_equal_record_or_in_a_later_dump(folder):
    twice = '{"id": 1, "a": {"b": 1, "c": 2}}\n{"a":{"c":2,"b":1},"id":1}\n'
    folder.write("data/x/2024-06-01T0800.json", twice)
    folder.write("data/x/2024-06-01T2000.json", [{"id": 1, "a": {"b": 2}}])
    folder.write("data/x/2024-06-02.json", [{"id": 1, "a": {"b": 3}}])
    assert "with the key id." in folder.add("x", "--key", "ID")
