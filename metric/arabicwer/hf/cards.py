"""Results as the evaluation metadata of a model card, with the policy as each metric's config."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arabicwer.analysis.sweep import Sweep
from arabicwer.errors import InputError
from arabicwer.version import __version__
from arabicwer.wording import Message

if TYPE_CHECKING:
    from huggingface_hub import EvalResult

Entry = dict[str, Any]
"""One test set's results in a card's model-index."""


def eval_results(
    report: Sweep, dataset: str | None = None, *, config: str | None = None, split: str | None = None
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

    if not (dataset or report.groups):
        raise InputError(Message("card.dataset"))
    parts = [(dataset, config, report.results)] if dataset else []
    parts += [(dataset or name, dataset and name, group.results) for name, group in report.groups.items()]
    return [
        EvalResult(
            task_type="automatic-speech-recognition",
            task_name="Automatic Speech Recognition",
            dataset_type=test_set,
            dataset_name=test_set,
            dataset_config=subset,
            dataset_split=split,
            metric_type=score.measure.lower().replace("-", "_"),
            metric_name=f"{score.measure} ({score.policy_id})",
            metric_value=round(100 * score.rate, 2),
            metric_config=score.policy_id,
            metric_args={"policy_sha256": score.policy_sha256, "arabicwer_version": __version__},
        )
        for test_set, subset, results in parts
        for result in results
        for score in (result.words, result.characters)
        if score.rate is not None
    ]


def update_model_card(
    path: str | os.PathLike[str],
    report: Sweep,
    dataset: str | None = None,
    *,
    config: str | None = None,
    split: str | None = None,
) -> None:
    """Enter results in a card on disk. They replace only earlier ones of the same test set, measure and policy.

    Args:
        path: The card, usually README.md. If there is none, one is started.
        report: As for `eval_results`, like `dataset`, `config` and `split`.

    Raises:
        InputError: The card's metadata cannot be read, so that writing it again would lose some.
    """
    from huggingface_hub import RepoCard
    from huggingface_hub.repocard_data import eval_results_to_model_index
    from yaml import YAMLError

    if Path(path).suffix.lower() != ".md":
        raise InputError(Message("card.name"), str(path))
    path = Path(path).resolve()
    (ours,) = eval_results_to_model_index(path.parent.name, eval_results(report, dataset, config=config, split=split))
    try:
        card = RepoCard(path.read_bytes().decode("utf-8-sig") if path.exists() else "---\nmodel-index: []\n---\n")
        card.data["model-index"] = index = card.data.get("model-index") or [ours | {"results": []}]
        for result in ours["results"]:
            _enter(index[0].setdefault("results", []), result)
    except (ValueError, YAMLError, LookupError, TypeError, AttributeError) as error:
        raise InputError(Message("card.unreadable", why=" ".join(str(error).split())), str(path)) from None
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        card.save(draft := Path(folder, path.name))
        draft.replace(path)


def _enter(results: list[Entry], new: Entry) -> None:
    def test_set(result: Entry) -> list[object]:
        return [result["task"]["type"], *map(result["dataset"].get, ("type", "config", "split"))]

    if not (old := next((result for result in results if test_set(result) == test_set(new)), None)):
        results.append(new)
        return
    replaced = [(metric["type"], metric["config"]) for metric in new["metrics"]]
    old["metrics"] = [m for m in old["metrics"] if (m["type"], m.get("config")) not in replaced] + new["metrics"]
