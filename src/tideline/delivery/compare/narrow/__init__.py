"""Shortcuts that tell which rows might differ, so that only those are compared."""
