"""Results as the evaluation metadata of a model card, with the policy as each metric's config."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from arabicwer.analysis.report import Report
from arabicwer.errors import InputError
from arabicwer.messages import Message
from arabicwer.resources import real_path
from arabicwer.scoring.counting import SILENT
from arabicwer.scoring.score import Score
from arabicwer.version import __version__

if TYPE_CHECKING:
    from huggingface_hub import EvalResult

Entry = dict[str, Any]
"""One test set's results in a card's model-index."""

_BYTE_ORDER_MARK = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(
    r"\ufeff?\s*---[ \t]*(?:\r\n|\r|\n)(?P<metadata>.*?)(?<=[\r\n])---[ \t]*(?:[\r\n]|\Z)", re.DOTALL
)


def eval_results(
    report: Report, dataset: str | None = None, *, config: str | None = None, split: str | None = None
) -> list["EvalResult"]:
    """The WER and CER under each policy, in percent as the Hub shows them.

    Args:
        report: What `sweep` returned.
        dataset: The test set's id on the Hub. Each group of the report is then one of its configs. Left out, each
            group is taken for a test set, under its own name.
        config: The dataset's config, for the result on all the pairs.
        split: The dataset's split.

    Returns:
        What `huggingface_hub.ModelCardData` takes as `eval_results`.
    """
    from huggingface_hub import EvalResult

    if not isinstance(report, Report):
        remedy = Message("Score each policy's test sets in a call of their own, or name one policy for all.")
        raise InputError(Message("A model card takes the report of a sweep under one set of policies."), remedy=remedy)
    if not (dataset or report.groups):
        raise InputError(Message("A model card names the test set. Give its id with {option:dataset}."))
    if dataset and config in report.groups and len(report.groups) > 1:
        raise InputError(f"The config {config!r} is a group, so it cannot also name the result on all the pairs.")
    parts = [(dataset, config, report.results)] if dataset and config not in report.groups else []
    parts += [(dataset or name, dataset and name, group.results) for name, group in report.groups.items()]
    fingerprints = [results[0].description.fingerprint for _, _, results in parts]
    return [
        EvalResult(
            task_type="automatic-speech-recognition",
            task_name="Automatic Speech Recognition",
            dataset_type=test_set,
            dataset_name=test_set,
            dataset_config=subset,
            dataset_split=split,
            metric_type=_measure_of(score).lower().replace("-", "_"),
            metric_name=f"{_measure_of(score)} ({score.policy_id})",
            metric_value=round(100 * score.rate, 2),
            metric_config=score.policy_id,
            metric_args={
                "policy_sha256": score.policy_sha256,
                "test_set": fingerprint,
                "arabicwer_version": __version__,
            },
        )
        for (test_set, subset, results), fingerprint in zip(parts, fingerprints, strict=True)
        for result in results
        for score in (result.words, result.characters)
        if score.rate is not None
    ]


def _measure_of(score: Score) -> str:
    """A group whose utterances each have one reference has a plain rate, though other groups have several."""
    references = score.counted.references
    is_plain = references is not None and np.isin(references, (SILENT, 1)).all()
    return score.rate_name.upper() if is_plain else score.measure


def update_model_card(
    path: str | os.PathLike[str],
    report: Report,
    dataset: str | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
) -> None:
    """Enter results in a card on disk. They replace only earlier ones of the same test set, measure and policy.

    The rest of the card keeps its bytes.

    Args:
        path: The card, usually README.md. If there is none, one is started.
        report: As for `eval_results`, like `dataset`, `config` and `split`.

    Raises:
        InputError: The card's metadata cannot be read, or the results cannot be changed alone.
    """
    from huggingface_hub.repocard_data import eval_results_to_model_index
    from yaml import YAMLError

    if Path(path).suffix.lower() != ".md":
        raise InputError(Message("A model card is a Markdown file, usually README.md."), str(path))
    path = real_path(path)
    (model,) = eval_results_to_model_index(path.parent.name, eval_results(report, dataset, config=config, split=split))
    try:
        card = _with_results(path.read_bytes().decode("utf-8") if path.exists() else "", model)
    except (ValueError, YAMLError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            Message("Its metadata cannot be read, so it was left as it is: {why}", why=" ".join(str(error).split())),
            str(path),
        ) from None
    if card is None:
        raise InputError(
            Message(
                "A YAML anchor ties its results to other metadata, so it was left as it is. Write the results out "
                "without the anchor."
            ),
            str(path),
        )
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(card.encode("utf-8"))
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def _with_results(card: str, model: dict[str, Any]) -> str | None:
    """The card's text with a model's results in it, or None if they cannot be changed alone."""
    from yaml import safe_load

    from arabicwer.hf.yaml_edits import rewritten

    first_line_end = _LINE_END.search(card)
    line_end = first_line_end[0] if first_line_end else "\n"
    before, metadata, after = _split(card, line_end)
    data = _unshared(safe_load(metadata) or {})
    if not data.get("model-index"):
        data["model-index"] = [model | {"results": []}]
    entered = data["model-index"][0]
    if not entered.get("results"):
        entered["results"] = []
    for result in _unshared(model["results"]):
        _enter(entered["results"], result)
    edited = rewritten(metadata, data, line_end)
    return None if edited is None else before + edited + after


def _split(card: str, line_end: str) -> tuple[str, str, str]:
    """What comes before the metadata, the metadata, and what comes after. A card without any gets the two fences."""
    found = _FRONT_MATTER.match(card)
    if found:
        return card[: found.start("metadata")], found["metadata"], card[found.end("metadata") :]
    mark = _BYTE_ORDER_MARK if card.startswith(_BYTE_ORDER_MARK) else ""
    fence = "---" + line_end
    return mark + fence, "", fence + card.removeprefix(mark)


def _unshared(value: Any) -> Any:
    """A copy in which no list or dict is in two places, as those of YAML's aliases are."""
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_unshared(item) for item in value]
    return value


def _enter(results: list[Entry], new: Entry) -> None:
    """Add a test set's results. A metric that is there already is replaced where it stands."""
    old = next((result for result in results if _test_set(result) == _test_set(new)), None)
    if old is None:
        results.append(new)
        return
    new_metrics = {_measure(metric): metric for metric in new["metrics"]}
    old_measures = [_measure(metric) for metric in old["metrics"]]
    old["metrics"] = [new_metrics.get(_measure(metric), metric) for metric in old["metrics"]]
    old["metrics"] += [metric for measure, metric in new_metrics.items() if measure not in old_measures]


def _test_set(result: Entry) -> list[object]:
    return [result["task"]["type"], *map(result["dataset"].get, ("type", "config", "split"))]


def _measure(metric: dict[str, Any]) -> tuple[str, str | None]:
    return metric["type"], metric.get("config")
