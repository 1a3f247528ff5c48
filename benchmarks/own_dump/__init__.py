"""A user's own dump, in a dbt project of its own."""
