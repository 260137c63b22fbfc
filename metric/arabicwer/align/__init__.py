"""Aligning: the cheapest way to turn each reference into its hypothesis."""
