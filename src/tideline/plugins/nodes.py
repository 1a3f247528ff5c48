"""Jinja's `graph.nodes`, which dbt converts from its manifest anew at every look-up."""

from collections.abc import Mapping
from typing import Any

from dbt_common.invocation import get_invocation_id

_converted: dict[str, dict[str, Any]] = {}


def converted_once(nodes: Mapping[str, Any]) -> Mapping[str, Any]:
    """The same nodes, as they were at the command's first call."""
    if (found := _converted.get(get_invocation_id())) is None:
        found = dict(nodes)
        _converted.clear()
        _converted[get_invocation_id()] = found
    return found
