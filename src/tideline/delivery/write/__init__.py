"""Step 5: sending the changes in short transactions, at a pace that the server can take."""
