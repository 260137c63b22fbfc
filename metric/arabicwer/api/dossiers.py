"""What each HTML report shows. The alignments and analyses are worked out here, so that `render` only renders."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arabicwer.analysis.ablation import Effects
from arabicwer.analysis.comparison import Rankings
from arabicwer.analysis.explanation import Findings, blame_of
from arabicwer.analysis.sweep import Sweep
from arabicwer.corpus import Corpus
from arabicwer.languages import Choice
from arabicwer.policy import Policy, PolicyLike, load_policy
from arabicwer.render.explorer import MOST_PAIRS, Aligned, explorer_of, worst_rows
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.word_table import WordTable

Dossier = dict[str, Any]
"""A template's variables."""

_LISTED = 10


def of_sweep(
    sweep: Sweep,
    policy: PolicyLike | None = None,
    pairs: int = MOST_PAIRS,
    analyses: bool = True,
    audio_folders: Sequence[str] = ("",),
    progress: Progress | None = None,
) -> Dossier:
    """The report of one system. The other functions' arguments mean the same.

    Args:
        sweep: The scores.
        policy: The one to align, ablate and explain under. Left out, it is the main one.
        pairs: The most utterances that the explorer holds; it keeps the worst.
        analyses: Whether to work out the ablation and the causes of errors.
        audio_folders: Where relative paths to audio may start, as seen from the report. Each is tried in turn.
        progress: Called with how many more pairs are aligned.
    """
    choice = Choice.of(sweep.main.policy if policy is None else load_policy(policy))
    effects = Effects.of(sweep.corpus.batches(), choice) if analyses else None
    findings = Findings.of(sweep.corpus, choice, _LISTED, progress) if analyses else None
    table = findings.table if findings else WordTable.of(sweep.corpus, choice.main, progress)
    systems = {"": Aligned(table, findings.blame if findings else None, np.arange(len(sweep.corpus)))}
    return {
        "main": next((result for result in sweep if result.policy == choice.main), sweep.main),
        "ablation": effects,
        "explanation": findings,
        **_explored(sweep.corpus, systems, choice.main, pairs, audio_folders),
    }


def of_findings(
    findings: Findings, pairs: int = MOST_PAIRS, audio_folders: Sequence[str] = ("",), progress: Progress | None = None
) -> Dossier:
    """The report of an explanation, which has aligned everything already."""
    table = findings.table
    systems = {"": Aligned(table, findings.blame, np.arange(len(table.corpus)))}
    return _explored(table.corpus, systems, table.policy, pairs, audio_folders)


def of_rankings(
    rankings: Rankings,
    policy: PolicyLike | None = None,
    pairs: int = MOST_PAIRS,
    analyses: bool = True,
    audio_folders: Sequence[str] = ("",),
    progress: Progress | None = None,
) -> Dossier:
    """The report of several systems. Only the utterances that the explorer has room for are aligned."""
    chosen = rankings.main.policy if policy is None else load_policy(policy)
    corpus, scores = rankings.corpus, rankings.main.scores.values()
    if len(corpus) > pairs:
        none = np.zeros(len(corpus), np.intp)
        words, errors = (sum((getattr(each, name) for each in scores), none) for name in ("pair_units", "pair_errors"))
        corpus = corpus.take(np.sort(worst_rows(words, errors, pairs)).tolist())
    systems = {}
    for name in rankings.systems:
        if len(rows := np.flatnonzero([text is not None for text in corpus.systems[name][:]])):
            own = corpus.of(name) if len(rows) == len(corpus) else corpus.of(name).take(rows.tolist())
            table = WordTable.of(own, chosen, progress)
            systems[name] = Aligned(table, blame_of(table) if analyses else None, rows)
    main = next((ranking for ranking in rankings.rankings if ranking.policy == chosen), rankings.main)
    return {"main": main, **_explored(corpus, systems, chosen, pairs, audio_folders)}


def _explored(
    corpus: Corpus, systems: dict[str, Aligned], policy: Policy, pairs: int, audio_folders: Sequence[str]
) -> Dossier:
    explorer = explorer_of(corpus, systems, pairs)
    if "audio" in explorer.data:
        explorer.data["audioFolders"] = list(audio_folders)
    return {"explorer": explorer, "policy": policy}
