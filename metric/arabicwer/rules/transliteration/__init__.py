"""The rule that a word in Latin script equals its transliteration in Arabic script.

The Latin words of a batch have as `candidates` those of the other side that pass a `screen`. The `search` then follows
both runs of words, asking of each distinct pair of words once whether their `sounds` agree.
"""
