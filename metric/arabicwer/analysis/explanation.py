"""What went wrong: the causes of errors, the words and utterances that have them, and what the policy forgave."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from arabicwer.analysis import causes, loops, scripts, utterances
from arabicwer.analysis.causes import CAUSES, Blame
from arabicwer.analysis.confusions import Confusion, Confusions, Mistake, WordRates, commonest
from arabicwer.analysis.diacritics import DiacriticScore, diacritic_score
from arabicwer.analysis.reading import Reading
from arabicwer.analysis.scripts import ScriptScore, SwitchScore
from arabicwer.analysis.terms import TermScores
from arabicwer.analysis.utterances import Band, Utterance
from arabicwer.corpus import Corpus
from arabicwer.languages import ARABIC, Choice, language_of
from arabicwer.policy import Policy, load_policy
from arabicwer.scoring import counting
from arabicwer.scoring.counting import Counts, Job, Progress
from arabicwer.scoring.forgiving import normalised
from arabicwer.scoring.origins import Vocabulary
from arabicwer.scoring.result import Score
from arabicwer.scoring.word_table import ERRORS, WordTable
from arabicwer.sequences import code_points

_VOCALISED = 0.25
"""The share of letters that must carry a mark before a diacritic error rate means anything."""
_HARAKAT = "\u064b", "\u0652"


class Forgiven(NamedTuple):
    """Two spellings that counted as equal, without their punctuation and diacritics."""

    reference: str
    hypothesis: str
    cause: str
    times: int


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """The errors of one system. `causes` is about the errors under `raw`, and all else about those under the policy.

    Attributes:
        reading: What was read.
        top: How many rows each list of the commonest or the worst may have.
        table: The word table under the policy.
        score: Its counts.
        causes: How many raw errors have each cause.
        blame: Each raw error's utterance and cause.
        confusions: The commonest errors of any kind.
        substitutions: The commonest substitutions, with their denominators.
        deletions: Likewise.
        insertions: Likewise.
        words: Every reference word, the most often missed first.
        forgiven: The commonest differences beyond punctuation and diacritics that count as equal.
        scripts: The WER of each script.
        switches: The error rate on code-switched words, if there are any.
        worst_by_errors: The utterances with the most errors.
        worst_by_rate: Those with the highest rates.
        by_length: The WER by the length of the reference.
        looping: The ids of hypotheses that repeat themselves.
        looping_points: How far WER would fall without those utterances, in percentage points.
        annotation_points: How far it would fall if tags such as [music] cost nothing.
        over_silence: The ids of hypotheses that have words where the reference has none.
        diacritics: The diacritic error rate, if the references are vocalised.
        key_terms: The recall and precision of any terms that were asked for.
    """

    reading: Reading
    top: int
    table: WordTable
    score: Score
    causes: dict[str, int]
    blame: Blame
    confusions: list[Confusion]
    substitutions: list[Mistake]
    deletions: list[Mistake]
    insertions: list[Mistake]
    words: WordRates
    forgiven: list[Forgiven]
    scripts: list[ScriptScore]
    switches: SwitchScore | None
    worst_by_errors: list[Utterance]
    worst_by_rate: list[Utterance]
    by_length: list[Band]
    looping: list[str]
    looping_points: float | None
    annotation_points: float | None
    over_silence: list[str]
    diacritics: DiacriticScore | None
    key_terms: TermScores | None = None

    @classmethod
    def of(cls, corpus: Corpus, choice: Choice, top: int = 20, progress: Progress | None = None) -> Self:
        """Explain a corpus of one system under the main policy, listing `top` rows of each kind."""
        policy = choice.main
        table = WordTable.of(corpus, policy, progress)
        corpus, written = table.corpus, scripts.of_words(table)
        score = Score(policy, "word", Counts(table.counts), (corpus,), closest=table.closest)
        words, errors = score.pair_units, score.pair_errors

        blame = blame_of(table)
        confusions, totals = Confusions(table), blame.totals()
        substitutions, deletions, insertions = confusions.by_kind(top)
        looping, silent = loops.looping(table), np.flatnonzero((words == 0) & (errors > 0)).tolist()
        names = corpus.names() if looping or silent else []
        return cls(
            reading=Reading.of(corpus, choice, closest=table.closest),
            top=top,
            table=table,
            score=score,
            causes=totals,
            blame=blame,
            confusions=confusions.top(top),
            substitutions=substitutions,
            deletions=deletions,
            insertions=insertions,
            words=confusions.by_word(),
            forgiven=_forgiven(table, top),
            scripts=scripts.by_script(table, written),
            switches=scripts.at_switches(table, written),
            worst_by_errors=utterances.listed(corpus, words, errors, (-errors).argsort(kind="stable")[:top]),
            worst_by_rate=utterances.listed(corpus, words, errors, utterances.worst_first(words, errors)[:top]),
            by_length=utterances.by_length(words, errors),
            looping=[names[row] for row in looping],
            looping_points=_fall(score, score.select(np.delete(np.arange(len(corpus)), looping)).rate),
            annotation_points=_annotation_points(score) if totals["annotation"] else 0.0,
            over_silence=[names[row] for row in silent],
            diacritics=_diacritics(table),
        )

    @property
    def policy(self) -> Policy:
        return self.table.policy

    @property
    def raw_errors(self) -> int:
        return sum(self.causes.values())

    @property
    def pier(self) -> float | None:
        """The error rate on the code-switched words alone."""
        return self.switches and self.switches.pier

    @property
    def sentence_error_rate(self) -> float | None:
        return self.score.sentence_error_rate


def blame_of(table: WordTable) -> Blame:
    """The causes of the raw errors in a table's corpus.

    They come from the language's spoken policy, unless the table's own builds on that or converts the Quran's spelling.
    """
    language, corpus = language_of(table.corpus), table.corpus
    spoken = load_policy(language.spoken or language.default)
    (raw,) = counting.count(corpus.batches(), [Job(load_policy("raw"), split=False)])
    raw_errors = raw.rows[1]
    if {*spoken.rules} <= {*table.policy.rules} or "uthmani" in table.policy.rules:
        return causes.blame(table, raw_errors)
    wrong = np.flatnonzero(raw_errors)
    blame = causes.blame(WordTable.of(corpus.take(wrong.tolist()), spoken), raw_errors[wrong])
    return blame._replace(utterance=wrong[blame.utterance])


def _forgiven(table: WordTable, top: int) -> list[Forgiven]:
    segments = table.segments
    chosen = np.flatnonzero(segments.reference != segments.hypothesis)
    for letter in ERRORS.encode():
        chosen = chosen[segments.operation[chosen] != letter]
    sides = segments.reference[chosen], segments.hypothesis[chosen]
    used, bare = np.flatnonzero(np.bincount(np.concatenate(sides))), Vocabulary()
    stripped = np.zeros(len(table.vocabulary), np.intp)
    stripped[used] = bare.numbers(normalised(load_policy("dediac").normalizers[0], table.texts(used)))
    said, heard = (stripped[side] for side in sides)
    chosen, said, heard = (column[said != heard] for column in (chosen, said, heard))
    rows = list(zip(*(column[:top].tolist() for column in commonest(said, heard)), strict=True))
    examples = np.array([chosen[((said == ours) & (heard == theirs)).argmax()] for ours, theirs, _ in rows], np.intp)
    return [
        Forgiven(bare.words[ours], bare.words[theirs], CAUSES[cause], times)
        for (ours, theirs, times), cause in zip(rows, causes.forgiven_by(table, examples).tolist(), strict=True)
    ]


def _fall(score: Score, rate: float | None) -> float | None:
    return None if score.rate is None or rate is None else 100 * (score.rate - rate)


def _annotation_points(score: Score) -> float | None:
    if "tags" in score.policy.rules:
        return 0.0
    return _fall(score, counting.rates(score.corpus.batches(), [score.policy.with_(tags=True)], "word")[0])


def _diacritics(table: WordTable) -> DiacriticScore | None:
    """Counting marks in the vocabulary first spares most texts an alignment of their letters."""
    uses = np.bincount(table.segments.reference, minlength=len(table.vocabulary))
    sizes = np.fromiter(map(len, table.vocabulary), np.intp)
    points = code_points("".join(table.vocabulary))
    weights, (first, last) = uses.repeat(sizes), map(ord, _HARAKAT)
    marks, letters = (
        weights[(points >= low) & (points <= high)].sum() for low, high in ((first, last), (0x621, first - 1))
    )
    if marks <= _VOCALISED * letters / 2:
        return None
    own = "uthmani" in table.policy.rules
    score = diacritic_score(table.corpus.batches(), table.policy if own else load_policy(ARABIC.default))
    return score if score.marked_letters > _VOCALISED * score.letters else None
