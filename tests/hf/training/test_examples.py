"""The training scripts of the docs, in the real Trainer."""

import json
import re
import shutil
import sys
from types import SimpleNamespace

import evaluate
import jiwer
import numpy as np
import pytest
import scipy.signal
import soundfile
import transformers

import arabicwer
from tests.conftest import ROOT, needs, run
from tests.hf.training.families import Speech, build, rates, whisper_processor

DECODING = """
def compute_metrics(pred):
    pred_ids = pred.predictions.argmax(-1) if ctc else pred.predictions
    pred_ids, label_ids = (np.where(ids < 0, tokenizer.pad_token_id, ids) for ids in (pred_ids, pred.label_ids))
    pred_str = tokenizer.batch_decode(pred_ids, skip_special_tokens=not ctc)
    label_str = tokenizer.batch_decode(label_ids, **({"group_tokens": False} if ctc else {"skip_special_tokens": True}))
    pred_str = [" ".join(text.split()) for text in pred_str]
"""


def blocks(page, kind):
    return re.findall(f"```{kind}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def script(edit, sign):
    """One side of an edit. Its indented lines end `compute_metrics`, and the others come before that function."""
    lines = [line[1:] for line in edit.splitlines() if line[:1] in (sign, " ")]
    inside = [line for line in lines if line.startswith(" ")]
    return "\n".join([*(line for line in lines if line not in inside), DECODING, *inside])


def load_before(name):
    """evaluate's own `wer` and `cer` are on the Hub. They return jiwer's rate."""
    return SimpleNamespace(compute=lambda predictions, references: getattr(jiwer, name)(references, predictions))


@pytest.mark.parametrize(("number", "ctc"), [(0, False), (1, False), (2, True)])
def test_an_edited_script_logs_what_it_logged_before(number, ctc, tmp_path):
    speech = build("Wav2Vec2BertForCTC", uneven=False) if ctc else build("WhisperForConditionalGeneration")
    edit, results = blocks("migrating.md", "diff")[number], []
    for sign, library in (("-", SimpleNamespace(load=load_before)), ("+", evaluate)):
        names = {"evaluate": library, "np": np, "ctc": ctc, "tokenizer": speech.processor.tokenizer}
        names["data_args"] = SimpleNamespace(eval_metrics=["wer", "cer"])
        exec(script(edit, sign), names)
        arguments = {"predict_with_generate": not ctc}
        trainer = speech.trainer(tmp_path, "Seq2SeqTrainer", arguments, compute_metrics=names["compute_metrics"])
        metrics = trainer.evaluate()
        trainer.log_metrics("eval", metrics)
        results.append({name: rate for name, rate in metrics.items() if name in ("eval_wer", "eval_cer")})
    assert results[0] == pytest.approx(results[1]) and results[1]["eval_wer"] > 0


def test_the_documented_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    speech = build("WhisperForConditionalGeneration")
    names = {"model": speech.model, "processor": speech.processor, "collator": speech.collate}
    names |= {"train": speech.rows, "dev": speech.rows}
    attached, hooked = blocks("training.md", "python training")
    exec(attached, names)
    trainer = names["trainer"]
    lowest = min(entry["eval_wer"] for entry in trainer.state.log_history if "eval_wer" in entry)
    metrics = trainer.evaluate()
    assert trainer.state.best_metric == lowest == metrics["eval_wer"]
    exec(hooked, names)
    assert names["trainer"] is not trainer and rates(names["trainer"].evaluate()) == rates(metrics)


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    needs(shutil.which("espeak-ng"), "espeak-ng")
    folder, texts = tmp_path_factory.mktemp("speech"), ["مرحبًا، كيف حالك؟", "السَّلَامُ عَلَيْكُم"]
    for at, text in enumerate(texts):
        run("espeak-ng", "-v", "ar", "-w", folder / f"{at}.wav", text)
    rows = [json.dumps({"audio_filepath": f"{at}.wav", "text": text}) for at, text in enumerate(texts)]
    (folder / "manifest.jsonl").write_text("\n".join(rows))
    return folder / "manifest.jsonl"


@pytest.mark.slow
def test_whisper_tiny_on_spoken_arabic(manifest, tmp_path):
    table = run(sys.executable, ROOT / "docs/examples/whisper_table.py", manifest, "--out", tmp_path / "out").stdout
    saved = arabicwer.read_corpus([tmp_path / "out/manifest.jsonl"])
    assert [(tmp_path / "out" / path).is_file() for path in saved.metadata["audio"]] == [True, True]
    assert len(re.findall(r"^arabicwer-1/\S+ +[\d.]+%", table, re.MULTILINE)) == 6
    assert "Pairs: 2" in table


def test_attach_with_the_trained_whisper_tiny(manifest, tmp_path):
    processor, rows = whisper_processor(), list(map(json.loads, manifest.read_text().splitlines()))
    model = transformers.WhisperForConditionalGeneration.from_pretrained("openai/whisper-tiny")
    model.generation_config.update(language="arabic", task="transcribe", max_length=24)
    for row in rows:
        samples, rate = soundfile.read(manifest.parent / row["audio_filepath"])
        audio = scipy.signal.resample_poly(samples, 16_000, rate)
        row["input_features"] = processor(audio, sampling_rate=16_000, return_tensors="pt").input_features[0]
        row["labels"] = processor.tokenizer(row["text"]).input_ids
    heard = [processor.decode(model.generate(row["input_features"][None])[0], skip_special_tokens=True) for row in rows]
    said = [row["text"] for row in rows]
    trainer = arabicwer.attach(Speech(model, processor, rows, None).trainer(tmp_path, "Seq2SeqTrainer"))
    assert rates(trainer.evaluate()) == (arabicwer.wer(said, heard), arabicwer.cer(said, heard))
