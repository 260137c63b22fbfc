"""A process that prints the package's regular expressions: those that it compiles, and the strings in its modules."""

import importlib
import json
import pkgutil
import re
import sys


def main():
    def recording(pattern, flags):
        caller = sys._getframe(2).f_globals["__name__"]
        if caller.startswith("arabicwer") and isinstance(pattern, str):
            patterns.add(pattern)
        return compile_pattern(pattern, flags)

    patterns, compile_pattern = set(), re._compile
    re._compile = recording
    import arabicwer

    for policy in arabicwer.list_policies():
        arabicwer.explain(["{ دفع / دَفَعَ } عشرين [ضحك] Σ ۲۰"], ["دفع 20.5، (1) شكرا"], policy, alternatives=True)
    for module in pkgutil.walk_packages(arabicwer.__path__, "arabicwer."):
        if not module.name.startswith(("arabicwer.__main__", "arabicwer.hf", "arabicwer.bundled")):
            for value in vars(importlib.import_module(module.name)).values():
                members = value.values() if isinstance(value, dict) else [value]
                patterns.update(member for member in members if isinstance(member, str))
    print(json.dumps(sorted(patterns)))


if __name__ == "__main__":
    main()
