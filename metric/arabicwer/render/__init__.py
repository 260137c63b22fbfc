"""Results as text, JSON, CSV and HTML. Users' text stays text in each."""
