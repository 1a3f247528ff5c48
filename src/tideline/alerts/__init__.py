"""Telling a person once. Models say what is wrong; this remembers what was told, and sends it."""
