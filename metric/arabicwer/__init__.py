"""Word and character error rates for Arabic and Urdu, under named, versioned, hash-identified policies."""

from arabicwer.api import cer, jiwer_transform, normalize, process_characters, process_words, score, wer
from arabicwer.errors import ArabicwerError, InputError, LimitError, PolicyError
from arabicwer.policy import Policy, list_policies, load_policy
from arabicwer.scoring.result import Score
from arabicwer.version import __version__

normalise = normalize
