"""What the results of an analysis have in common: they print as a table and show themselves in a notebook."""

from abc import ABC, abstractmethod
from typing import Any


class Displayable(ABC):
    """The renderers are imported on use: scoring does not need them."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def to_html(self, language: str = "en", **options: Any) -> str:
        """One self-contained page, in English ("en") or Arabic ("ar")."""
        from arabicwer.render import html

        return html.page(self, language, **options)

    def _repr_html_(self) -> str:
        from arabicwer.render import html

        return html.embedded(self)

    def __str__(self) -> str:
        from arabicwer.render import text

        return text.render(self)

    def __repr__(self) -> str:
        return str(self)
