"""Read the references of a Trainer's evaluation sets before training, and check them and the policies."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from arabicwer.errors import InputError
from arabicwer.hf.evaluation import check_nothing_dropped
from arabicwer.hf.families import Family
from arabicwer.hf.prompts import MASK_THE_PROMPT, Prompter
from arabicwer.hf.trainer import ComputeMetrics
from arabicwer.languages import ARABIC, LANGUAGES, Language, check_assumed, language_of
from arabicwer.policy import Policy, load_policy

PREVIEWED_ROWS = 128
"""How many rows of a set go through the collator. Each may cost the decoding of its audio."""
_ALIKE = 3
"""So many different references that start with one word have a prompt in them."""
_LETTERS = "ہھےیېۍێئکگڪۆوۇەةهآا"
"""Letters that the languages of the Arabic script keep apart, and that policies for Arabic may merge."""
_CODES = {
    "urdu": ("ur", "urd"),
    "persian": ("fa", "fas", "pes", "prs"),
    "pashto": ("ps", "pus", "pbt", "pushto"),
    "sorani": ("ckb",),
    "sindhi": ("sd", "snd"),
    "uyghur": ("ug", "uig"),
}
"""What Whisper, MMS and SeamlessM4T call the languages that the default policy does not fit."""


def evaluation_sets(trainer: Any) -> list[str | None]:
    """The names of the Trainer's evaluation sets. A single set has the name None."""
    sets = trainer.eval_dataset
    return list(sets) if isinstance(sets, dict) else [] if sets is None else [None]


def references(trainer: Any, name: str | None, prompter: Prompter, metrics: ComputeMetrics) -> list[str]:
    """The references of one evaluation set: all if it stores them as a column, and else a sample.

    Raises:
        InputError: The set cannot be scored.
    """
    loader = trainer.get_eval_dataloader(name)
    vars(trainer).pop("_eval_dataloaders", None)  # a cached loader would also serve `evaluate(another_set)`
    check_nothing_dropped(trainer, loader.dataset)
    texts: list[str] = []
    for rows in _sample(loader.dataset, trainer.args.eval_batch_size):
        batch = loader.collate_fn(rows)
        if batch.get("labels") is None:
            raise InputError("The evaluation batches have no `labels`.", remedy="Have the collator return them.")
        texts += metrics.references(prompter.request(batch).labels)
    if prompter.family is Family.DECODER_ONLY:
        _check_no_shared_opening(texts)
        return texts
    stored = _stored_labels(loader.dataset)
    return metrics.references(stored) if stored else texts


def _sample(dataset: Any, size: int) -> Iterator[list[Any]]:
    """Batches of rows, spread evenly over a set, or from the start of a stream."""
    from torch.utils.data import IterableDataset

    rows: Iterator[Any]
    if isinstance(dataset, IterableDataset):
        rows = islice(dataset, PREVIEWED_ROWS)
    else:
        rows = (dataset[at] for at in range(0, len(dataset), len(dataset) // PREVIEWED_ROWS + 1))
    return iter(lambda: list(islice(rows, size)), [])


def _stored_labels(dataset: Any) -> list[list[int]]:
    """The column of ids of a `datasets.Dataset`, which is read without touching the audio."""
    if not hasattr(dataset, "select") or "labels" not in dataset.column_names or dataset.format["type"] == "custom":
        return []
    column = dataset.select_columns(["labels"]).with_format(None)[:]["labels"]
    return column if all(isinstance(row, list) and all(isinstance(x, int) for x in row[:1]) for row in column) else []


def _check_no_shared_opening(texts: list[str]) -> None:
    distinct = set(filter(None, texts))
    if len(distinct) >= _ALIKE and len(openings := {text.split()[0] for text in distinct}) == 1:
        raise InputError(
            f"Every reference starts with {openings.pop()!r}, so the labels seem to hold a part of the prompt, "
            "whose words would count as correct.",
            remedy=MASK_THE_PROMPT,
        )


def check_languages(policies: tuple[Policy, ...], prompter: Prompter, sets: list[list[str]]) -> None:
    """Refuse the default policy where it does not fit. A named policy is obeyed, with a warning if it does not.

    Raises:
        PolicyRequiredError: No policy was named, and the tokenizer or a set is in a language that needs its own.
    """
    for language in [*map(language_of, filter(None, sets)), *_declared(prompter)]:
        if not policies:
            check_assumed(language)
        elif fault := _misfit(policies[0], language):
            name = language.name.title()
            warnings.warn(
                f"This run is in {name}, but {policies[0].id} {fault}. {language.default!r} fits.", stacklevel=3
            )


def _misfit(policy: Policy, language: Language) -> str | None:
    """Why a policy does not suit a language, if it does not."""
    own = load_policy(language.default)
    if language.assumed:
        return "is made for another language" if language is ARABIC and policy.language != own.language else None
    if policy in map(load_policy, language.sweep):
        return None
    first_with: dict[tuple[str, ...], str] = {}
    for letter in _LETTERS:
        other = first_with.setdefault(_inside_a_word(policy, letter), letter)
        if _inside_a_word(own, other) != _inside_a_word(own, letter):
            return f"hides errors, as it merges {other} with {letter}"
    return None


def _inside_a_word(policy: Policy, letter: str) -> tuple[str, ...]:
    return tuple(policy.normalizers[0].words(f"ب{letter}ب"))


def _declared(prompter: Prompter) -> list[Language]:
    """The languages that the tokenizer and the generation settings name, written as "urdu", "<|ur|>" or "__urd__"."""
    holders = prompter.vocabulary.tokenizer, getattr(prompter.model, "generation_config", None)
    values = (getattr(holder, name, None) for holder in holders for name in ("language", "target_lang", "tgt_lang"))
    codes = {value.lower().strip("<|>_").replace("_", "-").split("-")[0] for value in values if isinstance(value, str)}
    return [LANGUAGES[name] for name, others in _CODES.items() if codes & {name, *others}]
