"""tideline beside the script that a user would write, for each kind of work."""
