"""The rules of a policy's `equivalences`, which compare a reference with its hypothesis.

A step rewrites one text alone, so it must commit to one reading of it. A rule changes no text. It offers edges
("this run of reference words may equal that run of hypothesis words") and optional words, and the aligner takes those
that help. So a rule can never add an error.
"""
