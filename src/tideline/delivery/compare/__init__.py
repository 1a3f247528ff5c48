"""Step 2: finding the rows to insert, update and delete. Nothing here writes to the target."""
