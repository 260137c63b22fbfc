"""Scoring: from the caller's texts to counts for each pair, and the Score that holds them."""
