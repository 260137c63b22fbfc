"""The time of each feature in Python. Each piece of work is made ready from the texts, and then timed."""

import json
import tempfile
from functools import partial
from pathlib import Path

import datasets
import numpy as np
import transformers

import arabicwer
from arabicwer.pages import calculator
from tests.benchmarks import races
from tests.benchmarks.peers import basic_ar
from tests.benchmarks.sclite import with_alternatives

MAX_ON_A_PAGE = 10_000

datasets.disable_progress_bars()


def call(function, *arguments, **keywords):
    return lambda references, hypotheses: partial(function, references, hypotheses, *arguments, **keywords)


def labels(texts, each):
    return [f"g{row // each}" for row in range(len(texts))]


def terms(texts, count=1000):
    words = sorted({word for text in texts[:2000] for word in basic_ar(text).split()})
    return words[:: len(words) // count + 1]


def alternatives(policy, function=arabicwer.score):
    return lambda references, hypotheses: partial(
        function, with_alternatives(references), hypotheses, policy, alternatives=True
    )


def several_references(references, hypotheses):
    return partial(arabicwer.score, [[text, basic_ar(text)[5:], text[:-5]] for text in references], hypotheses)


def compared(references, hypotheses):
    systems = {"first": hypotheses, "second": references, "third": [text[:-5] for text in hypotheses]}
    return partial(arabicwer.compare, references, systems, groups=labels(references, len(references) // 5 + 1))


def trainer_hook(references, hypotheses):
    """A CTC model's output: two frames for each character."""
    letters = sorted({"|", "<unk>", "<pad>", *"".join(references[:2000]).replace(" ", "")})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vocab.json")
        path.write_text(json.dumps({letter: at for at, letter in enumerate(letters)}))
        tokenizer = transformers.Wav2Vec2CTCTokenizer(path)
    ids = tokenizer.get_vocab() | {" ": letters.index("|")}
    targets, guesses = np.full((2, len(references), max(map(len, references + hypotheses))), -100, np.int16)
    for array, texts in ((targets, references), (guesses, hypotheses)):
        for cells, text in zip(array, texts, strict=True):
            cells[: len(text)] = [ids.get(char, ids["<unk>"]) for char in text]
    frames = np.stack((guesses, np.where(guesses < 0, guesses, tokenizer.pad_token_id)), axis=-1)
    return partial(arabicwer.make_compute_metrics(tokenizer), (frames.reshape(len(references), -1), targets))


def dataset_map(references, hypotheses):
    dataset = datasets.Dataset.from_dict({"text": references, "heard": hypotheses})
    return lambda: dataset.map(arabicwer.make_map_function("text", "heard"), batched=True)


def page(references, hypotheses):
    if len(references) > MAX_ON_A_PAGE:
        return None
    return partial(calculator.score, {"references": "\n".join(references), "hypotheses": "\n".join(hypotheses)}, "en")


WORK = {
    "`wer`": call(arabicwer.wer),
    "`score`": call(arabicwer.score),
    "`score`, characters": call(arabicwer.score, unit="char"),
    "`score`, `spoken-ar`": call(arabicwer.score, "spoken-ar"),
    "`score`, `dialect-ar`": call(arabicwer.score, "dialect-ar"),
    "`score`, three references": several_references,
    "`score`, alternatives": alternatives("lenient"),
    "`score`, alternatives and `spoken-ar`": alternatives("spoken-ar"),
    "`cer`, alternatives": alternatives("lenient", arabicwer.cer),
    "`score.words.to_pandas`": call(lambda *texts: arabicwer.score(*texts).words.to_pandas()),
    "`sweep`": call(arabicwer.sweep),
    "`sweep`, 1,000 resamples of clusters": lambda references, hypotheses: partial(
        arabicwer.sweep, references, hypotheses, bootstrap=1000, clusters=labels(references, 20)
    ),
    "`compare`, three systems in five groups": compared,
    "`ablate`": call(arabicwer.ablate),
    "`explain`": call(arabicwer.explain),
    "`key_terms`, 1,000 terms": lambda references, hypotheses: partial(
        arabicwer.key_terms, references, hypotheses, terms(references)
    ),
    "`der`": call(arabicwer.der),
    "`metric.compute`": call(races.compute, None),
    "`datasets.map`": dataset_map,
    "Trainer hook, CTC, with decoding": trainer_hook,
    "The calculator's answer": page,
}
