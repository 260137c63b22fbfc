"""The limits that docs/limits.md states. Each is set well above what real work brings."""

TEXT_CHARACTERS = 500_000
"""In one transcript, before or after normalising: about eight hours of speech."""
SPACING_STEPS = 4_000_000
"""Places where words might be joined, in one batch of pairs."""
REFERENCES = 100
"""Of one utterance."""
RESAMPLES = 1_000_000
POLICY_BYTES = 20_000_000
"""Of a policy file or a lexicon."""
POLICY_STEPS = 200
"""After repeats are written out."""
EXPANSION = 100_000
"""The characters that a policy may turn one character into."""
