"""Rank several systems under each policy, and test their differences."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arabicwer.analysis import bootstrap as resampling
from arabicwer.analysis.bootstrap import Interval
from arabicwer.analysis.corpus import Corpus, labels, numbered
from arabicwer.analysis.display import Displayable
from arabicwer.errors import InputError
from arabicwer.policy import Policy
from arabicwer.scoring import counting, inputs
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.defaults import Policies, main_policy, many_policies, peek
from arabicwer.scoring.engine import Unit
from arabicwer.scoring.inputs import References, Texts
from arabicwer.scoring.result import Score
from arabicwer.version import __version__

LEVEL = 0.05


class Difference(NamedTuple):
    better: str
    worse: str
    difference: float
    ci95: Interval | None = None
    p_value: float | None = None
    """Two-sided."""
    p_holm: float | None = None
    """Adjusted for the number of differences under this policy; with two systems it is `p_value`."""

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < LEVEL


class Ranking(NamedTuple):
    policy: Policy
    scores: dict[str, Score]
    """The best first."""
    differences: list[Difference]


class Reversal(NamedTuple):
    """`first` beats `second` under one policy and loses to it under another."""

    first: str
    second: str
    ahead_under: str
    behind_under: str


class Divergence(NamedTuple):
    id: str
    reference: str
    hypotheses: dict[str, str]
    errors: dict[str, int]


@dataclass(repr=False)
class Comparison(Displayable):
    rankings: list[Ranking]
    main: Ranking
    divergences: list[Divergence]
    """The utterances on which the systems differ most, under the policy of `main`."""
    resamples: int
    seed: int
    clusters: int | None
    notes: list[str] = field(default_factory=list)

    @property
    def reversals(self) -> list[Reversal]:
        wins: dict[tuple[str, str], str] = {}
        for ranking in self.rankings:
            wins |= {(d.better, d.worse): ranking.policy.id for d in ranking.differences if d.difference > 0}
        return [Reversal(a, b, policy, wins[b, a]) for (a, b), policy in wins.items() if a < b and (b, a) in wins]

    @property
    def depends_on_policy(self) -> bool:
        return bool(self.reversals)

    def to_dict(self) -> dict[str, Any]:
        from arabicwer.render.records import measures

        return {
            "arabicwer_version": __version__,
            "bootstrap": {"resamples": self.resamples, "seed": self.seed, "clusters": self.clusters},
            "policies": [
                {
                    "policy_id": ranking.policy.id,
                    "policy_sha256": ranking.policy.sha256,
                    "ranking": [{"system": name, **measures(score)} for name, score in ranking.scores.items()],
                    "differences": [{**d._asdict(), "significant": d.significant} for d in ranking.differences],
                }
                for ranking in self.rankings
            ],
            "depends_on_policy": self.depends_on_policy,
            "reversals": [reversal._asdict() for reversal in self.reversals],
            "divergences_policy_id": self.main.policy.id,
            "divergences": [divergence._asdict() for divergence in self.divergences],
            "notes": self.notes,
        }


def compare(
    references: References,
    systems: Mapping[str, Texts] | Sequence[Texts],
    policies: Policies | None = None,
    bootstrap: int = 1000,
    seed: int = 0,
    *,
    clusters: Iterable[object] | None = None,
    ids: Iterable[object] | None = None,
    unit: Unit = "word",
    top: int = 10,
    progress: Progress | None = None,
) -> Comparison:
    """Compare systems, given as a dict of hypotheses by name. `clusters` gives each pair's speaker or recording."""
    resampling.check(bootstrap, seed)
    inputs.check_choice("unit", unit, ("word", "char"))
    corpora = _corpora(references, systems, ids)
    first = next(iter(corpora.values()))
    chosen = many_policies(policies, peek(first.chunks())[0])
    scores = {}
    for name, corpus in corpora.items():
        try:
            scores[name] = counting.count(corpus.chunks(), [(p, unit) for p in chosen], progress)
        except InputError as error:
            raise type(error)(f"system {name!r}: {error}") from None

    names, members = numbered(labels(clusters, "clusters", len(first)) or [])
    spread = _spread([s for each in scores.values() for s in each], members if names else None, bootstrap, seed)
    rankings = []
    for k in range(len(chosen)):
        strays = dict(zip(scores, spread[k :: len(chosen)], strict=False))
        rankings.append(_rank({name: each[k] for name, each in scores.items()}, strays, len(names) or len(first)))
    main = rankings[chosen.index(main_policy(chosen))]
    return Comparison(rankings, main, _divergences(main, corpora, top), int(bootstrap), int(seed), len(names) or None)


