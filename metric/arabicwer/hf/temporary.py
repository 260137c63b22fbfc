"""Borrow a setting of the user's objects for one call."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def temporarily(holder: Any, **values: Any) -> Iterator[None]:
    """Set those of the attributes that the holder has, and put their old values back afterwards."""
    before = {name: getattr(holder, name) for name in values if hasattr(holder, name)}
    try:
        for name in before:
            setattr(holder, name, values[name])
        yield
    finally:
        for name, value in before.items():
            setattr(holder, name, value)
