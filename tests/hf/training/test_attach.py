"""What `attach` checks and sets, apart from the decoding of each family."""

import json
import socket
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import datasets
import pytest
import torch
import transformers
from huggingface_hub import ModelCard

import arabicwer
from tests.conftest import ROOT, needs, run
from tests.hf.training import families, tiny
from tests.hf.training.families import build, rates

WHISPER = "WhisperForConditionalGeneration"
URDU = ["میرا بھائی گھر میں ہے", "یہ کتاب بہت اچھی ہے"]
THREE_STEPS = {"max_steps": 3, "eval_strategy": "steps", "eval_steps": 1, "save_steps": 1, "learning_rate": 0.03}
LOADING_THE_BEST = THREE_STEPS | {"load_best_model_at_end": True}


@pytest.fixture
def ctc():
    return build("Wav2Vec2BertForCTC")


def logged(trainer, name):
    return [entry[name] for entry in trainer.state.log_history if name in entry]


@pytest.mark.parametrize("best", [{"metric_for_best_model": "wer"}, {"load_best_model_at_end": True}])
def test_the_best_checkpoint_has_the_lowest_rate(ctc, best, tmp_path):
    trainer = arabicwer.attach(ctc.trainer(tmp_path, arguments=THREE_STEPS | best | {"save_total_limit": 1}))
    hook, given = trainer.compute_metrics, iter([0.5, 0.2, 0.9])
    trainer.compute_metrics = lambda prediction: hook(prediction) | {"wer": next(given)}
    trainer.train()
    assert trainer.state.best_metric == 0.2
    assert Path(trainer.state.best_model_checkpoint).samefile(tmp_path / "checkpoint-2")


@pytest.mark.parametrize(
    ("named", "sets", "chosen"),
    [
        ("eval_cer", None, "eval_cer"),
        ("wer_raw", None, "wer_raw"),
        ("eval_loss", None, "eval_loss"),
        ("eval_loss", ["msa", "gulf"], "msa_loss"),
        (None, ["msa", "gulf"], "msa_wer"),
        ("cer", ["msa", "gulf"], "msa_cer"),
        ("eval_gulf_loss", ["msa", "gulf"], "eval_gulf_loss"),
        ("gulf_cer_raw", ["msa", "gulf"], "gulf_cer_raw"),
    ],
)
def test_which_rate_picks_the_checkpoint(ctc, named, sets, chosen, tmp_path):
    dev = dict.fromkeys(sets, ctc.rows) if sets else ctc.rows
    trainer = ctc.trainer(tmp_path, arguments=LOADING_THE_BEST | {"metric_for_best_model": named}, eval_dataset=dev)
    metrics = arabicwer.attach(trainer, ["lenient", "raw"]).evaluate()
    assert (trainer.args.metric_for_best_model, trainer.args.greater_is_better) == (chosen, False)
    assert f"eval_{chosen.removeprefix('eval_')}" in metrics


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ({"metric_for_best_model": "accuracy"}, {}, "name one of wer, cer"),
        ({"dataloader_drop_last": True}, {}, "multiple of 2"),
        ({}, {"processing_class": None}, "processor=processor"),
        ({}, {"eval_dataset": [{"input_features": torch.zeros(9, 160)}]}, "no `labels`"),
    ],
)
def test_a_refusal_leaves_the_trainer_as_it_was(ctc, arguments, options, cause, tmp_path):
    trainer = ctc.trainer(tmp_path, arguments=arguments, **options)
    before = trainer.args.to_dict()
    with pytest.raises(arabicwer.InputError, match=cause):
        arabicwer.attach(trainer)
    assert (
        trainer.args.to_dict() == before and trainer.compute_metrics is None and "prediction_step" not in vars(trainer)
    )


def test_the_policy_is_in_the_state_and_the_card(ctc, tmp_path):
    trainer = arabicwer.attach(ctc.trainer(tmp_path, arguments=LOADING_THE_BEST), "raw")
    arabicwer.attach(trainer, ["strict-orth", "lenient"], percent=True).train()
    trainer.create_model_card(language="ar")
    trainer.create_model_card(language="ar")
    state, card = (tmp_path / "checkpoint-3/trainer_state.json").read_text(), ModelCard.load(tmp_path / "README.md")
    for policy in map(arabicwer.load_policy, ("strict-orth", "lenient")):
        assert policy.id in state and policy.sha256 in state
        assert policy.id in card.text and card.text.count(policy.sha256) == 1
    assert "in percent" in card.text and "arabicwer-1/raw" not in state + card.text
    assert trainer.state.best_metric == min(logged(trainer, "eval_wer")) > 1


