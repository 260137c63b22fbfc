"""The limits that docs/limits.md states. Each is set well above what real work brings."""

MAX_TRANSCRIPT_CHARACTERS = 500_000
"""In one transcript, before or after normalising: about eight hours of speech."""
MAX_EXPANDED_CHARACTERS = 64 * MAX_TRANSCRIPT_CHARACTERS
"""In all the expansions of one reference that must be written out to find the best."""
MAX_REFERENCES_PER_UTTERANCE = 100
MAX_RESAMPLES = 1_000_000
MAX_POLICY_FILE_BYTES = 20_000_000
"""Of a policy file or a lexicon."""
MAX_POLICY_STEPS = 200
"""After repeats are written out."""
MAX_CHARACTER_GROWTH = 100_000
"""The characters that a policy may turn one character into."""
MAX_EXPLORED_PAIRS, MAX_EXPLORED_STEPS = 250_000, 8_000_000
"""What an explorer holds: utterances, and aligned words of all its systems. Past either, it keeps the worst."""

MAX_ROWS_PER_FILE = 20_000_000
MAX_SYSTEMS = 200
MAX_LINE_CHARACTERS = 50_000_000
"""Characters in one line, cell or document."""
MAX_WHOLE_FILE_CHARACTERS = 250_000_000
"""Characters in a JSON file, which unlike JSON Lines is parsed whole."""
MAX_WORKBOOK_BYTES = 500_000_000
"""Bytes in an xlsx file once unpacked."""
MAX_SHEET_CELLS = 20_000_000
"""Cells in a worksheet, the empty ones between others included."""
MAX_PIPED_BYTES = 1_000_000_000
"""Bytes of Parquet or xlsx from a pipe, which must be held in memory."""

BATCH_PAIRS, BATCH_CHARACTERS = 8_400, 2_000_000
"""What is read and scored at once: enough that threads spend their time in NumPy, little enough to bound memory."""
