"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """As `functools.cached_property`, which in Python 3.11 makes all threads wait while one works out its value."""

    def __init__(self, method: Callable[[Any], Value]) -> None:
        self._method, self.__doc__ = method, method.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return cast(Value, self)
        value = vars(instance)[self._method.__name__] = self._method(instance)
        return value