@pytest.mark.parametrize("restore", [False, True])
def test_a_run_resumes_only_with_the_same_measure(ctc, restore, tmp_path):
    def resumed(*policy, **options):
        arguments = LOADING_THE_BEST | {"restore_callback_states_from_checkpoint": restore}
        trainer = arabicwer.attach(ctc.trainer(tmp_path, arguments=arguments), *policy, **options)
        return trainer.train(str(tmp_path / "checkpoint-2")).global_step

    arabicwer.attach(ctc.trainer(tmp_path, arguments=LOADING_THE_BEST)).train()
    assert resumed("lenient") == 3
    for options in ({"policy": "raw"}, {"percent": True}):
        with pytest.raises(arabicwer.InputError, match="cannot be compared"):
            resumed(**options)
    path = tmp_path / "checkpoint-2/trainer_state.json"
    forgotten = dict.fromkeys(["best_metric", "best_global_step", "best_model_checkpoint"])
    path.write_text(json.dumps(json.loads(path.read_text()) | forgotten))
    assert resumed("raw") == 3


def whisper_rows(speech, texts):
    labels = speech.processor.tokenizer(texts).input_ids
    return [{"input_features": torch.zeros(80, 20).tolist(), "labels": row} for row in labels]


@pytest.mark.parametrize(
    "form",
    [
        list,
        datasets.Dataset.from_list,
        lambda rows: datasets.Dataset.from_list(rows).with_format("torch"),
        lambda rows: datasets.Dataset.from_list(rows).with_transform(dict),
        lambda rows: datasets.Dataset.from_list(rows).to_iterable_dataset(),
        lambda rows: torch.utils.data.Subset(rows, range(len(rows))),
    ],
)
def test_urdu_is_refused_before_training(form, tmp_path):
    speech = build(WHISPER)
    dev = {"arabic": speech.rows, "urdu": form(whisper_rows(speech, URDU))}
    trainer = speech.trainer(tmp_path, "Seq2SeqTrainer", eval_dataset=dev)
    with pytest.raises(arabicwer.UrduPolicyRequiredError, match="urdu-eval"):
        arabicwer.attach(trainer)
    with pytest.warns(UserWarning, match="urdu-eval"):
        arabicwer.attach(trainer, "lenient")
    with warnings.catch_warnings(action="error", category=UserWarning):
        arabicwer.attach(trainer, "strict-orth")
    assert trainer.evaluate()["eval_urdu_reference_words"] == 10


@pytest.mark.parametrize("form", [list, datasets.Dataset.from_list])
def test_urdu_at_the_end_of_a_long_set(form, tmp_path):
    speech = build(WHISPER)
    dev = form(whisper_rows(speech, tiny.TEXTS * 60 + URDU * 5))
    with pytest.raises(arabicwer.UrduPolicyRequiredError):
        arabicwer.attach(speech.trainer(tmp_path, eval_dataset=dev))


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("language", "urdu", "urdu-eval"),
        ("language", "fa", "persian-eval"),
        ("target_lang", "urd-script_arabic", "urdu-eval"),
        ("tgt_lang", "__pbt__", "strict-orth"),
    ],
)
def test_the_tokenizers_language_is_checked(ctc, name, value, advice, tmp_path):
    setattr(ctc.processor.tokenizer, name, value)
    with pytest.raises(arabicwer.PolicyError, match=advice):
        arabicwer.attach(ctc.trainer(tmp_path, eval_dataset=None))
    setattr(ctc.processor.tokenizer, name, "ar")
    trainer = arabicwer.attach(ctc.trainer(tmp_path, eval_dataset=None), "raw")
    assert rates(trainer.evaluate(ctc.rows)) == ctc.expected()


@pytest.mark.parametrize(
    ("language", "policy", "warned"),
    [
        ("ar", "urdu-eval", True),
        ("ar", "spoken-ar", False),
        ("ur", "spoken-ar", True),
        ("ur", "strict-orth", False),
        ("ur", "spoken-ur", False),
        ("ps", "lenient", True),
        ("ps", "raw", False),
    ],
)
def test_a_named_policy_is_obeyed_with_a_warning_if_it_does_not_fit(ctc, language, policy, warned, tmp_path):
    ctc.processor.tokenizer.language = language
    trainer = ctc.trainer(tmp_path, eval_dataset=ctc.rows if language == "ar" else None)
    with warnings.catch_warnings(record=True, action="always") as caught:
        arabicwer.attach(trainer, policy)
    assert any("fits" in str(each.message) for each in caught) == warned
    assert trainer.compute_metrics.policies == (arabicwer.load_policy(policy),)


def test_the_processor_is_found_on_the_collator_or_given(ctc, tmp_path):
    def collator(rows):
        return ctc.collate(rows)

    trainer = ctc.trainer(tmp_path, processing_class=ctc.processor.feature_extractor)
    assert rates(arabicwer.attach(trainer, "raw", processor=ctc.processor).evaluate()) == ctc.expected()
    trainer.compute_metrics, trainer.data_collator, collator.processor = None, collator, ctc.processor
    assert rates(arabicwer.attach(trainer, "raw").evaluate()) == ctc.expected()


