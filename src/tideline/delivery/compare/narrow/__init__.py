"""Shortcuts. Each answers one question before a keyed comparison: which rows might differ?

A shortcut may name too many rows, and never too few. It gives None when it cannot tell.
"""

from collections.abc import Callable

from tideline.delivery.compare.pair import Narrowing, TablePair

type Shortcut = Callable[[TablePair], Narrowing | None]
