"""Convert the Quran's Uthmani spelling to the standard one.

`encoding` brings every edition to one way of writing the marks, `spelling` holds the rules, and `steps` the engine's
steps.
"""
