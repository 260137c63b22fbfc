"""Equivalences: rules that compare a reference with its hypothesis, and tell the aligner what may count as equal.

A step rewrites one text alone, so it must commit to one reading of it. A rule here changes no text. It offers edges
("this run of reference words may equal that run of hypothesis words") and optional words, and the aligner takes those
that help. So a rule can never add an error.
"""
