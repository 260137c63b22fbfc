"""The package's version, which every report carries."""

__version__ = "0.2.0"
