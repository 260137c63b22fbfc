"""The rule that two spellings of one dialect word are equal.

Each run of words has some forms (`forms`), and each form a key that no allowed change of a letter alters (`changes`).
Runs of a pair that share a key are the `candidates`. Each distinct pair of forms is then compared once, and is refused
if it would join two common words (`common_words`). What is left applies where its `conditions` are met.
"""
