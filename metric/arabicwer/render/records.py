"""Results as JSON data. A sweep has the fields of arabicwer-spec-1, and more."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from arabicwer.align.path import Unit, runs
from arabicwer.analysis.ablation import Effects
from arabicwer.analysis.bootstrap import Interval, Resampling
from arabicwer.analysis.comparison import Ranking, Rankings
from arabicwer.analysis.explanation import Findings
from arabicwer.analysis.pairs import Detail
from arabicwer.analysis.reading import Reading
from arabicwer.analysis.standings import Standing
from arabicwer.analysis.sweep import Result, Sweep
from arabicwer.analysis.terms import Term, TermScores
from arabicwer.corpus import GROUP, Corpus
from arabicwer.policy import Policy
from arabicwer.policy.document import STANDARD
from arabicwer.scoring.counting import ratio
from arabicwer.scoring.result import Score
from arabicwer.version import __version__
from arabicwer.wording import Voice

Record = dict[str, Any]


def opening(reading: Reading, voice: Voice) -> Record:
    """What every result starts with."""
    provenance = reading.provenance
    read = {
        "files": list(map(voice, provenance.files)),
        "pairing": provenance.pairing and voice(provenance.pairing),
        "pairs": reading.pairs,
        "dropped": provenance.dropped,
        "empty_references": reading.empty_references,
    }
    return {"arabicwer_version": __version__, "input": read, "notes": list(map(voice, reading.notes))}


def as_json(record: Record, pairs: Iterable[Record] | None = None) -> Iterator[str]:
    """Indented JSON, which ends with any pairs, written one to a line as they come."""
    text = json.dumps(record, ensure_ascii=False, indent=2)
    if pairs is None:
        yield text + "\n"
        return
    yield text.removesuffix("\n}") + ',\n  "pairs": ['
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for at, row in enumerate(pairs):
        yield f"{',' if at else ''}\n    {encode(row)}"
    yield "\n  ]\n}\n"


def _identity(policy: Policy) -> Record:
    return {"policy_id": policy.id, "policy_sha256": policy.sha256}


def _measures(score: Score) -> Record:
    rate = "wer" if score.unit == "word" else "cer"
    counts = ("substitutions", "deletions", "insertions", "hits", "reference_units")
    record = {name: getattr(score, name) for name in counts}
    record |= {rate: score.rate, f"mean_pair_{rate}": score.mean_pair_rate}
    if score.several_references:
        record |= {f"mr_{rate}": score.rate, f"av_{rate}": score.average_rate}
        record["by_reference"] = list(map(_measures, score.by_reference))
    return record


def _resampling(resampling: Resampling) -> Record:
    resamples, seed, by, units, strata, merged = resampling
    record = {"resamples": resamples, "seed": seed, "resampled_by": by or "utterance", "units": units}
    record |= {"clusters": units if by else None, "too_few": resampling.too_few}
    return record | {"strata": strata, "merged_units": merged}


def _list(interval: Interval | None) -> list[float] | None:
    return list(interval) if interval else None


def of_sweep(sweep: Sweep) -> Record:
    """All but the pairs."""
    policies = [
        {
            **_identity(result.policy),
            "name": result.policy.name,
            **_result(result, sweep.resampling),
            "empty_references": int((result.words.pair_units == 0).sum()),
        }
        for result in sweep
    ]
    swing = {"wer": _swing(sweep, "word"), "cer": _swing(sweep, "char")}
    record: Record = {"spec": STANDARD, "pairs_total": sweep.pairs, "policies": policies, "swing": swing}
    if sweep.groups:
        record["groups"] = [
            {
                "group": name,
                "pairs": group.pairs,
                "scores": {r.policy.id: _result(r, group.resampling) for r in group.results},
            }
            for name, group in sweep.groups.items()
        ]
        means = zip(sweep, sweep.group_means("word"), sweep.group_means("char"), strict=True)
        record["group_mean"] = {result.policy.id: {"wer": wer, "cer": cer} for result, wer, cer in means}
    return record | _any_terms(sweep.key_terms) | {"citation": sweep.main.citation}


def _result(result: Result, resampling: Resampling) -> Record:
    intervals = {"wer_ci95": _list(result.wer_interval), "cer_ci95": _list(result.cer_interval)}
    return {
        "words": _measures(result.words) | {"sentence_error_rate": result.words.sentence_error_rate},
        "characters": _measures(result.characters),
        "bootstrap": _resampling(resampling) | intervals if resampling.resamples else None,
    }


def _swing(sweep: Sweep, unit: Unit) -> Record | None:
    if not (swing := sweep.swing(unit)):
        return None
    record = {
        "max": swing.highest.rate,
        "max_policy": swing.highest.policy_id,
        "min": swing.lowest.rate,
        "min_policy": swing.lowest.policy_id,
        "swing": swing.size,
    }
    return record | {"swing_ci95": _list(sweep.swing_interval)} if unit == "word" else record


def of_pairs(sweep: Sweep, details: Iterable[tuple[Corpus, list[Detail]]], alignments: bool = True) -> Iterator[Record]:
    """A record for each pair. With several references, the reference fields are lists."""
    ids = [result.policy.id for result in sweep]
    for batch, each in details:
        expand = cache(runs) if alignments else None  # most policies give a pair the same path
        fields: dict[str, Any] = {"pair_id": batch.names()}
        fields |= {"group": batch.metadata[GROUP]} if GROUP in batch.metadata else {}
        fields |= {"ref_raw": _by_pair(batch.references), "hyp_raw": batch.hypotheses}
        fields["scores"] = _rows(dict(zip(ids, (_scores(detail, expand) for detail in each), strict=True)))
        yield from _rows(fields)


def _scores(detail: Detail, expand: Callable[[str], object] | None) -> list[Record]:
    fields = {"ref_norm": _by_pair(detail.references), "hyp_norm": detail.hypotheses}
    for prefix, rate, counts in (("", "wer", detail.words), ("c", "cer", detail.characters)):
        units, *errors = counts.tolist()
        fields |= {prefix + name: column for name, column in zip("SDIN", (*errors, units), strict=True)}
        fields[rate] = list(map(ratio, counts[1:].sum(axis=0).tolist(), units))
    if expand:
        fields["alignment"] = _by_pair([list(map(expand, column)) for column in detail.paths])
    return _rows(fields)


def _by_pair(columns: Any) -> list[Any]:
    return list(map(list, zip(*columns, strict=True))) if len(columns) > 1 else columns[0]


def _rows(columns: Record) -> list[Record]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def of_comparison(comparison: Rankings) -> Record:
    """Each policy's standings and differences."""
    rate = comparison.measure[-3:].lower()
    return {
        "bootstrap": _resampling(comparison.main.pooled.resampling),
        "systems": comparison.systems,
        "policies": [_ranking(ranking, rate) for ranking in comparison.rankings],
        "depends_on_policy": comparison.depends_on_policy,
        "reversals": [reversal._asdict() for reversal in comparison.reversals],
        "divergences_policy_id": comparison.main.policy.id,
        "divergences": [divergence._asdict() for divergence in comparison.divergences],
    }


