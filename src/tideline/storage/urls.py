"""Naming a URL, and what went wrong with it, without giving away a secret."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from tideline.errors import TidelineError

# Up to the last @, since people leave the / and @ of a password unescaped.
USER = re.compile(r"(?<=://)(?:[^/@]*[:@].*@|[^/@]*@)", re.DOTALL)
CAUSES = {
    "ClientPayloadError": "the answer was cut short",
    "EndpointConnectionError": "the server cannot be reached",
    "FileNotFoundError": "it does not exist",
    "NoCredentialsError": "no credentials were found",
    "PermissionError": "access was denied",
}


def is_url(text: str) -> bool:
    return "://" in text


def shown_url(url: str) -> str:
    """The URL without its user, password and query."""
    user = USER.search(url)
    if user and "?" in user[0]:  # What follows the @ is either the host or more of the query.
        return url[: user.start()] + "..."
    return USER.sub("", url).partition("?")[0]


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn any library's error into ours. Its text is left out: it may quote a URL or a key."""
    try:
        yield
    except TidelineError as error:
        raise TidelineError(f"{failure}: {error}") from None
    except Exception as error:
        raise TidelineError(f"{failure}: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    kind = type(error).__name__
    number = getattr(error, "errno", None)
    words = CAUSES.get(kind) or (os.strerror(number) if number and number > 0 else kind)
    answer = getattr(error.__cause__, "response", None)
    if isinstance(answer, dict) and (code := answer.get("Error", {}).get("Code")):
        return f"{CAUSES.get(kind, 'the server refused')} ({code})"
    status = getattr(error, "status", None)
    return f"the server answered with status {status}" if status else words
