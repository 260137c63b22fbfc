"""Let `evaluate.load("arabicwer")` find the installed package. arabicwer.pth imports this at start-up.

evaluate has no plug-in point, so once it is imported, this wraps the function by which it finds a metric's script.
Setting ARABICWER_NO_HOOK=1 turns it off. Only modules that every interpreter has already loaded are imported here.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


def _wrap(loading: "ModuleType") -> None:
    find = getattr(loading, "evaluation_module_factory", None)
    if find is None:
        return

    def evaluation_module_factory(path: str, *args: object, **kwargs: object) -> object:
        if path == "arabicwer" and not os.path.isfile("arabicwer/arabicwer.py"):  # noqa: PTH113
            from arabicwer import metric_path

            path = metric_path()
        return find(path, *args, **kwargs)

    vars(loading)["evaluation_module_factory"] = evaluation_module_factory


class _Finder:
    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name != "evaluate.loading":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def exec_module(module: "ModuleType") -> None:
                execute(module)
                _wrap(module)

            spec.loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec


if os.environ.get("ARABICWER_NO_HOOK", "") in ("", "0"):
    sys.meta_path.insert(0, _Finder())
