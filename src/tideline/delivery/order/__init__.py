"""Step 4: putting the changes in an order in which no unique key or foreign key objects.

`dependencies` finds which row must wait for which, and `stages` sorts them. Rows that wait for each
other go to `cycles`, which gives some of them a temporary value.
"""
