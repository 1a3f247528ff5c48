"""Step 1: reading the target's tables and keys, and matching the source's columns to them."""
