"""Word and character error rates for Arabic and Urdu, under named, versioned, hash-identified policies."""

import importlib
from typing import TYPE_CHECKING

from arabicwer.version import __version__

if TYPE_CHECKING:
    from arabicwer.analysis.ablation import Ablation
    from arabicwer.analysis.by_set import BySet
    from arabicwer.analysis.comparison import Comparison
    from arabicwer.analysis.explanation import Explanation
    from arabicwer.analysis.explanations import Explanations
    from arabicwer.analysis.key_terms import KeyTerms
    from arabicwer.analysis.report import Report
    from arabicwer.api.analyses import ablate, compare, der, explain, key_terms, sweep
    from arabicwer.api.normalizing import jiwer_transform, normalise, normalize
    from arabicwer.api.scores import cer, process_characters, process_words, score, wer
    from arabicwer.errors import (
        ArabicwerError,
        InputError,
        LimitError,
        PolicyError,
        PolicyRequiredError,
        UrduPolicyRequiredError,
    )
    from arabicwer.hf import metric_path
    from arabicwer.hf.cards import eval_results, update_model_card
    from arabicwer.hf.mapping import make_map_function
    from arabicwer.hf.training.attach import attach
    from arabicwer.hf.training.compute_metrics import make_compute_metrics
    from arabicwer.hf.training.predictions import preprocess_logits_for_metrics
    from arabicwer.policy import Policy, list_policies, load_policy
    from arabicwer.readers import read_corpus, read_matched, read_pairs
    from arabicwer.scoring.score import Score

__all__ = [
    "Ablation",
    "ArabicwerError",
    "BySet",
    "Comparison",
    "Explanation",
    "Explanations",
    "InputError",
    "KeyTerms",
    "LimitError",
    "Policy",
    "PolicyError",
    "PolicyRequiredError",
    "Report",
    "Score",
    "UrduPolicyRequiredError",
    "__version__",
    "ablate",
    "attach",
    "cer",
    "compare",
    "der",
    "eval_results",
    "explain",
    "jiwer_transform",
    "key_terms",
    "list_policies",
    "load_policy",
    "make_compute_metrics",
    "make_map_function",
    "metric_path",
    "normalise",
    "normalize",
    "preprocess_logits_for_metrics",
    "process_characters",
    "process_words",
    "read_corpus",
    "read_matched",
    "read_pairs",
    "score",
    "sweep",
    "update_model_card",
    "wer",
]

_MODULES = {
    "analysis.ablation": ("Ablation",),
    "analysis.by_set": ("BySet",),
    "analysis.explanations": ("Explanations",),
    "analysis.comparison": ("Comparison",),
    "analysis.explanation": ("Explanation",),
    "analysis.key_terms": ("KeyTerms",),
    "analysis.report": ("Report",),
    "api.analyses": ("ablate", "compare", "der", "explain", "key_terms", "sweep"),
    "api.normalizing": ("jiwer_transform", "normalise", "normalize"),
    "api.scores": ("cer", "process_characters", "process_words", "score", "wer"),
    "errors": (
        "ArabicwerError",
        "InputError",
        "LimitError",
        "PolicyError",
        "PolicyRequiredError",
        "UrduPolicyRequiredError",
    ),
    "hf": ("metric_path",),
    "hf.training.attach": ("attach",),
    "hf.cards": ("eval_results", "update_model_card"),
    "hf.mapping": ("make_map_function",),
    "hf.training.predictions": ("preprocess_logits_for_metrics",),
    "hf.training.compute_metrics": ("make_compute_metrics",),
    "policy": ("Policy", "list_policies", "load_policy"),
    "readers": ("read_corpus", "read_matched", "read_pairs"),
    "scoring.score": ("Score",),
}
"""Where each name is. A module is loaded when one of its names is first used."""


def __getattr__(name: str) -> object:
    if name == "readers":  # the manual names `arabicwer.readers.stream_matched`
        return importlib.import_module("arabicwer.readers")
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"arabicwer.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'arabicwer' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
