"""What went wrong: the causes of errors, the commonest confusions, and what the policy forgave."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple

from arabicwer.align.path import DELETE, INSERT, SUBSTITUTE, columns
from arabicwer.analysis import causes
from arabicwer.analysis.corpus import Corpus
from arabicwer.analysis.diacritics import DiacriticScore, der
from arabicwer.analysis.display import Displayable
from arabicwer.analysis.loops import loops
from arabicwer.analysis.scripts import SCRIPTS, script
from arabicwer.analysis.segments import Aligned, Segment, align_written
from arabicwer.policy import CATALOGUE, Policy, PolicyLike, load_policy
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.defaults import language_of, one_policy, peek
from arabicwer.scoring.inputs import References, Texts
from arabicwer.scoring.result import ratio
from arabicwer.version import __version__

_VOCALISED = 0.25
"""The share of letters that must carry a mark before a diacritic error rate means anything."""


class Confusion(NamedTuple):
    """Normalised words. A deletion has an empty hypothesis, and an insertion an empty reference."""

    reference: str
    hypothesis: str
    times: int


class Forgiven(NamedTuple):
    reference: str
    hypothesis: str
    cause: str
    times: int


class ScriptScore(NamedTuple):
    script: str
    reference_words: int
    errors: int
    wer: float | None


@dataclass(repr=False)
class Explanation(Displayable):
    policy: Policy
    causes: dict[str, int]
    """Of the errors under `raw`, whatever the policy."""
    confusions: list[Confusion]
    forgiven: list[Forgiven]
    """Beyond punctuation and diacritics, which would crowd out all else."""
    scripts: list[ScriptScore]
    looping: list[str]
    """The ids of hypotheses that repeat themselves."""
    over_silence: list[str]
    """The ids of hypotheses that have words where the reference has none."""
    diacritics: DiacriticScore | None
    """Only for vocalised references."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, corpus: Corpus, policy: Policy, top: int = 20, progress: Progress | None = None) -> "Explanation":
        corpus = corpus.closest(policy)
        tally = _Tally()
        for pair in align_written(corpus, policy):
            tally.add(pair)
            if progress:
                progress(1)
        diacritics = der(corpus.references, corpus.hypotheses)
        return cls(
            policy,
            causes.count_causes(corpus, load_policy(CATALOGUE.spoken[language_of(corpus.references)])),
            [Confusion(*words, times) for words, times in tally.confusions.most_common(top)],
            tally.forgiven(top),
            tally.scripts(),
            list(map(corpus.id_of, tally.looping)),
            list(map(corpus.id_of, tally.over_silence)),
            diacritics if diacritics.marked_letters > _VOCALISED * diacritics.letters else None,
        )

    @property
    def raw_errors(self) -> int:
        return sum(self.causes.values())

    def to_dict(self) -> dict[str, Any]:
        marks = self.diacritics
        return {
            "arabicwer_version": __version__,
            "policy_id": self.policy.id,
            "policy_sha256": self.policy.sha256,
            "raw_errors": self.raw_errors,
            "causes": self.causes,
            **{name: [row._asdict() for row in getattr(self, name)] for name in ("confusions", "forgiven", "scripts")},
            "looping": self.looping,
            "over_silence": self.over_silence,
            "diacritics": marks
            and {"der": marks.der, "der_without_case_endings": marks.der_without_case_endings, **marks._asdict()},
            "notes": self.notes,
        }


class _Tally:
    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.confusions: Counter[tuple[str, str]] = Counter()
        self.differing: Counter[Segment] = Counter()
        self.looping: list[int] = []
        self.over_silence: list[int] = []

    def add(self, pair: Aligned) -> None:
        self.words.update(pair.reference_words)
        words = zip(*columns(pair.path, pair.reference_words, pair.hypothesis_words), strict=True)
        self.confusions.update(compress(words, map((SUBSTITUTE + DELETE + INSERT).__contains__, pair.path)))
        self.differing.update([s for s in pair.segments if s.reference != s.hypothesis and not s.edits])
        if loops(pair.reference_words, pair.hypothesis_words):
            self.looping.append(pair.row)
        if pair.hypothesis_words and not pair.reference_words:
            self.over_silence.append(pair.row)

    def forgiven(self, top: int) -> list[Forgiven]:
        bare = load_policy("dediac").normalizers[0].words
        pairs: Counter[Segment] = Counter()
        for segment, times in self.differing.items():
            said, heard = " ".join(bare(segment.reference)), " ".join(bare(segment.hypothesis))
            if said != heard:
                pairs[segment._replace(reference=said, hypothesis=heard)] += times
        return [
            Forgiven(s.reference, s.hypothesis, causes.forgiven_by(s), times) for s, times in pairs.most_common(top)
        ]

    def scripts(self) -> list[ScriptScore]:
        """An error belongs to the script of its reference word, or of the inserted word."""
        words: Counter[str] = Counter()
        errors: Counter[str] = Counter()
        for word, times in self.words.items():
            words[script(word)] += times
        for (said, heard), times in self.confusions.items():
            errors[script(said or heard)] += times
        present = [name for name in SCRIPTS if words[name] or errors[name]]
        return [ScriptScore(name, words[name], errors[name], ratio(errors[name], words[name])) for name in present]


def explain(
    references: References,
    hypotheses: Texts,
    policy: PolicyLike | None = None,
    *,
    ids: Iterable[object] | None = None,
    top: int = 20,
) -> Explanation:
    """Explain the errors, listing the `top` commonest of each kind. Of several references, the closest is used."""
    corpus = Corpus.of(references, hypotheses, ids)
    return Explanation.of(corpus, one_policy(policy, peek(corpus.chunks())[0]), top)
