"""What a rate alone would hide: loops, utterances in another script, and a policy that deletes much of the reference.

Each is looked for in the few utterances that the counts and a quick screen point to.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice

import numpy as np

from arabicwer import limits
from arabicwer.analysis.loops import looping_rows, may_loop
from arabicwer.analysis.result import points_between
from arabicwer.corpus import Corpus
from arabicwer.messages import Message
from arabicwer.policy import Policy
from arabicwer.scoring.score import Score
from arabicwer.scoring.segments import ERASED
from arabicwer.scoring.word_table import WordTable
from arabicwer.sequences import Flags, Indices
from arabicwer.text.alphabet import Alphabet
from arabicwer.text.engine.table import Batch

_FEWEST_POINTS = 1.0
_MUCH_DELETED = 0.03
"""A share of the reference's words."""
_SAMPLED_ROWS = 500
_WORD = re.compile(r"\w\S*")


def cost_of(score: Score, rows: Sequence[int] | Indices) -> float | None:
    """How far a rate would fall without some utterances, in percentage points. None if no others have words."""
    return points_between(score.select(np.delete(np.arange(score.pairs), rows)).rate, score.rate)


def of_hypotheses(corpus: Corpus, score: Score) -> Iterator[Message]:
    """A sentence each for loops and for another script, where they cost a point or more. The corpus has one system."""
    errors, units = score.pair_errors, score.pair_units
    if 100 * errors.sum() < _FEWEST_POINTS * units.sum():
        return
    for rows, message in (
        (
            _looping(corpus, score.policy),
            Message("Hypotheses that loop cost {points:.2f} points of {measure} ({count:,} of them, such as {id})."),
        ),
        (
            _in_other_script(corpus, 2 * errors > units),
            Message(
                "Hypotheses in another script cost {points:.2f} points of {measure} ({count:,} of them, such as {id})."
            ),
        ),
    ):
        cost = cost_of(score, rows) if len(rows) else 0
        cost = 100 * (score.rate or 0) if cost is None else cost
        if cost >= _FEWEST_POINTS:
            worst = int(rows[errors[rows].argmax()])
            yield message.with_fields(
                points=cost, measure=score.measure, count=len(rows), id=corpus[worst : worst + 1].names()[0]
            )


def _looping(corpus: Corpus, policy: Policy) -> Indices:
    """The rows whose hypotheses loop. Only those that pass a screen are aligned."""
    suspects: list[int] = []
    for batch in corpus.batches():
        words = policy.normalizers[1].encode(Batch(list(batch.hypotheses)), Alphabet())
        suspects += (may_loop(words) + batch.offset - corpus.offset).tolist()
    rows = np.array(suspects, np.intp)
    return rows[looping_rows(WordTable.of(corpus.take(suspects), policy))] if suspects else rows


def _in_other_script(corpus: Corpus, wanted: Flags) -> Indices:
    """The wanted rows whose hypothesis is not in the script of its first reference."""
    found: list[int] = []
    for start in range(0, len(corpus), limits.BATCH_PAIRS):
        rows = slice(start, start + limits.BATCH_PAIRS)
        references, hypotheses = corpus.references[0][rows], corpus.hypotheses[rows]
        found += [
            start + row
            for row in np.flatnonzero(wanted[rows]).tolist()
            if _is_other_script(references[row], hypotheses[row])
        ]
    return np.array(found, np.intp)


def _is_other_script(reference: str, hypothesis: str) -> bool:
    if "\u0621" <= hypothesis < "\u06d4" and "\u0621" <= reference < "\u06d4":  # both start in Arabic script
        return False
    scripts = _main_script(reference), _main_script(hypothesis)
    return all(scripts) and scripts[0] != scripts[1]


def _main_script(text: str) -> str:
    """That of most of a text's words, by their first characters."""
    scripts = Counter(filter(None, (_script(word[0]) for word in text[:1000].split())))
    return max(scripts, key=scripts.__getitem__, default="")


@cache
def _script(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0] if char.isalpha() else ""


def of_policies(corpus: Corpus, scores: Sequence[Score]) -> Iterator[Message]:
    """A sentence for each policy that leaves nothing of many reference words. The scores are of words."""
    step = len(corpus) // _SAMPLED_ROWS + 1
    texts = list(islice(chain.from_iterable(batch.references[0] for batch in corpus.batches()), 0, None, step))
    written = len(_WORD.findall(" ".join(texts)))
    shorter = [score.policy for score in scores if score.pair_units[::step].sum() < (1 - _MUCH_DELETED) * written]
    for policy in shorter:
        table = WordTable.of(Corpus((texts,), {"": [""] * len(texts)}, alternatives=corpus.alternatives), policy)
        segments = table.segments
        erased = segments.reference[segments.operation == ord(ERASED)]
        deleted, words = (len(_WORD.findall(" ".join(table.texts(each)))) for each in (erased, segments.reference))
        if deleted > _MUCH_DELETED * words:
            yield Message(
                "{policy} deletes about {share:.0%} of the references' words, so errors there do not count.",
                policy=policy.id,
                share=deleted / words,
            )
