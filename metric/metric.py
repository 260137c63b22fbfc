"""The script that evaluate loads. The metric itself is in the arabicwer package."""

try:
    from arabicwer.hf.metric import Arabicwer
except ModuleNotFoundError as error:
    raise ImportError(
        "This metric needs the arabicwer package, which is not on PyPI. "
        "Install it with `pip install .` in a clone of the project."
    ) from error

__all__ = ["Arabicwer"]
