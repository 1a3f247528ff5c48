"""The one error type."""


class TidelineError(Exception):
    """A failure whose message tells the user what happened, where, and what to do next."""
