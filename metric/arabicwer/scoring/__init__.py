"""A corpus under policies: the counts of each pair and, on demand, the word table."""
