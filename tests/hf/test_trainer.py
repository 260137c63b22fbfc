"""The hook inside the real Trainer and Seq2SeqTrainer, with small untrained models."""

import json
import math
import os
import re
import shutil
import sys
from itertools import groupby

import numpy as np
import pytest

import arabicwer
from tests.conftest import ROOT, needs, run

if not os.environ.get("CI"):
    pytest.importorskip("torch", reason="the train extra is not installed")

import torch
import transformers

TEXTS = ["الله أكبر", "نعم", "ذهب الولد إلى البيت", "لا لا", "ممتاز جدا"]


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    """A CTC tokenizer whose blank is not id 0."""
    path = tmp_path_factory.mktemp("ctc") / "vocab.json"
    tokens = [*sorted(set("".join(TEXTS)) - {" "}), "|", "[UNK]", "[PAD]"]
    path.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    return transformers.Wav2Vec2CTCTokenizer(path, unk_token="[UNK]", pad_token="[PAD]")


@pytest.fixture(scope="module")
def whisper():
    return transformers.WhisperProcessor.from_pretrained("openai/whisper-tiny")


def padded(rows):
    return np.array([row + [-100] * (max(map(len, rows)) - len(row)) for row in rows])


def collate(rows):
    inputs = {name: torch.tensor(np.array([row[name] for row in rows])) for name in rows[0] if name != "labels"}
    return inputs | {"labels": torch.tensor(padded([row["labels"] for row in rows]))}


def arguments(kind, folder, **options):
    return kind(folder, per_device_eval_batch_size=2, use_cpu=True, report_to=[], disable_tqdm=True, **options)


def test_ctc_padding_doubled_letters_and_untouched_inputs(letters):
    ids = [letters(text).input_ids for text in TEXTS]
    frames = [[frame for token in row for frame in (token, token, letters.pad_token_id)] for row in ids]
    logits = np.eye(len(letters))[padded(frames).clip(0)]
    logits[padded(frames) < 0] = -100
    prediction = transformers.EvalPrediction(logits, padded(ids))
    before = logits.copy(), prediction.label_ids.copy()
    metrics = arabicwer.make_compute_metrics(letters, "raw")(prediction)
    assert (metrics["wer"], metrics["cer"], metrics["reference_words"]) == (0, 0, 11)
    assert np.array_equal(logits, before[0]) and np.array_equal(prediction.label_ids, before[1])


