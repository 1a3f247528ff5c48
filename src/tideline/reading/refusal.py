"""The error for a file that cannot be read as it is."""

from tideline.errors import TidelineError

EXCERPT_CHARACTERS = 80


class Refusal(TidelineError):
    """Names the file, the line, the cause and the option that settles it.

    It has no final stop, so that the caller can add what came of the run.
    """


def excerpt(text: str) -> str:
    """The start of a file's text, on one line and safe to print."""
    printable = "".join(c if c.isprintable() else " " for c in text[:EXCERPT_CHARACTERS])
    return printable.strip() + "..." * (len(text) > EXCERPT_CHARACTERS)
