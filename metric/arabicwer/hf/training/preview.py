"""Read the references of a Trainer's evaluation sets before training, and check that they can be scored."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from arabicwer.errors import InputError
from arabicwer.hf.training.compute_metrics import ComputeMetrics
from arabicwer.hf.training.evaluation import check_nothing_dropped
from arabicwer.hf.training.families import Family
from arabicwer.hf.training.prompts import MASK_THE_PROMPT, Prompter

PREVIEWED_ROWS = 128
"""How many rows of a set go through the collator. Each may cost the decoding of its audio."""
_ALIKE = 3
"""So many different references that start with one word have a prompt in them."""


def evaluation_sets(trainer: Any) -> list[str | None]:
    """The names of the Trainer's evaluation sets. A single set has the name None."""
    sets = trainer.eval_dataset
    return list(sets) if isinstance(sets, dict) else [] if sets is None else [None]


def references(
    trainer: Any, name: str | None, prompter: Prompter, metrics: ComputeMetrics, *, whole: bool
) -> list[str]:
    """The references of one evaluation set: all if it stores them as a column or `whole` is set, and else a sample.

    Raises:
        InputError: The set cannot be scored.
    """
    loader = trainer.get_eval_dataloader(name)
    vars(trainer).pop("_eval_dataloaders", None)  # a cached loader would also serve `evaluate(another_set)`
    check_nothing_dropped(trainer, loader.dataset)
    decoder_only = prompter.family is Family.DECODER_ONLY
    stored = [] if decoder_only else _stored_labels(loader.dataset)
    texts: list[str] = []
    for rows in _batches(loader.dataset, trainer.args.eval_batch_size, whole=whole and not stored):
        batch = loader.collate_fn(rows)
        if batch.get("labels") is None:
            raise InputError("The evaluation batches have no `labels`.", remedy="Have the collator return them.")
        texts += metrics.references(prompter.request(batch).labels)
    if decoder_only:
        _check_no_shared_opening(texts)
    return metrics.references(stored) if stored else texts


def _batches(dataset: Any, size: int, *, whole: bool) -> Iterator[list[Any]]:
    """Batches of all rows, or of a sample: spread evenly over a set, or from the start of a stream."""
    from torch.utils.data import IterableDataset

    rows: Iterator[Any]
    if isinstance(dataset, IterableDataset):
        rows = islice(dataset, None if whole else PREVIEWED_ROWS)
    else:
        stride = 1 if whole else len(dataset) // PREVIEWED_ROWS + 1
        rows = (dataset[at] for at in range(0, len(dataset), stride))
    return iter(lambda: list(islice(rows, size)), [])


def _stored_labels(dataset: Any) -> list[list[int]]:
    """The column of ids of a `datasets.Dataset`, which is read without touching the audio."""
    if not hasattr(dataset, "select") or "labels" not in dataset.column_names or dataset.format["type"] == "custom":
        return []
    column = dataset.select_columns(["labels"]).with_format(None)[:]["labels"]
    return column if all(isinstance(row, list) and all(isinstance(x, int) for x in row[:1]) for row in column) else []


def _check_no_shared_opening(texts: list[str]) -> None:
    distinct = set(filter(None, texts))
    if len(distinct) >= _ALIKE:
        openings = {text.split()[0] for text in distinct}
        if len(openings) == 1:
            raise InputError(
                f"Every reference starts with {openings.pop()!r}, so the labels seem to hold a part of the prompt, "
                "whose words would count as correct.",
                remedy=MASK_THE_PROMPT,
            )