def test_a_lost_doubled_letter_and_an_unknown_one_are_one_error_each(letters):
    labels, heard = letters("الله").input_ids, [letters(text).input_ids for text in ("اله", "الظه")]
    metrics = arabicwer.make_compute_metrics(letters)((padded(heard), padded([labels, labels])))
    assert (metrics["cer"], metrics["substitutions"], metrics["insertions"]) == (0.25, 2, 0)


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize("preprocess", [None, arabicwer.preprocess_logits_for_metrics])
def test_trainer_with_ctc(letters, tmp_path, batched, preprocess):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.Wav2Vec2Config(
        vocab_size=len(letters), pad_token_id=letters.pad_token_id, conv_dim=[8] * 7, **sizes
    )
    model = transformers.Wav2Vec2ForCTC(config).eval()
    rows = [
        {"input_values": torch.randn(8000 + 4000 * (at // 2)).numpy(), "labels": letters(text).input_ids}
        for at, text in enumerate(TEXTS)
    ]
    trainer = transformers.Trainer(
        model,
        arguments(transformers.TrainingArguments, tmp_path, batch_eval_metrics=batched),
        data_collator=collate,
        compute_metrics=arabicwer.make_compute_metrics(letters, ["lenient", "raw"]),
        preprocess_logits_for_metrics=preprocess,
    )
    best = [model(torch.tensor(row["input_values"])[None]).logits[0].argmax(-1).tolist() for row in rows]
    spelling = {"|": " ", "[PAD]": "", "<s>": "", "</s>": "", "[UNK]": "\ufffd"}
    tokens = [letters.convert_ids_to_tokens([token for token, _ in groupby(row)]) for row in best]
    heard = ["".join(spelling.get(token, token) for token in row) for row in tokens]
    for _ in range(2):
        metrics = trainer.evaluate(rows)
        assert metrics["eval_cer"] == metrics["eval_cer_lenient"] == arabicwer.cer(TEXTS, heard)
        assert metrics["eval_cer_raw"] == arabicwer.cer(TEXTS, heard, "raw")
    trainer.log_metrics("eval", metrics)


def test_ctc_over_a_subword_tokenizer(whisper):
    tokenizer = whisper.tokenizer
    labels = tokenizer(TEXTS, add_special_tokens=False).input_ids
    frames = [[frame for token in row for frame in (token, token, tokenizer.pad_token_id)] for row in labels]
    assert arabicwer.make_compute_metrics(whisper, "raw", ctc=True)((padded(frames), padded(labels)))["cer"] == 0


def small_whisper():
    torch.manual_seed(0)
    sizes = dict.fromkeys(["encoder_layers", "decoder_layers", "encoder_attention_heads", "decoder_attention_heads"], 1)
    config = transformers.WhisperConfig(
        d_model=8, encoder_ffn_dim=8, decoder_ffn_dim=8, max_source_positions=10, init_std=1.0, **sizes
    )
    return transformers.WhisperForConditionalGeneration(config)


def speech(whisper):
    return [{"input_features": torch.randn(80, 20).numpy(), "labels": whisper.tokenizer(t).input_ids} for t in TEXTS]


@pytest.mark.parametrize("batched", [False, True])
def test_seq2seq_trainer(whisper, tmp_path, batched):
    model, rows = small_whisper(), speech(whisper)
    options = {"predict_with_generate": True, "generation_max_length": 8}
    plain = transformers.Seq2SeqTrainer(
        model, arguments(transformers.Seq2SeqTrainingArguments, tmp_path, **options), collate
    )
    ids = plain.predict(rows).predictions
    heard = whisper.batch_decode([row[row >= 0] for row in ids], skip_special_tokens=True)
    trainer = transformers.Seq2SeqTrainer(
        model,
        arguments(transformers.Seq2SeqTrainingArguments, tmp_path, batch_eval_metrics=batched, **options),
        collate,
        compute_metrics=arabicwer.make_compute_metrics(whisper),
    )
    metrics = trainer.evaluate(rows)
    assert (metrics["eval_wer"], metrics["eval_cer"]) == (arabicwer.wer(TEXTS, heard), arabicwer.cer(TEXTS, heard))


def test_generated_ids_padded_with_minus_100(whisper):
    labels, heard = (padded(whisper.tokenizer(texts).input_ids) for texts in (TEXTS, [*TEXTS[:-1], "ممتاز"]))
    assert arabicwer.make_compute_metrics(whisper)((heard, labels))["wer"] == 1 / 11
    assert math.isnan(arabicwer.make_compute_metrics(whisper)((heard[:1], padded([[-100]])))["wer"])


def test_logits_without_generation_are_refused(whisper, tmp_path):
    options = arguments(transformers.Seq2SeqTrainingArguments, tmp_path)
    hook = arabicwer.make_compute_metrics(whisper)
    with pytest.raises(arabicwer.InputError, match="predict_with_generate"):
        transformers.Seq2SeqTrainer(small_whisper(), options, collate, compute_metrics=hook).evaluate(speech(whisper))


def test_the_documented_example_keeps_the_best_checkpoint(whisper, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python training\n(.*?)```", (ROOT / "docs/training.md").read_text("utf-8"), re.DOTALL)
    model, rows = small_whisper(), speech(whisper)
    model.generation_config.max_length = 4
    names = {"model": model, "processor": whisper, "collator": collate, "train": rows, "dev": rows}
    exec(example, names)
    trainer, rates = names["trainer"], iter([0.5, 0.2, 0.9])
    hook = trainer.compute_metrics
    trainer.compute_metrics = lambda prediction: hook(prediction) | {"wer": next(rates)}
    trainer.train()
    assert trainer.state.best_metric == 0.2


def test_whisper_tiny_on_spoken_arabic(tmp_path):
    needs(shutil.which("espeak-ng"), "espeak-ng")
    texts = ["مرحبًا، كيف حالك؟", "السَّلَامُ عَلَيْكُم"]
    for at, text in enumerate(texts):
        run("espeak-ng", "-v", "ar", "-w", tmp_path / f"{at}.wav", text)
    rows = [json.dumps({"audio_filepath": f"{at}.wav", "text": text}) for at, text in enumerate(texts)]
    (tmp_path / "manifest.jsonl").write_text("\n".join(rows))
    table = run(sys.executable, ROOT / "docs/examples/whisper_table.py", tmp_path / "manifest.jsonl").stdout
    assert len(re.findall(r"^arabicwer-1/\S+ +[\d.]+%", table, re.MULTILINE)) == 6
    assert "Pairs: 2" in table
