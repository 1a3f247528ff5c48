"""What a model is made from. `nodes` is Jinja's `graph.nodes`."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any


def ancestors(node_id: str, nodes: Mapping[str, Any]) -> set[str]:
    def parents(id: str) -> Any:
        return nodes.get(id, {}).get("depends_on", {}).get("nodes", ())

    return _reached(parents(node_id), parents)


def callers(macro_id: str, macros: Mapping[str, Any]) -> set[str]:
    """The ids of a macro and of those that call it, through however many others."""
    return _reached(
        [macro_id], lambda called: (id for id in macros if called in macros[id].depends_on.macros)
    )


def code_version(
    model_id: str, nodes: Mapping[str, Any], macros: Mapping[str, Any], variables: Mapping[str, Any]
) -> str:
    """Changes with the model, those upstream, the macros that they call, and the vars they name.

    Compiled SQL would not do, since it may name the day's files.
    """
    chosen = [nodes[id] for id in sorted(ancestors(model_id, nodes) | {model_id}) if id in nodes]
    called = _reached(
        (id for node in chosen for id in node["depends_on"].get("macros", ())),
        lambda id: macros[id].depends_on.macros if id in macros else (),
    )
    texts = [
        *(
            f"{node['checksum']} {node['raw_code']} {node['config'].get('post-hook')}"
            for node in chosen
        ),
        *(macros[id].macro_sql for id in sorted(called) if id in macros),
    ]
    named = set(re.findall(r"""\bvar\(\s*\\?['"](\w+)""", " ".join(texts)))
    texts += (f"{name} {variables.get(name)}" for name in sorted(named))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def _reached(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    found: set[str] = set()
    waiting = list(start)
    while waiting:
        if (id := waiting.pop()) not in found:
            found.add(id)
            waiting += following(id)
    return found
