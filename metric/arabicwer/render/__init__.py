"""Tables as text, Markdown, LaTeX, CSV, JSON and HTML. Nothing here normalises or aligns."""
