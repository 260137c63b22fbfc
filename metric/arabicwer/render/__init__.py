"""Finished results as text, Markdown, LaTeX, JSON, CSV, data frames and HTML. Nothing here normalises or aligns."""
