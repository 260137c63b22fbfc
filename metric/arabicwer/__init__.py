"""Word and character error rates for Arabic and Urdu, under named, versioned, hash-identified policies."""

from arabicwer.analysis.ablation import Ablation, ablate
from arabicwer.analysis.comparison import Comparison, compare
from arabicwer.analysis.diacritics import der
from arabicwer.analysis.explanation import Explanation, explain
from arabicwer.analysis.report import Report, sweep
from arabicwer.api import cer, jiwer_transform, normalize, process_characters, process_words, score, wer
from arabicwer.errors import ArabicwerError, InputError, LimitError, PolicyError, UrduPolicyRequiredError
from arabicwer.hf import metric_path
from arabicwer.hf.mapping import make_map_function
from arabicwer.hf.trainer import make_compute_metrics, preprocess_logits_for_metrics
from arabicwer.policy import Policy, list_policies, load_policy
from arabicwer.readers import read_matched, read_pairs
from arabicwer.scoring.result import Score
from arabicwer.version import __version__

normalise = normalize

__all__ = [
    "Ablation",
    "ArabicwerError",
    "Comparison",
    "Explanation",
    "InputError",
    "LimitError",
    "Policy",
    "PolicyError",
    "Report",
    "Score",
    "UrduPolicyRequiredError",
    "__version__",
    "ablate",
    "cer",
    "compare",
    "der",
    "explain",
    "jiwer_transform",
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
    "read_matched",
    "read_pairs",
    "score",
    "sweep",
    "wer",
]
