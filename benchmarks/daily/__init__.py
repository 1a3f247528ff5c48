"""The daily job beside what users would pick instead. Run it with `make bench`."""
