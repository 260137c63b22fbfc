"""`attach` keeps what the user chose: the best checkpoint's metric, their own metrics and their own Trainer."""

import numpy as np
import pytest
import torch
import transformers

import arabicwer
from tests.hf.training.families import build, rates

CTC, WHISPER = "Wav2Vec2BertForCTC", "WhisperForConditionalGeneration"
DECODER_ONLY = "Qwen2AudioForConditionalGeneration"
STEPS = {"max_steps": 3, "eval_strategy": "steps", "eval_steps": 1, "save_steps": 1}
LOAD_BEST = {"load_best_model_at_end": True}
PLATEAU = {"lr_scheduler_type": "reduce_lr_on_plateau"}
GENERATE = {"predict_with_generate": True}


def notices(caplog):
    return [record.getMessage() for record in caplog.records if record.name.startswith("arabicwer")]


@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"greater_is_better": True},
        {"metric_for_best_model": "loss"},
        {"metric_for_best_model": "eval_loss"} | LOAD_BEST,
        {"metric_for_best_model": "cer", "greater_is_better": False} | LOAD_BEST,
        {"greater_is_better": True} | LOAD_BEST,
        {"prediction_loss_only": True},
        PLATEAU,
        PLATEAU | LOAD_BEST,
    ],
    ids=str,
)
def test_the_arguments_stay_as_the_user_set_them(chosen, tmp_path, caplog):
    speech = build(WHISPER)
    trainer = speech.trainer(tmp_path, "Seq2SeqTrainer", STEPS | chosen)
    before = trainer.args.to_dict()
    assert rates(arabicwer.attach(trainer, "raw").evaluate()) == speech.expected()
    assert trainer.args.to_dict() == before
    assert notices(caplog) == []


@pytest.mark.parametrize("chosen", [LOAD_BEST, {"metric_for_best_model": "wer"}], ids=str)
def test_a_default_that_is_replaced_is_logged_once(chosen, tmp_path, caplog):
    trainer = build(CTC).trainer(tmp_path, arguments=STEPS | chosen)
    arabicwer.attach(arabicwer.attach(trainer)).train()
    assert (trainer.args.metric_for_best_model, trainer.args.greater_is_better) == ("wer", False)
    (notice,) = notices(caplog)
    assert "lowest wer" in notice


def test_with_no_best_model_asked_for_the_last_checkpoints_are_kept(tmp_path):
    arguments = STEPS | {"save_total_limit": 2, "learning_rate": 0.0}
    arabicwer.attach(build(CTC).trainer(tmp_path, arguments=arguments)).train()
    assert sorted(path.name for path in tmp_path.glob("checkpoint-*")) == ["checkpoint-2", "checkpoint-3"]


@pytest.mark.parametrize(("named", "steps"), [("eval_loss", 3), (None, 2)])
def test_early_stopping_follows_the_named_metric_or_else_wer(named, steps, tmp_path):
    arguments = STEPS | {"metric_for_best_model": named, "learning_rate": 1e-6}  # the loss falls, the WER stays
    stopping = transformers.EarlyStoppingCallback(1)
    trainer = build(CTC).trainer(tmp_path, arguments=arguments, callbacks=[stopping])
    assert arabicwer.attach(trainer).train().global_step == steps


def test_a_best_loss_is_resumed_under_any_policy_but_not_as_a_rate(tmp_path):
    def trainer(named):
        return build(CTC).trainer(tmp_path, arguments=STEPS | {"metric_for_best_model": named})

    trainer("eval_loss").train()
    checkpoint = str(tmp_path / "checkpoint-2")
    assert arabicwer.attach(trainer("eval_loss")).train(checkpoint).global_step == 3
    arabicwer.attach(trainer("wer")).train()
    with pytest.raises(arabicwer.InputError, match="cannot be compared"):
        arabicwer.attach(trainer("eval_loss")).train(checkpoint)


def best_ids(logits, labels):
    return (logits[0] if isinstance(logits, tuple) else logits).argmax(-1) + 1000


def plain(value):
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return np.asarray(value).tolist()


