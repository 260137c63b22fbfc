"""Numbers as people say and write them: every reading of a run of words, so that runs which share one can be equal.

`lexicon` holds the words, `runs` finds them in a batch, and `line` cuts a run into tokens. `cardinals` and `fractions`
find its amounts; on them stand `ordinals`, `measures`, `clock`, `dates` and `sequences`. `reading` puts these together,
and `rule` matches the readings of a reference with those of its hypothesis.
"""
