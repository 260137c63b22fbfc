"""Aligning with more than plain edits: a reference that branches, edges, and words that may be left out.

`model` says what is aligned and at what cost. `lanes` and `single` solve the same recurrence, for many short pairs at
once and for one pair of any length, and `aligner` shares a batch out between them and the plain aligners.
"""
