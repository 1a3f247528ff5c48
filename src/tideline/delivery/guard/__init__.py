"""Step 3: the refusals that keep a wrong source from damaging a table, before the first write."""
