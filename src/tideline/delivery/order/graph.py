"""Sorting a directed graph that may have cycles."""

from collections.abc import Hashable, Iterator, Mapping, Sequence


def waves[Node: Hashable](waits_for: Mapping[Node, Sequence[Node]]) -> list[list[list[Node]]]:
    """The strongly connected components, in waves that each wait only for earlier waves."""
    wave_of: dict[Node, int] = {}
    found: list[list[list[Node]]] = []
    for component in _components(waits_for):
        earlier = (other for node in component for other in waits_for.get(node, ()))
        wave = 1 + max((wave_of.get(other, -1) for other in earlier), default=-1)
        wave_of.update(dict.fromkeys(component, wave))
        if wave == len(found):
            found.append([])
        found[wave].append(component)
    return found


def is_cycle[Node: Hashable](
    component: Sequence[Node], waits_for: Mapping[Node, Sequence[Node]]
) -> bool:
    return len(component) > 1 or component[0] in waits_for.get(component[0], ())


def _components[Node: Hashable](waits_for: Mapping[Node, Sequence[Node]]) -> Iterator[list[Node]]:
    """The path-based algorithm, without recursion, since a chain may be millions of rows long."""
    place: dict[Node, int] = {}  # On `open_nodes`; -1 once the node's component is complete.
    open_nodes: list[Node] = []
    starts: list[int] = []
    path: list[tuple[int, Iterator[Node]]] = [(-1, iter(waits_for))]
    while path:
        for node in path[-1][1]:
            if node not in place:
                place[node] = len(open_nodes)
                starts.append(place[node])
                open_nodes.append(node)
                path.append((place[node], iter(waits_for.get(node, ()))))
                break
            while place[node] >= 0 and place[node] < starts[-1]:
                starts.pop()
        else:
            start, _ = path.pop()
            if starts and starts[-1] == start:
                component = open_nodes[starts.pop() :]
                del open_nodes[start:]
                place.update(dict.fromkeys(component, -1))
                yield component