def _ranking(ranking: Ranking, rate: str) -> Record:
    record = _identity(ranking.policy) | _standing(ranking.pooled, rate)
    if ranking.mean:
        record["groups"] = [
            {"group": name, "bootstrap": _resampling(standing.resampling), **_standing(standing, rate)}
            for name, standing in ranking.groups.items()
        ]
        record["group_mean"] = _standing(ranking.mean, rate)
    return record


def _standing(standing: Standing, rate: str) -> Record:
    cells = [
        {
            "system": name,
            **(_measures(score) if score else {rate: value}),
            f"{rate}_ci95": _list(ci95),
            "mark": mark or None,
        }
        for name, (value, ci95, mark, score) in standing.cells.items()
    ]
    differences = [
        each._asdict() | {"ci95": _list(each.ci95), "significant": each.significant, "tie": each.verdict == "tie"}
        for each in standing.differences
    ]
    return {"ranking": cells, "differences": differences}


def of_ablation(ablation: Effects) -> Record:
    """Each rule's effect."""
    effects = [each._asdict() for each in ablation.effects]
    return _identity(ablation.policy) | {"measure": ablation.measure, "wer": ablation.wer, "ablation": effects}


def of_explanation(found: Findings) -> Record:
    """Every member but the word table."""
    plain = (
        "raw_errors",
        "causes",
        "sentence_error_rate",
        "looping",
        "looping_points",
        "annotation_points",
        "over_silence",
    )
    lists = "confusions", "substitutions", "deletions", "insertions", "forgiven", "scripts", "by_length"
    marks = found.diacritics
    return {
        **_identity(found.policy),
        "measure": found.score.measure,
        "wer": found.score.rate,
        **{name: getattr(found, name) for name in plain},
        **{
            name: [row._asdict() for row in getattr(found, name)]
            for name in (*lists, "worst_by_errors", "worst_by_rate")
        },
        "switches": found.switches and found.switches._asdict(),
        "diacritics": marks
        and {"der": marks.der, "der_without_case_endings": marks.der_without_case_endings, **marks._asdict()},
        **_any_terms(found.key_terms),
        "words": [word._asdict() | {"became": dict(word.became)} for word in found.words],
    }


def _any_terms(scores: TermScores | None) -> Record:
    return {"key_terms": of_terms(scores)} if scores else {}


def of_terms(scores: TermScores) -> Record:
    """Each term, and all of them together."""
    total = of_term(scores.total)
    del total["term"]
    return _identity(scores.policy) | total | {"terms": list(map(of_term, scores.terms))}


def of_term(term: Term) -> Record:
    """A term's counts and rates."""
    return term._asdict() | {"recall": term.recall, "precision": term.precision, "f1": term.f1}