@pytest.mark.parametrize(
    ("name", "kind", "arguments", "preprocess"),
    [
        (CTC, "Trainer", {"include_for_metrics": ["loss", "inputs"]}, None),
        (CTC, "Trainer", {"batch_eval_metrics": True}, best_ids),
        (CTC, "Trainer", {"eval_do_concat_batches": False}, best_ids),
        (WHISPER, "Seq2SeqTrainer", GENERATE, None),
        (WHISPER, "Seq2SeqTrainer", {"eval_accumulation_steps": 1}, None),
        (DECODER_ONLY, "Trainer", {}, best_ids),
    ],
)
def test_the_users_own_metrics_get_what_they_got_before(name, kind, arguments, preprocess, tmp_path):
    seen = []

    def bleu(prediction, compute_result=True):
        seen.append(plain(list(prediction)))
        return {"bleu": 7.0}

    speech = build(name)
    trainer = speech.trainer(tmp_path, kind, arguments, compute_metrics=bleu, preprocess_logits_for_metrics=preprocess)
    trainer.evaluate()
    before = seen.copy()
    seen.clear()
    metrics = arabicwer.attach(arabicwer.attach(trainer), "raw").evaluate()
    assert seen == before
    alone = arabicwer.attach(speech.trainer(tmp_path, kind, arguments), "raw").evaluate()
    assert (metrics["eval_bleu"], metrics["eval_loss"]) == (7, alone["eval_loss"])
    assert rates(metrics) == speech.expected()


def test_own_metrics_cost_no_second_generation_and_leave_the_predictions_as_they_are(tmp_path):
    speech = build(WHISPER)
    passes = []
    speech.model.get_encoder().register_forward_hook(lambda *_: passes.append(1))

    def predict(**options):
        passes.clear()
        trainer = arabicwer.attach(speech.trainer(tmp_path, "Seq2SeqTrainer", GENERATE, **options))
        output = trainer.predict(speech.rows)
        return output.metrics.get("test_bleu"), len(passes), plain(output.predictions), plain(output.label_ids)

    assert predict(compute_metrics=lambda _: {"bleu": 7}) == (7, *predict()[1:])


def test_own_metrics_and_rows_without_labels(tmp_path):
    speech = build(CTC)
    rows = [{name: value for name, value in row.items() if name != "labels"} for row in speech.rows]
    trainer = arabicwer.attach(speech.trainer(tmp_path, compute_metrics=lambda _: {"bleu": 7}))
    assert plain(trainer.predict(rows).predictions) == plain(trainer.predict(speech.rows).predictions)


def test_an_own_metric_can_pick_the_checkpoint(tmp_path):
    given = iter([1, 9, 5])
    arguments = STEPS | {"metric_for_best_model": "bleu"}
    trainer = build(CTC).trainer(tmp_path, arguments=arguments, compute_metrics=lambda _: {"bleu": next(given)})
    arabicwer.attach(trainer).train()
    assert (trainer.state.best_metric, trainer.state.best_global_step) == (9, 2)


def test_an_own_wer_is_not_taken_for_the_policys(tmp_path):
    speech = build(CTC)
    trainer = speech.trainer(tmp_path, compute_metrics=lambda _: {"wer": 77, "eval_cer": 33})
    with pytest.warns(UserWarning, match="own_[wc]er"):
        metrics = arabicwer.attach(trainer, "raw").evaluate()
    assert (metrics["eval_own_wer"], metrics["eval_own_cer"]) == (77, 33)
    assert rates(metrics) == speech.expected()


class Delegating(transformers.Seq2SeqTrainer):
    def prediction_step(self, model, inputs, prediction_loss_only, ignore_keys=None):
        return super().prediction_step(model, inputs, prediction_loss_only, ignore_keys)


class Generating(transformers.Seq2SeqTrainer):
    def prediction_step(self, model, inputs, prediction_loss_only, ignore_keys=None):
        labels = inputs.pop("labels")
        return torch.zeros(()), model.generate(**inputs), labels


class NeverGenerating(transformers.Seq2SeqTrainer):
    def prediction_step(self, model, inputs, prediction_loss_only, ignore_keys=None, **options):
        return transformers.Trainer.prediction_step(self, model, inputs, prediction_loss_only, ignore_keys)


@pytest.mark.parametrize("limit", [None, 30])
@pytest.mark.parametrize("subclass", [Delegating, Generating, NeverGenerating])
def test_a_subclass_with_its_own_prediction_step(subclass, limit, tmp_path):
    speech = build(WHISPER)
    speech.model.generation_config.update(min_new_tokens=25, max_new_tokens=None)
    stock = speech.trainer(tmp_path, "Seq2SeqTrainer", {"generation_max_length": limit}, eval_dataset=speech.rows[:2])
    trainer = subclass(speech.model, stock.args, speech.collate, processing_class=speech.processor)
    length = speech.model.generation_config.max_length
    metrics = arabicwer.attach(trainer, "raw").evaluate(speech.rows[:2])
    assert speech.model.generation_config.max_length in (length, 20)  # Seq2SeqTrainer itself turns None into 20
    assert rates(metrics) == rates(arabicwer.attach(stock, "raw").evaluate())
