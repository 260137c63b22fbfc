"""How much input is read before it is refused. Each figure is far above real use."""

MAX_ROWS = 20_000_000
"""Utterances in one file."""
MAX_TEXT = 50_000_000
"""Characters in one line, cell or document."""
MAX_JSON = 250_000_000
"""Characters in a JSON file, which unlike JSON Lines is parsed whole."""
MAX_WORKBOOK = 500_000_000
"""Bytes in an xlsx file once unpacked."""
MAX_CELLS = 20_000_000
"""Cells in a worksheet, the empty ones between others included."""
MAX_PIPED = 1_000_000_000
"""Bytes of Parquet or xlsx from a pipe, which must be held in memory."""
