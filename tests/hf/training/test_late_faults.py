"""What shows only in an evaluation gives no plausible rate, and does not end a training run."""

import math

import datasets
import pytest
import torch

import arabicwer
from tests.hf.training import families, tiny
from tests.hf.training.families import build

URDU = ["میرا بھائی گھر میں ہے", "یہ کتاب بہت اچھی ہے"]
TWO_STEPS = {"max_steps": 2, "eval_strategy": "steps", "eval_steps": 1, "per_device_eval_batch_size": 70}


@pytest.fixture
def speech():
    return build("WhisperForConditionalGeneration")


def rows(speech, texts):
    labels = speech.processor.tokenizer(texts).input_ids
    return [{"input_features": torch.zeros(80, 20).tolist(), "labels": row} for row in labels]


def late_urdu(speech):
    return datasets.Dataset.from_list(rows(speech, tiny.TEXTS * 26 + URDU * 5)).to_iterable_dataset()


def undefined_rates(trainer):
    return [math.isnan(entry["eval_wer"]) for entry in trainer.state.log_history if "eval_wer" in entry]


def test_urdu_in_another_set_is_refused_outside_training(speech, tmp_path):
    trainer = arabicwer.attach(speech.trainer(tmp_path))
    with pytest.raises(arabicwer.UrduPolicyRequiredError, match="urdu-eval"):
        trainer.predict(rows(speech, URDU))
    with pytest.warns(UserWarning, match="urdu-eval"):
        assert arabicwer.attach(trainer, "lenient").predict(rows(speech, URDU)).metrics["test_wer"] > 0


@pytest.mark.parametrize("batch_eval_metrics", [False, True])
def test_urdu_late_in_a_stream_gives_no_rate_and_training_goes_on(speech, batch_eval_metrics, tmp_path):
    arguments = TWO_STEPS | {"batch_eval_metrics": batch_eval_metrics}
    trainer = arabicwer.attach(speech.trainer(tmp_path, arguments=arguments, eval_dataset=late_urdu(speech)))
    with pytest.warns(UserWarning, match="NaN.*urdu-eval|NaN.*strict-orth"):
        assert trainer.train().global_step == 2
    assert undefined_rates(trainer) == [True, True]
    with pytest.raises(arabicwer.UrduPolicyRequiredError):
        trainer.evaluate()
    assert trainer.evaluate(speech.rows)["eval_wer"] > 0


def test_a_stream_whose_rate_steers_the_run_is_read_whole_before_training(speech, tmp_path):
    trainer = speech.trainer(tmp_path, arguments={"metric_for_best_model": "wer"}, eval_dataset=late_urdu(speech))
    with pytest.raises(arabicwer.UrduPolicyRequiredError):
        arabicwer.attach(trainer)


@pytest.mark.parametrize("batch_eval_metrics", [False, True])
def test_a_row_whose_prompt_cannot_be_found_gives_no_rate_and_training_goes_on(batch_eval_metrics, tmp_path):
    speech = families.decoder_only()
    arguments = TWO_STEPS | {"per_device_eval_batch_size": 2, "batch_eval_metrics": batch_eval_metrics}
    trainer = arabicwer.attach(speech.trainer(tmp_path, arguments=arguments), "raw")
    first = speech.rows[0]
    trainer.eval_dataset = [first | {"labels": first["labels"].roll(-1)}, *speech.rows[1:]]
    with pytest.warns(UserWarning) as caught:
        assert trainer.train().global_step == 2
    assert any("do not repeat input_ids" in str(each.message) for each in caught)
    assert undefined_rates(trainer) == [True, True]
    with pytest.raises(arabicwer.InputError, match="do not repeat input_ids"):
        trainer.evaluate()


def test_the_hook_checks_the_processors_language_when_it_is_made():
    processor = families.whisper_processor()
    language = processor.tokenizer.language
    processor.tokenizer.language = "urdu"
    try:
        with pytest.raises(arabicwer.UrduPolicyRequiredError, match="urdu-eval"):
            arabicwer.make_compute_metrics(processor)
        with pytest.warns(UserWarning, match="urdu-eval"):
            arabicwer.make_compute_metrics(processor, "lenient")
    finally:
        processor.tokenizer.language = language


def test_the_hook_gives_no_rate_for_urdu_and_training_goes_on(speech, tmp_path):
    hook = arabicwer.make_compute_metrics(speech.processor)
    arguments = TWO_STEPS | {"predict_with_generate": True}
    dev = rows(speech, URDU)
    trainer = speech.trainer(tmp_path, "Seq2SeqTrainer", arguments, eval_dataset=dev, compute_metrics=hook)
    with pytest.warns(UserWarning, match="NaN.*urdu-eval"):
        assert trainer.train().global_step == 2
    assert undefined_rates(trainer) == [True, True]
