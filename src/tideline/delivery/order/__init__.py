"""Putting changes in an order in which no unique key or foreign key objects to any of them.

`dependencies` finds which row must wait for which, and `stages` sorts them. Rows that wait for each
other go to `cycles`, which moves some out of the way for a moment, with values from `stand_ins`.
"""
