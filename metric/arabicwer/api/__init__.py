"""The Python API. docs/api.md is its manual."""