def test_a_ctc_module_of_ones_own(ctc, tmp_path):
    class Own(torch.nn.Module):
        def __init__(self, inner):
            super().__init__()
            self.inner = inner

        def forward(self, input_features, attention_mask, labels):
            return self.inner(input_features, attention_mask, labels=labels)

    speech = build("Wav2Vec2BertForCTC", uneven=False)
    speech.model = Own(speech.model)
    assert rates(arabicwer.attach(speech.trainer(tmp_path), "raw").evaluate()) == speech.expected()


@pytest.mark.parametrize("name", ["Wav2Vec2ForCTC", WHISPER, "Qwen2AudioForConditionalGeneration"])
def test_under_peft(name, tmp_path):
    needs(find_spec("peft"), "peft")
    import peft

    speech = build(name)
    speech.model = peft.get_peft_model(speech.model, peft.LoraConfig(target_modules=["q_proj"]))
    trainer = arabicwer.attach(speech.trainer(tmp_path, "Seq2SeqTrainer"), "raw")
    assert rates(trainer.evaluate()) == speech.expected()
    trainer.save_model()
    trainer.create_model_card()
    assert arabicwer.load_policy("raw").sha256 in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize("kind", ["Trainer", "Seq2SeqTrainer"])
@pytest.mark.parametrize("name", [WHISPER, "Qwen2AudioForConditionalGeneration"])
def test_with_no_limit_set_a_transcript_is_not_cut_at_20_tokens(name, kind, tmp_path):
    speech = build(name)
    speech.model.generation_config.update(min_new_tokens=40, max_new_tokens=None)
    speech.model.config.get_text_config().max_position_embeddings = 120
    output = arabicwer.attach(speech.trainer(tmp_path, kind)).predict(speech.rows[:1])
    assert 40 <= output.predictions.shape[1] <= 120


def test_the_arguments_for_generation_are_obeyed(tmp_path):
    speech = families.decoder_only()
    trainer = arabicwer.attach(speech.trainer(tmp_path, "Seq2SeqTrainer", {"generation_num_beams": 3}), "raw")
    metrics, greedy = trainer.evaluate(max_new_tokens=6), speech.expected()
    speech.model.generation_config.update(num_beams=3, max_new_tokens=6)
    assert rates(metrics) == speech.expected() and rates(metrics) != greedy


def test_a_plain_trainer_obeys_the_arguments_for_generation(tmp_path):
    speech = build(WHISPER)
    speech.model.generation_config.max_new_tokens = None
    arguments = speech.trainer(tmp_path, "Seq2SeqTrainer", {"generation_max_length": 5}).args
    trainer = transformers.Trainer(speech.model, arguments, speech.collate)
    assert arabicwer.attach(trainer, processor=speech.processor).predict(speech.rows).predictions.shape[1] <= 6


def test_predictions_without_labels(tmp_path):
    speech = families.decoder_only()
    trainer, row = arabicwer.attach(speech.trainer(tmp_path)), speech.rows[0]
    prompt = {name: row[name][row["labels"] == -100] for name in ("input_ids", "attention_mask")}
    (ids,) = trainer.predict([families.audio_of(row) | prompt]).predictions
    assert speech.processor.decode(ids, skip_special_tokens=True) == speech.heard()[0]


def test_an_interrupted_evaluation_leaves_nothing_behind(ctc, tmp_path):
    trainer = arabicwer.attach(ctc.trainer(tmp_path, arguments={"batch_eval_metrics": True}), "raw")
    with pytest.raises(KeyError):
        trainer.evaluate([*ctc.rows, {}])
    assert rates(trainer.evaluate()) == ctc.expected()


def test_training_itself_is_unchanged(tmp_path):
    def weights(prepare):
        trainer = families.decoder_only().trainer(tmp_path, arguments=THREE_STEPS | {"save_strategy": "no"})
        prepare(trainer).train()
        return torch.nn.utils.parameters_to_vector(trainer.model.parameters())

    assert torch.equal(weights(arabicwer.attach), weights(lambda trainer: trainer))


TWO_PROCESSES = """
import sys, arabicwer
from tests.hf.training import families
for name in "MoonshineForConditionalGeneration", "Qwen2AudioForConditionalGeneration", "Wav2Vec2ForCTC":
    speech = families.build(name)
    own = None if name.startswith("Moonshine") else lambda prediction: {"rows": len(prediction.label_ids)}
    trainer = speech.trainer(sys.argv[1], "Seq2SeqTrainer", {"ddp_backend": "gloo"}, compute_metrics=own)
    metrics = arabicwer.attach(trainer, "raw").evaluate()
    assert metrics.get("eval_rows") == (own and 5), name
    assert trainer.args.world_size == 2 and metrics["eval_reference_words"] == 11, (name, metrics)
    assert families.rates(metrics) == speech.expected(), name
"""


def test_two_processes_score_each_utterance_once(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"
    command = "--no-python", sys.executable, "-c", TWO_PROCESSES, tmp_path
    run(sys.executable, *launch, *command, cwd=ROOT, env={"GLOO_SOCKET_IFNAME": "lo"}, timeout=400)
