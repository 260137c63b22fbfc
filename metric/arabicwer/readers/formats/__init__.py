"""The parsers. Each is told the layout of its file, and guesses nothing."""
