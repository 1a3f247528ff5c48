"""Synthetic input for each source."""
