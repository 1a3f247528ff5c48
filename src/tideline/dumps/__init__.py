"""What the dump engine asks of Python: a look at the head of a file, and a verdict on a day."""
