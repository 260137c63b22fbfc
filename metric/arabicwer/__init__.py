"""Word and character error rates for Arabic and Urdu, under named, versioned, hash-identified policies."""

from arabicwer.analysis.ablation import Ablation
from arabicwer.analysis.comparison import Comparison
from arabicwer.analysis.explanation import Explanation
from arabicwer.analysis.key_terms import KeyTerms
from arabicwer.analysis.report import Report
from arabicwer.api.analyses import ablate, compare, der, explain, key_terms, sweep
from arabicwer.api.normalizing import jiwer_transform, normalize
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
from arabicwer.hf.attaching import attach
from arabicwer.hf.cards import eval_results, update_model_card
from arabicwer.hf.mapping import make_map_function
from arabicwer.hf.predictions import preprocess_logits_for_metrics
from arabicwer.hf.trainer import make_compute_metrics
from arabicwer.policy import Policy, list_policies, load_policy
from arabicwer.readers import read_corpus, read_matched, read_pairs
from arabicwer.scoring.score import Score
from arabicwer.version import __version__

normalise = normalize

__all__ = [
    "Ablation",
    "ArabicwerError",
    "Comparison",
    "Explanation",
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
