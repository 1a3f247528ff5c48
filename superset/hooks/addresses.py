"""Reads addresses as people copy them from logs, and gives the feed's keys that could hold them."""

import ipaddress
import re
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Network, IPv6Network
from itertools import islice

Network = IPv4Network | IPv6Network

MOST_ADDRESSES = 50
MAPPED = IPv6Network("::ffff:0:0/96")
# Reports write 192.0.2[.]1, so that nobody clicks on it.
DEFANGED = re.compile(r"[\[({](\.|:|dot)[\])}]", re.IGNORECASE)
WITH_PORT = re.compile(r"\[(?P<v6>.+)\](:\d+)?|(?P<v4>(::ffff:)?[\d.]+\.\d+):\d+", re.IGNORECASE)


def keys_sql(typed: Iterable[str]) -> str:
    """A list in brackets, of every key that would answer one of the lookups."""
    keys = dict.fromkeys(key for *_, keys in _lookups(typed) for key in keys)
    return f"({', '.join(map(_quoted, keys or ['']))})"


def lookups_sql(typed: Iterable[str]) -> str:
    """A relation of what was looked up, what to say if nothing is found, and each key to try."""
    # An address's keys are one text, since Superset is slow to parse thousands of values.
    rows = ", ".join(
        f"({_quoted(word)}, {_quoted(if_not_found)}, {_quoted(' '.join(keys))})"
        for word, if_not_found, keys in _lookups(typed)
    )
    return f"""(
        select looked_up, if_not_found, unnest(string_split(keys, ' ')) as ip
        from (values {rows}) as lookups (looked_up, if_not_found, keys)
    )"""


def _lookups(typed: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    words = iter(dict.fromkeys(word for text in typed for word in _words(str(text))))
    for word in islice(words, MOST_ADDRESSES):
        if (network := _read(word)) is None:
            yield word, "not an address", []
        elif network.num_addresses == 1:
            yield word, "not in the feed", list(_keys(network))
        else:  # Addresses inside a network are not looked for, so the feed may have some.
            yield word, "not listed as a whole", list(_keys(network))
    if rest := list(words):
        yield f"{rest[0]} and after", f"not looked up: {MOST_ADDRESSES} at most", []


def _words(text: str) -> list[str]:
    """Text without any address stays whole."""
    words = re.findall(r"[^\s,;|]+", text)
    return words if any(map(_read, words)) else [text.strip()]


def _read(word: str) -> Network | None:
    """An address is a network of one. IPv4 in IPv6's form is read as IPv4."""
    text = DEFANGED.sub(lambda found: ":" if found[1] == ":" else ".", word)
    text = text.strip("\"'`<>()").rstrip(".")
    if found := WITH_PORT.fullmatch(text):
        text = found["v6"] or found["v4"]
    try:
        network = ipaddress.ip_network(re.sub(r"%[\w.-]+", "", text), strict=False)
    except ValueError:
        return None
    if network.version == 6 and network.subnet_of(MAPPED):
        return IPv4Network((network[0].ipv4_mapped, network.prefixlen - MAPPED.prefixlen))
    return network


def _keys(network: Network) -> Iterator[str]:
    """The network and each that holds it, as the feed's `ip` writes them."""
    for length in range(network.prefixlen, -1, -1):
        first = network.supernet(new_prefix=length).network_address
        forms = {str(first): length}
        if network.version == 4:
            forms[f"::ffff:{first}"] = MAPPED.prefixlen + length
        if length == network.max_prefixlen:
            yield from forms
        yield from (f"{address}/{bits}" for address, bits in forms.items())


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
