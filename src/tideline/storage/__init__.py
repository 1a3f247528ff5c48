"""Files at a URL, through fsspec. They are always read from a local copy."""

from tideline.storage.stores import downloaded
from tideline.storage.urls import is_url, shown_url

__all__ = ["downloaded", "is_url", "shown_url"]
