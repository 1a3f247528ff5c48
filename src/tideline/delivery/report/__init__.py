"""Step 6: telling what a run does: progress, status rows and dry runs."""
