"""The package's version, which every report carries."""

__version__ = "0.3.0"