def _corpora(references: References, systems: Any, ids: Iterable[object] | None) -> dict[str, Corpus]:
    named = systems
    if not hasattr(systems, "items"):
        named = {f"system {k}": each for k, each in enumerate(inputs.listed(systems, "systems"), 1)}
    columns = {str(name): inputs.listed(hypotheses, "hypotheses") for name, hypotheses in named.items()}
    if len(columns) < 2:
        raise InputError("give two or more systems: a dict of their hypotheses by name")
    shared = inputs.listed(references, "references")
    for name, column in columns.items():
        if len(column) != len(shared):
            raise InputError(
                f"there are {len(shared):,} references, but system {name!r} has {len(column):,} hypotheses"
            )
    names = labels(ids, "ids", len(shared))
    return {name: Corpus(shared, column, names) for name, column in columns.items()}


def _spread(scores: list[Score], clusters: NDArray[Any] | None, resamples: int, seed: int) -> list[NDArray[np.float64]]:
    """How far each score's rate strays in each resample. There is none from a single utterance or cluster.

    The plain bootstrap is too sure of itself with few units, as a normal is beside Student's t. Each resample is
    stretched by the factor that turns the one into the other, which tends to 1 as the units grow many.
    """
    terms = [score.terms for score in scores]
    if clusters is not None:
        terms = [(np.bincount(clusters, above), np.bincount(clusters, below)) for above, below in terms]
    units = len(terms[0][0])
    if not resamples or units < 2:
        return []
    strays = resampling.resampled_rates(terms, resamples, seed) - [score.rate or 0 for score in scores]
    chance = random.Random(f"stretch {seed}")
    stretch = np.sqrt([units / chance.gammavariate((units - 1) / 2, 2) for _ in range(resamples)])
    return list(strays.T * stretch)


def _rank(scores: dict[str, Score], spread: dict[str, NDArray[np.float64]], units: int) -> Ranking:
    rates = {name: score.rate for name, score in scores.items() if score.rate is not None}
    order = sorted(scores, key=lambda name: rates.get(name, np.inf))
    differences = []
    for better, worse in combinations(filter(rates.__contains__, order), 2):
        difference = Difference(better, worse, rates[worse] - rates[better])
        if spread:
            values = difference.difference + spread[worse] - spread[better]
            tail = min((values <= 1e-12).sum(), (values >= -1e-12).sum())
            p_value = min(1.0, float(2 * (tail + 1) / (np.isfinite(values).sum() + 1)))
            if np.ptp(values) < 1e-12:  # every unit differs alike, which a few can do by chance: use the sign test
                p_value = max(p_value, 0.5 ** (units - 1))
            difference = difference._replace(ci95=resampling.interval(values), p_value=p_value)
        differences.append(difference)
    return Ranking(scores[order[0]].policy, {name: scores[name] for name in order}, _holm(differences))


def _holm(differences: list[Difference]) -> list[Difference]:
    adjusted, floor = list(differences), 0.0
    tested = sorted((d.p_value, at) for at, d in enumerate(differences) if d.p_value is not None)
    for done, (p_value, at) in enumerate(tested):
        floor = max(floor, min(1.0, p_value * (len(tested) - done)))
        adjusted[at] = differences[at]._replace(p_holm=floor)
    return adjusted


def _divergences(ranking: Ranking, corpora: dict[str, Corpus], top: int) -> list[Divergence]:
    errors = {name: score.pair_errors for name, score in ranking.scores.items()}
    gaps = np.ptp(list(errors.values()), axis=0)
    first = next(iter(corpora.values()))
    return [
        Divergence(
            first.id_of(row),
            first.references[row] if isinstance(first.references[row], str) else first.references[row][0],
            {name: corpora[name].hypotheses[row] for name in errors},
            {name: int(column[row]) for name, column in errors.items()},
        )
        for row in (-gaps).argsort(kind="stable")[:top].tolist()
        if gaps[row]
    ]
