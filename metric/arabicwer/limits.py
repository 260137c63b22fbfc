"""The limits that docs/limits.md states. Each is set well above what real work brings."""

TEXT_CHARACTERS = 500_000
"""In one transcript, before or after normalising: about eight hours of speech."""
EXPANDED_CHARACTERS = 64 * TEXT_CHARACTERS
"""In all the expansions of one reference that must be written out to find the best."""
REFERENCES = 100
"""Of one utterance."""
RESAMPLES = 1_000_000
POLICY_BYTES = 20_000_000
"""Of a policy file or a lexicon."""
POLICY_STEPS = 200
"""After repeats are written out."""
EXPANSION = 100_000
"""The characters that a policy may turn one character into."""

FILE_UTTERANCES = 20_000_000
"""Utterances in one file."""
SYSTEMS = 200
"""In one reading."""
FIELD_CHARACTERS = 50_000_000
"""Characters in one line, cell or document."""
JSON_CHARACTERS = 250_000_000
"""Characters in a JSON file, which unlike JSON Lines is parsed whole."""
WORKBOOK_BYTES = 500_000_000
"""Bytes in an xlsx file once unpacked."""
SHEET_CELLS = 20_000_000
"""Cells in a worksheet, the empty ones between others included."""
PIPED_BYTES = 1_000_000_000
"""Bytes of Parquet or xlsx from a pipe, which must be held in memory."""

CHUNK_PAIRS, CHUNK_CHARACTERS = 8_400, 2_000_000
"""What is read and scored at once: enough that threads spend their time in NumPy, little enough to bound memory."""
