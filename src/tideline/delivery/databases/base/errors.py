"""The failures that a run handles in a way of its own, whichever database reports them."""

from tideline.errors import TidelineError


class Busy(TidelineError):
    """A lock wait or a deadlock rolled the transaction back. It can be sent again."""


class OutOfTouch(TidelineError):
    """The target's state is unknown, as after a lost connection. Only a new plan is safe."""


class Unready(OutOfTouch):
    """The server answers but takes no writes for now, as during a failover."""


class TooSlow(OutOfTouch):
    """The server ended a statement at its time limit."""


class Duplicate(TidelineError):
    """A unique key already has a value that was sent. The transaction was rolled back."""


class Denied(TidelineError):
    """The user lacks a right."""
