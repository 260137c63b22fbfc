"""Steps for numbers: digits to Urdu words, and words or digits to values."""
