"""Times hashrand beside its peers. Run `python -m benchmarks --help`."""
