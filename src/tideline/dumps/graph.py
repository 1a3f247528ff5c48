"""A dump's place among the project's models. A node is an entry of Jinja's `graph.nodes`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import jinja2

from tideline.errors import TidelineError

type Node = Mapping[str, Any]


def is_dump(node: Node) -> bool:
    return bool(node["config"]["materialized"] == "dump")


def meta(node: Node, name: str) -> Any:
    return (node["config"].get("meta") or {}).get(name)


def role(node: Node) -> str | None:
    """What a model is to its dump, such as `change_log`."""
    found: str | None = meta(node, "dump_role")
    return found


@dataclass(frozen=True)
class Graph:
    nodes: Mapping[str, Node]

    @property
    def models(self) -> list[Node]:
        return [self.nodes[id] for id in self.nodes if id.startswith("model.")]

    def model_at(self, schema: str, alias: str) -> Node | None:
        return next((m for m in self.models if (m["schema"], m["alias"]) == (schema, alias)), None)

    def parents(self, node: Node) -> list[Node]:
        return [self.nodes[id] for id in node["depends_on"].get("nodes", ()) if id in self.nodes]

    def upstream(self, node: Node) -> list[Node]:
        """All that a model is built from, as far as the nearest dumps."""
        found: dict[str, Node] = {}
        waiting = self.parents(node)
        while waiting:
            parent = waiting.pop()
            if parent["unique_id"] not in found:
                found[parent["unique_id"]] = parent
                waiting += [] if is_dump(parent) else self.parents(parent)
        return list(found.values())

    def dump_behind(self, node: Node) -> Node:
        dumps = [node] if is_dump(node) else list(filter(is_dump, self.upstream(node)))
        if len(dumps) != 1:
            raise TidelineError(
                f"{node['name']} must be built from one newest_dump model, and has {len(dumps)}"
                " behind it. For a model of several dumps, use deliver()."
            )
        return dumps[0]

    def files_of(self, dump: Node) -> Node:
        parents = self.parents(dump)
        return next(
            (p for p in parents if p["config"].get("unique_key") == "source_file"), parents[0]
        )

    def folder_of(self, dump: Node) -> str:
        files = self.files_of(dump)
        sources = [name for _, name in files["sources"]]
        return str(meta(files, "folder") or next(iter(sources), files["name"]))

    def dumps_from(self, files: Node) -> list[Node]:
        return [m for m in self.models if is_dump(m) and _is_same(self.files_of(m), files)]

    def in_role(self, dump: Node, *roles: str) -> list[Node]:
        return [m for m in self.models if role(m) in roles and self._comes_from(m, dump)]

    def tables_delivered_from(self, dump: Node) -> list[str]:
        return sorted(
            {
                table or model["alias"]
                for model in self.models
                for hook in model["config"].get("post-hook", ())
                if self._comes_from(model, dump)
                for table in _delivered_tables(hook["sql"])
            }
        )

    def _comes_from(self, model: Node, dump: Node) -> bool:
        return any(_is_same(one, dump) for one in self.upstream(model))


def _is_same(one: Node, other: Node) -> bool:
    return bool(one["unique_id"] == other["unique_id"])


def _delivered_tables(hook: str) -> Iterator[str | None]:
    """The `table` of each delivery in a hook, or None where that is left to the model's name."""
    template = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]).parse(
        hook
    )
    for call in template.find_all(jinja2.nodes.Call):
        if getattr(call.node, "attr", getattr(call.node, "name", "")) in (
            "deliver",
            "deliver_dump",
        ):
            given = {one.key: one.value for one in call.kwargs}
            yield getattr(given.get("table"), "value", None)
