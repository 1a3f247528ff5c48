import ipaddress
import random

import duckdb
import pytest

from ip_feed import naive


@pytest.fixture(scope="module")
def canonical(new_project):
    inline = "select {{ canonical_address('given') }} from (select ? as given)"
    log = new_project().dbt("compile", "--quiet", "--inline", inline).log
    sql = log[log.index("select") :].replace("select ? as", "select unnest(?) as")
    return lambda texts: [text for (text,) in duckdb.execute(sql, [texts]).fetchall()]


def test_every_spelling_gives_the_text_that_python_gives(canonical):
    rng = random.Random(5952)
    spellings = ["::", "::1", "1::", "::/0", "::FFFF:192.0.2.1", "1:2:3:4:5:6:7::", "10.1.2.3/15"]
    for _ in range(1500):
        groups = [rng.choice([0, 0, 0, 1, 0xFFFF, rng.randrange(65536)]) for _ in range(8)]
        address = ipaddress.IPv6Address(b"".join(group.to_bytes(2) for group in groups))
        dotted = f"{address.exploded[:30]}{ipaddress.IPv4Address(address.packed[12:])}"
        text = rng.choice([str(address), address.exploded.upper(), dotted])
        spellings.append(text + rng.choice(["", "", "/64", "/56", f"/{rng.randrange(129)}"]))
    assert canonical(spellings) == [naive.canonical(text) for text in spellings]


def test_what_is_no_address_has_no_text(canonical):
    invalid = [
        *["", "host", "1.2.3", "1.2.3.4.5", "256.1.1.1", "01.2.3.4", "1.2.3.4/33", "1.2.3.4/"],
        *[":", ":::", "1::2::3", ":1::", "::1:", "1:2:3:4:5:6:7", "1:2:3:4:5:6:7:8:9", "12345::"],
        *["1:2:3:4::5:6:7:8", "g::", "fe80::1%eth0", "::/129", "::1.2.3", "::1.2.3.256", "1234"],
        *["1:2:3:4:5:6:7:1.2.3.4", "1.2.3.4:80", "[::1]", "1.2.3.4\n", "\uff11.2.3.4", "::/064"],
    ]
    assert dict(zip(invalid, canonical(invalid), strict=True)) == dict.fromkeys(invalid)
