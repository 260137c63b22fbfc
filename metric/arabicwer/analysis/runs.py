"""From a command, a corpus and some policies to a result. The command line and `verify` both go this way.

A run loads only the kind of result that it makes.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from arabicwer.analysis.result import CorpusResult, Result
from arabicwer.corpus import Corpus
from arabicwer.languages.choice import Choice
from arabicwer.languages.sets import SetChoices
from arabicwer.scoring.counting import Progress


def run(command: str, corpus: Corpus, choices: SetChoices, progress: Progress | None = None, **options: Any) -> Result:
    """The result of "score", "compare", "explain", "ablate" or "key_terms". The options are those of its report."""
    if command == "ablate":
        from arabicwer.analysis.ablation import Ablation

        return Ablation(corpus.batches(), choices[0][0], progress)
    make = partial(_MAKERS[command], progress=progress, **options)
    if len(choices) == 1:
        return make(corpus, choices[0][0])
    from arabicwer.analysis.by_set import BySet

    return BySet(corpus, choices, make)


def _score(
    corpus: Corpus,
    choice: Choice,
    progress: Progress | None,
    bootstrap: int = 0,
    seed: int = 0,
    terms: list[str] | None = None,
    split: bool = False,
) -> CorpusResult:
    from arabicwer.analysis.bootstrap import asked
    from arabicwer.analysis.report import Report

    return Report(corpus, choice, asked(bootstrap, seed), progress, terms=terms, split=split)


def _compare(
    corpus: Corpus,
    choice: Choice,
    progress: Progress | None,
    bootstrap: int,
    seed: int = 0,
    baseline: str | None = None,
    max_rise: float | None = None,
    suspects: int = 0,
    **options: Any,
) -> CorpusResult:
    from arabicwer.analysis.bootstrap import asked
    from arabicwer.analysis.comparison import Comparison
    from arabicwer.analysis.gate import gate_for

    request, gate = asked(bootstrap, seed), gate_for(corpus, baseline, max_rise)
    return Comparison(corpus, choice, request, progress=progress, gate=gate, listed_suspects=suspects, **options)


def _explain(corpus: Corpus, choice: Choice, **options: Any) -> CorpusResult:
    from arabicwer.analysis.explanation import Explanation
    from arabicwer.analysis.explanations import Explanations

    return (Explanation if len(corpus.systems) == 1 else Explanations)(corpus, choice, **options)


def _key_terms(corpus: Corpus, choice: Choice, progress: Progress | None, terms: list[str]) -> CorpusResult:
    from arabicwer.analysis.key_terms import KeyTerms

    return KeyTerms(corpus, choice, terms)


_MAKERS: dict[str, Callable[..., CorpusResult]] = {
    "score": _score,
    "compare": _compare,
    "explain": _explain,
    "key_terms": _key_terms,
}
