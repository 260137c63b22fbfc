"""A report as JSON data, with the fields of arabicwer-spec-1."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from arabicwer.align.path import runs
from arabicwer.analysis.display import Displayable
from arabicwer.analysis.report import Report, Result
from arabicwer.scoring.counting import Progress
from arabicwer.scoring.engine import Pairing, pairings
from arabicwer.scoring.inputs import Chunk
from arabicwer.scoring.result import Score, ratio

Record = dict[str, Any]


def measures(score: Score) -> Record:
    rate = "wer" if score.unit == "word" else "cer"
    counts = ("substitutions", "deletions", "insertions", "hits", "reference_units")
    record = {name: getattr(score, name) for name in counts}
    record |= {rate: score.rate, f"mean_pair_{rate}": score.mean_pair_rate}
    if score.several_references:
        record |= {f"mr_{rate}": score.rate, f"av_{rate}": score.average_rate}
        record["by_reference"] = list(map(measures, score.by_reference))
    return record


def summary(report: Report) -> Record:
    record = {
        "pairs_total": report.pairs,
        "policies": [_policy(result, report) for result in report.results],
        "swing": {"wer": _swing(report, "word"), "cer": _swing(report, "char")},
        "citation": report.main.citation,
        "notes": report.notes,
    }
    if report.groups:
        record["groups"] = [
            {"group": name, "pairs": results[0].words.pairs, "scores": {r.policy.id: _units(r) for r in results}}
            for name, results in report.groups.items()
        ]
        means = zip(report.results, report.group_means("word"), report.group_means("char"), strict=True)
        record["group_mean"] = {result.policy.id: {"wer": wer, "cer": cer} for result, wer, cer in means}
    return record


def _units(result: Result) -> Record:
    return {"words": measures(result.words), "characters": measures(result.characters)}


def _policy(result: Result, report: Report) -> Record:
    intervals = {"wer_ci95": _list(result.wer_interval), "cer_ci95": _list(result.cer_interval)}
    return {
        "policy_id": result.policy.id,
        "name": result.policy.name,
        "policy_sha256": result.policy.sha256,
        **_units(result),
        "empty_references": int((result.words.packed[0] == 0).sum()),
        "bootstrap": {"resamples": report.resamples, "seed": report.seed, **intervals} if report.resamples else None,
    }


def _swing(report: Report, unit: str) -> Record | None:
    if not (swing := report.swing(unit)):
        return None
    record = {
        "max": swing.highest.rate,
        "max_policy": swing.highest.policy_id,
        "min": swing.lowest.rate,
        "min_policy": swing.lowest.policy_id,
        "swing": swing.size,
    }
    return record | {"swing_ci95": _list(report.swing_interval)} if unit == "word" else record


def _list(interval: tuple[float, float] | None) -> list[float] | None:
    return list(interval) if interval else None


def pairs(report: Report, *, alignments: bool = True, progress: Progress | None = None) -> Iterator[Record]:
    """A record for each pair, a chunk at a time. With several references, the reference fields are lists."""
    corpus = report.texts
    for chunk in corpus.small_chunks():
        columns = pairings(chunk)
        expand = cache(runs) if alignments else None  # most policies give a pair the same path
        scores = {result.policy.id: _scores(result, chunk, columns, expand) for result in report.results}
        for at, (reference, hypothesis) in enumerate(
            zip(_rows(chunk, chunk.references), chunk.hypotheses, strict=True)
        ):
            row = chunk.offset + at
            yield {
                "pair_id": corpus.id_of(row),
                **({"group": report.pair_groups[row]} if report.pair_groups else {}),
                "ref_raw": reference,
                "hyp_raw": hypothesis,
                "scores": {policy_id: records[at] for policy_id, records in scores.items()},
            }
        if progress:
            progress(len(chunk.hypotheses))


def _rows(chunk: Chunk, columns: list[list[Any]]) -> list[Any]:
    return list(map(list, zip(*columns, strict=True))) if chunk.several else columns[0]


def _scores(
    result: Result, chunk: Chunk, columns: list[Pairing], expand: Callable[[str], object] | None
) -> list[Record]:
    texts = [pairing.texts(result.policy) for pairing in columns]
    fields = {"ref_norm": _rows(chunk, [references for references, _ in texts]), "hyp_norm": texts[0][1]}
    for prefix, rate, score in (("", "wer", result.words), ("c", "cer", result.characters)):
        counts = score.packed[:, chunk.offset : chunk.offset + len(chunk.hypotheses)]
        units, *errors = counts.tolist()
        fields |= {prefix + name: column for name, column in zip("SDIN", (*errors, units), strict=True)}
        fields[rate] = list(map(ratio, counts[1:].sum(axis=0).tolist(), units))
    if expand:
        paths = [pairing.aligner(result.policy, "word").paths() for pairing in columns]
        fields["alignment"] = _rows(chunk, [list(map(expand, column)) for column in paths])
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


def as_json(result: Displayable, progress: Progress | None = None) -> Iterator[str]:
    """Indented JSON. A report that has its texts ends with its pairs, written one to a line as they come."""
    head = result.to_dict(pairs=False) if isinstance(result, Report) else result.to_dict()
    text = json.dumps(head, ensure_ascii=False, indent=2)
    if not isinstance(result, Report) or result.corpus is None:
        yield text + "\n"
        return
    yield text.removesuffix("\n}") + ',\n  "pairs": ['
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for at, row in enumerate(pairs(result, progress=progress)):
        yield f"{',' if at else ''}\n    {encode(row)}"
    yield "\n  ]\n}\n"
