"""The bookkeeping of a dump: which days to read, which to hold back, and what to prune.

What a record means, its hash and its changes are SQL, in the models. This package runs the records
model's query on each new day and keeps the tables beside it. `build.py` has the steps in order.
"""
