"""Speed against the fastest peers, as ratios within one run: `python -m tests.benchmarks --help`."""
